"""Worker processes that share a fair backlog. One that dies or hangs is replaced."""

import math
import multiprocessing
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, Self

from copydesk.errors import CopydeskError
from copydesk.scoring import worker
from copydesk.scoring.backlog import Backlog, Task
from copydesk.scoring.failures import attempt, value_of
from copydesk.scoring.process import CHECK_SECONDS, WorkerProcess

# A task gets a second worker, since the first may have died of something else.
MAX_ATTEMPTS = 2
MAX_FAILED_STARTS = 3


class WorkerPool:
    """Each worker calls `warm_up`, and then takes one quick task at a time, with one slow task beside it.

    `loaded` gets the first value of `warm_up`. `failure` gets the error if workers cannot be kept running.
    `on_event` hears, in another thread, of each "worker ready" and "worker died".
    """

    def __init__(
        self,
        workers: int,
        warm_up: Callable[[], Any],
        task_seconds: float = math.inf,
        on_event: Callable[..., None] = lambda name, **details: None,
    ) -> None:
        self._warm_up, self._task_seconds, self._on_event = warm_up, task_seconds, on_event
        self._quick, self._slow = Backlog(), Backlog()
        self._changed = threading.Condition()
        self._lifeline, self._lifeline_holder = multiprocessing.Pipe(duplex=False)
        self.ready: set[WorkerProcess] = set()
        self.restarts = 0
        self.loaded: Future[Any] = Future()
        self.failure: Future[CopydeskError] = Future()
        self._threads = [threading.Thread(target=self._keep_worker, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._lifeline_holder.close()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()
        self._lifeline.close()

    @property
    def waiting(self) -> int:
        return len(self._quick) + len(self._slow)

    def schedule(self, tasks: Sequence[Task]) -> None:
        """Adds the tasks of one request, which gets an equal share of the workers."""
        with self._changed:
            self._quick.add(task for task in tasks if not task.slow)
            self._slow.add(task for task in tasks if task.slow)
            self._changed.notify(len(tasks))
            while self.failure.done() and (task := self._quick.pop() or self._slow.pop()):
                task.settle(self.failure.result())

    def abandon(self, tasks: Sequence[Task]) -> None:
        """Drops those of `tasks` that still wait."""
        for task in tasks:
            task.outcome.cancel()
        with self._changed:
            self._quick.drop_abandoned()
            self._slow.drop_abandoned()

    def _is_open(self) -> bool:
        return not self._lifeline_holder.closed

    def _keep_worker(self) -> None:
        """Runs one process after another, until the pool closes or none can start."""
        try:
            failed_starts = 0
            while self._is_open():
                failed_starts = 0 if self._run_process() else failed_starts + 1
                if failed_starts == MAX_FAILED_STARTS:
                    raise _no_worker(f"A worker died {failed_starts} times while it loaded.")
        except OSError as error:
            self._fail(
                CopydeskError(
                    "worker_failed",
                    f"A worker cannot start: {error.strerror}. On Linux, it needs a writable /dev/shm.",
                )
            )
        except CopydeskError as error:
            self._fail(error)

    def _run_process(self) -> bool:
        """Uses a new process until it ends, and tells whether it ever became ready."""
        process = WorkerProcess(self._lifeline, self._is_open)
        held: list[Task] = []
        try:
            loaded = value_of(process.start(self._warm_up))
            self.ready.add(process)
            self._on_event("worker ready", pid=process.pid)
            with suppress(InvalidStateError):
                self.loaded.set_result(loaded)
            while True:
                self._work(process, held)
        except CopydeskError:
            raise
        # Whatever else went wrong, the process can no longer be trusted to answer.
        except Exception:
            was_ready = process in self.ready
        finally:
            self.ready.discard(process)
            status = process.stop()
        if self._is_open():
            self.restarts += 1
            self._on_event("worker died", pid=process.pid, status=status)
        for task in held:
            self._rescue(task)
        return was_ready

    def _work(self, process: WorkerProcess, held: list[Task]) -> None:
        """Starts a task if one waits, and gives a slow one a turn. `held` has the tasks under way."""

        def call(function: Callable[..., Any], *arguments: Any) -> Any:
            return process.call(function, *arguments, deadline=held[0].deadline)

        process.check()
        if task := self._take(has_slow_task=bool(held)):
            task.deadline = time.monotonic() + self._task_seconds
            held.append(task)
            if task.slow:
                call(worker.begin_slow_task, task.function, *task.arguments)
            else:
                task.settle(call(attempt, task.function, *task.arguments))
                held.pop()
        if held and (outcomes := call(worker.give_slow_task_a_turn)):
            held.pop().settle(*outcomes)

    def _take(self, *, has_slow_task: bool) -> Task | None:
        with self._changed:
            if has_slow_task:
                return self._quick.pop()
            if not self.waiting and self._is_open():
                self._changed.wait(CHECK_SECONDS)
            return self._slow.pop() or self._quick.pop()

    def _rescue(self, task: Task) -> None:
        task.attempts += 1
        if time.monotonic() >= task.deadline:
            task.settle(
                CopydeskError(
                    "too_slow",
                    f"Work on this input was stopped after {self._task_seconds:g} seconds. "
                    "Split it, or raise COPYDESK_TASK_SECONDS.",
                )
            )
        elif task.attempts < MAX_ATTEMPTS:
            self.schedule([task])
        else:
            task.settle(_no_worker(f"{task.attempts} workers died on this input."))

    def _fail(self, error: CopydeskError) -> None:
        with suppress(InvalidStateError):
            self.failure.set_result(error)
        self.schedule([])


def _no_worker(finding: str) -> CopydeskError:
    return CopydeskError("worker_failed", f"{finding} If memory ran out, allow more or lower --workers.")
