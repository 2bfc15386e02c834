"""Chooses, fits and calibrates one SVM by cross-validation."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from copydesk.cpus import available_cpus
from copydesk.errors import InputError
from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.model.calibrated import Calibrated
from copydesk.model.calibration import CALIBRATIONS
from copydesk.model.estimators import ESTIMATORS
from copydesk.training.recipe import Spec, Stage

# The fewest pieces of each class from which an SVM is fitted and calibrated.
FEWEST_PIECES = 12


class Labels(NamedTuple):
    """What is known of some samples, as arrays.

    `sorts` numbers the sorts of fake from 1, and a family in the fold that leaves it out is a sort of its own. Bit f of
    `hidden` is set if the fit that leaves out fold f may not learn from the sample.
    """

    fake: NDArray[np.bool_]
    weights: Floats
    folds: NDArray[np.intp]
    words: Floats
    sorts: NDArray[np.intp]
    hidden: NDArray[np.intp]

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> Self:
        fake, weights, folds, words = map(
            np.array, zip(*((s.fake, s.weight, s.fold, s.article.word_count) for s in samples), strict=True)
        )
        _, sorts = np.unique(["" if s.unseen else f"+{s.head}" for s in samples], return_inverse=True)
        hidden = np.array([sum(1 << fold for fold in {s.fold, *s.hidden_from}) for s in samples])
        return cls(fake, weights, folds, words, (sorts + 1) * fake, hidden)

    def where(self, rows: NDArray[np.bool_]) -> Self:
        return self._replace(**{name: column[rows] for name, column in self._asdict().items()})

    def weights_within(self, rows: NDArray[np.bool_]) -> Floats:
        """The weights of `rows`, under which each class keeps the total that it has in all the rows.

        Folds hold whole sources. Leaving out one that is mostly fakes would otherwise tilt the fit against them.
        """
        totals = np.bincount(self.fake, self.weights) / np.bincount(self.fake[rows], self.weights[rows])
        return self.weights[rows] * totals[self.fake[rows].astype(np.intp)]

    @property
    def are_enough(self) -> bool:
        """Whether both classes are there, with any one fold left out too."""
        sides = (self.fake, ~self.fake)
        return all(
            side.sum() >= FEWEST_PIECES and not np.bitwise_and.reduce(self.hidden[side]) for side in sides
        )

    def require_enough(self) -> None:
        if not self.are_enough:
            raise InputError(
                "too_few_rows",
                f"There are {self.fake.sum()} fake and {(~self.fake).sum()} real pieces to cross-validate on. It takes "
                f"{FEWEST_PIECES} of each, and each class must come from several groups.",
            )


@dataclass(frozen=True)
class HeldOut:
    """One detector's evidence on weighted samples that played no part in the fits behind it."""

    samples: list[Sample]
    evidence: Floats


@dataclass(frozen=True)
class Choice:
    """The fitted scorer, each sample's held-out evidence, and each candidate's log loss on its worst fold."""

    scorer: Calibrated
    evidence: Floats
    losses: list[float]


def choose(stage: Stage, calibration: Spec, features: Floats, labels: Labels) -> Choice:
    """The best of the stage's classifiers by its worst fold, calibrated on its held-out scores."""
    labels.require_enough()
    folds = [labels.folds == fold for fold in np.unique(labels.folds)]
    lessons = [labels.hidden >> fold & 1 == 0 for fold in np.unique(labels.folds)]

    def fitted(spec: Spec, rows: NDArray[np.bool_]) -> Calibrated:
        scorer = Calibrated(stage.families, ESTIMATORS.create(spec), CALIBRATIONS.create(calibration))
        return scorer.fit(features[rows], labels.sorts[rows], labels.weights_within(rows))

    trials = []
    for spec in stage.classifiers:
        scores = np.empty(len(features))
        with ThreadPoolExecutor(available_cpus()) as threads:
            for fold, scorer in zip(folds, threads.map(fitted, [spec] * len(folds), lessons), strict=True):
                scores[fold] = scorer.score(features[fold])
        curve = CALIBRATIONS.create(calibration).fit(
            scores, labels.words, labels.fake, labels.weights / labels.weights.mean()
        )
        evidence = curve.evidence(scores, labels.words)
        losses = np.logaddexp(0, np.where(labels.fake, -evidence, evidence))
        trials.append(
            (max(np.average(losses[f], weights=labels.weights[f]) for f in folds), spec, curve, evidence)
        )
    _, spec, curve, evidence = min(trials, key=lambda trial: trial[0])
    scorer = fitted(spec, np.ones(len(features), np.bool_))
    scorer.calibration = curve
    return Choice(scorer, evidence, [float(trial[0]) for trial in trials])
