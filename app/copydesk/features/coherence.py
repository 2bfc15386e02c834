"""Whether a text stays on its topic, over longer distances than the trigger network spans.

A 4-gram sampler copies whole clauses, so only the drift from one to the next gives it away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample, mean
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.text.article import Article
from copydesk.text.hashing import find

# Non-function words in a clause, and the distances in clauses at which two are compared.
_CLAUSE = 5
_LAGS = (1, 2, 4, 8, 16)
_FITTING_SPAN = 300
_REACH = 100


@dataclass(kw_only=True, eq=False)
class Coherence(Family):
    """Compares clauses by word vectors from a latent semantic analysis of the background."""

    group: ClassVar[str] = "keeping to a topic"

    vocabulary: int = 20_000
    dimensions: int = 64

    @property
    def names(self) -> Sequence[str]:
        return (
            "topic kept from one clause to the next",
            *(f"topic kept across {lag} clauses" for lag in _LAGS[1:]),
            "clauses that keep to the article's topic",
            "rare words used again",
        )

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        documents = [block.content for article in background for block in article.blocks(_FITTING_SPAN)]
        words, frequencies = commonest(documents, self.vocabulary)
        rarity = np.log((1 + len(documents)) / frequencies).astype(np.float32)
        weighted = normalize((term_matrix(documents, words).log1p() * rarity).tocsr())
        # The first component is what all news has in common.
        vectors = normalize(randomized_svd(weighted, self.dimensions + 1, n_iter=3, random_state=0)[2][1:].T)
        vectors *= np.minimum(rarity, 5)[:, None]
        self.state = {
            "words": words,
            "rarity": rarity,
            "vectors": np.round(vectors * 127 / abs(vectors).max()).astype(np.int8),
        }
        return self

    def transform(self, article: Article) -> Floats:
        content = article.content
        places, known = find(content, self.state["words"])
        vectors = self.state["vectors"].take(places[known], axis=0)
        count = len(vectors) // _CLAUSE
        shape = (count, _CLAUSE, vectors.shape[1])
        clauses = vectors[: count * _CLAUSE].reshape(shape).sum(axis=1, dtype=np.int16).astype(np.float32)
        clauses /= np.sqrt(np.vecdot(clauses, clauses) + 1)[:, None]
        kept = [
            np.vdot(clauses[:-lag], clauses[lag:]) / (count - lag) if count > lag else np.nan for lag in _LAGS
        ]
        total = clauses.sum(axis=0)
        overall = (total @ total - count) / (count * (count - 1)) if count > 1 else np.nan

        order = content.argsort(kind="stable")
        gaps = order[1:] - order[:-1]
        again = order[1:][(content[order[1:]] == content[order[:-1]]) & (gaps > 2) & (gaps < _REACH)]
        rarity = np.where(known, self.state["rarity"].take(places), self.state["rarity"].max()) ** 2
        return np.array([*kept, overall, np.sqrt(mean(np.bincount(again, rarity[again], len(content))))])
