"""Finds the dateline of an agency's or a correspondent's story, which says nothing of who wrote the rest."""

import re

_DASH = r"[-–—]+"
_DATELINE = re.compile(
    r"\s*(?:"
    # With an agency: "TOPEKA, Kan. (AP) —" and "Lima, 3 ene (EFE).-".
    rf"(?:[\w.,'/-]+ ){{0,8}}\((?:[A-Z][A-Za-z]{{1,10}}(?: [A-Z][A-Za-z]+)?|apro)\)\s*\.?\s*{_DASH}"
    # Without one, in capitals: "NEW YORK -" and "ALBANY, N.Y. —".
    rf"|[A-ZÁÉÍÓÚ][A-ZÁÉÍÓÚ ./]{{3,30}}(?:, [A-Z][\w. ]{{1,20}})?\s*\.?(?:\s{_DASH}|—|\.-)"
    r")"
)
_REACH = 160


def blank_dateline(text: str) -> str:
    """`text` with spaces in place of the dateline that it opens with, so that every word keeps its offset."""
    found = _DATELINE.match(text, 0, _REACH)
    return " " * found.end() + text[found.end() :] if found and text[found.end() :].strip() else text
