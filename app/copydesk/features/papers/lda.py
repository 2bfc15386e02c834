"""Topic and TopicCover, from latent Dirichlet allocation (Davis et al., section 3.2.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample
from copydesk.features.papers.subset import subset
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.features.tables.spelling import spellings
from copydesk.text.article import Article

# The paper keeps this many words of each topic, and nothing else of the model.
TOPIC_WORDS = 10
_NAMING_WORDS = 3


@dataclass(kw_only=True, eq=False)
class Lda(Family):
    """Finds `topics` in up to `words` of the background. A word belongs to a topic if it is among its ten."""

    topics: int = 100
    words: int = 2_000_000
    vocabulary: int = 5000
    passes: int = 10

    @property
    def names(self) -> Sequence[str]:
        labels = [
            f"topic {number} ({', '.join(words[:_NAMING_WORDS])})"
            for number, words in enumerate(self.state["spellings"], 1)
        ]
        return [f"{measure} {label}" for measure in ("words in", "cover of") for label in labels]

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        from sklearn.decomposition import LatentDirichletAllocation

        articles = subset(background, self.words)
        documents = [article.content for article in articles]
        vocabulary, holders = commonest(documents, self.vocabulary)
        # A word that most articles hold, such as "said", would be among every topic's ten.
        vocabulary = vocabulary[holders <= max(len(documents) / 2, holders.min())]
        model = LatentDirichletAllocation(
            self.topics, max_iter=self.passes, max_doc_update_iter=30, random_state=0
        ).fit(term_matrix(documents, vocabulary))
        keys = vocabulary[np.argsort(-model.components_, axis=1, kind="stable")[:, :TOPIC_WORDS]]
        self.state = {"keys": keys, "spellings": spellings(keys.ravel(), articles).reshape(keys.shape)}
        return self

    def transform(self, article: Article) -> Floats:
        words, keys = np.sort(article.words), self.state["keys"]
        uses = words.searchsorted(keys, "right") - words.searchsorted(keys)
        return np.concatenate((uses.sum(axis=1) / len(words), (uses > 0).mean(axis=1)))
