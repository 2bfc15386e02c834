"""Tasks that wait for a worker, in an order that is fair between callers."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False, repr=False)
class Task:
    """A call for a worker to make. `outcome` gets its value or its CopydeskError.

    `weight` is its cost, in characters to score. Quick tasks do not wait for a `slow` one to end.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    weight: int = 0
    slow: bool = False
    outcome: Future[Any] = field(default_factory=Future)
    attempts: int = 0
    deadline: float = math.inf

    def settle(self, outcome: Any) -> None:
        # The caller may have cancelled it.
        with suppress(InvalidStateError):
            self.outcome.set_result(outcome)


class Backlog:
    """Self-clocked fair queueing: each request gets an equal share of the work that is done.

    A task is due when the clock has advanced by its own weight and that of the tasks before it in its
    request. So one article passes a waiting batch, and a stream of articles cannot stop a batch.
    """

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, Task]] = []
        self._clock = 0
        self._arrivals = itertools.count()

    def __len__(self) -> int:
        return len(self._heap)

    def add(self, tasks: Iterable[Task]) -> None:
        """Add the tasks of one request."""
        due = self._clock
        for task in tasks:
            due += task.weight
            heapq.heappush(self._heap, (due, next(self._arrivals), task))

    def pop(self) -> Task | None:
        """The next task that somebody still waits for."""
        while self._heap:
            self._clock, _, task = heapq.heappop(self._heap)
            if not task.outcome.done():
                return task
        return None

    def drop_abandoned(self) -> None:
        self._heap = [entry for entry in self._heap if not entry[2].outcome.done()]
        heapq.heapify(self._heap)
