"""Telling a column of articles from one of names, slugs or notes, by the length of its cells."""

from collections.abc import Iterable
from statistics import median_high
from typing import NamedTuple

from copydesk.model.options import FEW_WORDS

# The shortest sentence, and about the characters of `FEW_WORDS` words.
_SENTENCE_WORDS = 4
ARTICLE_CHARS = 6 * FEW_WORDS
_FAR_LONGER = 3


class Length(NamedTuple):
    """Words are counted only up to `FEW_WORDS`, and characters settle a tie."""

    words: int = 0
    chars: int = 0

    @property
    def is_prose(self) -> bool:
        return self.words >= _SENTENCE_WORDS

    def dwarfs(self, other: "Length") -> bool:
        """Whether this is prose and `other`, beside it, is a mere label. Characters also measure Chinese."""
        return self.is_prose and other.chars < ARTICLE_CHARS and self.chars >= _FAR_LONGER * other.chars

    def is_like(self, typical: "Length") -> bool:
        """Whether a cell of this length is one of its column's articles, and not their heading."""
        return self.words == FEW_WORDS or (self.is_prose and 2 * self.chars >= typical.chars)


def length_of(cell: object) -> Length:
    if not isinstance(cell, str):
        return Length()
    return Length(min(FEW_WORDS, len(cell.split(maxsplit=FEW_WORDS))), len(cell.strip()))


def typical_length(cells: Iterable[object]) -> Length:
    """The middle length of the cells that hold text."""
    return median_high([length for length in map(length_of, cells) if length.words] or [Length()])
