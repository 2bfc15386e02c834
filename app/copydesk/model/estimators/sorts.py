"""One linear SVM for each sort of fake, joined by Bayes' rule. Models differ more than one plane can part."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.model.estimators.estimator import Estimator

# A sort with fewer rows has only the SVM that all the sorts share.
_FEWEST_ROWS = 30


@dataclass(kw_only=True, eq=False)
class SvmsBySort(Estimator):
    """`cost` is each SVM's C. The share `common` of the prior goes to one SVM for all the sorts together."""

    cost: float = 0.01
    common: float = 0.2

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        return self.fit_sorts(features, fake.astype(np.intp), weights)

    def fit_sorts(self, features: Floats, sorts: NDArray[np.intp], weights: Floats) -> Self:
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        fake, planes = sorts > 0, []
        members = [(fake, self.common)] + [
            (sorts == sort, 1 - self.common)
            for sort in np.unique(sorts[fake])
            if (sorts == sort).sum() >= _FEWEST_ROWS
        ]
        for member, share in members:
            rows = member | ~fake
            svm = LinearSVC(C=self.cost, dual=False).fit(features[rows], fake[rows], weights[rows])
            margins = svm.decision_function(features[rows])[:, None]
            curve = LogisticRegression().fit(margins, fake[rows], weights[rows])
            plane = np.append(svm.coef_[0], svm.intercept_) * curve.coef_[0]
            plane[-1] += curve.intercept_[0] + np.log(share)
            planes.append(plane)
        self.state = {"weights": np.array(planes)[:, :-1].T, "bias": np.array(planes)[:, -1]}
        return self

    def score(self, features: Floats) -> Floats:
        return np.logaddexp.reduce(features @ self.state["weights"] + self.state["bias"], axis=1)
