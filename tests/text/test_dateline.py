import pytest

from copydesk.text.dateline import blank_dateline

STORY = " The board voted on Tuesday."


@pytest.mark.parametrize(
    "dateline",
    ["TOPEKA, Kan. (AP) —", "LONDON (Reuters) -", "Lima, 3 ene (EFE).-", "ALBANY, N.Y. —", "(CNN) --"],
)
def test_a_dateline_becomes_spaces(dateline):
    assert blank_dateline(dateline + STORY) == " " * len(dateline) + STORY


@pytest.mark.parametrize(
    "text", ["The agency (FBI) said so - twice.", "NASA said — again.", "COVID-19 spread.", "PARIS —"]
)
def test_other_openings_stay(text):
    assert blank_dateline(text) == text


def test_a_dateline_is_found_behind_markup():
    text = "<!-- wp:paragraph --><p>TOPEKA, Kan. (AP) &mdash;" + STORY
    assert blank_dateline(text).split() == ["<!--", "wp:paragraph", "--><p>", *STORY.split()]
