"""The miscellaneous linguistic features of Davis et al., section 3.3.3."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Family
from copydesk.features.tables.wordlists import Wordlists
from copydesk.text.article import STOP, Article, Positions

_LISTS = ("prepositions", "subject pronouns", "wh-words", "wh-determiners")


@cache
def _wordlists(language: str) -> Wordlists:
    return Wordlists(language, _LISTS)


class Grammar(Family):
    """Each feature is worked out for every sentence, then averaged over the sentences."""

    group: ClassVar[str] = "grammar"

    @property
    def names(self) -> Sequence[str]:
        return (
            "subject pronouns after a preposition",
            "distance between wh-words",
            "distance between wh-determiners",
            "distance between stop words",
        )

    def transform(self, article: Article) -> Floats:
        preposition, pronoun, wh_word, wh_determiner = _wordlists(article.language).mark(article.words)
        sentence = article.sentence_of_word
        wrong_case = preposition[:-1] & pronoun[1:] & (sentence[:-1] == sentence[1:])
        totals = [
            (1 / article.sentence_lengths[sentence[1:][wrong_case]]).sum(),
            *(
                _mean_gaps(marked, sentence)
                for marked in (wh_word, wh_determiner, article.word_flags & STOP != 0)
            ),
        ]
        return np.array(totals) / len(article.sentences)


def _mean_gaps(marked: NDArray[np.bool_], sentence: Positions) -> float:
    """The sum, over sentences, of the mean distance from one marked word to the next."""
    places = marked.nonzero()[0]
    owners = sentence[places]
    inside = owners[1:] == owners[:-1]
    owners = owners[1:][inside]
    return float(((places[1:] - places[:-1])[inside] / np.bincount(owners)[owners]).sum())
