import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from distributed import Client


@pytest.fixture
def articles(tmp_path):
    """Writes that many short model-written articles, numbered by `id`."""

    def write(count, **fields):
        text = "The council said on Tuesday that the bridge would be open again in {} days."
        rows = (
            json.dumps({"id": number, "text": text.format(number), **fields}) + "\n"
            for number in range(count)
        )
        (path := tmp_path / "in.jsonl").write_text("".join(rows))
        return path

    return write


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def written(output):
    """The ids in the output, once each row is seen to have a verdict."""

    def ids():
        records = [json.loads(line) for line in output.read_bytes().splitlines()]
        assert all("probability_fake" in record for record in records)
        return [record["id"] for record in records]

    return ids


class HeldRun:
    """A `copydesk classify` that has saved a part and cannot finish, since its input is a pipe left open."""

    rows = 900

    def __init__(self, source, output, options):
        lines = source.read_bytes().splitlines(keepends=True)
        source.unlink()
        os.mkfifo(source)
        command = [sys.executable, "-m", "copydesk", "classify", source, "--output", output, *options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.source, self._rest = source, lines[700:]
        self._pipe = source.open("wb")
        # A file takes the pipe's place, for the run that resumes.
        source.unlink()
        source.write_bytes(b"".join(lines))
        self._pipe.writelines(lines[:700])
        deadline = time.monotonic() + 120
        while not any(output.parent.glob("*.parts/0*.part")):
            assert self.process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)

    def finish(self):
        """Sends the rest, and gives standard error once every process that holds it has ended."""
        with suppress(BrokenPipeError), self._pipe:
            self._pipe.writelines(self._rest)
        return self.process.communicate(timeout=120)[1]


@pytest.fixture
def start_run(articles, output):
    runs = []

    def start(*options):
        # Wide rows make for parts of few rows, and so for a quick test.
        runs.append(HeldRun(articles(HeldRun.rows, notes="n" * 16_000), output, options))
        return runs[-1]

    yield start
    for run in runs:
        run.process.kill()
        run.process.wait()


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each a process of its own."""
    ready = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", ready]
    worker = ["worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
    scheduler, *workers = processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *common], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=str(ready), set_as_default=False, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, scheduler, workers
    finally:
        for process in processes:
            process.kill()
            process.wait()
