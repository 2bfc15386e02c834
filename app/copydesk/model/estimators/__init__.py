"""Classifiers over feature vectors. scikit-learn fits them, and plain arrays serve them."""

from copydesk.features.component import Registry
from copydesk.model.estimators.estimator import Estimator

ESTIMATORS: Registry[Estimator] = Registry(
    "classifier",
    __name__,
    {
        "forest": "forest.Forest",
        "knn": "knn.Knn",
        "logistic": "logistic.Logistic",
        "svm": "svm.Svm",
        "svms-by-sort": "sorts.SvmsBySort",
    },
)
