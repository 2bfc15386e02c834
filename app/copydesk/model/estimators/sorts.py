"""One SVM for each sort of fake, joined by Bayes' rule. The sorts differ more than one boundary can allow for."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.model.estimators.svm import Svm

# A sort with fewer rows has only the SVM that all the sorts share.
_FEWEST_ROWS = 30


@dataclass(kw_only=True, eq=False)
class SvmsBySort(Svm):
    """An SVM for all fakes, which has the share `common` of the prior, and a linear one of `sort_cost` for each sort.

    A kernel's score fades far from its training rows. A plane's does not, so the most blatant fakes stay caught.
    """

    sort_cost: float = 0.01
    common: float = 0.2

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        return self.fit_sorts(features, fake.astype(np.intp), weights)

    def fit_sorts(self, features: Floats, sorts: NDArray[np.intp], weights: Floats) -> Self:
        fake, planes = sorts > 0, [np.zeros((0, features.shape[1] + 1))]
        for sort in np.unique(sorts[fake]):
            rows = (sorts == sort) | ~fake
            if fake[rows].sum() >= _FEWEST_ROWS:
                svm = Svm(cost=self.sort_cost).fit(features[rows], fake[rows], weights[rows])
                _to_log_odds(svm, svm.score(features[rows]), fake[rows], weights[rows], 1 - self.common)
                planes.append(np.append(svm.state["weights"], svm.state["bias"]))
        super().fit(features, fake, weights)
        _to_log_odds(self, super().score(features), fake, weights, self.common)
        self.state["planes"] = np.vstack(planes).T
        return self

    def score(self, features: Floats) -> Floats:
        planes = self.state["planes"]
        return np.logaddexp.reduce(
            np.column_stack((super().score(features), features @ planes[:-1] + planes[-1])), axis=1
        )


def _to_log_odds(svm: Svm, margins: Floats, fake: NDArray[np.bool_], weights: Floats, share: float) -> None:
    """Rescale the SVM so that its score is the log odds of its fakes, at that share of the prior."""
    from sklearn.linear_model import LogisticRegression

    curve = LogisticRegression().fit(margins[:, None], fake, weights)
    slope, offset = curve.coef_[0, 0], curve.intercept_[0] + np.log(share)
    svm.state |= {"weights": svm.state["weights"] * slope, "bias": svm.state["bias"] * slope + offset}
