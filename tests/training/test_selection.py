import numpy as np

from copydesk.training.recipe import Stage
from copydesk.training.selection import Labels, choose


def test_a_fold_of_mostly_fakes_is_judged_like_the_others():
    random = np.random.default_rng(0)
    fake = np.arange(6000) % 2 == 0
    folds = np.where(random.random(6000) < 0.8, ~fake, random.integers(4, size=6000))
    features = random.normal(fake * 1.0)[:, None]
    labels = Labels(fake, np.ones(6000), folds, np.full(6000, 200), fake * 1, 1 << folds)
    evidence = choose(Stage(families=["x"]), {"type": "platt"}, features, labels).evidence
    # Unit normals one apart have this log-likelihood ratio.
    assert abs(evidence - (features[:, 0] - 0.5)).mean() < 0.15


def test_an_svm_for_each_sort_parts_fakes_that_lie_on_both_sides_of_real_text():
    random = np.random.default_rng(0)
    sorts, folds = np.arange(3000) % 3, random.integers(4, size=3000)
    features = random.normal(np.array([0, -5, 5])[sorts])[:, None]
    labels = Labels(sorts > 0, np.ones(3000), folds, np.full(3000, 200), sorts, 1 << folds)
    stage = Stage(families=["x"], classifiers=[{"type": "svm"}, {"type": "svms-by-sort"}])
    assert ((choose(stage, {"type": "platt"}, features, labels).evidence > 0) == labels.fake).mean() > 0.98
