"""Real `copydesk serve` processes on loopback."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families


class Server(str):
    """The base URL of a running service, with its process and log at hand."""

    def log(self):
        return read_log(self.log_path)

    def workers(self):
        # loky's other children only clean up after it.
        return [
            child
            for child in psutil.Process(self.process.pid).children()
            if "--process-name" in child.cmdline()
        ]


def read_log(path):
    # The last piece is a line that is still being written.
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]]


def poll(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return result


@pytest.fixture(scope="session")
def wait_until():
    """`wait_until(condition)` returns the condition's first true value."""
    return poll


@pytest.fixture(scope="session")
def serve_environment():
    """This environment without the developer's own settings, and with a free port and one worker."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COPYDESK_")}
    return inherited | {"COPYDESK_PORT": "0", "COPYDESK_WORKERS": "1", "COPYDESK_DRAIN_SECONDS": "0"}


@pytest.fixture(scope="session")
def start_server(tmp_path_factory, serve_environment):
    """`start_server(COPYDESK_API_KEY="x")` returns the base URL of a new, ready service.

    Positional arguments are a command that runs the service.
    """
    processes = []

    def start(*wrapper, **env):
        log_path = tmp_path_factory.mktemp("server") / "log.jsonl"
        with log_path.open("w") as log:
            process = subprocess.Popen(
                [*wrapper, sys.executable, "-m", "copydesk", "serve"],
                env=serve_environment | {name: str(value) for name, value in env.items()},
                stdout=log,
                stderr=log,
            )
        processes.append(process)

        def ready_url():
            assert process.poll() is None, log_path.read_text()
            return next((line["url"] for line in read_log(log_path) if line["message"] == "ready"), None)

        server = Server(poll(ready_url))
        server.process, server.log_path = process, log_path
        return server

    yield start
    for process in processes:
        process.terminate()
    for process in processes:
        process.wait(timeout=60)


@pytest.fixture(scope="session")
def server(start_server):
    """The base URL of a service with two workers and the default limits."""
    return start_server(COPYDESK_WORKERS=2)


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server, timeout=60) as client:
        yield client


@pytest.fixture(scope="session")
def strict_server(start_server):
    """A service with a key, one allowed origin and small limits."""
    return start_server(
        COPYDESK_API_KEY="s3cret\n",
        COPYDESK_CORS_ORIGINS="https://desk.example/, https://other.example",
        COPYDESK_MAX_CHARS=5000,
        COPYDESK_MAX_BATCH=3,
        COPYDESK_MAX_BODY_BYTES=100_000,
        COPYDESK_READ_SECONDS=1,
    )


@pytest.fixture
def strict_client(strict_server):
    with httpx.Client(
        base_url=strict_server, headers={"Authorization": "Bearer s3cret"}, timeout=60
    ) as client:
        yield client


@pytest.fixture(scope="session")
def refusal():
    """`refusal(response)` checks the shape of an error, and returns its status and code."""

    def check(response):
        assert response.headers["content-type"] == "application/json"
        assert set(response.json()) == {"error"}
        error = response.json()["error"]
        assert set(error) - {"columns"} == {"code", "message"} and error["message"]
        return response.status_code, error["code"]

    return check


@pytest.fixture(scope="session")
def metric():
    """`metric(server, name, **labels)` is the sum of the matching samples."""

    def read(server, name, **labels):
        families = text_string_to_metric_families(httpx.get(f"{server}/metrics", timeout=60).text)
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    return read


@pytest.fixture
def connect():
    """`connect(server)` is a plain socket, for clients that misbehave."""
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(
            socket.create_connection(("127.0.0.1", httpx.URL(server).port), timeout=30)
        )
