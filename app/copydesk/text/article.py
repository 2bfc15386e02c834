"""A cleaned and segmented text, held as arrays with one item for each token."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from copydesk.text.cleaning import CHUNK
from copydesk.text.hashing import Keys

# A token's flags. A number is a word, and all numbers share one key.
WORD, STOP, TITLE, UPPER, NUMBER, SENTENCE_END = 1, 2, 4, 8, 16, 32

Positions = NDArray[np.intp]
_BY_TOKEN = ("keys", "flags", "sizes", "chunks")


@dataclass(frozen=True, eq=False, repr=False)
class Article:
    """The tokens of `text`, or of a part of it.

    `folded` spells them in UTF-8 without case or accents, each after a space unless it is a clitic such as
    "n't", and `sizes` gives each one's bytes in it. `chunks` numbers the chunk of `text` that each token came
    from. `sentences` holds each sentence's first token. A transcript is not `punctuated`: its lines are its
    sentences.
    """

    text: str
    language: str
    keys: Keys
    flags: NDArray[np.uint8]
    sizes: NDArray[np.uint16]
    chunks: NDArray[np.int32]
    folded: bytes
    sentences: Positions
    punctuated: bool

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        return (self.flags & WORD).view(np.bool_)

    @cached_property
    def word_count(self) -> int:
        return int(np.count_nonzero(self.is_word))

    @property
    def words(self) -> Keys:
        """The words' keys, without the punctuation."""
        return self.keys[self.is_word]

    @property
    def word_flags(self) -> NDArray[np.uint8]:
        return self.flags[self.is_word]

    @property
    def content(self) -> Keys:
        """The keys of the words that are neither stop words nor numbers."""
        return self.keys[self.flags & (WORD | STOP | NUMBER) == WORD]

    @cached_property
    def sentence_lengths(self) -> Positions:
        """The words in each sentence."""
        return np.add.reduceat(self.is_word, self.sentences, dtype=np.intp)

    @property
    def sentence_of_word(self) -> Positions:
        return np.repeat(np.arange(len(self.sentences)), self.sentence_lengths)

    def forms(self) -> list[str]:
        """Each token's spelling, without case or accents."""
        return [
            self.folded[start:end].decode().lstrip() for start, end in pairwise(self.byte_offsets.tolist())
        ]

    @cached_property
    def byte_offsets(self) -> NDArray[np.int32]:
        """Where each token starts in `folded`, and then where the last one ends."""
        offsets = np.zeros(len(self.sizes) + 1, np.int32)
        np.cumsum(self.sizes, out=offsets[1:])
        return offsets

    def part(self, first: int, last: int) -> "Article":
        """Tokens `first` up to `last` as an article, whose spans still point into the whole text."""
        last = min(last, len(self.keys))
        inside = self.sentences[slice(*self.sentences.searchsorted((first + 1, last)))]
        return Article(
            self.text,
            self.language,
            self.keys[first:last],
            self.flags[first:last],
            self.sizes[first:last],
            self.chunks[first:last],
            self.folded[self.byte_offsets[first] : self.byte_offsets[last]],
            np.concatenate(([0], inside - first)),
            self.punctuated,
        )

    def joined(self, stretches: Sequence[tuple[int, int]]) -> "Article":
        """Several runs of tokens as one article. Each run opens a sentence."""
        parts = [self.part(first, last) for first, last in stretches]
        starts = accumulate((len(part.keys) for part in parts), initial=0)
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in _BY_TOKEN
        }
        return replace(
            self,
            **arrays,
            folded=b"".join(part.folded for part in parts),
            sentences=np.concatenate(
                [part.sentences + start for part, start in zip(parts, starts, strict=False)]
            ),
        )

    def sentence_part(self, first: int, last: int) -> "Article":
        """Sentences `first` up to `last` as an article."""
        end = self.sentences[last] if last < len(self.sentences) else len(self.keys)
        return self.part(int(self.sentences[first]), int(end))

    def cuts(self, tokens: int) -> list[int]:
        """Bounds that divide the article into even blocks of about `tokens`, between sentences if one is near."""
        total = len(self.keys)
        blocks = round(total / tokens)
        if blocks < 2:
            return [0, total]
        ideal = np.arange(1, blocks) * total // blocks
        nearest = self.sentences[((self.sentences[:-1] + self.sentences[1:]) // 2).searchsorted(ideal)]
        return [0, *np.where(abs(nearest - ideal) < tokens // 4, nearest, ideal).tolist(), total]

    def blocks(self, tokens: int) -> list["Article"]:
        """The article in even blocks of about `tokens`."""
        cuts = self.cuts(tokens)
        return [self] if len(cuts) == 2 else [self.part(first, last) for first, last in pairwise(cuts)]

    @cached_property
    def _chunk_spans(self) -> NDArray[np.int32]:
        return np.array([match.span() for match in CHUNK.finditer(self.text)], np.int32)

    def span(self, first: int = 0, last: int | None = None) -> tuple[int, int]:
        """Where tokens `first` up to `last` stand in `text`, in code points."""
        chunks = self.chunks[first:last]
        return int(self._chunk_spans[chunks[0], 0]), int(self._chunk_spans[chunks[-1], 1])
