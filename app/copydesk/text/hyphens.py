"""Finds the words that a hyphen breaks at the end of a line."""

import re
from collections.abc import Iterator

import numpy as np

from copydesk.text.edits import Edit
from copydesk.text.hashing import Keys, among, keys_in_order

HYPHENS = "-\u2010\xad"
LINE_END = r"[ \t]*+(?:\r\n?|\n)"
_LETTER = r"[^\W\d_]"
_BREAK = re.compile(rf"(?<!{_LETTER})({_LETTER}{{2,}}+)([{HYPHENS}]{LINE_END}[ \t\f]*+)(?=({_LETTER}{{2,}}))")
_WORD = re.compile(f"{_LETTER}+")
_COMPOUND = re.compile(f"(?<!{_LETTER})({_LETTER}++)[-\u2010](?=({_LETTER}+))")
# Spanish sets an aside between hyphens, -like this- and the second may fall at a line's end.
_OPEN_ASIDE = re.compile(r"[^\s] -\w[^-.]*\Z")
_ASIDE_CHARS = 160
# A shorter word, such as "ed" or "dos", is often just a last syllable.
_WHOLE_WORD = 4
NO_VOCABULARY: Keys = np.zeros(0, np.uint64)


def broken_words(text: str, vocabulary: Keys = NO_VOCABULARY) -> Iterator[Edit]:
    """Edits that join "coun-" to "cil". They leave "well-" and "known", if the text or `vocabulary` knows both."""
    breaks = list(_BREAK.finditer(text))
    if not breaks:
        return
    lower = text.lower()
    compounds = set(_COMPOUND.findall(lower))
    whole_words = set(_WORD.findall(lower))
    forms = [form for match in breaks for form in (match[1] + match[3], match[1], match[3])]
    known = among(keys_in_order(forms), vocabulary).reshape(-1, 3).tolist()
    for match, (joined_known, left_known, right_known) in zip(breaks, known, strict=True):
        left, right = match[1], match[3]
        if match[2][0] == "\xad":
            is_broken = True
        elif (left.lower(), right.lower()) in compounds or right[0].isupper() != left.isupper():
            is_broken = False
        else:
            is_broken = (
                joined_known
                or (left + right).lower() in whole_words
                or not (
                    (right_known and (left_known or len(right) >= _WHOLE_WORD))
                    or _OPEN_ASIDE.search(text, max(0, match.start() - _ASIDE_CHARS), match.end(1))
                )
            )
        if is_broken:
            yield *match.span(2), ""
