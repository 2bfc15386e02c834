import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.errors import InputError
from copydesk.training.evaluation.metrics import ClassScores
from copydesk.training.evaluation.output import threshold_advice
from copydesk.training.evaluation.results import evaluate
from copydesk.training.evaluation.threshold import choose_threshold


def choose(real, rate, fake=()):
    return choose_threshold(ClassScores.of([0] * len(real) + [1] * len(fake), [*real, *fake]), rate)


def test_the_threshold_flags_that_share_and_says_what_it_catches():
    chosen = choose(np.arange(1000) / 2000, 0.005, fake=[0.1, 0.6, 0.7, 0.8])
    assert (chosen.value, chosen.real_flagged.value, chosen.fakes_caught.value) == (0.4971, 0.005, 0.75)
    assert chosen.low < chosen.value < chosen.high
    advice = " ".join(threshold_advice(chosen))
    assert "For 0.5% false alarms, use --threshold 0.4971" in advice
    assert "catches 75.0%" in advice


@settings(max_examples=60)
@given(
    st.lists(st.floats(0, 1, exclude_max=True), min_size=10, max_size=60), st.sampled_from([0.1, 0.29, 0.5])
)
def test_the_printed_threshold_keeps_to_the_rate_and_no_lower_one_does(real, rate):
    real = np.array(real)
    printed = float(str(choose(real, rate).value))
    assert np.mean(real >= printed) <= rate < np.mean(real >= real[real < printed].max())


def test_the_interval_holds_the_true_threshold_19_times_in_20():
    random = np.random.default_rng(0)
    chosen = [choose(random.random(400), 0.02) for _ in range(200)]
    assert 0.93 <= np.mean([one.low <= 0.98 <= one.high for one in chosen]) < 1


@pytest.mark.parametrize(
    ("rows", "has_value", "has_high"), [(199, 0, 0), (200, 1, 0), (735, 1, 0), (736, 1, 1)]
)
def test_too_few_rows_are_named_as_such(rows, has_value, has_high):
    chosen = choose(np.arange(rows) / 1000, 0.005)
    assert (chosen.value is not None, bool(chosen.high and chosen.high < 1)) == (has_value, has_high)
    assert ("too few real rows" in threshold_advice(chosen)[0]) == (not has_high)


def test_no_threshold_clears_real_rows_that_are_certain():
    chosen = choose([0.1] * 90 + [1.0] * 10, 0.05)
    assert chosen.value is None
    assert "No threshold gives 5%" in threshold_advice(chosen)[0]


def test_fakes_alone_are_refused_before_any_is_scored(example):
    with pytest.raises(InputError, match="labelled real"):
        evaluate([example("fake")], [], false_alarms=0.01)
