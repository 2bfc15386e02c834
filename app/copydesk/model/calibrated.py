"""A classifier with its scaling and its calibration: features in, evidence out."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.model.calibration import Calibration
from copydesk.model.estimators import Estimator

# In standard deviations.
_STEP = 0.1


@dataclass(eq=False)
class Calibrated:
    """`families` names the feature families that it reads, in order."""

    families: list[str]
    estimator: Estimator
    calibration: Calibration
    # Four rows: each feature's mean, spread, least and greatest value in training.
    scaling: Floats = field(default_factory=lambda: np.empty((4, 0)), repr=False)
    # The mean square of each feature in real news, for reasons. Bundles of format 1 lack it.
    real: Floats | None = field(default=None, repr=False)

    @property
    def usual(self) -> Floats:
        """The features of an average training article, real or fake."""
        return self.scaling[0]

    def fit(self, features: Floats, sorts: NDArray[np.intp], weights: Floats) -> Self:
        """Fit the classifier, where sort 0 is real. The calibration is fitted apart, on held-out scores."""
        known = np.ma.masked_invalid(features)
        spread_over = np.broadcast_to(weights[:, None], known.shape)
        mean = np.ma.filled(np.ma.average(known, 0, spread_over), 0)
        spread = np.sqrt(np.ma.filled(np.ma.average((known - mean) ** 2, 0, spread_over), 0))
        self.scaling = np.array(
            [mean, np.where(spread > 1e-9, spread, 1), known.min(0).filled(0), known.max(0).filled(0)]
        )
        self.estimator.fit_sorts(self._scaled(features), sorts, weights / weights.mean())
        return self

    def score(self, features: Floats) -> Floats:
        """The classifier's score for each row."""
        return self.estimator.score(self._scaled(features))

    def evidence(self, features: Floats, words: Floats | int) -> Floats:
        """The log-likelihood ratio of fake to real for each row."""
        return self.calibration.evidence(self.score(features), words)

    def slopes(self, features: Floats, words: int) -> Floats:
        """How fast the evidence grows with each of one article's features."""
        mean, spread, least, greatest = self.scaling
        inside = np.where(np.isnan(features), mean, np.clip(features, least, greatest))
        steps = np.diag(spread * _STEP)
        higher, lower = self.evidence(np.vstack((inside + steps, inside - steps)), words).reshape(2, -1)
        return (higher - lower) / (2 * spread * _STEP)

    def _scaled(self, features: Floats) -> Floats:
        mean, spread, least, greatest = self.scaling
        # Nothing is known beyond the range of the training data, and a missing value says nothing.
        features = np.where(np.isnan(features), mean, np.minimum(np.maximum(features, least), greatest))
        if self.estimator.ranged:
            mean, spread = (greatest + least) / 2, np.where(greatest > least, (greatest - least) / 2, 1)
        return (features - mean) / spread if self.estimator.standardise else features
