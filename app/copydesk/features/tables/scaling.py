"""Puts heads on the scale of real news, so that the highest of several can stand for them all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Sample

_ROWS, _WORDS = 1500, 100


def scale_rows(samples: Sequence[Sample], used: NDArray[np.bool_]) -> list[int]:
    """Real samples among those used, drawn by weight, and of an article's length if there are such."""
    real = [row for row in np.flatnonzero(used).tolist() if not samples[row].fake]
    rows = [
        row for row in real if samples[row].article.word_count >= _WORDS and samples[row].article.punctuated
    ] or real
    weights = np.array([samples[row].weight for row in rows])
    return (
        np.random.default_rng(0)
        .choice(rows, min(_ROWS, 1 + len(rows) // 6), p=weights / weights.sum())
        .tolist()
    )


def usual_and_spread(scores: Floats) -> dict[str, Floats]:
    """Each column's median, and half the way from there to its top 2.5%: the tail is what accuses a writer."""
    usual, high = np.quantile(scores, [0.5, 0.975], axis=0)
    return {"usual": usual, "spread": np.maximum((high - usual) / 2, 1e-3)}
