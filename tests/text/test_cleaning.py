import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.text.cleaning import clean, fold


@pytest.mark.parametrize(
    "variant",
    [
        "“We won’t go,” she said — twice.",
        "«We won't go,» she said -- twice.",
        "'We won't go,' she said–twice.",
        '## "We **won\'t** go," _she_ [said](https://example.org/a) — twice.',
        '> - "We won\'t\ngo,"\u00a0she\u2009sa\u200bid — twi\u00adce.',
        '"Wе wоn\'t gо," shе sаid — twiсе.',
        "â€œWe wonâ€™t go,&rdquo; <b>she</b> said &mdash; ｔｗｉｃｅ.",
    ],
)
def test_formatting_and_disguises_clean_to_one_text(variant):
    assert clean(variant) == "“ We won't go , ” she said — twice."


def test_spanish_marks_and_accents_survive():
    assert clean("¿Qué pasó? ¡Niño!") == "¿ Qué pasó ? ¡ Niño !"


@pytest.mark.parametrize("name", ["Москва", "Сара", "Hawaiʻi", "Αθήνα", "Łódź", "北京"])
def test_foreign_names_are_left_alone(name):
    assert clean(name) == name


def test_a_short_word_wholly_of_lookalikes_is_restored():
    assert clean("Тһе сор а") == "The cop a"


def test_unknown_word_tokens_and_addresses_vanish():
    assert clean("SEE <UNK> AT https://example.org/x?y=1 NOW") == "SEE AT NOW"


def test_glued_sentences_are_parted_and_numbers_are_not():
    assert clean("It ended.Then 3,000.50 at 10:30") == "It ended. Then 3,000.50 at 10:30"


def test_folding_drops_case_and_accents():
    assert fold("Pasó") == fold("PASO") == "paso"


@given(st.text(st.characters()))
def test_any_text_cleans_to_valid_unicode_of_bounded_size(text):
    cleaned = clean(text)
    assert len(cleaned.encode()) <= 24 * len(text)
    assert "  " not in cleaned
