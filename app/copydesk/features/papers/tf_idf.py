"""Term frequency times inverse document frequency (Davis et al., section 3.4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample
from copydesk.features.tables.counting import commonest
from copydesk.features.tables.spelling import spellings
from copydesk.text.article import Article
from copydesk.text.hashing import find


@dataclass(kw_only=True, eq=False)
class TfIdf(Family):
    """One feature for each of the `vocabulary` words that most background articles hold."""

    vocabulary: int = 2000

    @property
    def names(self) -> Sequence[str]:
        return [f"weight of '{word}'" for word in self.state["spellings"]]

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        keys, holders = commonest([article.words for article in background], self.vocabulary)
        self.state = {
            "keys": keys,
            "idf": np.log(len(background) / holders),
            "spellings": spellings(keys, background),
        }
        return self

    def transform(self, article: Article) -> Floats:
        places, known = find(article.words, self.state["keys"])
        counts = np.bincount(places[known], minlength=len(self.state["keys"]))
        return counts / article.word_count * self.state["idf"]
