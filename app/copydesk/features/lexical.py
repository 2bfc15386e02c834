"""Hashed word and character n-grams, scored by one linear head for each family of generators.

Names, numbers and rare words are masked first, so a head learns how a story is told and not who is in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.family import Family, Learner, Sample
from copydesk.features.masking import common_words, masked_tokens
from copydesk.features.part import Floats
from copydesk.text.article import NUMBER, SENTENCE_END, STOP, WORD, Article
from copydesk.text.hashing import MIXER, among, distinct, key_of, ngram_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MASK, _CONTENT = np.uint64(key_of("<name>")), np.uint64(key_of("<word>"))
_SKELETON_SALT, _CHARACTER_SALT = np.uint64(key_of("<skeleton>")), np.uint64(key_of("<characters>"))
# Longer texts are scored in blocks like the pieces that the heads learned from.
_BLOCK = 400
_RARITY_STEP = 0.1


@dataclass(kw_only=True, eq=False)
class Lexical(Family):
    """`words`, `skeleton` and `characters` list n-gram orders. A skeleton keeps only function words and marks.

    With `heads`, each family of generators gets its own head beside the pooled one, which leaves out the families
    in `apart`. `noun` completes the features' names, and `cost` is the C of each head's linear SVM. Without
    `punctuation`, the only marks read are those that end sentences: the rest can tell of a scraper and not a writer.
    """

    supervised: ClassVar[bool] = True

    noun: str = "fakes"
    words: list[int] = field(default_factory=lambda: [1, 2])
    skeleton: list[int] = field(default_factory=lambda: [3, 4])
    characters: list[int] = field(default_factory=lambda: [4])
    punctuation: bool = True
    vocabulary: int = 30_000
    bits: int = 18
    cost: float = 0.5
    heads: bool = False
    apart: list[str] = field(default_factory=list)

    @property
    def names(self) -> Sequence[str]:
        heads = [f"wording like {head}" for head in self.state["heads"]]
        return [
            f"wording like {self.noun}",
            *heads,
            *(["wording like the nearest generator"] if heads else []),
        ]

    def fit(self, background: Sequence[Article], samples: Sequence[Sample]) -> Self:
        self.held_out(samples, [])
        return self

    def _learner(self, samples: Sequence[Sample]) -> Learner:
        # Hashing is the slow part, so all the folds share one matrix.
        heads = (
            sorted({sample.head for sample in samples if sample.fake and sample.head}) if self.heads else []
        )
        self.state = {
            "common": common_words([sample.article for sample in samples], self.vocabulary),
            "heads": np.array(heads, str),
        }
        return partial(self._fit_heads, *self._matrix(samples), samples)

    def transform(self, article: Article) -> Floats:
        blocks = article.blocks(_BLOCK)
        scores = (
            sum(self._score(block) for block in blocks) * self.state["scale"] / len(blocks)
            + self.state["bias"]
        )
        return np.append(scores, scores[1:].max()) if len(scores) > 1 else scores

    def _score(self, block: Article) -> Floats:
        rows = self.state["weights"].take(self._slots(block), axis=0).astype(np.float32)
        sums = rows[:, 0] @ rows
        return sums[1:] / np.sqrt(max(sums[0], 1))

    def _slots(self, article: Article) -> NDArray[np.uint32]:
        """The distinct n-grams of an article, as rows of the weights."""
        sorts = article.flags & (WORD | STOP | NUMBER)
        is_content = sorts == WORD
        masked = masked_tokens(article, among(article.keys, self.state["common"]))
        # A name of three words is one mask, like a name of one.
        kept = ~masked
        kept[0] = True
        kept[1:] |= ~masked[:-1]
        read = self.punctuation or article.flags & (WORD | SENTENCE_END) != 0
        kept &= read
        words = np.where(masked, _MASK, article.keys)
        skeleton = np.where(is_content & ~masked, _CONTENT, words) + _SKELETON_SALT
        streams = [(words[kept], self.words), (skeleton[kept], self.skeleton)]
        if self.characters:
            spelled = np.repeat(read & ~masked & (sorts != WORD | NUMBER), article.sizes)
            streams.append(
                (np.frombuffer(article.folded, np.uint8)[spelled] + _CHARACTER_SALT, self.characters)
            )
        keys = [
            runs
            for stream, orders in streams
            for order, runs in enumerate(ngram_keys(stream, max(orders, default=1)), 1)
            if order in orders
        ]
        return distinct((np.concatenate(keys) * MIXER >> 64 - self.bits).astype(np.uint32))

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
    ) -> None:
        from sklearn.svm import LinearSVC

        fake = np.array([sample.fake for sample in samples])
        head = np.array([sample.head for sample in samples])
        weight = np.array([sample.weight for sample in samples])
        members = [~np.isin(head, self.apart), *(head == name for name in self.state["heads"])]
        weights, bias = np.zeros((len(members), matrix.shape[1])), np.full(len(members), -1.0)
        for index, member in enumerate(members):
            rows = np.flatnonzero(used & (~fake | member))
            if len(set(fake[rows])) == 2:
                svm = LinearSVC(C=self.cost, dual=True, tol=0.1, random_state=0)
                svm.fit(matrix[rows], fake[rows], sample_weight=_evened(weight[rows], fake[rows]))
                weights[index], bias[index] = svm.coef_[0], svm.intercept_[0]
        scale = np.maximum(np.quantile(abs(weights), 0.99999, axis=1), 1e-9) / 127
        levels = np.round(weights / scale[:, None]).clip(-127, 127).astype(np.int8)
        self.state |= {
            "weights": np.ascontiguousarray(np.vstack((rarity, levels)).T),
            "scale": scale,
            "bias": bias,
        }


def _evened(weight: Floats, fake: NDArray[np.bool_]) -> Floats:
    """Weights of mean one under which the classes count the same, so that all heads share a scale."""
    return weight / np.where(fake, weight[fake].sum(), weight[~fake].sum()) * len(weight) / 2
