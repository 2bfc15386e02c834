"""What runs inside a worker process, besides its tasks."""

import gc
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.connection import Connection
from typing import Any

from copydesk.errors import CopydeskError
from copydesk.scoring.failures import attempt

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON")
ENVIRONMENT = {
    # Each worker has one core, and libraries would start a thread for every core of the host.
    **{f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS},
    "VECLIB_MAXIMUM_THREADS": "1",
    # Files in the current folder must not stand in for modules.
    "PYTHONSAFEPATH": "1",
    # loky would take the bundle, or a long text under way, for a leak, and restart the process unseen.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
}
# Seconds. Beside a slow task, a quick one waits the first to start, and the second whenever it needs the GIL.
_TURN = 0.02
_SWITCH_INTERVAL = 0.0005

_second_thread = ThreadPoolExecutor(1)
_slow_tasks: list[Future[Any]] = []


def set_up(lifeline: Connection) -> None:
    """The process ends when the other end of `lifeline` closes, as it does if the parent is killed."""
    # A terminal or an init system signals every process, but a worker must outlive the last request.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    # Parsers quote their input in logs and warnings.
    logging.disable()
    warnings.simplefilter("ignore")
    sys.setswitchinterval(_SWITCH_INTERVAL)
    threading.Thread(target=_exit_after, args=(lifeline,), daemon=True).start()


def load(warm_up: Callable[[], Any]) -> Any:
    # Loading makes many objects and little garbage, so no collection need ever look at them.
    gc.disable()
    try:
        return warm_up()
    except CopydeskError as error:
        return error
    except Exception as error:
        # No article has come yet, so the message is safe to show.
        return CopydeskError("worker_failed", f"A worker could not load: {error!r}")
    finally:
        gc.freeze()
        gc.enable()


def begin_slow_task(function: Callable[..., Any], *arguments: Any) -> None:
    _slow_tasks.append(_second_thread.submit(attempt, function, *arguments))


def give_slow_task_a_turn() -> list[Any]:
    """A list of the slow task's outcome, which is empty if it needs longer."""
    return [_slow_tasks.pop().result()] if wait(_slow_tasks, _TURN).done else []


def _exit_after(lifeline: Connection) -> None:
    try:
        lifeline.poll(None)
    finally:
        os._exit(0)
