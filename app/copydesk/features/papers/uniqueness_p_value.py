"""The ratio of types to tokens, against real articles of the same length (Davis et al., equation 6)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample
from copydesk.text.article import Article
from copydesk.text.hashing import Keys, distinct


@dataclass(kw_only=True, eq=False)
class UniquenessPValue(Family):
    """For each length up to `longest`, draws the openings of `samples` background articles.

    A longer article is judged by its own opening.
    """

    longest: int = 700
    samples: int = 500

    @property
    def names(self) -> Sequence[str]:
        return ("share of real articles of this length with fewer distinct words",)

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        types = np.array([self._types_so_far(article.words) for article in background])
        random = np.random.default_rng(0)
        reaching = (column[column > 0] for column in types.T)
        drawn = [
            random.choice(counts, self.samples, replace=len(counts) < self.samples)
            for counts in reaching
            if len(counts)
        ]
        self.state = {"types": np.sort(drawn, axis=1)}
        return self

    def transform(self, article: Article) -> Floats:
        words = article.words[: len(self.state["types"])]
        return np.array([np.mean(self.state["types"][len(words) - 1] < len(distinct(words)))])

    def _types_so_far(self, words: Keys) -> NDArray[np.int32]:
        """The types among the first one, two, three words, and 0 past the article's end."""
        is_new = np.zeros(self.longest, np.bool_)
        is_new[np.unique(words[: self.longest], return_index=True)[1]] = True
        counts = np.cumsum(is_new, dtype=np.int32)
        counts[len(words) :] = 0
        return counts
