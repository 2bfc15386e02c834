import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.errors import InputError
from copydesk.text import segmenting
from copydesk.text.article import STOP
from copydesk.text.segmenting import Segmenter, segment


def sentences(article):
    spans = (article.sentence_part(index, index + 1).span() for index in range(len(article.sentences)))
    return [article.text[start:end] for start, end in spans]


def test_words_sentences_and_stop_words():
    article = segment('Dr. Who didn\'t come. "Why?" they asked. "Rain," we said.', "en")
    assert article.forms()[:6] == ["dr.", "who", "did", "n't", "come", "."]
    assert sentences(article)[0] == "Dr. Who didn't come."
    assert sentences(article)[-1] == '"Rain," we said.'
    assert (article.word_flags[:5] & STOP != 0).tolist() == [False, True, True, True, False]


def test_lines_end_sentences_only_in_a_transcript():
    assert sentences(segment("IT RAINED\nWE LEFT\n\nTHE U. S. WON", "en")) == [
        "IT RAINED",
        "WE LEFT",
        "THE U. S. WON",
    ]
    assert sentences(segment("It rained\nall day. We left.", "en")) == ["It rained\nall day.", "We left."]


@pytest.mark.parametrize("change", [str.upper, lambda text: textwrap.fill(text, 23)])
def test_case_and_wrapping_leave_the_words_as_they_were(samples, change):
    plain, changed = segment(samples["real"], "en"), segment(change(samples["real"]), "en")
    assert changed.words.tolist() == plain.words.tolist()
    assert changed.sentence_lengths.tolist() == plain.sentence_lengths.tolist()


def test_a_full_cache_starts_again_and_changes_nothing(samples, monkeypatch):
    monkeypatch.setattr(segmenting.Segmenter, "capacity", 150)
    small = Segmenter("en")
    assert small.segment(samples["real"]).folded == segment(samples["real"], "en").folded
    assert len(small._entries) <= 160


def test_an_unknown_language_is_named():
    with pytest.raises(InputError, match="'zz'"):
        segment("text", "zz")


@pytest.mark.parametrize("text", ["a" * 900_000, "word " * 50_000, "!?" * 100_000 + " a"], ids=len)
def test_extreme_texts_are_segmented_whole(text):
    article = segment(text, "en")
    assert article.span() == (0, len(text.rstrip()))


@given(st.text(st.characters() | st.sampled_from(" \n.!\"'aZ*\u200b\ud800\0")), st.sampled_from(["en", "es"]))
def test_any_text_gives_a_consistent_article(text, language):
    article = segment(text, language)
    assert article.sizes.sum() == len(article.folded)
    assert len(article.forms()) == len(article.keys)
    if article.word_count:
        assert article.sentence_lengths.min() > 0
        assert article.sentence_lengths.sum() == article.word_count
        spans = [article.span(index, index + 1) for index in range(len(article.keys))]
        assert spans == sorted(spans)
        assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.lists(st.sampled_from(["alpha", "**beta**", "😀", "\u200b", "gаmma.", "\n\n"]), max_size=40))
def test_each_word_points_at_its_own_place(chunks):
    text = " ".join(chunks)
    article = segment(text, "en")
    for index in article.is_word.nonzero()[0]:
        start, end = article.span(index, index + 1)
        assert segment(text[start:end], "en").words.tolist() == [article.keys[index]]
