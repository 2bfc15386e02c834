"""A bigram model that reads from right to left (Davis et al., section 3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample
from copydesk.features.papers.backoff import Events, ngram_events
from copydesk.features.papers.subset import subset
from copydesk.text.article import Article


@dataclass(kw_only=True, eq=False)
class BackwardBigram(Family):
    """Learns from up to `words` of the background. Perplexity has a long tail, so the feature is its log."""

    words: int = 10_000_000

    @property
    def names(self) -> Sequence[str]:
        return ("log perplexity, read from right to left",)

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        self.state = _events(subset(background, self.words)).count("bigram")
        return self

    def transform(self, article: Article) -> Floats:
        return np.array([-_events([article]).log_probabilities(self.state, "bigram").mean()])


def _events(articles: Sequence[Article]) -> Events:
    words = np.concatenate([article.words for article in articles])
    lengths = np.concatenate([article.sentence_lengths for article in articles])
    return ngram_events(words[::-1], lengths[::-1], 2)
