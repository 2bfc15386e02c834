"""From words' keys back to their spellings, for features that are named after words."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from copydesk.text.article import Article
from copydesk.text.hashing import Keys, among

_ANY_NUMBER = "(a number)"


def spellings(keys: Keys, articles: Iterable[Article]) -> NDArray[np.str_]:
    """How the articles, which hold every one of the keys, spell each without case or accents."""
    found: dict[int, str] = {}
    missing = np.unique(keys)
    for article in articles:
        if not len(missing):
            break
        places = np.flatnonzero(among(article.keys, missing))
        if len(places):
            forms = article.forms()
            found |= {article.keys.item(place): forms[place] for place in places}
            missing = np.setdiff1d(missing, article.keys[places])
    return np.array([_ANY_NUMBER if found[key][:1].isdigit() else found[key] for key in keys.tolist()], str)
