"""The one interface of all feature families."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, ClassVar, NamedTuple, Self, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Component, Floats
from copydesk.text.article import Article

State = dict[str, Any]
# Fits a family on the samples in a mask. Several may run at once, on threads.
Learner = Callable[[NDArray[np.bool_]], State]


@dataclass(frozen=True, slots=True)
class Sample:
    """A piece of an article that teaches the detector of one `kind`.

    Samples that tell one story share a `fold`. `head` is the sort of fake that it is. The fits that leave out a fold
    in `hidden_from` leave out this sample too, and `unseen` names its family of models if its own fold is one of
    them. A `reserved` sample is kept from the tables, and from whatever is too slow to fit once for each fold.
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
    hidden_from: tuple[int, ...] = ()
    unseen: str = ""

    def teaches(self, left_out: int) -> bool:
        """Whether the fit that leaves out this fold may learn from it."""
        return left_out != self.fold and left_out not in self.hidden_from


class Trace(NamedTuple):
    """Where in an article a family's features come from.

    `scores` has a row for each token and a column for each head, the common one first. A stretch's mean is roughly
    its log odds of being fake. Up to a constant, feature i is the mean of column `heads[i]`, times `scales[i]`.
    """

    scores: Floats
    heads: Sequence[int]
    scales: Floats


class Reading(NamedTuple):
    """A family's features of one article. A family that scores each token can `trace` them, for one kind."""

    values: Floats
    trace: Callable[[str], Trace] | None = None


@dataclass(kw_only=True, eq=False)
class Family(Component):
    """Measures an article. A family that learns from labels sets `supervised`."""

    # What its features are about, in words that lean neither way.
    group: ClassVar[str] = "other measures"
    # The singular and plural of what a feature counts, if it is the square root of a count in a hundred words.
    counted: ClassVar[Mapping[str, tuple[str, str]]] = {}
    supervised: ClassVar[bool] = False
    # Too slow to fit once a fold: such a family learns without the reserved samples, and scores only those.
    fitted_once: ClassVar[bool] = False
    # Its own language's samples are followed by those of the bundle's other languages, which belong to no fold.
    multilingual: ClassVar[bool] = False
    # Settings that play no part in fitting, so that a kept fit outlasts a change to them.
    reading_settings: ClassVar[tuple[str, ...]] = ()

    @property
    def names(self) -> Sequence[str]:
        """A name in plain words for each feature, as `explain` shows it."""
        raise NotImplementedError

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        """Learn tables from the real news in `background` or, if `supervised`, from the samples."""
        return self

    def learner(self, samples: Sequence[Sample]) -> Learner:
        """A supervised family overrides this if its fits on several parts of the samples can share work."""
        return lambda used: replace(self).fit([], list(compress(samples, used))).state

    def with_state(self, state: State) -> Self:
        """A family with these settings that has learned `state`."""
        twin = replace(self)
        twin.state = state
        return twin

    def transform(self, article: Article) -> Floats:
        """One value for each name, or NaN where the article, which has a word at least, is too short for it."""
        raise NotImplementedError

    def transform_many(self, articles: Sequence[Article]) -> Iterable[Floats]:
        """`transform` of each article in turn. A family overrides this if a batch is quicker."""
        return map(self.transform, articles)

    def read(self, article: Article) -> Reading:
        """`transform` of the article. A family overrides this if it can trace its features to tokens."""
        return Reading(self.transform(article))

    def columns(self, kind: str) -> slice:
        """The features that the detector of `kind` uses."""
        return slice(None)


def ratio(part: SupportsFloat, whole: SupportsFloat) -> float:
    """`part / whole`, or NaN where there is nothing to count."""
    return float(part) / float(whole) if whole else np.nan


def mean(values: np.ndarray) -> float:
    return ratio(values.sum(), values.size)
