"""The trigger network (Davis et al., section 3.2.2): do words that stand apart belong together?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample, mean
from copydesk.features.tables import table
from copydesk.features.tables.counting import commonest, term_matrix
from copydesk.text.article import NUMBER, STOP, Article
from copydesk.text.hashing import MIXER, Keys

# An n-gram model keeps words nearer than five on one topic, so those prove nothing. Fifteen is the paper's limit.
NEAREST, FARTHEST = 5, 15
# The PMI, in nats, of each of the table's levels. A pair that the table lacks counts as independent.
_PMI = np.array([0, -1.5, -1, -0.6, -0.3, 0.2, 0.4, 0.7, 1, 1.4, 1.8, 2.3, 2.9, 3.6, 4.4, 5.4])
# Added to the seen and the expected count of a pair, so that one chance meeting is not a strong link.
_SMOOTHING = 0.5
_PLACES = ("nearby in one sentence", "far apart in one sentence", "across the end of a sentence")
_FAR_STEP, _PRIOR_PAIRS = 4, 10


@dataclass(kw_only=True, eq=False)
class Triggers(Family):
    """The mean PMI of non-function words, at each distance or over all of them.

    Words occur together when they share an article or, with `span`, a block of that many tokens. With `by_sentence`,
    pairs inside one sentence are also measured apart from the rest: a roundup drifts only between its sentences.
    """

    group: ClassVar[str] = "keeping to a topic"
    reading_settings: ClassVar[tuple[str, ...]] = ("by_sentence",)

    by_distance: bool = True
    by_sentence: bool = False
    span: int | None = None
    vocabulary: int = 16_000
    slots: int = 1_500_000

    @property
    def names(self) -> Sequence[str]:
        if not self.by_distance:
            return (f"how related words {NEAREST} to {FARTHEST} apart are",)
        names = [f"how related words {distance} apart are" for distance in range(NEAREST, FARTHEST + 1)]
        return [*names, *(f"how related words are {where}" for where in _PLACES if self.by_sentence)]

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        from scipy.sparse import triu

        documents = self._documents(background)
        words, frequencies = commonest(documents, self.vocabulary, at_least=2)
        present = term_matrix(documents, words).sign()
        pairs = triu(present.T @ present, format="coo")
        expected = frequencies[pairs.row].astype(np.float32) * frequencies[pairs.col] / len(documents)
        pmi = smoothed_pmi(pairs.data, expected)
        # A pair earns its slot by how often it is met and how far it is from independence.
        worth = np.where((pairs.data > 1) & (abs(pmi) > 0.15), pairs.data * pmi**2, 0)
        kept = np.flatnonzero(worth)
        levels = 1 + ((_PMI[1:-1] + _PMI[2:]) / 2).searchsorted(pmi[kept])
        keys = _pair_keys(words[pairs.row[kept]], words[pairs.col[kept]])
        self.state = {"pmi": table.build(keys, levels, worth[kept], self.slots)}
        return self

    def transform(self, article: Article) -> Floats:
        words = article.words
        is_node = np.zeros(len(words) + FARTHEST, np.bool_)
        is_node[: len(words)] = article.word_flags & (STOP | NUMBER) == 0
        nodes = is_node.nonzero()[0]
        partners = nodes + np.arange(NEAREST, FARTHEST + 1)[:, None]
        steps, firsts = is_node[partners].nonzero()
        weights = self._weights(words[nodes[firsts]], words[partners[steps, firsts]])
        if not self.by_distance:
            return np.array([mean(weights)])
        edges = np.bincount(steps, minlength=len(partners))
        means = np.bincount(steps, weights, len(partners)) / np.where(edges, edges, np.nan)
        if not self.by_sentence:
            return means
        sentence = article.sentence_of_word
        places = np.where(sentence[nodes[firsts]] == sentence[partners[steps, firsts]], steps >= _FAR_STEP, 2)
        # Few pairs say little, so each mean is drawn towards independence.
        totals, counts = (
            np.bincount(places, weights, len(_PLACES)),
            np.bincount(places, minlength=len(_PLACES)),
        )
        return np.append(means, totals / (counts + _PRIOR_PAIRS))

    def _weights(self, first: Keys, second: Keys) -> Floats:
        return _PMI[table.look_up(self.state["pmi"], _pair_keys(first, second))]

    def _documents(self, background: Sequence[Article]) -> list[Keys]:
        return [
            block.content
            for article in background
            for block in (article.blocks(self.span) if self.span else [article])
        ]


def smoothed_pmi(seen: Floats, expected: Floats) -> Floats:
    return np.log((seen + _SMOOTHING) / (expected + _SMOOTHING))


def _pair_keys(first: Keys, second: Keys) -> Keys:
    return (first + second) * MIXER
