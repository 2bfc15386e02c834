"""Where batches are scored: in this process, on a pool of its children, or on a Dask cluster."""

import ctypes
import logging
import platform
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from copydesk.bulk.scoring import Batch, RunSettings, Scored, score_batch
from copydesk.cpus import available_cpus
from copydesk.errors import CopydeskError, InputError, missing_extra
from copydesk.scoring.backlog import Task
from copydesk.scoring.failures import BugError, attempt, value_of
from copydesk.scoring.rows import PinnedBundle

Item = TypeVar("Item")
Value = TypeVar("Value")

# Up to about a second of work, other processes would gain less than they take to start.
_SMALL_BATCHES = 4
# Batches under way for each worker. Results leave in order, so a slow one must not leave the others idle.
_AHEAD = 4
_ANSWER_SECONDS = 120


class Workers(NamedTuple):
    """`room` caps the batches under way, which keeps memory flat. It raises if the workers are gone."""

    submit: Callable[[Callable[[Any], Any], Any], Future[Any]]
    room: Callable[[], int]

    def result(self, future: Future[Value]) -> Value:
        # Dask never settles a future that was submitted while its scheduler was away.
        while not wait([future], timeout=1).done:
            self.room()
        if isinstance(outcome := future.result(), BugError):
            raise CopydeskError(outcome.code, f"{outcome.message}\n{outcome.stack}")
        return value_of(outcome)


def check_place(workers: int | None, scheduler: str | None) -> None:
    if scheduler is not None and workers is not None:
        raise InputError(
            "invalid_option", "Give --workers for this machine or --scheduler for a cluster, not both."
        )


def score_in_order(
    settings: RunSettings,
    batches: Iterable[Batch],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Scored]:
    """The lines of each batch."""
    work = partial(score_batch, settings)
    return map_in_order(work, batches, settings.bundle, workers=workers, scheduler=scheduler)


def map_in_order(
    work: Callable[[Item], Value],
    batches: Iterable[Item],
    bundle: PinnedBundle,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Value]:
    """What `work`, which scores with `bundle`, gives for each batch, or for each shard.

    With neither `workers` nor `scheduler`, a small input is scored here and a large one on every core.
    """
    batches = iter(batches)
    if workers is None and scheduler is None:
        first = list(islice(batches, _SMALL_BATCHES + 1))
        workers = available_cpus() if len(first) > _SMALL_BATCHES else 1
        batches = chain(first, batches)
    if scheduler is None and (workers or 1) == 1:
        yield from map(work, batches)
        return
    with _children(workers or 1, bundle) if scheduler is None else _cluster(scheduler) as place:
        waiting: deque[Future[Value]] = deque()
        for batch in batches:
            waiting.append(place.submit(work, batch))
            while waiting and (waiting[0].done() or len(waiting) >= place.room()):
                yield place.result(waiting.popleft())
        while waiting:
            yield place.result(waiting.popleft())


def _interrupted(cause: str) -> CopydeskError:
    return CopydeskError("workers_lost", f"{cause} With --output, the same command goes on where it stopped.")


@contextmanager
def _children(count: int, bundle: PinnedBundle) -> Iterator[Workers]:
    from copydesk.scoring.pool import WorkerPool

    def submit(work: Callable[[Item], Any], batch: Item) -> Future[Any]:
        pool.schedule([task := Task(work, (batch,))])
        return task.outcome

    with WorkerPool(count, bundle.info) as pool:
        try:
            yield Workers(submit, lambda: _AHEAD * count)
        except CopydeskError as error:
            if error.code == "worker_failed":
                raise _interrupted(error.message) from None
            raise


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CopydeskError("no_scheduler", f"No Dask scheduler answers at {address}: {error}") from None

    @lru_cache(maxsize=1)
    def threads(second: int) -> int:
        """Asked once a second, since a cluster may grow or shrink."""
        if client.status != "running":
            raise ConnectionError(client.status)
        return sum(client.sync(client.scheduler.ncores, callback_timeout=_ANSWER_SECONDS).values())

    with client:
        try:
            if not threads(0):
                logging.getLogger(__name__).warning("The cluster has no workers yet. Waiting for one.")
            submit = partial(client.get_executor(pure=False).submit, _on_dask_worker)
            yield Workers(submit, lambda: _AHEAD * (threads(int(time.monotonic())) or 1))
        except KilledWorker:
            raise _interrupted("Several Dask workers died on one batch: see their logs.") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise _interrupted(f"The connection to the Dask scheduler at {address} was lost.") from None


def _on_dask_worker(work: Callable[[Batch], Value], batch: Batch) -> Value | CopydeskError:
    _keep_freed_memory()
    return attempt(work, batch)


@cache
def _keep_freed_memory() -> None:
    """Dask has glibc hand back freed memory at once, so every article's arrays would be paged in anew."""
    if platform.libc_ver()[0] == "glibc":
        # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, at the most that glibc would raise them to by itself.
        for parameter, size in ((-1, 64 << 20), (-3, 32 << 20)):
            ctypes.CDLL(None).mallopt(parameter, size)
