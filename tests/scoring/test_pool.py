"""Real processes that load no bundle. A named pipe holds a task for as long as a test needs."""

import os
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from copydesk.model.bundle import read_manifest
from copydesk.scoring.backlog import Task
from copydesk.scoring.pool import WorkerPool


@pytest.fixture(scope="module")
def pool():
    with WorkerPool(1, os.getpid) as pool:
        yield pool


def start(pool, function, *arguments, slow=False):
    pool.schedule([task := Task(function, arguments, slow=slow)])
    return task.outcome


def run(pool, function, *arguments, slow=False):
    return start(pool, function, *arguments, slow=slow).result(120)


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def test_a_quick_task_passes_a_slow_one_in_the_same_process(pool, pipe):
    slow = start(pool, Path.read_text, pipe, slow=True)
    with pipe.open("w") as writer:
        assert run(pool, len, "quick") == 5
        assert not slow.done()
        writer.write("slow")
    assert slow.result(120) == "slow"


@pytest.mark.parametrize("slow", [False, True])
def test_a_bug_is_described_without_its_message(pool, slow):
    bug = run(pool, int, "Quillfeather", slow=slow)
    assert bug.code == "internal_error" and bug.stack.endswith("ValueError")
    assert "Quillfeather" not in bug.message + bug.stack


def test_a_worker_has_one_blas_thread(pool):
    def threads():
        import numpy  # noqa: F401
        from threadpoolctl import threadpool_info

        return {each["num_threads"] for each in threadpool_info()}

    assert run(pool, threads) <= {1}


def test_a_dead_workers_task_is_run_again(pool, pipe):
    pid = run(pool, os.getpid)
    with pipe.open("rb+", buffering=0) as writer:
        slow = start(pool, lambda: os.read(os.open(pipe, os.O_RDONLY), 5), slow=True)
        assert run(pool, os.getpid) == pid
        psutil.Process(pid).kill()
        assert run(pool, os.getpid) != pid
        writer.write(b"again")
        assert slow.result(120) == b"again"


def test_a_task_that_kills_every_worker_fails_alone(pool):
    before = pool.restarts
    assert run(pool, os._exit, 1).code == "worker_failed"
    assert pool.restarts == before + 2
    assert run(pool, len, "next") == 4


@pytest.mark.parametrize("slow", [False, True])
def test_a_task_past_its_time_is_stopped(slow):
    with WorkerPool(1, os.getpid, task_seconds=0.3) as pool:
        assert run(pool, time.sleep, 600, slow=slow).code == "too_slow"
        assert not psutil.pid_exists(pool.loaded.result())


@pytest.mark.parametrize(
    ("warm_up", "code"),
    [
        (partial(read_manifest, "nowhere"), "bundle_missing"),
        (partial(os._exit, 1), "worker_failed"),
        (partial(__import__, "lacking"), "worker_failed"),
    ],
)
def test_workers_that_cannot_load_fail_every_task(warm_up, code):
    with WorkerPool(1, warm_up) as pool:
        assert run(pool, len, "waiting").code == pool.failure.result().code == code
        assert run(pool, len, "later").code == code


def test_closing_ends_a_worker_that_does_not_answer():
    with WorkerPool(1, os.getpid) as pool:
        process = psutil.Process(pool.loaded.result(120))
        process.suspend()
        start(pool, len, "never")
    assert not process.is_running()
