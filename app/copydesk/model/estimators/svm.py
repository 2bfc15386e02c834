"""Support vector machines with the kernels of Davis et al., section 4.1."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.errors import InputError
from copydesk.features.component import Floats
from copydesk.model.estimators.estimator import Estimator

KERNELS = ("linear", "rbf", "poly", "sigmoid")


@dataclass(kw_only=True, eq=False)
class Svm(Estimator):
    """`cost` is LIBSVM's C. As there, `gamma` is by default one over the number of features.

    LIBLINEAR fits the linear kernel, with a squared hinge loss, unless `libsvm` asks for LIBSVM's plain one.
    With `landmarks`, it fits another kernel too, on so many rows in place of support vectors (Nyström's method).
    """

    kernel: str = "linear"
    cost: float = 1.0
    gamma: float | None = None
    degree: int = 3
    constant: float = 0.0
    libsvm: bool = False
    landmarks: int = 0

    def __post_init__(self) -> None:
        if self.kernel not in KERNELS:
            raise InputError(
                "invalid_recipe", f"{self.kernel!r} is no kernel. Use one of {', '.join(KERNELS)}."
            )

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from sklearn.svm import SVC, LinearSVC

        if self.kernel == "linear":
            # LIBLINEAR solves this case in a hundredth of LIBSVM's time.
            linear = SVC(kernel="linear", C=self.cost) if self.libsvm else LinearSVC(C=self.cost, dual=False)
            linear.fit(features, fake, sample_weight=weights)
            self.state = {"weights": linear.coef_[0], "bias": linear.intercept_}
            return self
        if self.landmarks:
            return self._fit_landmarks(features, fake, weights)
        gamma = self._gamma(features)
        svm = SVC(
            kernel=self.kernel,
            C=self.cost,
            gamma=gamma,
            degree=self.degree,
            coef0=self.constant,
            cache_size=800,
        )
        svm.fit(features, fake, sample_weight=weights)
        return self._keep(svm.support_vectors_, svm.dual_coef_[0], svm.intercept_)

    def _fit_landmarks(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from sklearn.kernel_approximation import Nystroem
        from sklearn.svm import LinearSVC

        space = Nystroem(
            self.kernel,
            gamma=self._gamma(features),
            coef0=self.constant,
            degree=self.degree,
            n_components=min(self.landmarks, len(features)),
            random_state=0,
        )
        svm = LinearSVC(C=self.cost, dual=False).fit(
            space.fit_transform(features), fake, sample_weight=weights
        )
        return self._keep(space.components_, svm.coef_[0] @ space.normalization_, svm.intercept_)

    def _keep(self, vectors: Floats, weights: Floats, bias: Floats) -> Self:
        vectors = vectors.astype(np.float32)
        self.state = {
            "vectors": np.ascontiguousarray(vectors.T),
            "squares": np.vecdot(vectors, vectors),
            "weights": weights,
            "bias": bias,
        }
        return self

    def score(self, features: Floats) -> Floats:
        return self._kernel(features) @ self.state["weights"] + self.state["bias"]

    def _kernel(self, features: Floats) -> Floats:
        if self.kernel == "linear":
            return features
        gamma, products = self._gamma(features), features.astype(np.float32) @ self.state["vectors"]
        if self.kernel == "rbf":
            return np.exp(
                gamma * (2 * products - self.state["squares"] - np.vecdot(features, features)[:, None])
            )
        inner = gamma * products.astype(np.float64) + self.constant
        return inner**self.degree if self.kernel == "poly" else np.tanh(inner)

    def _gamma(self, features: Floats) -> float:
        return self.gamma or 1 / features.shape[1]
