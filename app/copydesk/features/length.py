"""Length and form, against which an SVM can read the features that change with them."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.text.article import Article


class Length(Family):
    """Training gives both classes the same lengths and forms, so these are no evidence by themselves."""

    group: ClassVar[str] = "length"

    @property
    def names(self) -> Sequence[str]:
        return ("length (log of words)", "has no sentence punctuation")

    def transform(self, article: Article) -> Floats:
        return np.array([math.log(article.word_count), not article.punctuated])
