"""Cutting a batch into pieces that workers can share."""

import pickle
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A few articles: long enough to hide the cost of a message, short enough to wait behind.
SLICE_WEIGHT = 16_000
LEAST_WEIGHT = 2_000
# What an article costs beyond its characters.
ARTICLE_WEIGHT = 500


class Slice(NamedTuple):
    """A few articles, pickled so that the process between two workers need not unpack them."""

    weight: int
    articles: bytes


def cut(articles: Sequence[object], lengths: Sequence[int], *, workers: int) -> Iterator[Slice]:
    """`articles` in order. The last slices are smaller, so that the workers finish together."""
    weights = [length + ARTICLE_WEIGHT for length in lengths]
    left = sum(weights)
    start = 0
    while start < len(articles):
        target = min(SLICE_WEIGHT, max(LEAST_WEIGHT, left // (2 * workers)))
        end, weight = start + 1, weights[start]
        while end < len(articles) and weight + weights[end] <= target:
            weight += weights[end]
            end += 1
        yield Slice(weight, pickle.dumps(articles[start:end]))
        left -= weight
        start = end
