"""One article's features, each family computed once and only when a detector asks for it."""

from collections.abc import Mapping, Sequence

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.text.article import Article


class Measurements:
    def __init__(self, article: Article, families: Mapping[str, Family]) -> None:
        self.article = article
        self._families = families
        self._values: dict[str, Floats] = {}

    def values(self, families: Sequence[str], kind: str) -> Floats:
        """The named families' features for the detector of `kind`, end to end."""
        for name in families:
            if name not in self._values:
                self._values[name] = self._families[name].transform(self.article)
        return np.concatenate([self._values[name][self._families[name].columns(kind)] for name in families])

    def names(self, families: Sequence[str], kind: str) -> list[str]:
        """The name of each of `values`."""
        named = (self._families[name] for name in families)
        return [feature for family in named for feature in family.names[family.columns(kind)]]
