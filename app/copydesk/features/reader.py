"""A small convolutional network that scores every token of an article, with a head for each sort of fake.

It reads neither case nor names. A head's logit is the mean of its tokens', so a stretch's score costs nothing more.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.features.family import Family, Reading, Trace
from copydesk.text.article import NUMBER, STOP, WORD, Article
from copydesk.text.hashing import MIXER, Keys, find

# Row 0 of the word vectors stands for every name and rare word.
MASKED = 0
# A token's marks say whether it opens a sentence, and whether its word and its last three words came shortly before.
MARKS = 8
_REPEAT_REACH = 120
# A long article is read in stretches of so many tokens, which bounds the memory.
_STRETCH = 2048
_NOUNS = {"ngram": "word salad", "generated": "machine-written text", "fabricated": "made-up stories"}


@dataclass(kw_only=True, eq=False)
class Reader(Family):
    """Gated convolutions over `width` dimensions, one for each of `dilations`.

    `examples` gives the number of windows that each kind is trained on. The word vectors start from those of `model`.
    A kind's features are on the scale of real news: its common head, each sort's head, and the highest of those.
    Without `each_head`, an SVM gets only the first and the last.
    """

    group: ClassVar[str] = "wording"
    supervised: ClassVar[bool] = True
    reading_settings: ClassVar[tuple[str, ...]] = ("each_head",)

    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    examples: dict[str, int] = field(default_factory=dict)
    vocabulary: int = 16_000
    width: int = 64
    dilations: list[int] = field(default_factory=lambda: [1, 1, 2, 4])
    learning_rate: float = 0.01
    masking: float = 0.08
    token_loss: float = 1.0
    mining: float = 0.1
    each_head: bool = True

    @property
    def names(self) -> Sequence[str]:
        return [
            f"phrasing like {name}"
            for kind, heads in self._heads.items()
            for name in (
                _NOUNS[kind],
                *(sort or f"other {_NOUNS[kind]}" for sort in self.state["sorts"][heads][1:]),
                f"the nearest sort of {_NOUNS[kind]}",
            )
        ]

    def columns(self, kind: str) -> slice:
        heads, before = self._heads[kind], list(self._heads).index(kind)
        return slice(
            heads.start + before, heads.stop + before + 1, 1 if self.each_head else heads.stop - heads.start
        )

    def transform(self, article: Article) -> Floats:
        return self.read(article).values

    def read(self, article: Article) -> Reading:
        logits = self.logits(*encode(article, self.state["words"]))
        scaled = (logits.mean(axis=0) - self.state["usual"]) / self.state["spread"]
        nearest = {kind: 1 + int(scaled[heads][1:].argmax()) for kind, heads in self._heads.items()}
        values = [
            np.append(scaled[heads], scaled[heads][nearest[kind]]) for kind, heads in self._heads.items()
        ]
        return Reading(np.concatenate(values), partial(self._trace, logits, nearest))

    def logits(self, words: NDArray[np.int32], marks: NDArray[np.uint8]) -> Floats:
        """A row for each token, and a column for each head."""
        reach, stretches = sum(self.dilations), []
        for first in range(0, len(words), _STRETCH):
            before = min(first, reach)
            wider = slice(first - before, first + _STRETCH + reach)
            states = self._convolve(words[wider], marks[wider])[before : before + _STRETCH]
            stretches.append(states @ self.state["head_weights"] + self.state["head_bias"])
        return np.concatenate(stretches)

    def _convolve(self, words: NDArray[np.int32], marks: NDArray[np.uint8]) -> Floats:
        state, width = self.state, self.width
        states = state["vectors"].take(words, axis=0) * state["scale"] + state["marks"].take(marks, axis=0)
        around = np.empty((len(words), 3 * width), np.float32)
        for step, weights, bias in zip(self.dilations, state["weights"], state["bias"], strict=True):
            around[:step, :width], around[step:, :width] = 0, states[:-step]
            around[:, width:-width] = states
            around[-step:, -width:], around[:-step, -width:] = 0, states[step:]
            # The gate is 1 + tanh, a sigmoid whose halvings are already in the weights.
            values, gates = around @ weights[0] + bias[0], np.tanh(around @ weights[1] + bias[1])
            gates += 1
            gates *= values
            states += gates
        return states

    def _trace(self, logits: Floats, nearest: dict[str, int], kind: str) -> Trace:
        heads = self._heads[kind]
        chosen = [*range(heads.stop - heads.start), nearest[kind]][:: self.columns(kind).step]
        # The sorts share the fakes' half of the prior between them. Here each stands alone, at even odds.
        sorts = heads.stop - heads.start - 1
        even = np.array([0, *[np.log(sorts)] * sorts], np.float32)
        return Trace(logits[:, heads] + even, chosen, 1 / self.state["spread"][heads][chosen])

    @cached_property
    def _heads(self) -> dict[str, slice]:
        """Each kind's heads, the common one first."""
        places = {kind: np.flatnonzero(self.state["kinds"] == kind).tolist() for kind in self.examples}
        return {kind: slice(found[0], found[-1] + 1) for kind, found in places.items()}


def encode(article: Article, vocabulary: Keys) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Each token's row of the word vectors, and its marks."""
    keys = article.keys
    places, known = find(keys, vocabulary)
    marks = (_repeats(keys) & (article.flags & (WORD | STOP | NUMBER) == WORD)) * np.uint8(2)
    marks[2:] += _repeats((keys[:-2] * MIXER + keys[1:-1]) * MIXER + keys[2:]) * np.uint8(4)
    marks[article.sentences] += 1
    return np.where(known, places + 1, MASKED).astype(np.int32), marks


def _repeats(keys: Keys) -> NDArray[np.bool_]:
    order = keys.argsort(kind="stable")
    again = np.zeros(len(keys), np.bool_)
    again[order[1:]] = (keys[order[1:]] == keys[order[:-1]]) & (order[1:] - order[:-1] < _REPEAT_REACH)
    return again
