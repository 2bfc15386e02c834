"""Decides whether a text's controls and fillers stand between words or inside them."""

import re
from collections.abc import Iterator

from copydesk.text.edits import Edit
from copydesk.text.hashing import Keys, among, keys_in_order
from copydesk.text.invisible import C1, GAPS, SURE_GAPS

_ANY_GAP, _SURE_GAP = re.compile(f"[{GAPS}]+"), re.compile(f"[{SURE_GAPS}]+")
_C1_IN_A_WORD = re.compile(f"(?<=[A-Za-z]){C1}")
_UNSPACED = re.compile(r"[^ \t\r\n\xa0]+")
_LETTERS = re.compile(r"[^\W\d_]+")
# Two words glued together are about this long, and few texts have single words that are on average.
_GLUED_LENGTH = 12
_SAMPLED_RUNS = 200


def gaps(text: str, vocabulary: Keys) -> Iterator[Edit]:
    """Edits that remove controls and fillers or, if they stand between whole words, make spaces of them."""
    if not _ANY_GAP.search(text):
        return
    runs = _UNSPACED.findall(text)
    # A few C1 controls are left for cleaning to repair.
    gap = _ANY_GAP if len(_C1_IN_A_WORD.findall(text)) > 4 + len(runs) / 10 else _SURE_GAP
    parted = [gap.split(run) for run in runs if gap.search(run)]
    replacement = " " if _are_words(parted, vocabulary) else ""
    yield from ((match.start(), match.end(), replacement) for match in gap.finditer(text))


def _are_words(runs: list[list[str]], vocabulary: Keys) -> bool:
    """Whether the parts of these runs would be too long if joined, or are more often known words when apart."""
    if sum(len(part) for parts in runs for part in parts) >= _GLUED_LENGTH * len(runs):
        return True

    def known(text: str) -> bool:
        return bool(among(keys_in_order(_LETTERS.findall(text)), vocabulary).all())

    votes = (-1 if known("".join(parts)) else known(" ".join(parts)) for parts in runs[:_SAMPLED_RUNS])
    return sum(votes) > 0
