"""A `copydesk serve` process and a proxy on loopback, and articles to send it."""

import argparse
import http.client
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import httpx
import psutil

from copydesk.files.read import read_rows
from copydesk.service.openapi import SALAD, STORY

PROXY_SETTINGS = Path(__file__).parents[1] / "deploy" / "haproxy" / "defaults.cfg"


class Replica:
    """Ready on entry and stopped on exit. Settings are named without `COPYDESK_`."""

    def __init__(self, **settings: object) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        settings |= {"host": "127.0.0.1", "port": self.port, "api_key": ""}
        self._env = os.environ | {f"COPYDESK_{name.upper()}": str(value) for name, value in settings.items()}

    def __enter__(self) -> "Replica":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def workers(self) -> list[psutil.Process]:
        return workers_of(self.process.pid)

    def wait_for_every_worker(self) -> None:
        """The service is ready as soon as one worker is."""
        with httpx.Client(base_url=self.url, timeout=60, trust_env=False) as client:
            wanted = f"copydesk_workers_ready {client.get('/info').json()['workers']}.0"
            while wanted not in client.get("/metrics").text:
                time.sleep(0.05)

    def start(self) -> None:
        command = [sys.executable, "-m", "copydesk", "serve"]
        self.process = subprocess.Popen(command, env=self._env, stderr=subprocess.DEVNULL)
        wait_until_ready(self.port, self.process)

    def stop(self) -> int:
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait()


@contextmanager
def proxy_over(ports: Iterable[int], *, rules: str = "") -> Iterator[str]:
    """The URL of a running HAProxy. Fixed addresses stand in for those that Docker's DNS would give."""
    if not (haproxy := shutil.which("haproxy")):
        sys.exit("haproxy is not on PATH. On Debian: apt-get install haproxy")
    port = free_port()
    servers = [f"    server replica{each} 127.0.0.1:{each}\n" for each in ports]
    with tempfile.TemporaryDirectory() as folder:
        addresses = Path(folder, "addresses.cfg")
        addresses.write_text(f"listen copydesk\n    bind 127.0.0.1:{port}\n{rules}{''.join(servers)}")
        with subprocess.Popen([haproxy, "-q", "-f", PROXY_SETTINGS, "-f", addresses]) as process:
            try:
                wait_until_ready(port, process)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()


def workers_of(pid: int) -> list[psutil.Process]:
    """The scoring processes of a service or a command. loky's other children only clean up after it."""
    return [child for child in psutil.Process(pid).children() if "--process-name" in child.cmdline()]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_ready(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
        try:
            connection.request("GET", "/ready")
            if connection.getresponse().status == 200:
                return
        except OSError:
            pass
        finally:
            connection.close()
        time.sleep(0.05)
    process.kill()
    sys.exit(f"Did not become ready. To see why, run: {process.args!r}")


def add_articles_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--articles", type=Path, help="A file of articles to send. Default: two model-written samples."
    )


def read_articles(path: Path | None) -> list[str]:
    if path is None:
        return [" ".join([text] * 8) for text in (STORY, SALAD)]
    return list(islice((row.text for row in read_rows([path]) if row.text), 1000))
