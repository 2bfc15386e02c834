"""Self-triggers (Davis et al., section 3.2.3): a real article comes back to its own words."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.text.article import Article
from copydesk.text.hashing import distinct


class Uniqueness(Family):
    """The ratio of types to tokens."""

    group: ClassVar[str] = "repetition"

    @property
    def names(self) -> Sequence[str]:
        return ("share of distinct words",)

    def transform(self, article: Article) -> Floats:
        return np.array([len(distinct(article.words)) / article.word_count])
