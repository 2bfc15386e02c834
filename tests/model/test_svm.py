import numpy as np
import pytest
from sklearn.svm import SVC

from copydesk.model.estimators.svm import Svm


@pytest.mark.parametrize("kernel", ["rbf", "poly", "sigmoid"])
def test_plain_arrays_score_as_libsvm_does(kernel):
    random = np.random.default_rng(0)
    features = random.normal(size=(200, 4))
    fake = features[:, 0] * features[:, 1] + features[:, 2] > 0
    ours = Svm(kernel=kernel, gamma=0.3, constant=1).fit(features, fake, np.ones(200))
    theirs = SVC(kernel=kernel, gamma=0.3, coef0=1).fit(features, fake)
    assert ours.score(features) == pytest.approx(theirs.decision_function(features), abs=1e-4)


def test_a_few_landmarks_learn_a_curved_boundary():
    random = np.random.default_rng(0)
    features = random.normal(size=(1200, 2))
    fake = np.hypot(*features.T) > 1.2
    svm = Svm(kernel="rbf", gamma=0.3, landmarks=30).fit(features[:900], fake[:900], np.ones(900))
    assert len(svm.state["weights"]) == 30
    assert ((svm.score(features[900:]) > 0) == fake[900:]).mean() > 0.95
