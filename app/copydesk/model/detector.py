"""The evidence for one kind of fake, from its short-article or long-article SVM."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Trace
from copydesk.model.calibrated import Calibrated
from copydesk.model.lessons import ACCENT, Lesson
from copydesk.model.measurements import Measurements
from copydesk.model.verdict import Feature

Size = Literal["short", "long"]
SIZES: tuple[Size, Size] = ("short", "long")
LONG_WORDS = 150
_ATTRIBUTION_ORDERS = 3


def size_of(words: int) -> Size:
    return "short" if words < LONG_WORDS else "long"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a detector may claim, in log-likelihood ratios.

    Evidence bends smoothly towards `cap` and never passes it. It grows from nothing at the first number of words in
    `ramp` to its full strength at the second. A second opinion is sought where the first lies within `doubt`.
    `slope` and `offset` come first, and a recalibration on the user's own articles sets them anew.
    """

    cap: float = 12.0
    ramp: tuple[int, int] = (5, 40)
    doubt: tuple[float, float] = (-2.0, 6.0)
    slope: float = 1.0
    offset: float = 0.0

    def in_doubt(self, evidence: Floats) -> NDArray[np.bool_]:
        return (self.doubt[0] < evidence) & (evidence < self.doubt[1])

    def apply(self, evidence: Floats, words: Floats | int) -> Floats:
        silent, full = self.ramp
        evidence = self.slope * evidence + self.offset
        strength = np.minimum(np.maximum(words - silent, 0) / max(full - silent, 1), 1)
        return strength * evidence / (1 + (evidence / self.cap) ** 4) ** 0.25


@dataclass(eq=False)
class Detector:
    """The `first` scorers read cheap features. A `second` one joins the first's evidence with costly features."""

    kind: str
    limits: Limits
    first: dict[Size, Calibrated]
    second: dict[Size, Calibrated] = field(default_factory=dict)
    lessons: list[Lesson] = field(default_factory=list)

    @property
    def scorers(self) -> list[Calibrated]:
        return [*self.first.values(), *self.second.values()]

    def evidence(self, measured: Measurements) -> float:
        """The calibrated log-likelihood ratio of this kind to real news."""
        return self._revisions(self._weigh(measured)[0], measured)[-1]

    def explain(self, measured: Measurements) -> list[Feature]:
        """Each feature's part in the distance from an average training article's evidence to this one's.

        The features change from average to actual one at a time, in several orders and their reverses. That
        estimates Shapley values, and the parts always add up to the whole distance.
        """
        trained, scorers = self._weigh(measured)
        families = [name for scorer in scorers for name in scorer.families]
        values = measured.values(families, self.kind)
        usual = np.concatenate([scorer.usual[stage:] for stage, scorer in enumerate(scorers)])
        random = np.random.default_rng(0)
        ranks = np.array([random.permutation(len(values)) for _ in range(_ATTRIBUTION_ORDERS)])
        ranks = np.vstack((ranks, len(values) - 1 - ranks))
        paths = np.where(ranks[:, None, :] < np.arange(len(values) + 1)[:, None], values, usual)
        evidence = self._chain(scorers, paths.reshape(-1, len(values)), measured.article.word_count)
        steps = np.diff(evidence.reshape(len(ranks), -1))
        parts = np.take_along_axis(steps, ranks, axis=1).mean(axis=0)
        named = measured.names(families, self.kind)
        if self.lessons:
            columns = [lesson.column for lesson in self.lessons]
            named += [measured.names([ACCENT], self.kind)[column] for column in columns]
            values = np.append(values, measured.values([ACCENT], self.kind)[columns])
            parts = np.append(parts, np.diff(self._revisions(trained, measured)))
        return [
            Feature(name, value, part, self.kind, family.group)
            for (family, name), value, part in zip(named, values.tolist(), parts.tolist(), strict=True)
            if not math.isnan(value)
        ]

    def trace(self, measured: Measurements) -> Trace | None:
        """The tokens' scores from the first of the SVM's families that gives any."""
        families = self.first[size_of(measured.article.word_count)].families
        return next(filter(None, (measured.trace(name, self.kind) for name in families)), None)

    def contributions(self, measured: Measurements) -> Floats:
        """How far each token moved the evidence, to first order, against an average token of the article."""
        words, tokens = measured.article.word_count, len(measured.article.keys)
        scorer = self.first[size_of(words)]
        slopes = scorer.slopes(measured.values(scorer.families, self.kind), words)
        total, first = np.zeros(tokens), 0
        for name in scorer.families:
            last = first + len(measured.values([name], self.kind))
            if trace := measured.trace(name, self.kind):
                total += trace.scores[:, trace.heads] @ (slopes[first:last] * trace.scales)
            first = last
        return (total - total.mean()) / tokens

    def _revisions(self, evidence: float, measured: Measurements) -> list[float]:
        """The evidence as trained, and then after each lesson."""
        steps = [evidence]
        for lesson in self.lessons:
            score = measured.values([ACCENT], self.kind)[lesson.column]
            steps.append(float(lesson.revise(np.array(steps[-1]), score, measured.article.word_count)))
        return steps

    def _weigh(self, measured: Measurements) -> tuple[float, list[Calibrated]]:
        """The evidence, and the scorers that it took."""
        words = measured.article.word_count
        scorers = [self.first[size_of(words)]]
        evidence = scorers[0].evidence(measured.values(scorers[0].families, self.kind)[None], words)
        second = self.second.get(size_of(words))
        if second and words > self.limits.ramp[0] and self.limits.in_doubt(evidence)[0]:
            scorers.append(second)
            evidence = second.evidence(
                np.append(evidence, measured.values(second.families, self.kind))[None], words
            )
        return float(self.limits.apply(evidence[0], words)), scorers

    def _chain(self, scorers: list[Calibrated], features: Floats, words: int) -> Floats:
        width = len(scorers[0].usual)
        evidence = scorers[0].evidence(features[:, :width], words)
        for second in scorers[1:]:
            evidence = second.evidence(np.column_stack((evidence, features[:, width:])), words)
        return self.limits.apply(evidence, words)
