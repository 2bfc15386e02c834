"""The trigger network with the PMI of every pair of words, as in Davis et al., section 3.2.2.

A table has room for the strongest pairs only. This keeps the articles that each word is in, and counts a pair
when it is asked for: slower to serve, and more accurate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.features.triggers import Triggers, smoothed_pmi
from copydesk.text.article import Article, Positions
from copydesk.text.hashing import Keys, find

# Each pair takes a bit for every background article, so a long text is counted in parts.
_PAIRS_AT_ONCE = 2000


@dataclass(kw_only=True, eq=False)
class ExactTriggers(Triggers):
    """As in the table, a pair that met in fewer than two articles counts as independent."""

    vocabulary: int = 100_000
    slots: int = field(default=0, init=False, repr=False)

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        documents = self._documents(background)
        words, _ = commonest(documents, self.vocabulary, at_least=2)
        holders = term_matrix(documents, words).tocsc()
        self.state = {
            "words": words,
            "starts": holders.indptr,
            "holders": holders.indices.astype(np.min_scalar_type(len(documents))),
            "documents": np.array([len(documents)]),
        }
        return self

    def _weights(self, first: Keys, second: Keys) -> Floats:
        places, known = find(np.concatenate((first, second)), self.state["words"])
        edges, weights = np.flatnonzero(known.reshape(2, -1).all(axis=0)), np.zeros(len(first))
        for start in range(0, len(edges), _PAIRS_AT_ONCE):
            part = edges[start : start + _PAIRS_AT_ONCE]
            weights[part] = self._pmi(places.reshape(2, -1)[:, part])
        return weights

    def _pmi(self, pairs: Positions) -> Floats:
        words, rows = np.unique(pairs, return_inverse=True)
        bits, (left, right) = np.array([self._bits(word) for word in words]), rows.reshape(2, -1)
        seen = np.bitwise_count(bits[left] & bits[right]).sum(axis=1, dtype=np.float64)
        alone = self.state["starts"][pairs + 1] - self.state["starts"][pairs]
        expected = alone.prod(axis=0, dtype=np.float64) / self.state["documents"]
        return np.where(seen > 1, smoothed_pmi(seen, expected), 0)

    def _bits(self, word: int) -> NDArray[np.uint64]:
        """A bit for each background article, set if it holds the word."""
        holds = np.zeros(-(-self.state["documents"].item() // 64) * 64, np.bool_)
        holds[self.state["holders"][self.state["starts"][word] : self.state["starts"][word + 1]]] = True
        return np.packbits(holds).view(np.uint64)
