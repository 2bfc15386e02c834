"""Undoes look-alike letters and punctuation, from Unicode's confusables data."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import cache

from spacy.lang.en.stop_words import STOP_WORDS

DOTLESS_I = "ı"
# Characters below this point, such as "×" and "ø", are everyday spelling in European alphabets.
_FIRST_SUSPECT = "\u0180"
# The Hawaiian okina looks like an apostrophe, and is a letter of many place names.
_OKINA = "ʻ"
_LATIN = re.compile("[A-Za-z]")
_ACCENT = "\u0300-\u036f"


def undo_lookalikes(text: str, *, keep_dotless: bool = False) -> str:
    """`text` with disguised Latin words restored. Words that belong to another script are left alone."""
    if not keep_dotless:
        text = text.replace(DOTLESS_I, "i")
    return _word().sub(_restore, text)


def undo_lookalike_marks(text: str) -> str:
    """`text` with disguised punctuation restored, if it stands by a Latin letter."""
    return text.translate(_mark_twins()) if _LATIN.search(text) else text


def _restore(match: re.Match[str]) -> str:
    word = match[0]
    if word.isascii():
        return word
    restored = unicodedata.normalize("NFD", word).translate(_letter_twins())
    if any(letter < _FIRST_SUSPECT for letter in word):
        return restored
    # A word wholly of look-alikes may be a real name, as "Сара" is, so capitalised ones mostly stay.
    is_cased = word.lower() != word.upper() and not word.istitle()
    return restored if restored.isascii() and (is_cased or restored.lower() in STOP_WORDS) else word


@cache
def _word() -> re.Pattern[str]:
    symbols = "".join(twin for twin in map(chr, _letter_twins()) if not twin.isalpha())
    return re.compile(rf"(?:[^\W\d_]|[{symbols}])(?:[^\W\d_]|[{symbols}{_ACCENT}])*")


@cache
def _letter_twins() -> dict[int, str]:
    # Unicode files every upright stroke under "l", capital I included.
    twins = {
        ord(twin): "I" if letter == "l" and twin.isupper() else letter
        for twin, letter in _twins(string.ascii_letters)
    }
    # Letters in circles and squares are symbols, which cleaning would otherwise drop.
    for point in (*range(0x2460, 0x2500), *range(0x1F100, 0x1F200)):
        if _LATIN.fullmatch(letter := unicodedata.normalize("NFKC", chr(point))):
            twins[point] = letter
    return twins


@cache
def _mark_twins() -> dict[int, str]:
    return {ord(twin): mark for twin, mark in _twins(".,:;!?'-") if twin != _OKINA}


def _twins(characters: str) -> Iterator[tuple[str, str]]:
    """Each look-alike of one of `characters`, and that character. Those that NFKC makes ASCII are left to it."""
    from confusable_homoglyphs.confusables import confusables_data

    for character in characters:
        for entry in confusables_data.get(character, ()):
            twin = entry["c"].strip("\u200e")
            if (
                len(twin) == 1
                and twin >= _FIRST_SUSPECT
                and not unicodedata.normalize("NFKC", twin).isascii()
            ):
                yield twin, character
