import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from copydesk.model.estimators.knn import Knn, usual_neighbours


def test_the_papers_rule():
    assert [usual_neighbours(d) for d in (10, 1000, 10**6)] == [5, 5, 6]


def test_the_neighbours_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    features, fake, unseen = random.random((100, 8)), random.random(100) < 0.5, random.random((40, 8))
    theirs = KNeighborsClassifier(5).fit(features, fake).predict_proba(unseen)[:, 1]
    assert Knn().fit(features, fake, np.ones(100)).score(unseen) + 0.5 == pytest.approx(theirs)


def test_votes_are_weighted_and_few_rows_all_vote():
    knn = Knn().fit(np.array([[0.0], [1.0]]), np.array([False, True]), np.array([0.5, 1.5]))
    assert knn.score(np.array([[0.0]])).tolist() == [0.25]
