from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.training.mirror import answers
from copydesk.training.mirror.answers import REFUSED, Dropped

SENTENCE = "The harbour board voted to close the quay, a member said."
TEXT = " ".join([SENTENCE] * 3)
SUBJECT = "Divers will replace the rotten piles under the east quay this winter. Fishing boats will tie up at"
article_in = partial(answers.article_in, subject=SUBJECT)


@pytest.mark.parametrize(
    "answer",
    [
        f"<think>I cannot write too much.</think>\n{TEXT}",
        f"The user wants news.</think>{TEXT}",
        f"Here is a news article of about 30 words:\n\n{TEXT}\n\nLet me know if you want changes.",
    ],
)
def test_reasoning_and_chat_are_removed(answer):
    assert article_in(answer, words=33) == TEXT


def test_a_refusal_is_found_after_reasoning():
    assert article_in(f"<think>{TEXT * 5}</think>I'm sorry, but I can't. {TEXT}", words=33) == REFUSED


def test_sentences_copied_from_the_subject_are_not_the_model_s():
    copy = "“DIVERS will replace the rotten piles, under the east quay this winter.”"
    assert (
        article_in(f"{copy} {TEXT}\n\nFishing boats will tie up.", words=40)
        == f"{TEXT}\n\nFishing boats will tie up."
    )
    assert isinstance(article_in(f"{copy} " * 3, words=40), Dropped)


def test_reasoning_that_never_ends_is_no_article():
    assert isinstance(article_in(f"<think>{TEXT}", words=33, cut_off=True), Dropped)


def test_only_an_answer_that_was_cut_off_loses_its_last_words():
    assert article_in(f"{TEXT} Divers will", words=33, cut_off=True) == TEXT
    assert article_in(f"{TEXT} Photo by staff", words=33) == f"{TEXT} Photo by staff"


def test_a_long_answer_is_cut_at_a_sentence_near_the_wanted_length():
    assert article_in(" ".join([SENTENCE] * 50), words=40) == " ".join([SENTENCE] * 4)


@given(
    st.lists(
        st.sampled_from([SENTENCE, "<think>", "</think>", "\n", " ", "Sure! ", "”"]) | st.text(max_size=5)
    )
)
def test_no_answer_gives_an_empty_or_overlong_article(pieces):
    article = article_in("".join(pieces), words=40)
    assert isinstance(article, Dropped) or 20 <= len(article.split()) <= 50
