"""Removes what says nothing of the writer: encodings, disguises, Markdown, styles of quote mark.

These steps look at one chunk, a run of characters between white space, at a time. So line breaks and odd
spaces cannot change them, and their results can be cached. The steps that look further are in `showing`.
"""

import html
import re
import unicodedata
from functools import lru_cache

import ftfy

from copydesk.text.invisible import INVISIBLE, SURE_GAPS
from copydesk.text.lookalikes import undo_lookalike_marks, undo_lookalikes

# The cap keeps the work on any one chunk small, in scripts without spaces too.
CHUNK_CHARS = 200
SHOWN_CHUNK = re.compile(rf"\S{{1,{CHUNK_CHARS}}}")
# Offsets count in these chunks of the caller's text. They end at a tag or a filler too, as a word may.
CHUNK = re.compile(rf"[^\s<>{SURE_GAPS}]{{1,{CHUNK_CHARS}}}")
OPEN_QUOTE, CLOSE_QUOTE, DASH, ELLIPSIS = "“", "”", "—", "…"

_TYPOGRAPHY = {
    **dict.fromkeys("“”„‟«»‹›″〝〞「」", '"'),
    **dict.fromkeys("‘’‚‛ʼ´′", "'"),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("–‒―", DASH),
    ELLIPSIS: "...",
}
_QUOTES_AND_DASHES = str.maketrans(_TYPOGRAPHY)
# With Markdown's marks.
_STANDARD = _TYPOGRAPHY | dict.fromkeys("*_`~[]\\", "") | dict.fromkeys("#|•·", " ")
_MARKUP = re.compile(
    r"\]\([^)]*\)?|</?\w+/?>|(?:https?://|www\.|pic\.twitter\.)[^\s)\]\"]*[\w/]", re.IGNORECASE
)
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^-+$(?<!^--)|^-(?!-)", ""),  # a bullet or a ruled line
        (r"""''|(?<!\w)'(?!s\b)|(?<!s)'(?!\w)""", '"'),  # but not a plural's apostrophe
        (r"(?<=s)'(?!\w)", ""),
        (r'^"+$|(?<![^\s(:—-])"+(?=[\w(¿¡$]|\.\.)', f" {OPEN_QUOTE} "),
        (r'"+', f" {CLOSE_QUOTE} "),
        (r"-{2,}|—+", f" {DASH} "),
        (r"\.{2,}", f" {ELLIPSIS} "),
        (r"([^\w\s]{3})[^\w\s]+", r"\1"),
        (r"(?<=[a-z][a-z]\.)(?=[A-Z])", " "),  # sentences that a scraper glued together
        (r"[;!?¿¡()/%$€£-]|[,:](?!\d)", r" \g<0> "),
    )
]
# Most chunks are a plain word with at most one plain mark after it.
_PLAIN = re.compile(r"[A-Za-z0-9]+(?:\.|([,;:]))?")
_ACCENTS = re.compile("[\u0300-\u036f]")


def clean(text: str) -> str:
    """The words and punctuation of `text`, with single spaces between them."""
    return " ".join(piece for chunk in SHOWN_CHUNK.findall(text) for piece in clean_chunk(chunk))


def clean_chunk(chunk: str, *, keep_dotless: bool = False) -> list[str]:
    """The cleaned pieces of one chunk. Full stops and apostrophes stay on their word, for spaCy to judge."""
    if plain := _PLAIN.fullmatch(chunk):
        return [chunk[:-1], plain[1]] if plain[1] else [chunk]
    if "&" in chunk and ";" in chunk:
        chunk = html.unescape(chunk)
    if not chunk.isascii():
        chunk = ftfy.fix_encoding(chunk)
    chunk = INVISIBLE.sub("", chunk)
    if not chunk.isascii():
        chunk = undo_lookalikes("".join(map(_plain_letter, chunk)), keep_dotless=keep_dotless)
        chunk = undo_lookalike_marks(chunk.translate(_QUOTES_AND_DASHES))
    chunk = "".join(map(_standard, _MARKUP.sub(" ", chunk.replace("``", '"'))))
    if not chunk.isascii():
        chunk = unicodedata.normalize("NFC", chunk)
    for pattern, replacement in _RULES:
        chunk = pattern.sub(replacement, chunk)
    return chunk.split()


def fold(word: str) -> str:
    """`word` without case or accents, which people drop as they type."""
    word = word.lower()
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


@lru_cache(maxsize=4096)
def _plain_letter(character: str) -> str:
    """A wide, bold or joined letter as ASCII, so that its word is seen to be Latin."""
    plain = _standard(character)
    return plain if plain.isascii() and plain.isalpha() else character


@lru_cache(maxsize=4096)
def _standard(character: str) -> str:
    if character in _STANDARD:
        return _STANDARD[character]
    category = unicodedata.category(character)
    if category[0] in "CZ" or category in ("So", "Sk", "Sm"):
        return " "
    plain = unicodedata.normalize("NFKC", character)
    # One Arabic ligature stands for eighteen characters: a text may not grow by that much.
    if plain == character or len(plain) > 3:
        return character
    return "".join(map(_standard, plain))
