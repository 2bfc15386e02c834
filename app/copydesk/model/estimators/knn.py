"""The k nearest neighbours by Euclidean distance, with the rule for k of Lomas Barrie et al., section 4."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.model.estimators.estimator import Estimator


def usual_neighbours(features: int) -> int:
    """max(5, 2 log100 d), to the nearest whole number."""
    return max(5, round(2 * math.log(features, 100)))


@dataclass(kw_only=True, eq=False)
class Knn(Estimator):
    """By default `neighbours` follows the number of features. A score is their share of fakes, less half."""

    standardise: bool = False
    neighbours: int | None = None

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        self.state = {"points": features, "fake": fake, "weights": weights}
        return self

    def score(self, features: Floats) -> Floats:
        points = self.state["points"]
        # A row's own squared length is the same for every point, so it cannot change their order.
        distances = np.vecdot(points, points) - 2 * features @ points.T
        count = self.neighbours or usual_neighbours(points.shape[1])
        nearest = distances.argsort(axis=1, kind="stable")[:, :count]
        return np.average(self.state["fake"][nearest], axis=1, weights=self.state["weights"][nearest]) - 0.5
