"""One article's features, each family computed once and only when a detector asks for it."""

from collections.abc import Mapping, Sequence

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Reading, Trace
from copydesk.text.article import Article


class Measurements:
    def __init__(self, article: Article, families: Mapping[str, Family]) -> None:
        self.article = article
        self.families = families
        self._readings: dict[str, Reading] = {}
        self._traces: dict[tuple[str, str], Trace | None] = {}

    def values(self, families: Sequence[str], kind: str) -> Floats:
        """The named families' features for the detector of `kind`, end to end."""
        return np.concatenate(
            [self._read(name).values[self.families[name].columns(kind)] for name in families]
        )

    def names(self, families: Sequence[str], kind: str) -> list[tuple[Family, str]]:
        """The family and the name of each of `values`."""
        named = (self.families[name] for name in families)
        return [(family, feature) for family in named for feature in family.names[family.columns(kind)]]

    def trace(self, family: str, kind: str) -> Trace | None:
        """The family's scores for each token, if it gives any."""
        if (family, kind) not in self._traces:
            trace = self._read(family).trace
            self._traces[family, kind] = trace(kind) if trace else None
        return self._traces[family, kind]

    def of(self, stretches: Sequence[tuple[int, int]]) -> "Measurements":
        """The measurements of these runs of tokens, read as one article."""
        return Measurements(self.article.joined(stretches), self.families)

    def _read(self, family: str) -> Reading:
        if family not in self._readings:
            self._readings[family] = self.families[family].read(self.article)
        return self._readings[family]
