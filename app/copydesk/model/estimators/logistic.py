"""Logistic regression (Davis et al., section 4)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.model.estimators.estimator import Estimator


@dataclass(kw_only=True, eq=False)
class Logistic(Estimator):
    cost: float = 1.0

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(C=self.cost, max_iter=5000).fit(features, fake, sample_weight=weights)
        self.state = {"weights": model.coef_[0], "bias": model.intercept_}
        return self

    def score(self, features: Floats) -> Floats:
        return features @ self.state["weights"] + self.state["bias"]
