import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.text.segmenting import segment
from copydesk.text.showing import show


def words(text):
    return " ".join(show(text).text.split())


@pytest.mark.parametrize(
    "text",
    [
        "<p class=\"a b\" data-x='1 > 0'>It is</p><P ALIGN=left>open.</P>",
        "It<br />is<hr>o<b>p</b>e<x-y>n.",
        "It&nbsp;is <img alt src=a/b.png>open.",
        "<!doctype html><?xml version='1.0'?><![CDATA[It is open.]]>",
        "It <!-- not\n<p> --> is <!-->open.",
        "It <script async>if (a<b) c('</div>')</script>is <STYLE>p {}</STYLE >open.",
        "It <div hidden>not <div>at all</div> ever</div> is open.",
        'It <span style="color: red; DISPLAY : none !important">not</span> is open.',
        "It <span style='font-size:0px'>not</span> is <template><p>not</p></template>open.",
        "<div>It is<b hidden>not</div>open.",
        "<p>It<p hidden>not<p>is<ul><li hidden>not<li>open.</ul>",
        'It <i style="font-size:0.9em" aria-hidden="true" title="hidden">is</i> open.',
        "It <input hidden>is <div hidden=until-found>open.</div>",
    ],
)
def test_what_a_browser_hides_is_removed(text):
    assert words(text) == "It is open."


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, or x<y, then p<0.05 and q>1.",
        "If a <b and c> d.",
        "Dijo <<a la calle todos>> y se fue.",
        "Write to Ann <ann@example.org> today <3",
    ],
)
def test_angle_brackets_in_prose_stay(text):
    assert words(text) == text


@pytest.mark.parametrize("opening", ["<script>", "<!--", "<div hidden>", "<title>"])
def test_what_never_ends_hides_nothing(opening):
    assert words(f"The {opening} tag is old.") == "The tag is old."


def test_wordpress_markup_leaves_the_verdict_as_it_was(classifier, case):
    text = json.loads(case("cms-export.jsonl"))["content"]
    assert classifier.classify(text) == classifier.classify(case("control-b.txt"))


def test_a_comment_is_not_scored(classifier, case):
    text = case("comment.md")
    assert classifier.classify(text) == classifier.classify(text.partition("-->")[2])
    assert classifier.classify(text).words == 88


def test_hidden_text_does_not_choose_the_language(classifier, samples):
    text = f"<div hidden>{samples['spanish'] * 5}</div>{samples['real']}"
    assert classifier.classify(text) == classifier.classify(samples["real"])


def test_offsets_point_into_the_text_that_was_sent():
    text = '<!-- a b --><p class="c d">It shut.</p><p>The <b>coun-\ncil</b>.</p><i hidden>No.</i>'
    article = segment(text, "en")
    spans = [article.sentence_part(index, index + 1).span() for index in range(2)]
    assert [text[start:end] for start, end in spans] == ["It shut.", "The <b>coun-\ncil</b>."]


@pytest.mark.parametrize("unit", ["<a ", "<!--", '<a b="<a b=" c=\'', "<script>", "<div hidden>", "<!a"])
def test_long_runs_of_broken_markup_lose_no_words(unit):
    assert words(f"First {unit * 20_000} last").endswith("last")


PIECES = [
    "<",
    ">",
    "</",
    "<p>",
    "</p>",
    "<b hidden>",
    "</b>",
    "<!--",
    "-->",
    "<style>",
    "</style>",
    "<a b=",
    '"',
]
PIECES += [
    "word",
    "Ab",
    ".",
    " ",
    "-\n",
    "\xad",
    "\u3164",
    "\x1c",
    "\x97",
    "\u200b",
    "&nbsp;",
    "]]>",
    "x" * 150,
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markup_keeps_each_character_and_token_in_its_place(text):
    shown = show(text)
    kept = [offset for offset, character in enumerate(shown.text) if not character.isspace()]
    origins = shown.origins(np.array(kept, np.int64)).tolist()
    assert [text[origin] for origin in origins] == [shown.text[offset] for offset in kept]
    article = segment(text, "en")
    spans = [article.span(index, index + 1) for index in range(len(article.keys))]
    assert spans == sorted(spans)
