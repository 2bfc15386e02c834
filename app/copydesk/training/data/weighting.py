"""Weights under which no source dominates, and neither domain nor length tells the classes apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.training.recipe import Sampling

_LENGTH_BINS = (10, 20, 35, 60, 100, 150, 220, 330, 500, 800, 1400)
# No piece may count for more than this many average ones.
_HEAVIEST = 8


class Stratum(NamedTuple):
    domain: str
    fake: bool
    source: str
    head: str


def stratum_of(sample: Sample) -> Stratum:
    return Stratum(sample.domain, sample.fake, sample.source, sample.head)


def stratum_shares(
    strata: Iterable[Stratum], source_weights: Mapping[str, float], plan: Sampling
) -> dict[Stratum, float]:
    """Each stratum's share of its class. It grows with the square root of its size, inside its domain's share."""
    raw = {
        stratum: size**0.5 * source_weights[stratum.source] * plan.heads.get(stratum.head, 1)
        for stratum, size in Counter(strata).items()
    }
    totals: dict[tuple[str, bool], float] = defaultdict(float)
    for stratum, weight in raw.items():
        totals[stratum.domain, stratum.fake] += weight
    return {
        stratum: plan.domains.get(stratum.domain, 1) * weight / totals[stratum.domain, stratum.fake]
        for stratum, weight in raw.items()
        if weight
    }


def sample_shares(samples: Sequence[Sample], shares: Mapping[Stratum, float]) -> Floats:
    """Each sample's even part of its stratum's share."""
    strata = [stratum_of(sample) for sample in samples]
    sizes = Counter(strata)
    return np.array([shares[stratum] / sizes[stratum] for stratum in strata])


def weigh(samples: Sequence[Sample], shares: Mapping[Stratum, float]) -> list[Sample]:
    """The samples, weighted by their strata's shares and then so that the classes are even at every length."""
    weights = sample_shares(samples, shares)
    weights = np.minimum(weights / weights.mean(), _HEAVIEST)
    fake = np.array([sample.fake for sample in samples])
    cells = np.searchsorted(_LENGTH_BINS, [sample.article.word_count for sample in samples], side="right")
    cells = 2 * cells + np.array([sample.article.punctuated for sample in samples])
    for cell in np.unique(cells):
        sides = [(cells == cell) & (fake == side) for side in (False, True)]
        totals = [weights[side].sum() for side in sides]
        # The harmonic mean never lifts a scarce class by more than double.
        even = max(2 * totals[0] * totals[1] / sum(totals), 1e-3)
        for side, total in zip(sides, totals, strict=True):
            weights[side] *= even / (total or 1)
    weights /= weights.mean()
    return [replace(sample, weight=weight) for sample, weight in zip(samples, weights.tolist(), strict=True)]


def even_classes(samples: Sequence[Sample]) -> list[Sample]:
    """The samples, weighted alike inside each class and so that the two classes are even."""
    sizes = Counter(sample.fake for sample in samples)
    return [replace(sample, weight=len(samples) / 2 / sizes[sample.fake]) for sample in samples]


def draw_by_weight(samples: Sequence[Sample], count: int) -> NDArray[np.intp]:
    """How often to draw each sample, `count` in all. None is repeated more often than its weight demands."""
    due = np.cumsum([0, *(sample.weight for sample in samples)])
    return np.diff(np.floor(due * count / (due[-1] or 1))).astype(np.intp)
