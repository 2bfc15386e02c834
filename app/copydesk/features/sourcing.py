"""How a story backs itself up and speaks to its reader: attribution, hedges, appeals, shouting."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.features.tables.wordlists import Wordlists
from copydesk.text.article import STOP, TITLE, UPPER, Article

_LISTS = {
    "attribution": "attribution (said, according to)",
    "hedges": "hearsay (allegedly, it seems)",
    "appeals to share": "appeals to share or watch",
    "direct address": "direct address (you)",
    "first person": "first person (I, we)",
    "absolutes": "absolutes (never, everyone)",
    "alarm": "words of alarm (shocking, secret)",
    "slang": "slang and swearing",
    "dates": "weekdays and months",
    "vague sources": "vague sources (experts, a study)",
}
# A text with more of its words capitalised than this is typed that way, and is not shouting.
_ALL_CAPITALS = 0.6
# Acronyms are mostly shorter than this. A size counts the space before the word.
_SHOUTED_SIZE = 6


@cache
def _wordlists(language: str) -> Wordlists:
    return Wordlists(language, list(_LISTS))


class Sourcing(Family):
    """The square root of each count in a hundred words."""

    group: ClassVar[str] = "sourcing and tone"
    counted: ClassVar = {name: (f"use of {name}", f"uses of {name}") for name in _LISTS.values()}

    @property
    def names(self) -> Sequence[str]:
        return (*_LISTS.values(), "shouting (words in capitals)", "names of people and places")

    def transform(self, article: Article) -> Floats:
        flags, words = article.flags, article.word_count
        capitals = flags & UPPER != 0
        named = flags & (TITLE | STOP) == TITLE
        named[article.sentences] = False
        cased = np.array(
            [
                np.count_nonzero(capitals & ((article.sizes >= _SHOUTED_SIZE) | (flags & STOP != 0))),
                np.count_nonzero(named[1:] & ~named[:-1]),
            ],
            float,
        )
        if np.count_nonzero(flags & (UPPER | TITLE)) > _ALL_CAPITALS * words or not (flags & TITLE).any():
            cased[:] = np.nan
        return np.sqrt(
            np.concatenate((_wordlists(article.language).mark(article.words).sum(axis=1), cased))
            * 100
            / words
        )
