"""64-bit keys for words and for runs of words, which is how the tables and features know them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from copydesk.text.cleaning import fold

Keys = NDArray[np.uint64]

# 2**64 over the golden ratio. A product with it has well-mixed high bits, so tables index by those.
MIXER = np.uint64(0x9E3779B97F4A7C15)


def key_of(word: str) -> int:
    return hash_string(fold(word))


def keys_of(words: Iterable[str]) -> Keys:
    """The words' keys, sorted, as `find` and `among` take them."""
    return np.array(sorted({key_of(word) for word in words}), dtype=np.uint64)


def keys_in_order(words: Sequence[str]) -> Keys:
    """A key for each of the words, which have no spaces in them."""
    return np.fromiter(map(hash_string, fold(" ".join(words)).split(" ")), np.uint64, len(words))


def ngram_keys(keys: Keys, longest: int) -> Iterator[Keys]:
    """A key for each run of one key, then of two, up to `longest`. Item i is the run that starts at i."""
    runs = keys * MIXER
    yield runs
    for order in range(1, longest):
        runs = (runs[:-1] + keys[order:]) * MIXER
        yield runs


def find(keys: Keys, known: Keys) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Each key's place in the sorted array `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), np.bool_)
    places = known[:-1].searchsorted(keys)
    return places, known[places] == keys


def among(keys: Keys, known: Keys) -> NDArray[np.bool_]:
    """Whether each key is in the sorted array `known`."""
    return find(keys, known)[1]


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The values once each, sorted. On arrays of an article's size this is several times np.unique's speed."""
    values = np.sort(values)
    return np.concatenate((values[:1], values[1:][values[1:] != values[:-1]]))
