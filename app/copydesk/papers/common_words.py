"""The commonest words under the filter of Lomas Barrie et al., Figure 2."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from copydesk.features.family import Sample
from copydesk.features.tables.counting import term_matrix
from copydesk.features.tables.spelling import spellings
from copydesk.text.cleaning import fold
from copydesk.text.hashing import among, keys_of

SHOWN = 25
# Each class must use a word in at least one article of every three.
_ARTICLES_PER_USE = 3
_PREPOSITIONS = """a al ante bajo con contra de del desde durante en entre hacia hasta mediante para por
según sin sobre tras vía"""
_CONJUNCTIONS = "y e o u ni que pero sino aunque porque pues si como cuando donde mientras"
_CONNECTORS = "además también así entonces luego después embargo incluso asimismo tampoco ya"


@dataclass(frozen=True)
class CommonWord:
    """A word, and its share of all the words of each class."""

    word: str
    real: float
    fake: float


def common_words(samples: Sequence[Sample]) -> list[CommonWord]:
    """The commonest first."""
    articles = [sample.article for sample in samples]
    documents = [article.words for article in articles]
    keys = np.unique(np.concatenate(documents))
    counts, fake = term_matrix(documents, keys), np.array([sample.fake for sample in samples])
    classes = [counts[np.flatnonzero(side)] for side in (~fake, fake)]
    kept = ~among(keys, keys_of(f"{_PREPOSITIONS} {_CONJUNCTIONS} {_CONNECTORS}".split()))
    for rows in classes:
        kept &= _ARTICLES_PER_USE * rows.sign().sum(axis=0) >= rows.shape[0]
    order = np.argsort(-counts.sum(axis=0), kind="stable")
    chosen = order[kept[order]][:SHOWN]
    shares = [(rows.sum(axis=0) / rows.sum())[chosen].tolist() for rows in classes]

    # Counting ignores accents, but a reader should see "años" and not "anos".
    written = Counter(word for article in articles for word in re.findall(r"\w+", article.text.lower()))
    accented = {fold(word): word for word, _ in reversed(written.most_common())}
    words = [accented.get(word, word) for word in spellings(keys[chosen], articles).tolist()]
    return [CommonWord(*row) for row in zip(words, *shares, strict=True)]
