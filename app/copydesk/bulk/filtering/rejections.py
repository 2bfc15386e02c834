"""The rows of a shard that are to be left out."""

import pickle
from collections.abc import Iterator
from typing import IO, Any, NamedTuple


class Rejection(NamedTuple):
    """`number` is the row's place in its file, and `following` that of the next row, if there is one.

    `record` is the row with its verdict as `copydesk classify` writes it, or None if nobody wants that.
    """

    number: int
    record: dict[str, Any] | None
    following: int | None = None


class Rejections:
    """They wait in a file until the shard is copied, so that memory does not grow with it."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._last: Rejection | None = None
        self._spooled = 0
        self.rows = 0

    def add_row(self, number: int, rejection: Rejection | None) -> None:
        """Takes every row of the shard in order, with None for one that is kept."""
        if self._last:
            pickle.dump(self._last._replace(following=number), self._spool)
            self._spooled += 1
        self._last = rejection
        self.rows += 1

    def __iter__(self) -> Iterator[Rejection]:
        self._spool.seek(0)
        for _ in range(self._spooled):
            yield pickle.load(self._spool)
        if self._last:
            yield self._last
