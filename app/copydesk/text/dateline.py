"""Finds the dateline of an agency's or a correspondent's story, which says nothing of who wrote the rest."""

import re

import numpy as np

from copydesk.text.showing import plain_chunks, show

_DASH = r"(?:[-–—]+|&(?:[mn]dash|#821[12]);)"
_DATELINE = re.compile(
    r"\s*("
    # With an agency: "TOPEKA, Kan. (AP) —" and "Lima, 3 ene (EFE).-".
    rf"(?:[\w.,'/-]+ ){{0,8}}\((?:[A-Z][A-Za-z]{{1,10}}(?: [A-Z][A-Za-z]+)?|apro)\)\s*\.?\s*{_DASH}"
    # Without one, in capitals: "NEW YORK -" and "ALBANY, N.Y. —".
    rf"|[A-ZÁÉÍÓÚ][A-ZÁÉÍÓÚ ./]{{3,30}}(?:, [A-Z][\w. ]{{1,20}})?\s*\.?(?:\s{_DASH}|—|\.-)"
    r")"
)
# Room for the markup that a page puts before its first words.
_REACH = 600


def blank_dateline(text: str) -> str:
    """`text` with spaces in place of the dateline that it opens with, so that every word keeps its offset."""
    opening = text[:_REACH]
    shown = show(opening) if plain_chunks(opening) is None else None
    found = _DATELINE.match(shown.text if shown else opening)
    if not found or not found.string[found.end() :].strip():
        return text
    ends = np.array([found.start(1), found.end() - 1])
    first, last = (shown.origins(ends) if shown else ends).tolist()
    return text[:first] + " " * (last + 1 - first) + text[last + 1 :]
