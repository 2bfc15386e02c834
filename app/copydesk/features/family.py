"""The one interface of all feature families."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import ClassVar, Self, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from copydesk.features.part import Floats, Part
from copydesk.text.article import Article

Learner = Callable[[NDArray[np.bool_]], object]


@dataclass(frozen=True, slots=True)
class Sample:
    """An article that teaches the detector of one `kind`.

    Samples that tell one story share a `fold`. `head` is the family of generators behind a fake. A `reserved`
    sample is kept from the tables, and from whatever is too slow to fit once for each fold.
    """

    article: Article
    kind: str
    fake: bool
    fold: int
    weight: float = 1.0
    source: str = ""
    head: str = ""
    reserved: bool = False
    domain: str = ""


@dataclass(kw_only=True, eq=False)
class Family(Part):
    """Measures an article. A family that learns from labels sets `supervised`."""

    supervised: ClassVar[bool] = False
    # Too slow to fit once a fold: such a family learns without the reserved samples, and scores only those.
    fitted_once: ClassVar[bool] = False
    # Its own language's samples are followed by those of the bundle's other languages, which belong to no fold.
    multilingual: ClassVar[bool] = False
    # Settings that play no part in fitting, so that a kept fit outlasts a change to them.
    reading_settings: ClassVar[tuple[str, ...]] = ()

    # Where a long fit may save its progress, and take it up again.
    checkpoint: Path | None = field(default=None, init=False, repr=False)

    @property
    def names(self) -> Sequence[str]:
        """A name in plain words for each feature, as `explain` shows it."""
        raise NotImplementedError

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        """Learn tables from the real news in `background` or, if `supervised`, from the samples."""
        return self

    def transform(self, article: Article) -> Floats:
        """One value for each name, or NaN where the article, which has a word at least, is too short for it."""
        raise NotImplementedError

    def transform_many(self, articles: Sequence[Article]) -> Iterable[Floats]:
        """`transform` of each article in turn. A family overrides this if a batch is quicker."""
        return map(self.transform, articles)

    def columns(self, kind: str) -> slice:
        """The features that the detector of `kind` uses."""
        return slice(None)

    def held_out(self, samples: Sequence[Sample], wanted: Sequence[Sample]) -> Floats:
        """Fit on `samples`, and return the features of each `wanted` one from a fit that left its fold out."""
        learn, folds = self._learner(samples), np.array([sample.fold for sample in samples])
        rows: dict[int, Floats] = {}
        for fold in sorted({sample.fold for sample in wanted}):
            learn(folds != fold)
            rows |= {row: self.transform(s.article) for row, s in enumerate(wanted) if s.fold == fold}
        learn(np.ones(len(samples), np.bool_))
        return np.array([rows[row] for row in range(len(wanted))])

    def _learner(self, samples: Sequence[Sample]) -> Learner:
        """A function that fits on the samples in a mask. A family overrides this if the folds can share work."""
        return lambda used: self.fit([], list(compress(samples, used)))


def ratio(part: SupportsFloat, whole: SupportsFloat) -> float:
    """`part / whole`, or NaN where there is nothing to count."""
    return float(part) / float(whole) if whole else np.nan


def mean(values: np.ndarray) -> float:
    return ratio(values.sum(), values.size)
