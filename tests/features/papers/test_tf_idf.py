import math

import pytest

from copydesk.features.papers.tf_idf import TfIdf
from copydesk.text.segmenting import segment


def test_weights_follow_equations_11_to_13():
    family = TfIdf().fit([segment(text, "en") for text in ("The barn.", "The barn door.", "The 12")], [])
    found = dict(
        zip(family.names, family.transform(segment("The door, the door, a barn.", "en")), strict=True)
    )
    assert found == pytest.approx(
        {
            "weight of 'the'": 0,
            "weight of 'door'": 2 / 6 * math.log(3),
            "weight of 'barn'": 1 / 6 * math.log(3 / 2),
            "weight of '(a number)'": 0,
        }
    )
