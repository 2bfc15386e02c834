"""Hides names and rare words, so that a family learns how a story is told and not who is in it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from copydesk.features.tables.counting import commonest
from copydesk.text.article import NUMBER, STOP, TITLE, UPPER, WORD, Article
from copydesk.text.hashing import Keys, find

# A word is a name if it is capitalised inside a sentence more often than this.
_NAME_SHARE = 0.7


def common_words(articles: Sequence[Article], size: int) -> Keys:
    """Those of the `size` commonest non-function words that are not names, sorted by key."""
    words, _ = commonest([article.content for article in articles], size, at_least=3)
    keys, capitalised = [], []
    for article in articles:
        inside = article.is_word & article.punctuated
        inside[article.sentences] = False
        keys.append(article.keys[inside])
        capitalised.append(article.flags[inside] & (TITLE | UPPER) != 0)
    places, known = find(np.concatenate(keys), words)
    uses = np.bincount(places[known], minlength=len(words))
    return words[
        np.bincount(places[known], np.concatenate(capitalised)[known], len(words)) <= _NAME_SHARE * uses
    ]


def masked_tokens(article: Article, is_common: NDArray[np.bool_], *, cased: bool) -> NDArray[np.bool_]:
    """Which tokens are non-function words that are uncommon or, if `cased`, capitalised inside a sentence."""
    capitalised = article.flags & (TITLE * cased) != 0
    capitalised[article.sentences] = False
    return (article.flags & (WORD | STOP | NUMBER) == WORD) & (capitalised | ~is_common)
