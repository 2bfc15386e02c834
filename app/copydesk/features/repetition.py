"""How a text comes back to its own words, measured so that length matters little."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, ratio
from copydesk.text.article import Article, Positions
from copydesk.text.hashing import Keys, distinct, ngram_keys

# Distances in non-function words. Nearer than three, a sampler repeats itself too.
_REACHES = np.array([3, 12, 40, 150])
_PAIR_REACH = 150


class Repetition(Family):
    group: ClassVar[str] = "repetition"

    @property
    def names(self) -> Sequence[str]:
        return (
            "words repeated within a sentence or so",
            "words repeated within a paragraph or so",
            "words repeated further on",
            "phrases repeated",
            "5-word runs repeated",
        )

    def transform(self, article: Article) -> Floats:
        content = article.content
        *_, pairs = ngram_keys(content, 2)
        *_, runs = ngram_keys(article.words, 5)
        within = np.sort(_gaps(content)).searchsorted(_REACHES)
        # Early words have less text behind them in which to find their twin.
        reach = np.minimum(_REACHES, len(content))
        chances = reach * (len(content) - reach / 2)
        return np.array(
            [
                *np.sqrt(np.diff(within) / (np.diff(chances) + 100)),
                np.sqrt(ratio(np.count_nonzero(_gaps(pairs) < _PAIR_REACH), len(pairs))),
                np.sqrt(ratio(len(runs) - len(distinct(runs)), len(runs))),
            ]
        )


def _gaps(keys: Keys) -> Positions:
    """The distance from each repeated key back to its last use."""
    # With its place in its low bits, a plain sort puts a key's uses side by side and in order.
    placed = np.sort(keys & ~np.uint64(2**24 - 1) | np.arange(len(keys), dtype=np.uint64))
    steps = placed[1:] - placed[:-1]
    return steps[steps < 2**23].astype(np.intp)
