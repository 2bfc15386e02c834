import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as reference

from copydesk.errors import InputError
from copydesk.training.evaluation import metrics

# Few distinct values, so that ties are common.
ROWS = st.lists(st.tuples(st.booleans(), st.integers(1, 19).map(lambda n: n / 20)), max_size=60)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(ROWS)
def test_figures_agree_with_scikit_learn(rows):
    truth, scores = map(np.array, zip(*rows, (True, 0.5), (False, 0.3), strict=True))
    alarms, caught, _ = reference.roc_curve(truth, scores, drop_intermediate=False)
    summary = metrics.summarise(truth, scores, resamples=3)
    assert summary.accuracy.value == pytest.approx(metrics.accuracy(truth, scores))
    assert summary.f1.value == pytest.approx(metrics.f1(truth, scores))
    assert summary.auroc.value == pytest.approx(reference.roc_auc_score(truth, scores))
    assert summary.log_posterior.value == pytest.approx(-reference.log_loss(truth, scores))
    assert summary.caught_at_5_percent.value == pytest.approx(caught[alarms <= 0.05].max())


def test_the_interval_of_auroc_is_that_of_a_plain_bootstrap():
    random = np.random.default_rng(0)
    real, fake = random.beta(2, 4, 150), random.beta(4, 2, 100)
    truth = [0] * 150 + [1] * 100
    draws = [(random.choice(fake, 100)[:, None] > random.choice(real, 150)).mean() for _ in range(1000)]
    auroc = metrics.summarise(truth, [*real, *fake]).auroc
    assert [auroc.low, auroc.high] == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.01)


def test_calibration_error_weighs_bins_by_their_rows():
    # Three rows claim 0.15 and a third of them is fake. One claims 1 and is fake.
    error = metrics.summarise([0, 0, 1, 1], [0.15, 0.15, 0.15, 1.0]).calibration_error.value
    assert error == pytest.approx(0.75 * (1 / 3 - 0.15))


def test_a_certain_mistake_has_a_finite_cost():
    assert metrics.log_posterior([1, 0], [0.0, 1.0]) == pytest.approx(math.log(1e-12))


def test_interval_has_the_binomial_width_and_is_seeded():
    truth, scores = [1] * 400, [0.9] * 300 + [0.1] * 100
    caught = metrics.summarise(truth, scores).fakes_caught
    exact = binomtest(300, 400).proportion_ci()
    assert (caught.value, caught.low, caught.high) == pytest.approx((0.75, exact.low, exact.high), abs=0.008)
    assert metrics.summarise(truth, scores).fakes_caught == caught


def test_one_class_leaves_figures_undefined_and_no_alarms_is_not_certainty():
    summary = metrics.summarise([0] * 30, [0.1] * 30, resamples=20)
    assert summary.auroc is summary.f1 is summary.fakes_caught is summary.calibration_error is None
    assert summary.real_flagged.high == pytest.approx(binomtest(0, 30).proportion_ci().high)
    assert summary.accuracy.low == pytest.approx(binomtest(30, 30).proportion_ci().low)


def test_no_rows_give_no_figures():
    assert metrics.summarise([], [], resamples=3) == metrics.Summary(real=0, fake=0)


@pytest.mark.parametrize("scores", [[0.5], [0.5, math.nan], [0.5, 1.2]])
def test_scores_must_be_one_probability_a_row(scores):
    with pytest.raises(InputError, match="score"):
        metrics.summarise([0, 1], scores)


def test_import_loads_no_matplotlib():
    code = "import sys, copydesk.training.evaluation.metrics; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
