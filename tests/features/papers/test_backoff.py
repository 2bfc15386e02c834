import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.features.papers.backoff import BOUNDARY, Events, ngram_events


def keys(*numbers):
    return np.array(numbers, np.uint64)


def test_a_probability_worked_out_on_paper():
    state = Events(keys(1, 1, 2), keys(7, 7, 8)).count("m")
    alone = 1.25 / 3 + 0.5 / 3
    found = np.exp(Events(keys(1, 1), keys(7, 9)).log_probabilities(state, "m"))
    assert found == pytest.approx([1.25 / 2 + 0.75 / 2 * alone, alone])


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=1), st.integers(0, 5), st.integers(0, 5))
def test_probabilities_add_up_to_one_in_any_context(seen, first, second):
    state = Events(*np.array(seen, np.uint64).T).count("m")
    outcomes = keys(*{row[0] for row in seen}, 99)
    events = Events(outcomes, np.full_like(outcomes, first), np.full_like(outcomes, second))
    assert np.exp(events.log_probabilities(state, "m")).sum() == pytest.approx(1)


def test_no_context_reaches_into_the_sentence_before():
    both, alone = ngram_events(keys(1, 2, 3, 4), [2, 2], 3), ngram_events(keys(3, 4), [2], 3)
    assert both.outcomes.tolist() == [1, 2, BOUNDARY, 3, 4, BOUNDARY]
    assert both.contexts[-1][3:].tolist() == alone.contexts[-1].tolist()
