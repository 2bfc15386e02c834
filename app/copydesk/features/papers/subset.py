"""A bounded part of the background, for the families that cannot afford all of it."""

from collections.abc import Sequence

import numpy as np

from copydesk.text.article import Article


def subset(background: Sequence[Article], words: int) -> list[Article]:
    """Articles drawn evenly from the whole background, until they come to `words`."""
    order = np.random.default_rng(0).permutation(len(background))
    totals = np.cumsum([background[index].word_count for index in order])
    return [background[index] for index in order[: totals.searchsorted(words) + 1]]
