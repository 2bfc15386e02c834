"""From a classifier's score to a log-likelihood ratio of fake to real (Davis et al., section 4.2).

A calibration is fitted on held-out scores, weighted so that real and fake are equally likely.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Component, Floats, Registry


@dataclass(kw_only=True, eq=False)
class Calibration(Component):
    def fit(self, scores: Floats, words: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        raise NotImplementedError

    def evidence(self, scores: Floats, words: Floats | int) -> Floats:
        """The log-likelihood ratio of each score, for articles of so many words."""
        raise NotImplementedError


@dataclass(kw_only=True, eq=False)
class Platt(Calibration):
    """A logistic curve. With `by_length`, its slope and offset follow the logarithm of the length.

    With `bent`, scores above zero have a slope of their own. That suits a kind in which some fakes cannot be told
    from real news at all, so that a low score proves less than a high one.
    """

    by_length: bool = False
    bent: bool = False

    def fit(self, scores: Floats, words: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from sklearn.linear_model import LogisticRegression

        self.state = {"lengths": np.quantile(np.log(words), [0.02, 0.5, 0.98])}
        length = self._length(words)
        terms = np.column_stack((scores, np.maximum(scores, 0) * self.bent, scores * length, length))
        # Platt's soft targets: a few rows that separate perfectly do not earn certainty.
        targets = np.where(fake, 1 - 1 / (fake.sum() + 2), 1 / ((~fake).sum() + 2))
        model = LogisticRegression(C=100, max_iter=1000).fit(
            np.vstack((terms, terms)),
            np.repeat([True, False], len(terms)),
            sample_weight=np.concatenate((weights * targets, weights * (1 - targets))),
        )
        self.state["curve"] = np.append(model.coef_[0], model.intercept_)
        return self

    def evidence(self, scores: Floats, words: Floats | int) -> Floats:
        slope, bend, growth, drift, offset = self.state["curve"]
        length = self._length(words)
        # A score that says the opposite of its label on held-out rows is no evidence, and not the reverse.
        return np.maximum(slope + bend * (scores > 0) + growth * length, 0) * scores + (
            drift * length + offset
        )

    def _length(self, words: Floats | int) -> Floats:
        shortest, usual, longest = self.state["lengths"]
        return (np.minimum(np.maximum(np.log(words), shortest), longest) - usual) * self.by_length


class Floored(Platt):
    """A logistic curve for most fakes, and a fitted share that cannot be told from real news, as a new model's.

    So however low the score, the ratio never falls below that share.
    """

    def fit(self, scores: Floats, words: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from scipy.optimize import minimize

        def loss(values: Floats) -> float:
            self.state |= {"curve": values[:-1] * [1, self.bent, 1, 1, 1], "floor": values[-1:]}
            evidence = self.evidence(scores, words)
            return float(np.average(np.logaddexp(0, np.where(fake, -evidence, evidence)), weights=weights))

        start = np.append(super().fit(scores, words, fake, weights).state["curve"], -3)
        # Few rows cannot show that a share is rare.
        bounds = [(None, None)] * 5 + [(-np.log(fake.sum() + 2), 0)]
        loss(minimize(loss, start, method="L-BFGS-B", bounds=bounds).x)
        return self

    def evidence(self, scores: Floats, words: Floats | int) -> Floats:
        return np.logaddexp(super().evidence(scores, words), self.state["floor"][0])


class Pav(Calibration):
    """Isotonic regression by pooling adjacent violators."""

    def fit(self, scores: Floats, words: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from sklearn.isotonic import IsotonicRegression

        # The end pools are pure, and n rows cannot show odds beyond n to one.
        floor = 1 / (len(scores) / 2 + 2)
        model = IsotonicRegression(y_min=floor, y_max=1 - floor).fit(scores, fake, sample_weight=weights)
        self.state = {"scores": model.X_thresholds_, "probabilities": model.y_thresholds_}
        return self

    def evidence(self, scores: Floats, words: Floats | int) -> Floats:
        probability = np.interp(scores, self.state["scores"], self.state["probabilities"])
        return np.log(probability / (1 - probability))


CALIBRATIONS: Registry[Calibration] = Registry(
    "calibration",
    "copydesk.model",
    {"platt": "calibration.Platt", "floored": "calibration.Floored", "pav": "calibration.Pav"},
)
