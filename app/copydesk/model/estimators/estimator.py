"""The one interface of all classifiers."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Component, Floats


@dataclass(kw_only=True, eq=False)
class Estimator(Component):
    """With `standardise`, each feature reaches the classifier with mean 0 and variance 1.

    With `ranged` too, it runs from -1 to 1 instead, as LIBSVM's svm-scale leaves it.
    """

    standardise: bool = True
    ranged: bool = False

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        """Learn from one row of features for each article. The weights have a mean of one."""
        raise NotImplementedError

    def fit_sorts(self, features: Floats, sorts: NDArray[np.intp], weights: Floats) -> Self:
        """As `fit`, where 0 is real and each other number is a sort of fake. Most classifiers pool the sorts."""
        return self.fit(features, sorts > 0, weights)

    def score(self, features: Floats) -> Floats:
        """A score for each row: above zero leans to fake."""
        raise NotImplementedError
