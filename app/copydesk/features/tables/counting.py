"""Vocabularies and document-term matrices, for the families that learn from real news."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from copydesk.text.hashing import Keys, distinct, find

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def commonest(documents: Sequence[Keys], size: int, *, at_least: int = 1) -> tuple[Keys, NDArray[np.intp]]:
    """The `size` keys that are in most documents, sorted by key, and how many documents hold each."""
    keys, counts = np.unique(np.concatenate([distinct(keys) for keys in documents]), return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(size, np.count_nonzero(counts >= at_least))])
    return keys[kept], counts[kept]


def term_matrix(documents: Sequence[Keys], vocabulary: Keys) -> "csr_array":
    """How often each document holds each key of the sorted vocabulary."""
    from scipy.sparse import csr_array

    columns, known = find(np.concatenate(documents), vocabulary)
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), [len(keys) for keys in documents])
    ones = np.ones(np.count_nonzero(known), np.float32)
    return csr_array(
        (ones, (rows[known], columns[known].astype(np.int32))), (len(documents), len(vocabulary))
    )
