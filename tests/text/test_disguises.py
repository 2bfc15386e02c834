"""Each code point that Unicode calls invisible, blank or a look-alike must leave the words as they were."""

import re
import string
import sys
import unicodedata

import pytest
import regex
from confusable_homoglyphs.confusables import confusables_data
from hypothesis import given
from hypothesis import strategies as st

from copydesk.text.cleaning import clean
from copydesk.text.segmenting import segment

EVERY = "".join(map(chr, range(sys.maxunicode + 1)))
INVISIBLE = regex.findall(r"(?V1)[[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}]--\p{White_Space}]", EVERY)
BLANK = regex.findall(r"[\p{White_Space}\p{Cc}\u115f\u1160\u3164\uffa0\u2800]", EVERY)
TEXT = "The harbour board will close a quay on Friday, it said. Nine boats must move."


def spelling(text):
    return segment(text, "en").folded


def test_no_invisible_character_changes_a_word():
    assert len(INVISIBLE) > 4000
    changed = [
        f"U+{ord(character):04X}"
        for character in INVISIBLE
        if spelling(character.join("a new quay")) != b" a new quay" and not "\x80" <= character <= "\x9f"
    ]
    assert changed == []


@pytest.mark.parametrize("pattern", [r"(?<=.)", r"(?<=\b\w\w)(?=\w)"], ids=["everywhere", "once a word"])
def test_no_control_changes_a_text(pattern):
    controls = [character for character in INVISIBLE if character <= "\xad"]
    assert [c for c in controls if spelling(re.sub(pattern, c, TEXT)) != spelling(TEXT)] == []


def test_every_blank_character_parts_words():
    assert [blank for blank in BLANK if spelling(TEXT.replace(" ", blank)) != spelling(TEXT)] == []


@given(st.data())
def test_any_mix_of_invisible_characters_leaves_the_words(data):
    filler = st.text(
        st.sampled_from([c for c in INVISIBLE if not "\x80" <= c <= "\x9f"]), min_size=1, max_size=40
    )
    assert spelling(data.draw(filler).join(TEXT)) == spelling(TEXT)


def test_every_lookalike_of_a_letter_is_restored():
    twins = [
        (twin, letter)
        for letter in string.ascii_letters
        for entry in confusables_data.get(letter, ())
        if len(twin := entry["c"].strip("\u200e")) == 1
        and twin > "×"
        and unicodedata.normalize("NFKC", twin) not in "01"
    ]
    assert len(twins) > 1000
    # Unicode files the capital I under "l", and the long s under "f".
    allowed = {"l": "li", "f": "fs"}
    assert [
        (twin, unicodedata.name(twin))
        for twin, letter in twins
        if clean(f"qu{twin}z").lower() not in [f"qu{plain}z" for plain in allowed.get(letter, letter.lower())]
    ] == []


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [("ⓠⓤay", "quay"), ("pasό", "pasó"), ("shutꓸ", "shut."), ("wonʹt", "won't"), ("⍺ 𝐛о𝐚𝐭", "a boat")],
)
def test_symbols_accented_letters_and_marks_are_restored(disguised, plain):
    assert clean(disguised) == clean(plain)


@pytest.mark.parametrize(
    ("text", "plain"), [("It\x92s shut \x97 now", "It's shut — now"), ("dÃ\xada â\x80\x9cuno", 'día "uno')]
)
def test_a_broken_encoding_is_repaired_and_not_taken_for_a_disguise(text, plain):
    assert spelling(text) == spelling(plain)


def test_turkish_keeps_its_dotless_i():
    assert segment("kapı", "tr").forms() == ["kapı"]
    assert segment("Yıldırım", "en").forms() == segment("YILDIRIM", "en").forms()


@pytest.mark.parametrize(
    "name", ["dotless-i.txt", "delete-character.txt", "hangul-filler.txt", "variation-selector.txt"]
)
def test_a_disguised_article_gets_the_verdict_of_the_plain_one(classifier, case, name):
    assert classifier.classify(case(name)) == classifier.classify(case("control-a.txt"))


@pytest.mark.parametrize(
    ("plain", "disguised"), [("the ", "the\u3164"), ("in", "i\u3164n")], ids=["between", "inside"]
)
def test_a_few_fillers_are_read_as_the_words_around_them_suggest(classifier, case, plain, disguised):
    text = case("control-b.txt")
    assert classifier.classify(text.replace(plain, disguised)) == classifier.classify(text)


def test_offsets_are_exact_between_fillers():
    article = segment("\u3164".join(["quay"] * 100), "en")
    assert article.span(60, 62) == (300, 309)
