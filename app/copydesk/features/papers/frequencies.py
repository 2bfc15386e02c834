"""The relative frequencies of the commonest words (Lomas Barrie et al., section 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Learner, Sample
from copydesk.features.tables.spelling import spellings
from copydesk.text.article import Article


@dataclass(kw_only=True, eq=False)
class Frequencies(Family):
    """`words` is the paper's d. The features run from the commonest word down."""

    # It reads no labels, but its vocabulary comes from the training articles and not from a background.
    supervised: ClassVar[bool] = True

    words: int = 1000

    @property
    def names(self) -> Sequence[str]:
        return [f"share of '{word}'" for word in self.state["spellings"]]

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        articles = [sample.article for sample in samples]
        keys, counts = np.unique(np.concatenate([article.words for article in articles]), return_counts=True)
        keys = keys[np.argsort(-counts, kind="stable")[: self.words]]
        self.state = {"keys": keys, "spellings": spellings(keys, articles)}
        return self

    def learner(self, samples: Sequence[Sample]) -> Learner:
        # One vocabulary for all the folds, or a column would mean another word in each.
        state = self.fit([], samples).state
        return lambda used: state

    def transform(self, article: Article) -> Floats:
        words, keys = np.sort(article.words), self.state["keys"]
        return (words.searchsorted(keys, "right") - words.searchsorted(keys)) / len(words)
