import numpy as np

from copydesk.training.recipe import Stage
from copydesk.training.selection import Labels, choose


def test_a_fold_of_mostly_fakes_is_judged_like_the_others():
    random = np.random.default_rng(0)
    fake = np.arange(6000) % 2 == 0
    folds = np.where(random.random(6000) < 0.8, ~fake, random.integers(4, size=6000))
    features = random.normal(fake * 1.0)[:, None]
    labels = Labels(fake, np.ones(6000), folds, np.full(6000, 200))
    evidence = choose(Stage(families=["x"]), {"type": "platt"}, features, labels).evidence
    # Unit normals one apart have this log-likelihood ratio.
    assert abs(evidence - (features[:, 0] - 0.5)).mean() < 0.15
