import os
import socket
import subprocess
import sysconfig
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import dask
import psutil
import pytest

from copydesk import CopydeskError
from copydesk.bulk.run import classify_files
from copydesk.bulk.scoring import Batch, RunSettings
from copydesk.bulk.workers import map_in_order, score_in_order
from copydesk.files.row import InputRow
from copydesk.scoring.rows import PinnedBundle


def test_dask_loses_nothing_when_a_worker_is_killed(cluster, start_run, written):
    address, _, workers = cluster
    run = start_run("--scheduler", address)
    workers[0].kill()
    assert "900 articles" in run.finish()
    assert written() == list(range(run.rows))


def test_a_run_that_loses_its_scheduler_says_so_and_can_finish_here(cluster, output, start_run, written):
    address, scheduler, _ = cluster
    run = start_run("--scheduler", address)
    scheduler.kill()
    assert "[workers_lost]" in run.finish()
    assert classify_files([run.source], output, workers=1).resumed > 0
    assert written() == list(range(run.rows))


def test_an_address_without_a_scheduler_is_named(articles, output):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CopydeskError, match="No Dask scheduler"):
            classify_files([articles(1)], output, scheduler=f"127.0.0.1:{closed.getsockname()[1]}")


def test_a_local_worker_that_dies_is_replaced(start_run, written):
    run = start_run("--workers", "2")
    children = psutil.Process(run.process.pid).children()
    next(child for child in children if "--process-name" in child.cmdline()).kill()
    assert "900 articles" in run.finish()
    assert written() == list(range(run.rows))


def test_a_batch_that_kills_its_workers_stops_the_run():
    with pytest.raises(CopydeskError, match="goes on where it stopped") as caught:
        list(map_in_order(os._exit, [1], SimpleNamespace(info=dict), workers=2))
    assert caught.value.code == "workers_lost"


def test_workers_write_what_one_process_writes(articles, tmp_path):
    source = articles(400)
    for workers in (1, 2):
        classify_files([source], tmp_path / f"{workers}.csv", workers=workers)
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    batches = (Batch([InputRow("The bridge is open.", {}, str(number))]) for number in numbers)
    results = score_in_order(RunSettings(PinnedBundle.at()), batches, workers=2)
    assert next(results).tally.rows == 1
    results.close()
    assert next(numbers) < 20


def test_no_process_imports_a_file_from_the_current_folder(articles, tmp_path):
    (tmp_path / "random.py").write_text("open('imported', 'w').close()")
    command = [Path(sysconfig.get_path("scripts"), "copydesk"), "classify", articles(1), "--workers", "2"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert not (tmp_path / "imported").exists()
