"""A multilingual encoder, distilled to one vector a word, through which one language's fakes teach another.

The heads are linear, so the bundle keeps only each word's score under each head, and serving needs no encoder.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from copydesk.errors import missing_extra
from copydesk.features.counting import commonest, term_matrix
from copydesk.features.family import Family, Learner, Sample
from copydesk.features.masking import common_words, masked_tokens
from copydesk.features.part import Floats
from copydesk.text.article import NUMBER, STOP, WORD, Article
from copydesk.text.hashing import Keys, among, find


@dataclass(kw_only=True, eq=False)
class Multilingual(Family):
    """One head learns from every language, and one from the other languages alone."""

    supervised: ClassVar[bool] = True
    multilingual: ClassVar[bool] = True

    model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    vocabulary: int = 8000
    cost: float = 0.0003

    @property
    def names(self) -> Sequence[str]:
        return ("tone of made-up stories in any language", "tone of made-up stories in other languages")

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        self.held_out(samples, [])
        return self

    def _learner(self, samples: Sequence[Sample]) -> Learner:
        from sklearn.linear_model import LogisticRegression

        languages = np.array([sample.article.language for sample in samples])
        fake, weights = np.array([s.fake for s in samples]), np.array([s.weight for s in samples])
        students, blocks = {}, []
        for language in dict.fromkeys(languages):
            members = np.flatnonzero(languages == language).tolist()
            words, vectors, means = self._distil(
                [samples[index].article for index in members], weights[members]
            )
            students[language] = words, vectors
            blocks.append((members, means))
            weights[members] *= len(samples) / weights[members].sum()
        features = np.empty((len(samples), vectors.shape[1]), np.float32)
        for members, means in blocks:
            features[members] = means
        words, vectors = students[languages[0]]

        def head(rows: np.ndarray) -> Floats:
            if len(set(fake[rows])) < 2:
                return np.zeros(len(words))
            model = LogisticRegression(C=self.cost, max_iter=300).fit(
                features[rows], fake[rows], weights[rows]
            )
            return vectors @ model.coef_[0]

        foreign = head(languages != languages[0])
        return lambda used: self.state.update(
            words=words, scores=np.column_stack((head(used), foreign)).astype(np.float32)
        )

    def transform(self, article: Article) -> Floats:
        places, known = find(article.keys, self.state["words"])
        places = places[known & ~masked_tokens(article, known)]
        return self.state["scores"].take(places, axis=0).sum(axis=0) / (len(places) or np.nan)

    def _distil(self, articles: Sequence[Article], weights: Floats) -> tuple[Keys, Floats, Floats]:
        """A language's words, their vectors and each article's mean vector, on a scale that all languages share."""
        try:
            from copydesk.features.distilling import word_vectors
        except ImportError as error:
            raise missing_extra("train", "Distilling the multilingual encoder") from error
        function_words = [a.keys[a.flags & (WORD | STOP | NUMBER) == WORD | STOP] for a in articles]
        words = np.union1d(
            common_words(articles, self.vocabulary), commonest(function_words, self.vocabulary)[0]
        )
        vectors = word_vectors(self.model, _spellings(articles, words))
        counts = term_matrix([a.keys[~masked_tokens(a, among(a.keys, words))] for a in articles], words)
        means = counts @ vectors / np.maximum(counts.sum(axis=1), 1)[:, None]
        centre = np.average(means, axis=0, weights=weights)
        spread = (means - centre).std()
        return words, (vectors - centre) / spread, (means - centre) / spread


def _spellings(articles: Sequence[Article], words: Keys) -> list[str]:
    spellings = np.full(len(words), "", object)
    for article in articles:
        places, known = find(article.keys, words)
        for token in np.flatnonzero(known & (spellings[places] == "")).tolist():
            spellings[places[token]] = article.part(token, token + 1).folded.decode().strip()
    return spellings.tolist()
