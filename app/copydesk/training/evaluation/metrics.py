"""Figures for probabilities of being fake, with bootstrap intervals."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binom, binomtest, bootstrap, mannwhitneyu
from sklearn.metrics import accuracy_score, f1_score

from copydesk.errors import InputError
from copydesk.model.options import DEFAULT_THRESHOLD

RESAMPLES = 1000
# Each tail of a 95% interval.
TAIL = 0.025
# With fewer rows on one side, a share's bootstrap interval is too narrow (every resample of "0 of 30" is 0),
# so it gets Clopper and Pearson's exact one.
FEW_ROWS = 10
CALIBRATION_BINS = 10
# A certain and wrong answer costs log(1e-12), about -27.6, so that one row cannot make the mean infinite.
LEAST_PROBABILITY = 1e-12
# The scores resampled at once, which bounds the bootstrap's memory.
_SCORES_AT_ONCE = 500_000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Summary:
    """Every figure for one set of rows. A figure is None when it needs a class that has no rows."""

    real: int
    fake: int
    accuracy: Estimate | None = None
    f1: Estimate | None = None
    log_posterior: Estimate | None = None
    auroc: Estimate | None = None
    caught_at_1_percent: Estimate | None = None
    caught_at_5_percent: Estimate | None = None
    calibration_error: Estimate | None = None
    real_flagged: Estimate | None = None
    fakes_caught: Estimate | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class ClassScores:
    """The probabilities of the real rows and of the fakes, each in rising order along the last axis.

    A first axis holds many resamples, and each figure then has a value for each. scikit-learn's metrics take
    one sample a call, which is too slow for a thousand resamples of every slice.
    """

    real: Floats
    fake: Floats

    @classmethod
    def of(cls, is_fake: ArrayLike, probability: ArrayLike) -> Self:
        truth, scores = np.asarray(is_fake, dtype=bool), np.asarray(probability, dtype=np.float64)
        if truth.ndim != 1 or truth.shape != scores.shape:
            raise InputError("invalid_scores", f"There are {truth.size} labels but {scores.size} scores.")
        if not np.all((scores >= 0) & (scores <= 1)):
            raise InputError("invalid_scores", "Each score must be a probability from 0 to 1.")
        return cls(np.sort(scores[~truth]), np.sort(scores[truth]))

    @property
    def reals(self) -> int:
        return self.real.shape[-1]

    @property
    def fakes(self) -> int:
        return self.fake.shape[-1]

    def joined(self) -> tuple[NDArray[np.bool_], Floats]:
        """Whether each row is fake, and its probability."""
        return np.repeat([False, True], [self.reals, self.fakes]), np.concatenate([self.real, self.fake], -1)

    def flagged(self, threshold: float) -> tuple[Any, Any]:
        """The numbers of real and of fake rows whose probability reaches `threshold`."""
        return (self.real >= threshold).sum(-1), (self.fake >= threshold).sum(-1)

    def rates(self, threshold: float) -> tuple[Estimate | None, Estimate | None]:
        """The shares of real and of fake rows that are flagged."""
        alarms, caught = map(int, self.flagged(threshold))
        return share(alarms, self.reals), share(caught, self.fakes)

    def highest_unflagged(self, false_alarms: float) -> Floats:
        """The score that a threshold must exceed to flag at most that share of the real rows."""
        # Rounded, since 0.29 * 100 is just under 29.
        return self.real[..., -1 - int(round(false_alarms * self.reals, 9))]

    def log_posterior(self) -> Floats:
        of_truth = np.concatenate([1 - self.real, self.fake], -1)
        return np.log(np.maximum(of_truth, LEAST_PROBABILITY)).mean(-1)

    def figures(self, threshold: float) -> dict[str, Floats]:
        """Those fields of `Summary` that are not plain shares, where these rows define them."""
        figures = {"log_posterior": self.log_posterior()} if self.reals or self.fakes else {}
        if not (self.reals and self.fakes):
            return figures
        alarms, caught = self.flagged(threshold)
        pairs_won = mannwhitneyu(self.fake, self.real, axis=-1, method="asymptotic").statistic
        return figures | {
            "f1": 2 * caught / (alarms + caught + self.fakes),
            "auroc": pairs_won / (self.reals * self.fakes),
            "caught_at_1_percent": (self.fake > self.highest_unflagged(0.01)[..., None]).mean(-1),
            "caught_at_5_percent": (self.fake > self.highest_unflagged(0.05)[..., None]).mean(-1),
            "calibration_error": np.apply_along_axis(self._calibration_error, -1, self.joined()[1]),
        }

    def _calibration_error(self, probability: Floats) -> float:
        is_fake = np.arange(len(probability)) >= self.reals
        gaps = np.bincount(calibration_bin(probability), probability - is_fake)
        return np.abs(gaps).sum() / len(probability)


def calibration_bin(probability: Floats) -> NDArray[np.intp]:
    return np.minimum((probability * CALIBRATION_BINS).astype(np.intp), CALIBRATION_BINS - 1)


def accuracy(is_fake: ArrayLike, probability: ArrayLike) -> float:
    return float(accuracy_score(is_fake, np.greater_equal(probability, DEFAULT_THRESHOLD)))


def f1(is_fake: ArrayLike, probability: ArrayLike) -> float:
    """F1 on the fakes."""
    return float(f1_score(is_fake, np.greater_equal(probability, DEFAULT_THRESHOLD)))


def log_posterior(is_fake: ArrayLike, probability: ArrayLike) -> float:
    """The mean natural logarithm of the probability given to the true class."""
    return float(ClassScores.of(is_fake, probability).log_posterior())


def summarise(
    is_fake: ArrayLike,
    probability: ArrayLike,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Summary:
    """Every figure with its percentile interval. Each class is resampled apart, so that none goes missing."""
    scores = ClassScores.of(is_fake, probability)
    alarms, caught = map(int, scores.flagged(threshold))
    real_flagged, fakes_caught = scores.rates(threshold)
    return Summary(
        real=scores.reals,
        fake=scores.fakes,
        accuracy=share(scores.reals - alarms + caught, scores.reals + scores.fakes),
        real_flagged=real_flagged,
        fakes_caught=fakes_caught,
        **_estimates(scores, threshold, resamples, seed),
    )


def share(hits: int, rows: int) -> Estimate | None:
    """A share with its bootstrap interval, which needs no draws: a resample's count is binomial."""
    if not rows:
        return None
    if min(hits, rows - hits) < FEW_ROWS:
        low, high = binomtest(hits, rows).proportion_ci(1 - 2 * TAIL)
    else:
        low, high = binom.ppf([TAIL, 1 - TAIL], rows, hits / rows) / rows
    return Estimate(hits / rows, float(low), float(high))


def _estimates(scores: ClassScores, threshold: float, resamples: int, seed: int) -> dict[str, Estimate]:
    figures = scores.figures(threshold)
    classes = vars(scores)
    # scipy refuses to resample a single row, whose every resample is itself.
    varied = {name: rows for name, rows in classes.items() if len(rows) > 1}

    def figures_of(*draws: Floats, axis: int) -> Floats:
        fixed = {
            name: np.broadcast_to(rows, (*draws[0].shape[:-1], len(rows))) for name, rows in classes.items()
        }
        drawn = dict(zip(varied, map(np.sort, draws), strict=True))
        return np.array(list(ClassScores(**fixed | drawn).figures(threshold).values()))

    lows = highs = list(figures.values())
    if varied:
        lows, highs = bootstrap(
            list(varied.values()),
            figures_of,
            n_resamples=resamples,
            batch=1 + _SCORES_AT_ONCE // (scores.reals + scores.fakes),
            confidence_level=1 - 2 * TAIL,
            method="percentile",
            rng=seed,
        ).confidence_interval
    return {
        name: Estimate(float(value), float(min(value, low)), float(max(value, high)))
        for (name, value), low, high in zip(figures.items(), lows, highs, strict=True)
    }
