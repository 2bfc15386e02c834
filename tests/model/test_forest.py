import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from copydesk.model.estimators.forest import Forest, usual_depth, usual_trees


def test_the_papers_rules():
    assert [usual_depth(d) for d in (1, 10, 100, 1000, 10**6)] == [1, 3, 6, 9, 10]
    assert usual_trees(1000) == 2000


def test_the_arrays_vote_as_scikit_learn_does():
    random = np.random.default_rng(0)
    features, weights, unseen = (
        random.random((150, 10)),
        random.uniform(0.5, 1.5, 150),
        random.random((60, 10)),
    )
    fake = features[:, 0] + random.random(150) > 1
    theirs = RandomForestClassifier(20, max_depth=3, random_state=0).fit(features, fake, weights)
    assert Forest().fit(features, fake, weights).score(unseen) + 0.5 == pytest.approx(
        theirs.predict_proba(unseen)[:, 1]
    )


@pytest.mark.parametrize("fake", [False, True])
def test_trees_without_a_split(fake):
    forest = Forest().fit(np.eye(3), np.full(3, fake), np.ones(3))
    assert forest.score(np.eye(3)).tolist() == [fake - 0.5] * 3
