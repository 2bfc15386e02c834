"""Hashed word and character n-grams, scored by one linear head for each family of generators.

Names, numbers and rare words are masked first, so a head learns how a story is told and not who is in it.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Family, Learner, Reading, Sample, State, Trace
from copydesk.features.tables.masking import common_words, masked_tokens
from copydesk.features.tables.scaling import scale_rows, usual_and_spread
from copydesk.text.article import NUMBER, SENTENCE_END, STOP, WORD, Article, Positions
from copydesk.text.hashing import MIXER, Keys, among, distinct, key_of, ngram_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MASK, _CONTENT = np.uint64(key_of("<name>")), np.uint64(key_of("<word>"))
_SKELETON_SALT, _CHARACTER_SALT = np.uint64(key_of("<skeleton>")), np.uint64(key_of("<characters>"))
# Longer texts are scored in blocks like the pieces that the heads learned from.
_BLOCK = 400
_RARITY_STEP = 0.1
# LIBLINEAR has one random generator for the whole process, so fits side by side would not repeat.
_SHUFFLING = threading.Lock()
# About what a margin of one is worth.
_LOG_ODDS = 4
# More real pieces than this slow the head of one family and do not better it.
_REAL_FOR_A_HEAD = 30_000


@dataclass(kw_only=True, eq=False)
class Lexical(Family):
    """`words`, `skeleton` and `characters` list n-gram orders. A skeleton keeps only function words and marks.

    With `heads`, each family of generators gets its own head beside the pooled one, which leaves out the families
    in `apart`. With `scaled`, each head is put on the scale of real news before the highest is taken.
    Without `each_head`, an SVM gets only the pooled head and that highest.
    `noun` completes the features' names, and `cost` is the C of each head's linear SVM. Without `punctuation`, the
    only marks read are those that end sentences: the rest can tell of a scraper and not a writer. With `cased`, a
    capital inside a sentence marks a name.
    """

    group: ClassVar[str] = "wording"
    supervised: ClassVar[bool] = True
    reading_settings: ClassVar[tuple[str, ...]] = ("each_head",)

    noun: str = "fakes"
    words: list[int] = field(default_factory=lambda: [1, 2])
    skeleton: list[int] = field(default_factory=lambda: [3, 4])
    characters: list[int] = field(default_factory=lambda: [4])
    punctuation: bool = True
    vocabulary: int = 30_000
    bits: int = 18
    cost: float = 0.5
    cased: bool = True
    heads: bool = False
    scaled: bool = False
    each_head: bool = True
    apart: list[str] = field(default_factory=list)

    @property
    def names(self) -> Sequence[str]:
        heads = [f"wording like {head}" for head in self.state["heads"]]
        nearest = [f"wording like the nearest sort of {self.noun}"] if heads else []
        return [f"wording like {self.noun}", *heads, *nearest]

    def columns(self, kind: str) -> slice:
        return slice(None, None, 1 if self.each_head else len(self.state["heads"]) + 1)

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        self.state = self.learner(samples)(np.ones(len(samples), np.bool_))
        return self

    def learner(self, samples: Sequence[Sample]) -> Learner:
        # Hashing is the slow part, so all the folds share one matrix.
        heads = sorted({sample.head for sample in samples if sample.fake and sample.head and self.heads})
        common = common_words([sample.article for sample in samples], self.vocabulary)
        hasher = self.with_state({"common": common, "heads": np.array(heads, str)})
        return partial(hasher._fit_heads, *hasher._matrix(samples), samples)

    def transform(self, article: Article) -> Floats:
        return self.read(article).values

    def read(self, article: Article) -> Reading:
        scores = self.margins(article)
        if self.scaled:
            scores = (scores - self.state["usual"]) / self.state["spread"]
        nearest = [1 + int(scores[1:].argmax())] if len(scores) > 1 else []
        heads = [*range(len(scores)), *nearest]
        return Reading(scores[heads], partial(self._trace, article, heads))

    def margins(self, article: Article) -> Floats:
        """Each head's score, the pooled one first. Above zero leans to fake."""
        blocks = article.blocks(_BLOCK)
        return (
            sum(self._score(block) for block in blocks) * self.state["scale"] / len(blocks)
            + self.state["bias"]
        )

    def _score(self, block: Article) -> Floats:
        rows = self.state["weights"].take(self._slots(block), axis=0).astype(np.float32)
        sums = rows[:, 0] @ rows
        return sums[1:] / np.sqrt(max(sums[0], 1))

    def _trace(self, article: Article, heads: list[int], kind: str) -> Trace:
        scores = np.concatenate([self._token_scores(block) for block in article.blocks(_BLOCK)])
        heads = heads[self.columns(kind)]
        scales = 1 / self.state["spread"][heads] if self.scaled else np.ones(len(heads))
        return Trace(
            (scores * self.state["scale"] + self.state["bias"]) * _LOG_ODDS, heads, scales / _LOG_ODDS
        )

    def _token_scores(self, block: Article) -> Floats:
        """Rows whose mean is `_score`. An n-gram counts at its middle token, shared among its uses."""
        runs = list(self._runs(block))
        slots = self._slot_of(np.concatenate([keys for keys, _ in runs]))
        tokens = np.concatenate([middles[: len(keys)] for keys, middles in runs])
        _, slot, uses = np.unique(slots, return_inverse=True, return_counts=True)
        rows = self.state["weights"].take(slots, axis=0).astype(np.float32)
        rows *= (rows[:, 0] / uses[slot])[:, None]
        sums = np.array([np.bincount(tokens, column, len(block.keys)) for column in rows.T])
        return sums[1:].T * len(block.keys) / np.sqrt(max(sums[0].sum(), 1))

    def _slots(self, article: Article) -> NDArray[np.uint32]:
        """The distinct n-grams of an article, as rows of the weights."""
        return distinct(self._slot_of(np.concatenate([keys for keys, _ in self._runs(article)])))

    def _slot_of(self, keys: Keys) -> NDArray[np.uint32]:
        return (keys * MIXER >> 64 - self.bits).astype(np.uint32)

    def _runs(self, article: Article) -> Iterator[tuple[Keys, Positions]]:
        """For each sort and order of n-gram: their keys, and the tokens at their middles."""
        sorts = article.flags & (WORD | STOP | NUMBER)
        masked = masked_tokens(article, among(article.keys, self.state["common"]), cased=self.cased)
        # A name of three words is one mask, like a name of one.
        kept = ~masked
        kept[0] = True
        kept[1:] |= ~masked[:-1]
        read = self.punctuation or article.flags & (WORD | SENTENCE_END) != 0
        tokens = np.flatnonzero(kept & read)
        words = np.where(masked, _MASK, article.keys)
        skeleton = np.where((sorts == WORD) & ~masked, _CONTENT, words) + _SKELETON_SALT
        streams = [(words[tokens], tokens, self.words), (skeleton[tokens], tokens, self.skeleton)]
        if self.characters:
            is_spelled = read & ~masked & (sorts != WORD | NUMBER)
            letters = np.frombuffer(article.folded, np.uint8)[np.repeat(is_spelled, article.sizes)]
            owners = np.repeat(np.flatnonzero(is_spelled), article.sizes[is_spelled])
            streams.append((letters + _CHARACTER_SALT, owners, self.characters))
        for stream, owners, orders in streams:
            for order, runs in enumerate(ngram_keys(stream, max(orders, default=1)), 1):
                if order in orders:
                    yield runs, owners[order // 2 :]

    def _matrix(self, samples: Sequence[Sample]) -> tuple["csr_array", NDArray[np.int8]]:
        """Each sample's n-grams, weighted by rarity and scaled to unit length, and each n-gram's rarity."""
        from scipy.sparse import csr_array
        from sklearn.preprocessing import normalize

        # One block of each: the heads then learn at the lengths at which they score.
        blocks = (sample.article.blocks(_BLOCK) for sample in samples)
        slots = [self._slots(parts[row % len(parts)]) for row, parts in enumerate(blocks)]
        columns = np.concatenate(slots).astype(np.int32)
        frequency = np.bincount(columns, minlength=2**self.bits)
        rarity = np.round((1 + np.log(len(samples) / np.maximum(frequency, 3))) / _RARITY_STEP).clip(1, 127)
        starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
        matrix = csr_array((rarity[columns], columns, starts), (len(samples), 2**self.bits))
        return normalize(matrix, copy=False), rarity.astype(np.int8)

    def _fit_heads(
        self,
        matrix: "csr_array",
        rarity: NDArray[np.int8],
        samples: Sequence[Sample],
        used: NDArray[np.bool_],
    ) -> State:
        from sklearn.svm import LinearSVC

        fake = np.array([sample.fake for sample in samples])
        head = np.array([sample.head for sample in samples])
        weight = np.array([sample.weight for sample in samples])
        members = [~np.isin(head, self.apart), *(head == name for name in self.state["heads"])]
        # An SVM pulls the real pieces that it learns from up to its margin, so others must give its scale.
        for_scale = scale_rows(samples, used) if self.scaled else []
        used = used & ~np.isin(np.arange(len(samples)), for_scale)
        weights, bias = np.zeros((len(members), matrix.shape[1])), np.full(len(members), -1.0)
        real = np.flatnonzero(used & ~fake)
        for index, member in enumerate(members):
            fakes = np.flatnonzero(used & fake & member)
            if len(fakes) and len(real):
                rows = np.concatenate((fakes, real[:: 1 + len(real) // _REAL_FOR_A_HEAD if index else 1]))
                svm = LinearSVC(C=self.cost, dual=True, tol=0.1, random_state=0)
                with _SHUFFLING:
                    svm.fit(matrix[rows], fake[rows], sample_weight=_evened(weight[rows], fake[rows]))
                weights[index], bias[index] = svm.coef_[0], svm.intercept_[0]
        scale = np.maximum(np.quantile(abs(weights), 0.99999, axis=1), 1e-9) / 127
        levels = np.round(weights / scale[:, None]).clip(-127, 127).astype(np.int8)
        state = self.state | {
            "weights": np.ascontiguousarray(np.vstack((rarity, levels)).T),
            "scale": scale,
            "bias": bias,
        }
        return state | usual_and_spread(matrix[for_scale] @ weights.T + bias) if self.scaled else state


def _evened(weight: Floats, fake: NDArray[np.bool_]) -> Floats:
    """Weights of mean one under which the classes count the same, so that all heads share a scale."""
    return weight / np.where(fake, weight[fake].sum(), weight[~fake].sum()) * len(weight) / 2
