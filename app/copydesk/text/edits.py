"""Changes to a text that remember where the rest of it stood."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A start, an end, and the white space, if any, that takes the place of what lies between them.
Edit = tuple[int, int, str]
Offsets = NDArray[np.int64]


@dataclass(frozen=True)
class Edited:
    """`text`, and for each round of edits where the stretches that it kept start, after it and before it."""

    text: str
    rounds: tuple[tuple[Offsets, Offsets], ...] = ()

    def edit(self, edits: Iterable[Edit]) -> "Edited":
        """The text after `edits`, which come in order and do not overlap."""
        pieces, after, before = [], array("q", [0]), array("q", [0])
        for start, end, replacement in edits:
            pieces.append(self.text[before[-1] : start] + replacement)
            after.append(after[-1] + len(pieces[-1]))
            before.append(end)
        if not pieces:
            return self
        text = "".join(pieces) + self.text[before[-1] :]
        return Edited(text, (*self.rounds, (np.array(after), np.array(before))))

    def origins(self, offsets: Offsets) -> Offsets:
        """Where the characters at `offsets` stood before any edit."""
        for after, before in reversed(self.rounds):
            stretches = after.searchsorted(offsets, side="right") - 1
            offsets = offsets - after[stretches] + before[stretches]
        return offsets
