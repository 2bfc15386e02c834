import numpy as np
import pytest

from copydesk.model.calibration import Floored, Pav, Platt

RANDOM = np.random.default_rng(0)
FAKE = np.arange(40_000) % 2 == 0
WEIGHTS = np.ones(len(FAKE))


@pytest.mark.parametrize("calibration", [Platt(), Pav()])
def test_two_unit_normals_two_apart_have_a_log_ratio_of_twice_the_score(calibration):
    scores = RANDOM.normal(np.where(FAKE, 1, -1))
    calibration.fit(scores, WEIGHTS * 100, FAKE, WEIGHTS)
    assert calibration.evidence(np.array([-1, 0, 0.5]), 100) == pytest.approx([-2, 0, 1], abs=0.25)


def test_the_same_score_counts_for_less_in_a_short_text():
    words = RANDOM.choice([20, 500], len(FAKE))
    scores = RANDOM.normal(np.where(FAKE, 1, -1), np.where(words == 20, 2, 1))
    curve = Platt(by_length=True).fit(scores, words, FAKE, WEIGHTS)
    assert curve.evidence(np.ones(3), np.array([20, 500, 50_000])) == pytest.approx([0.5, 2, 2], abs=0.1)


@pytest.mark.parametrize("calibration", [Platt(), Pav()])
def test_twenty_rows_that_separate_do_not_earn_certainty(calibration):
    fake = FAKE[:20]
    calibration.fit(np.where(fake, 1.0, -1.0), WEIGHTS[:20], fake, WEIGHTS[:20])
    assert 1 < calibration.evidence(np.ones(1), 1)[0] < 3


def test_a_floored_curve_finds_the_share_of_fakes_that_look_real():
    random = np.random.default_rng(0)
    fake = np.arange(20_000) % 2 == 0
    scores = random.normal(5 * (fake & (random.random(20_000) > 0.1)))
    curve = Floored().fit(scores, np.full(20_000, 200), fake, np.ones(20_000))
    assert np.exp(curve.evidence(np.array([-50.0]), 200)) == pytest.approx(0.1, abs=0.02)
