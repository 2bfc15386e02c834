import textwrap

import pytest

from copydesk.text.hashing import keys_of
from copydesk.text.showing import show

VOCABULARY = keys_of(["well", "known", "based", "with", "out", "without", "and", "pre", "social", "fueron"])


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("the coun-\ncil", "the council"),
        ("the coun- \r\n   cil", "the council"),
        ("com-\npre-\nhensive", "comprehensive"),
        ("with-\nout", "without"),
        ("well\xad\nknown", "wellknown"),
        ("COUN-\nCIL", "COUNCIL"),
        ("infor\u2010\nmación", "información"),
    ],
)
def test_a_word_broken_at_a_line_end_is_joined(text, joined):
    assert show(text, VOCABULARY).text == joined


@pytest.mark.parametrize(
    "text",
    [
        "well-\nknown",
        "Leeds-\nbased",
        "pre-\nand post-war",
        "Anglo-\nSaxon",
        "a tie-\nup, the tie-up",
        "1914-\n1918",
        "he said -\nnothing",
        "the end-\n\nnext",
        "su objetivo -no logrado-\n crear un clima",
    ],
)
def test_a_real_hyphen_stays(text):
    assert show(text, VOCABULARY).text == text


def test_hyphenated_text_gets_the_same_verdict(classifier, case):
    text = case("control-a.txt")
    broken = text.replace("signif", "signif-\n").replace("compre", "compre-\n").replace("commu", "commu-\n")
    assert classifier.classify(broken).kinds == pytest.approx(classifier.classify(text).kinds)


def test_wrapping_at_a_hyphen_keeps_both_words(classifier):
    text = "The well-known long-term plan has state-level support."
    assert classifier.classify(textwrap.fill(text, 9)).words == classifier.classify(text).words
