"""N-gram evidence: do a text's longer runs occur in real news as often as its shorter ones predict?

An order-3 sampler strings together trigrams that each occur, into 4-grams that nobody would write. A language
model errs the other way, with more stock phrases than a person.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from copydesk.features.component import Floats
from copydesk.features.family import Family, Sample, ratio
from copydesk.features.tables import table
from copydesk.text.article import Article
from copydesk.text.hashing import Keys, key_of, ngram_keys

LONGEST = 5
_BOUNDARY = key_of("<sentence>")
# A level is one more than the base-2.5 logarithm of a count, which leaves room for four million.
_BASE = 2.5
_NOUNS = {1: "words", 2: "word pairs", 3: "3-word runs", 4: "4-word runs", 5: "5-word runs"}


@dataclass(kw_only=True, eq=False)
class Ngrams(Family):
    """Counts of the runs of one to five words that occur `at_least` times in the background."""

    group: ClassVar[str] = "familiar runs of words"

    slots: int = 6_000_000
    at_least: int = 2

    @property
    def names(self) -> Sequence[str]:
        names = ["how common the words are", "words unknown in real news"]
        for noun in (_NOUNS[order] for order in range(2, LONGEST + 1)):
            names += [
                f"{noun} found in real news",
                f"{noun} found, where their parts are",
                f"{noun} missing, though their parts predict them",
                f"how common the {noun} are, against their parts",
            ]
        return names

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        stream = np.concatenate([_stream(article) for article in background])
        keys, counts = [], []
        for runs in ngram_keys(stream, LONGEST):
            seen, times = np.unique(runs, return_counts=True)
            keys.append(seen[times >= self.at_least])
            counts.append(times[times >= self.at_least])
        count = np.concatenate(counts)
        levels = np.minimum(1 + np.log(count) / np.log(_BASE), table.TOP_LEVEL).astype(np.uint8)
        self.state = {
            "counts": table.build(np.concatenate(keys), levels, count, self.slots),
            "total": np.array([1 + np.log(len(stream)) / np.log(_BASE)]),
        }
        return self

    def transform(self, article: Article) -> Floats:
        stream = _stream(article)
        size = len(stream)
        # Row n holds the levels of the n-word runs. The empty run occurs once at every word.
        levels = np.zeros((LONGEST + 1, size + 2), np.float32)
        levels[0] = self.state["total"]
        for order, runs in enumerate(ngram_keys(stream, LONGEST), 1):
            levels[order, : len(runs)] = table.look_up(self.state["counts"], runs)
        whole, left, right, middle = levels[2:, :-1], levels[1:-1, :-1], levels[1:-1, 1:], levels[:-2, 1:]
        possible = left * right > 0
        found = possible & (whole > 0)
        # If a word depended on the run before it and no more, count(abc) = count(ab) count(bc) / count(b).
        expected = left + right - middle
        counts = np.maximum(size - np.arange(1, LONGEST), 1)
        hits = found.sum(axis=1)
        by_order = (
            hits / counts,
            (hits + 0.5) / (possible.sum(axis=1) + 2),
            (np.maximum(expected + 1, 0) * (possible ^ found)).sum(axis=1) / counts,
            ((whole - expected) * found).sum(axis=1) / counts,
        )
        known = np.count_nonzero(levels[1])
        return np.append([ratio(levels[1].sum(), known), 1 - known / size], np.array(by_order).T)


def _stream(article: Article) -> Keys:
    """The words, with a boundary around each sentence."""
    stream = np.full(article.word_count + len(article.sentences) + 1, _BOUNDARY, np.uint64)
    stream[np.arange(1, article.word_count + 1) + article.sentence_of_word] = article.words
    return stream
