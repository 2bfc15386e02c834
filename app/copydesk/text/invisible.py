"""Characters that show nothing, or only a gap, by their Unicode properties."""

import re
from collections.abc import Iterator

import regex

from copydesk.text.edits import Edit

_INVISIBLE = r"[[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\p{Cs}]--\p{White_Space}]"
INVISIBLE = regex.compile(f"{_INVISIBLE}+", regex.V1)
# Controls, the letters that are only fillers, and the empty Braille cell, which no property sets apart.
# One font draws them as a gap, and another as nothing.
_GAP = rf"[[{_INVISIBLE}&&[\p{{Cc}}\p{{L}}]]\N{{BRAILLE PATTERN BLANK}}]"
# Spelt out for `re`, which scans faster. All of them lie in the basic plane.
GAPS = "".join(regex.findall(_GAP, "".join(map(chr, range(0x10000))), regex.V1))

# After a character outside ASCII, a soft hyphen may be a byte of a broken encoding, which cleaning repairs.
# At a line's end it is a hyphen.
_ZERO_WIDTH = regex.compile(
    rf"(?:[{_INVISIBLE}--{_GAP}--\xad]|(?<![\x80-\xac\xae-\xff])\xad(?![ \t]*[\r\n]))+", regex.V1
)
# The C1 controls may be Windows quote marks and dashes, read in the wrong encoding.
_C1 = re.compile("[\x80-\x84\x86-\x9f]")
_C1_IN_A_WORD = re.compile(f"(?<=[A-Za-z]){_C1.pattern}")
SURE_GAPS = _C1.sub("", GAPS)
_ANY_GAP, _SURE_GAP = re.compile(f"[{GAPS}]+"), re.compile(f"[{SURE_GAPS}]+")
_UNSPACED = re.compile(r"[^ \t\r\n\xa0]+")
# Two words glued together are about this long, and few texts have single words that are on average.
_GLUED_LENGTH = 12


def zero_width(text: str) -> Iterator[Edit]:
    """Edits that remove the characters that take no room."""
    return ((match.start(), match.end(), "") for match in _ZERO_WIDTH.finditer(text))


def gaps(text: str) -> Iterator[Edit]:
    """Edits that remove controls and fillers or, if words would then run together, make spaces of them."""
    if not _ANY_GAP.search(text):
        return
    runs = _UNSPACED.findall(text)
    # A few C1 controls are left for cleaning to repair.
    gap = _ANY_GAP if len(_C1_IN_A_WORD.findall(text)) > 4 + len(runs) / 10 else _SURE_GAP
    lengths = [len(gap.sub("", run)) for run in runs if gap.search(run)]
    replacement = " " if sum(lengths) >= _GLUED_LENGTH * len(lengths) else ""
    yield from ((*match.span(), replacement) for match in gap.finditer(text))
