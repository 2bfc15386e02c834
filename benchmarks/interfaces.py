"""Times articles through each of Copydesk's interfaces."""

import http.client
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from replica import workers_of
from sample_files import write_jsonl

BATCH = 100
# A second batch is on its way while the first is scored, so the workers never wait for the client.
BATCH_CLIENTS = 2


@dataclass(frozen=True)
class Timing:
    """`calls` holds the seconds that each request or call took."""

    articles: int
    seconds: float
    calls: Sequence[float] = ()

    @property
    def rate(self) -> float:
        return self.articles / self.seconds


def seconds_of(call: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def one_by_one(call: Callable[[Any], object], inputs: Iterable[Any], limit: float) -> Timing:
    """Stops after `limit` seconds, or when the inputs run out."""
    calls, spent = [], 0.0
    for item in inputs:
        calls.append(seconds_of(call, item))
        if (spent := spent + calls[-1]) >= limit:
            break
    return Timing(len(calls), spent, calls)


def http_single(
    port: int, texts: Sequence[str], limit: float, *, html: bool = False, **options: Any
) -> Timing:
    """One client on one connection, which waits for each answer."""
    bodies = (text.encode() if html else json.dumps({"text": text, **options}).encode() for text in texts)
    media_type = "text/html" if html else "application/json"
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        return one_by_one(lambda body: _post(connection, "/classify", body, media_type), bodies, limit)


def http_batch(port: int, texts: Sequence[str], **options: Any) -> Timing:
    def send(body: bytes) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            results = _post(connection, "/classify/batch", body, "application/json")["results"]
        if errors := [result["error"] for result in results if "error" in result]:
            sys.exit(f"An article was refused, so the figure would be wrong: {errors[0]}")

    articles = [{"text": text} for text in texts]
    batches = (articles[start : start + BATCH] for start in range(0, len(articles), BATCH))
    bodies = [json.dumps({"articles": batch, **options}).encode() for batch in batches]
    start = time.perf_counter()
    with ThreadPoolExecutor(BATCH_CLIENTS) as clients:
        calls = list(clients.map(lambda body: seconds_of(send, body), bodies))
    return Timing(len(texts), time.perf_counter() - start, calls)


@dataclass
class CommandRun:
    """`cpu_seconds` and `peak_bytes` are the command's own, without its workers."""

    seconds: float = 0
    cpu_seconds: float = 0
    peak_bytes: int = 0
    worker_peak_bytes: int = 0


def command_line(folder: Path, texts: Sequence[str], *flags: str, command: str = "classify") -> CommandRun:
    """A command on a JSON Lines file, from its start to its exit. It is watched five times a second."""
    run = CommandRun()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        write_jsonl(source := Path(scratch, "articles.jsonl"), texts)
        output = Path(scratch, "verdicts.jsonl" if command == "classify" else "kept")
        start = time.perf_counter()
        process = psutil.Popen(
            [sys.executable, "-m", "copydesk", command, source, "--output", output, "--quiet", *flags]
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                run.cpu_seconds = sum(process.cpu_times()[:2])
                run.peak_bytes = max(run.peak_bytes, process.memory_info().rss)
                for worker in workers_of(process.pid):
                    run.worker_peak_bytes = max(run.worker_peak_bytes, worker.memory_info().rss)
                process.wait(timeout=0.2)
        run.seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"copydesk {command} exited with {process.returncode}, so the figure would be wrong.")
    return run


@contextmanager
def dask_cluster(workers: int) -> Iterator[str]:
    """The address of a cluster on loopback, set up as docs/bulk.md advises."""
    import dask
    from distributed import LocalCluster

    with (
        dask.config.set({"distributed.worker.profile.enabled": False}),
        LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
    ):
        yield cluster.scheduler_address


def python_seconds(*arguments: str | Path) -> float:
    """How long a new interpreter takes with these arguments."""
    return seconds_of(
        lambda: subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    )


def _post(connection: http.client.HTTPConnection, path: str, body: bytes, media_type: str) -> Any:
    connection.request("POST", path, body, {"Content-Type": media_type})
    response = connection.getresponse()
    answer = json.load(response)
    if response.status != 200:
        sys.exit(f"{path} answered {response.status}, so the figure would be wrong: {answer}")
    return answer
