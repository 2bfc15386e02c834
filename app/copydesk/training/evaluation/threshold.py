"""Choosing the threshold that gives a wanted rate of false alarms."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Context, Decimal

import numpy as np
from scipy.stats import quantile_test

from copydesk.errors import InputError
from copydesk.files.example import Example
from copydesk.training.evaluation.metrics import TAIL, ClassScores, Estimate

_LEAST_DIGITS = 3
_DIGITS_OF_A_FLOAT = 17


@dataclass(frozen=True, kw_only=True)
class ChosenThreshold:
    """`value` is the lowest threshold that flags at most `false_alarms` of the real rows.

    `low` and `high` are its 95% interval. With `too_few_rows` that has no upper end. There is no value at all
    where the rate comes to less than one row, or where more real rows than that have a probability of 1.
    """

    false_alarms: float
    value: float | None = None
    low: float | None = None
    high: float | None = None
    real_flagged: Estimate | None = None
    fakes_caught: Estimate | None = None
    too_few_rows: bool
    real_rows: int
    real_rows_needed: int


def check_rate(false_alarms: float, examples: Iterable[Example]) -> None:
    if not 0 < false_alarms <= 0.5:
        raise InputError(
            "invalid_option",
            f"--false-alarms is {false_alarms:g} but must be a share above 0 and up to 0.5, such as 0.005 for 0.5%.",
        )
    if not any(example.is_real for example in examples):
        raise InputError("one_class", "--false-alarms needs rows that are labelled real, and there are none.")


def choose_threshold(scores: ClassScores, false_alarms: float) -> ChosenThreshold:
    # With fewer rows, even the highest of them is too often below the true threshold.
    needed = math.ceil(math.log(TAIL) / math.log1p(-false_alarms))
    chosen = ChosenThreshold(
        false_alarms=false_alarms,
        too_few_rows=scores.reals < needed,
        real_rows=scores.reals,
        real_rows_needed=needed,
    )
    if round(false_alarms * scores.reals, 9) < 1 or (highest := scores.highest_unflagged(false_alarms)) == 1:
        return chosen
    value = _just_above(float(highest), scores)
    # From the order of the scores alone, so it holds whatever their distribution.
    low, high = quantile_test(scores.real, p=1 - false_alarms).confidence_interval(1 - 2 * TAIL)
    real_flagged, fakes_caught = scores.rates(value)
    return replace(
        chosen,
        value=value,
        low=0.0 if np.isnan(low) else _just_above(low, scores),
        high=None if chosen.too_few_rows else _just_above(high, scores),
        real_flagged=real_flagged,
        fakes_caught=fakes_caught,
    )


def _just_above(score: float, scores: ClassScores) -> float:
    """A number that is short to type, above `score` and no higher than any row that is."""
    _, every = scores.joined()
    ceiling = every[every > score].min(initial=1)
    exact = Decimal(str(score))
    rounded = (float(Context(digits).next_plus(exact)) for digits in range(_LEAST_DIGITS, _DIGITS_OF_A_FLOAT))
    return next((number for number in rounded if score < number <= ceiling), float(ceiling))
