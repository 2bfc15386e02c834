import pytest

from copydesk.features.papers.uniqueness_p_value import UniquenessPValue
from copydesk.text.segmenting import segment


def p_value(family, text):
    return family.transform(segment(text, "en"))[0]


def test_the_share_of_real_openings_with_fewer_types():
    background = [segment(text, "en") for text in ("a a a a", "a b a a", "a b c a", "a b c d")]
    family = UniquenessPValue(samples=4).fit(background, [])
    assert [p_value(family, text) for text in ("x", "x y", "x x x", "x y z", "x y z w")] == [
        0,
        0.25,
        0,
        0.5,
        0.75,
    ]
    assert p_value(family, "x y z w x x x x") == 0.75


def test_each_length_samples_only_the_articles_that_reach_it():
    family = UniquenessPValue().fit([segment("a b", "en"), segment("a " * 900, "en")], [])
    assert family.state["types"].shape == (700, 500)
    assert p_value(family, "x y") == pytest.approx(0.5, abs=0.1)
    assert p_value(family, "x y x") == 1
