"""A multilingual encoder, distilled to one vector a word, through which one language's fakes teach another.

The heads are linear, so the bundle keeps only each word's score under each head, and serving needs no encoder.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.features.tables.masking import masked_tokens
from copydesk.text.article import Article
from copydesk.text.hashing import find


@dataclass(kw_only=True, eq=False)
class Multilingual(Family):
    """One head learns from every language, and one from the other languages alone."""

    group: ClassVar[str] = "wording"
    supervised: ClassVar[bool] = True
    multilingual: ClassVar[bool] = True

    model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    vocabulary: int = 8000
    cost: float = 0.0003
    cased: bool = True

    @property
    def names(self) -> Sequence[str]:
        return ("tone of made-up stories in any language", "tone of made-up stories in other languages")

    def transform(self, article: Article) -> Floats:
        places, known = find(article.keys, self.state["words"])
        places = places[known & ~masked_tokens(article, known, cased=self.cased)]
        return self.state["scores"].take(places, axis=0).sum(axis=0) / (len(places) or np.nan)
