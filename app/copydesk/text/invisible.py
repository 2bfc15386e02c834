"""Characters that show nothing, or only a gap, by their Unicode properties."""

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
C1 = "[\x80-\x84\x86-\x9f]"
SURE_GAPS = regex.sub(C1, "", GAPS)


def zero_width(text: str) -> Iterator[Edit]:
    """Edits that remove the characters that take no room."""
    return ((match.start(), match.end(), "") for match in _ZERO_WIDTH.finditer(text))
