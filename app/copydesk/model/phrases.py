"""The runs of a few words that moved an article's score the most."""

import numpy as np

from copydesk.features.component import Floats
from copydesk.model.verdict import Phrase
from copydesk.text.article import Article

MOST_PHRASES = 10
_TOKENS = 5
# At most one phrase for so many tokens, so that a short text is not quoted whole.
_TOKENS_PER_PHRASE = 20


def strongest_phrases(
    article: Article, contributions: Floats, kind: str, *, towards_fake: bool
) -> list[Phrase]:
    """The strongest runs in one direction, inside sentences and apart from each other. The strongest come first."""
    tokens, sign = len(article.keys), 1 if towards_fake else -1
    totals = np.concatenate(([0], np.cumsum(contributions)))
    sentence_ends = np.append(article.sentences[1:], tokens)
    firsts = np.flatnonzero(article.is_word)
    lasts = np.minimum(firsts + _TOKENS, sentence_ends[article.sentence_of_word])
    sums = totals[lasts] - totals[firsts]
    wanted = min(MOST_PHRASES, 1 + tokens // _TOKENS_PER_PHRASE)
    phrases: list[Phrase] = []
    for run in np.argsort(-sign * sums, kind="stable")[: 4 * _TOKENS * wanted].tolist():
        if len(phrases) == wanted or sign * sums[run] <= 0:
            break
        first = int(firsts[run])
        words = np.flatnonzero(article.is_word[first : lasts[run]])
        start, end = article.span(first, first + int(words[-1]) + 1)
        if len(words) > 1 and all(end <= other.start or other.end <= start for other in phrases):
            phrases.append(Phrase(start, end, float(sums[run]), kind))
    return phrases
