"""Habits of style: function words, the rhythm of sentences, and the punctuation that survives cleaning."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, mean, ratio
from copydesk.text.article import NUMBER, STOP, Article
from copydesk.text.cleaning import CLOSE_QUOTE, DASH, ELLIPSIS, OPEN_QUOTE
from copydesk.text.hashing import distinct, key_of

_MARKS = {
    OPEN_QUOTE: ("quotation", "quotations"),
    "(": ("bracket", "brackets"),
    ",": ("comma", "commas"),
    ";": ("semicolon", "semicolons"),
    ":": ("colon", "colons"),
    "?": ("question mark", "question marks"),
    "!": ("exclamation mark", "exclamation marks"),
    "-": ("hyphen", "hyphens"),
    DASH: ("dash", "dashes"),
    ELLIPSIS: ("ellipsis", "ellipses"),
}
_KEYS = np.array([key_of(mark) for mark in (*_MARKS, CLOSE_QUOTE, ")")], np.uint64)[:, None]


class Style(Family):
    group: ClassVar[str] = "rhythm and punctuation"
    counted: ClassVar = {nouns[1]: nouns for nouns in _MARKS.values()}

    @property
    def names(self) -> Sequence[str]:
        return (
            "share of function words",
            "share of numbers",
            "word length",
            "sentence length (log of words)",
            "spread of sentence lengths",
            "change in length between sentences",
            "variety of sentence openings",
            "quote marks and brackets that do not pair",
            *self.counted,
        )

    def transform(self, article: Article) -> Floats:
        words, flags = article.word_count, article.word_flags
        lengths = np.log1p(article.sentence_lengths)
        usual = mean(lengths)
        openings = article.keys[article.sentences[:20]]
        marks = article.keys == _KEYS
        unpaired = sum(_unpaired(marks[opening], marks[closing]) for opening, closing in ((0, -2), (1, -1)))
        # Square roots, because these counts are small and their spread grows with their size.
        rates = np.sqrt(np.array([unpaired, *map(np.count_nonzero, marks[:-2])]) * 100 / words)
        measures = [
            np.count_nonzero(flags & STOP) / words,
            np.sqrt(np.count_nonzero(flags & NUMBER) / words),
            mean(article.sizes[article.is_word]) - 1,
            usual,
            np.sqrt(ratio(np.vdot(lengths - usual, lengths - usual), len(lengths) - 1)),
            mean(abs(lengths[1:] - lengths[:-1])),
            len(distinct(openings)) / len(openings),
        ]
        return np.concatenate((measures, rates if article.punctuated else rates * np.nan))


def _unpaired(opening: np.ndarray, closing: np.ndarray) -> int:
    """How often a mark follows one of its own sort with no partner in between."""
    opens = opening[opening | closing]
    return int(np.count_nonzero(opens[1:] == opens[:-1]))
