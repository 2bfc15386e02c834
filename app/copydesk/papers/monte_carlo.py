"""The Monte Carlo grid of Lomas Barrie et al., Figure 3."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from loky import ProcessPoolExecutor
from numpy.typing import NDArray

from copydesk.cpus import available_cpus
from copydesk.features.component import Floats
from copydesk.model.estimators import ESTIMATORS, Estimator
from copydesk.training.progress import announce, track

# The paper gives the ends of each range and not its steps. A forest has 2d trees, so more steps cost minutes.
DIMENSIONS = (10, 30, 100, 300, 1000)
SHARES = (0.02, 0.1, 0.25, 0.5)


@dataclass(frozen=True)
class Grid:
    """The mean validation error over the trials, with a row for each share and a column for each d."""

    dimensions: list[int]
    shares: list[float]
    trials: int
    errors: list[list[float]]

    @property
    def best(self) -> int:
        """The d with the least error over all the shares."""
        return self.dimensions[np.mean(self.errors, axis=0).argmin()]


def fitted(classifier: str, features: Floats, fake: NDArray[np.bool_]) -> Estimator:
    return ESTIMATORS.create({"type": classifier}).fit(features, fake, np.ones(len(fake)))


def run_grid(classifier: str, features: Floats, fake: NDArray[np.bool_], trials: int) -> Grid:
    """The columns of `features` run from the commonest word down. Every d is tried on the same splits."""
    dimensions = sorted({min(d, features.shape[1]) for d in DIMENSIONS})
    errors = np.empty((len(SHARES), len(dimensions)))
    with ProcessPoolExecutor(available_cpus()) as workers:
        for (column, d), (row, share) in product(enumerate(dimensions), enumerate(SHARES)):
            step = f"{classifier}: d = {d}, validation share {share}"
            announce(step)
            trial = partial(_error, classifier, features[:, :d], fake, share)
            found = workers.map(trial, ([row, n] for n in range(trials)))
            errors[row, column] = np.mean(list(track(found, step, trials)))
    return Grid(dimensions, list(SHARES), trials, errors.tolist())


def _error(
    classifier: str, features: Floats, fake: NDArray[np.bool_], share: float, seed: Sequence[int]
) -> float:
    order = np.random.default_rng(seed).permutation(len(fake))
    held, kept = np.split(order, [max(1, round(share * len(fake)))])
    scores = fitted(classifier, features[kept], fake[kept]).score(features[held])
    return float(np.mean((scores >= 0) != fake[held]))
