"""What a bundle remembers of the text that it knows: for each piece, which common runs it holds, and never the text."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from copydesk.features.accent import BLOCK, Accent
from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.model.options import FEW_WORDS
from copydesk.text.article import Article
from copydesk.training.selection import HeldOut

# The accent's state holds the reference under this file name.
FILE = "reference.npz"
# Of the real pieces' number: how many fakes of each kind go with them.
_FAKES = {"generated": 0.4, "ngram": 0.05, "fabricated": 0.1}


@dataclass(frozen=True)
class Reference:
    """A row for each piece: its `runs` as packed bits, and the held-out `evidence` of the check for its `kind`."""

    runs: NDArray[np.uint8]
    kind: NDArray[np.str_]
    fake: NDArray[np.bool_]
    words: Floats
    evidence: Floats

    @classmethod
    def of(cls, accent: Accent, samples: Sequence[Sample], evidence: Floats) -> Self:
        return cls(
            pack(accent, (sample.article.blocks(BLOCK)[0] for sample in samples)),
            np.array([sample.kind for sample in samples]),
            np.array([sample.fake for sample in samples]),
            np.array([sample.article.word_count for sample in samples]),
            evidence.astype(np.float32),
        )

    @classmethod
    def inside(cls, accent: Accent) -> Self:
        with np.load(io.BytesIO(accent.state[FILE])) as arrays:
            return cls(**arrays)

    def store(self, accent: Accent) -> None:
        file = io.BytesIO()
        np.savez_compressed(file, **vars(self))
        accent.state[FILE] = file.getvalue()

    def joined(self, other: Self) -> Self:
        arrays: dict[str, Any] = {
            item.name: np.concatenate((getattr(self, item.name), getattr(other, item.name)))
            for item in fields(self)
        }
        return type(self)(**arrays)


def pack(accent: Accent, blocks: Iterable[Article]) -> NDArray[np.uint8]:
    """A row of bits for each block, which say what runs it holds."""
    size = len(accent.state["runs"])
    return np.array([np.packbits(np.bincount(accent.places(block), minlength=size) > 0) for block in blocks])


def unpack(accent: Accent, runs: NDArray[np.uint8]) -> csr_array:
    """The vectors that the accent's heads read."""
    rarity = accent.state["rarity"]
    matrix = csr_array(np.unpackbits(runs, axis=1, count=len(rarity))).astype(np.float64)
    matrix.data *= rarity[matrix.indices]
    return normalize(matrix, copy=False)


def fit_accent(held_out: Mapping[str, HeldOut], real: int) -> Accent:
    """An accent with no lessons yet, which remembers so many real pieces and some fakes of each kind."""
    accent, random = Accent().fit([], held_out["generated"].samples), np.random.default_rng(0)
    samples, evidence = [], []
    for kind, fake, count in (
        ("generated", False, real),
        *((k, True, int(real * _FAKES[k])) for k in held_out),
    ):
        part = held_out[kind]
        rows = [
            row for row, s in enumerate(part.samples) if s.fake == fake and s.article.word_count >= FEW_WORDS
        ]
        # Weighted sampling without replacement (Efraimidis and Spirakis).
        keys = random.exponential(size=len(rows)) / [part.samples[row].weight for row in rows]
        chosen = [rows[place] for place in keys.argsort()[:count]]
        samples += [part.samples[row] for row in chosen]
        evidence += part.evidence[chosen].tolist()
    Reference.of(accent, samples, np.array(evidence)).store(accent)
    return accent
