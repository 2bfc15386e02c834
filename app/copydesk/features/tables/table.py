"""A table from keys to small levels, in two bytes an entry, looked up a whole array at a time.

A key may sit in either of two neighbouring slots. A slot holds 12 bits of its key and a level from 1 to 15, so
about one absent key in 2,000 finds a level that is not its own.
"""

import numpy as np
from numpy.typing import NDArray

from copydesk.text.hashing import Keys

Table = NDArray[np.uint16]
TOP_LEVEL = 15
# Slots for each key where there is room. Under 1% of keys then find both of theirs taken.
_ROOMY = 12


def build(keys: Keys, levels: NDArray[np.integer], priority: NDArray[np.number], max_slots: int) -> Table:
    """A table of distinct, well-mixed keys. Where they compete for a slot, the higher priority stays."""
    table = np.zeros(max(2, min(max_slots, _ROOMY * len(keys)) // 2 * 2), np.uint16)
    order = np.argsort(-priority.astype(np.float32), kind="stable")[: 2 * len(table)]
    slots, marks = _locate(keys[order], len(table))
    entries = marks | levels[order].astype(np.uint16)
    for side in (0, 1):
        pairs, winners = np.unique(slots >> 1, return_index=True)
        table[2 * pairs + side] = entries[winners]
        slots, entries = np.delete(slots, winners), np.delete(entries, winners)
    return table


def look_up(table: Table, keys: Keys) -> NDArray[np.uint16]:
    """Each key's level, or 0 where the table lacks it."""
    slots, marks = _locate(keys, len(table))
    levels = np.minimum(table.take(slots) ^ marks, table.take(slots ^ 1) ^ marks)
    return levels * (levels <= TOP_LEVEL)


def _locate(keys: Keys, size: int) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    slots = ((keys >> 32) * size >> 32).view(np.int64)
    return slots, (keys >> 16).astype(np.uint16) & np.uint16(0xFFF0)
