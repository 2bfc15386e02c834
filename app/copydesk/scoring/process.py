"""One worker process, as its parent sees it. loky starts it and carries the calls."""

import math
import multiprocessing
import os
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from copydesk.scoring import worker

# How often to look whether a process that says nothing is still there.
CHECK_SECONDS = 0.25
_KILL_SECONDS = 5


class WorkerProcess:
    """It has an executor to itself, since the death of one process ends all that share an executor."""

    def __init__(self, lifeline: Connection, wanted: Callable[[], bool]) -> None:
        self._executor = ProcessPoolExecutor(
            1, initializer=worker.set_up, initargs=(lifeline,), env=worker.ENVIRONMENT
        )
        self._wanted = wanted
        self._process: BaseProcess | None = None
        self.pid: int | None = None

    def start(self, warm_up: Callable[[], Any]) -> Any:
        """The outcome of `warm_up` in the new process."""
        self.pid = self.call(os.getpid)
        self._process = next(each for each in multiprocessing.active_children() if each.pid == self.pid)
        return self.call(worker.load, warm_up)

    def call(self, function: Callable[..., Any], *arguments: Any, deadline: float = math.inf) -> Any:
        """Raises TimeoutError past `deadline` on the monotonic clock, and otherwise as `check` does."""
        future = self._executor.submit(function, *arguments)
        while time.monotonic() < deadline:
            try:
                return future.result(CHECK_SECONDS)
            except TimeoutError:
                self.check()
        raise TimeoutError

    def check(self) -> None:
        """Raises BrokenProcessPool if the process has died, or is no longer wanted."""
        if not self._wanted() or (self._process and self._process.exitcode is not None):
            raise BrokenProcessPool

    def stop(self) -> int | None:
        """Kills the process if need be, and returns its exit status."""
        # Not waiting: an executor never returns from reading an answer that a death cut short.
        self._executor.shutdown(wait=False, kill_workers=True)
        if self._process is None:
            return None
        self._process.join(_KILL_SECONDS)
        return self._process.exitcode
