from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk import InputError
from copydesk.files.html import extract_article

PAGES = Path(__file__).parent / "pages"
A, B = (
    (PAGES.parents[1] / "text" / "cases" / name).read_text(encoding="utf-8").split()
    for name in ("control-a.txt", "control-b.txt")
)
LINES = [
    f"The council voted on Tuesday to repair bridge number {number}, which is shut." for number in range(12)
]


def extracted(name):
    return extract_article((PAGES / name).read_bytes())


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


@pytest.mark.parametrize("name", ["article-in-aside.html", "unclosed-nav.html"])
def test_furniture_that_holds_the_article_is_only_a_wrapper(name):
    assert extracted(name).split() == A


def test_an_unclosed_header_does_not_take_the_article_with_it():
    first, second = extracted("open-div.html").splitlines()
    assert first.startswith("The council voted") and second.endswith("while it goes on.")


def test_teasers_in_an_aside_are_not_taken_for_the_article():
    teasers = f"<article>{paragraphs(LINES[5:])}</article>"
    page = f"<body><aside>{teasers}</aside><article>{paragraphs(LINES[:5])}</article>"
    assert extract_article(page).splitlines() == LINES[:5]


def test_hidden_text_is_not_scored(classifier):
    text = extracted("hidden-div.html")
    assert text.startswith("Fellow-Countrymen") and text.endswith("could be presented.")
    assert classifier.classify(text).words == 88


def test_a_page_that_is_hidden_until_its_script_runs_is_read():
    page = f"<body><p>Loading</p><div hidden><article>{paragraphs(LINES)}</article></div>"
    assert extract_article(page).splitlines() == LINES


def test_an_advert_does_not_end_the_article():
    assert extracted("split-by-advert.html").split() == A + B


@pytest.mark.parametrize(
    "block",
    [
        '<div class="article-body">{}</div>',
        '<div class="row"><div class="article-body part">{}</div></div>',
        '<section itemprop="articleBody"><div>{}</div></section>',
    ],
)
def test_the_parts_between_adverts_are_joined_in_order(block):
    parts = (block.format(paragraphs(lines)) for lines in (LINES[:8], LINES[8:10], LINES[10:]))
    page = "<body><article>" + '<div class="ad">Advertisement</div>'.join(parts) + "</article>"
    assert extract_article(page).splitlines() == LINES


def test_the_next_story_on_the_page_is_not_joined_on():
    story = '<article><div class="article-body">{}</div></article>'
    page = "<body>" + story.format(paragraphs(LINES[:8])) + story.format(paragraphs(LINES[8:]))
    assert extract_article(page).splitlines() == LINES[:8]


TAGS = ["article", "aside", "nav", "header", "div class=article-body", "div hidden", "p", "a", "h1", "body"]
PIECES = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag.split()[0]}>" for tag in TAGS),
    *map(paragraphs, zip(LINES)),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_nesting_gives_text_from_the_page_or_says_there_is_none(page):
    try:
        assert "council" in extract_article(page)
    except InputError as error:
        assert error.code == "no_words"
