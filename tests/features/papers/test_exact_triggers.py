import math

import numpy as np
import pytest

from copydesk.features.papers import exact_triggers
from copydesk.features.papers.exact_triggers import ExactTriggers
from copydesk.text.segmenting import segment

NEWS = ["stocks rise rise"] * 3 + ["stocks barn"] + ["barn wheat"] * 66


def weights(text, **settings):
    family = ExactTriggers(**settings).fit([segment(story, "en") for story in NEWS], [])
    return family.transform(segment(text, "en"))


def test_an_edge_weighs_its_pairs_pmi():
    found = weights("stocks of the of the rise barn zebra")
    assert found[0] == pytest.approx(math.log(3.5 / (4 * 3 / 70 + 0.5)))
    # "Stocks" met "barn" once, and never "zebra". No words stand further apart.
    assert found[1:3].tolist() == [0, 0]
    assert np.isnan(found[3:]).all()
    assert weights("stocks of the of the rise barn zebra", by_distance=False) == pytest.approx(found[0] / 3)


def test_a_text_without_edges_has_no_value():
    assert np.isnan(weights("stocks rise")).all()


def test_counting_in_parts_changes_nothing(monkeypatch):
    text = "stocks rise barn the wheat zebra rise " * 9
    whole = weights(text)
    monkeypatch.setattr(exact_triggers, "_PAIRS_AT_ONCE", 7)
    assert weights(text) == pytest.approx(whole)
