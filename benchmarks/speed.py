"""Times every interface of Copydesk beside the RoBERTa detector, and prints Markdown tables."""

import argparse
import json
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sample_files
import spacy
import workload
from interfaces import (
    BATCH,
    Timing,
    command_line,
    dask_cluster,
    http_batch,
    http_single,
    one_by_one,
    python_seconds,
    seconds_of,
)
from replica import Replica

import copydesk.integrations.spacy  # noqa: F401 (it registers the component)
from copydesk import Classifier
from copydesk.bulk.scoring import BATCH_ROWS
from copydesk.cpus import available_cpus
from copydesk.errors import CopydeskError
from copydesk.files.read import read_rows
from copydesk.integrations.sklearn import CopydeskClassifier
from copydesk.training.evaluation.selection import count_words, first_words

WARM_UP = 16
REPEATS = 3
SHORT_WORDS = 60
FILLER = "The harbour bridge will close for repairs on Sunday, the council said."
# The flags in /proc/cpuinfo that stand for each set of instructions.
INSTRUCTIONS = {
    "AVX2": {"avx2"},
    "AVX-512": {"avx512f"},
    "VNNI": {"avx512_vnni", "avx_vnni"},
    "bf16": {"avx512_bf16", "amx_bf16", "bf16"},
}
# The side measurements each take this share of --articles.
SIDE_SHARE = 10
SINGLE, BATCHED = "HTTP, one at a time", f"HTTP, batches of {BATCH}"
PEER_NAMES = {"torch": "PyTorch", "torch-bf16": "PyTorch, bf16", "onnx-int8": "ONNX int8"}


@dataclass
class Bench:
    supply: workload.Supply
    folder: Path
    articles: int
    seconds: float
    cores: int
    classifier: Classifier
    starts: list[float] = field(default_factory=list)
    worker_bytes: int = 0

    def __post_init__(self) -> None:
        self.few = max(workload.GENERATED_EVERY, self.articles // SIDE_SHARE)
        self.warm_up = self.supply.news(WARM_UP)
        list(self.classifier.classify_many(self.warm_up))
        self.command_start = command_line(self.folder, self.warm_up[:1], f"--workers={self.cores}").seconds

    @contextmanager
    def server(self) -> Iterator[int]:
        """The port of a new server, which has seen no article but those that warm it."""
        start = time.perf_counter()
        with Replica(workers=self.cores) as replica:
            self.starts.append(time.perf_counter() - start)
            replica.wait_for_every_worker()
            http_batch(replica.port, self.warm_up)
            yield replica.port
            sizes = (worker.memory_info().rss for worker in replica.workers())
            self.worker_bytes = max(self.worker_bytes, *sizes)

    def every_interface(self, title: str, texts: list[str], **options: Any) -> dict[str, Timing]:
        classify = partial(self.classifier.classify, **options)
        timings = {"Python, one core": one_by_one(classify, texts, self.seconds)}
        with self.server() as port:
            timings[SINGLE] = http_single(port, texts, self.seconds, **options)
        with self.server() as port:
            timings[BATCHED] = http_batch(port, texts, **options)
        flags = (f"--{name}={','.join(values)}" for name, values in options.items())
        seconds = command_line(self.folder, texts, f"--workers={self.cores}", *flags).seconds
        whole = timings["Command line, start to exit"] = Timing(len(texts), seconds)
        # In a shorter run, the difference is mostly noise.
        if whole.seconds > 1.5 * self.command_start:
            timings["Command line, less its start"] = Timing(len(texts), whole.seconds - self.command_start)
        print_timings(title, timings)
        return timings

    def bulk(self, texts: list[str]) -> None:
        rows = []

        def measure(name: str, *flags: str, command: str = "classify") -> None:
            start, run = (
                command_line(self.folder, some, *flags, command=command) for some in (self.warm_up[:1], texts)
            )
            own = (run.cpu_seconds - start.cpu_seconds) / len(texts)
            rate = len(texts) / (run.seconds - start.seconds)
            rows.append([name, f"{start.seconds:.1f} s", f"{rate:,.0f}", f"{own * 1000:.2f} ms"])

        measure("`classify`, in the command itself", "--workers=1")
        measure(f"`classify`, {self.cores} workers", f"--workers={self.cores}")
        measure(f"`filter`, {self.cores} workers", f"--workers={self.cores}", command="filter")
        with dask_cluster(self.cores) as address:
            # A batch for each worker, which has it load the bundle.
            command_line(self.folder, [FILLER] * BATCH_ROWS * self.cores, f"--scheduler={address}")
            measure(f"`classify`, {self.cores} Dask workers", f"--scheduler={address}")
        header = ["", "Start-up", "A second, after that", "The command's own CPU time for an article"]
        print_table(f"Bulk scoring of {len(texts):,} full-length articles", header, rows)

    def bulk_memory(self, texts: list[str]) -> None:
        short, rows = [first_words(text, SHORT_WORDS) for text in texts], []
        for times in (2, 20):
            run = command_line(self.folder, short * times, f"--workers={max(self.cores, 2)}")
            rows.append(
                [f"{len(short) * times:,}", megabytes(run.peak_bytes), megabytes(run.worker_peak_bytes)]
            )
        print_table(
            f"Peak memory in bulk, on articles cut to {SHORT_WORDS} words",
            ["Articles", "Command", "Worker"],
            rows,
        )

    def kinds_of_request(self) -> None:
        timings = {}
        with self.server() as port:
            send = partial(http_single, port, limit=self.seconds)
            timings["`explain`"] = send(self.supply.news(self.few), explain=True)
            timings["HTML body"] = send(
                list(map(workload.as_web_page, self.supply.news(self.few))), html=True
            )
            spanish = self.supply.spanish_news(self.few)
            if spanish and "es" in self.classifier.info()["languages"]:
                timings["Spanish"] = send(spanish)
            timings["1,000 words"] = send([self.supply.long_text(1000) for _ in range(4 * REPEATS)])
            for words in (10_000, 100_000):
                texts = [self.supply.long_text(words) for _ in range(REPEATS + 1)]
                timings[f"{words:,} words"] = send(texts[1:])
                timings[f"{words:,} words, `explain`"] = send(texts[:1], explain=True)
        print_timings("Other requests, over HTTP, one at a time", timings)
        if "Spanish" not in timings:
            print("\nSpanish was not timed: the files or the bundle have none.")
        ten, hundred = (statistics.median(timings[f"{words:,} words"].calls) for words in (10_000, 100_000))
        print(f"\n100,000 words take {hundred / ten:.1f} times as long as 10,000.")

    def integrations(self) -> None:
        estimator = CopydeskClassifier()
        pipeline = spacy.blank("en")
        pipeline.add_pipe("copydesk")
        calls = {
            "scikit-learn `predict_proba`": estimator.predict_proba,
            "spaCy `pipe`, with its tokeniser": lambda texts: list(pipeline.pipe(texts)),
        }
        timings = {}
        for name, call in calls.items():
            call(self.warm_up)
            singles = ([text] for text in self.supply.news(self.few))
            timings[f"{name}, one at a time"] = one_by_one(call, singles, self.seconds / 2)
            timings[f"{name}, all at once"] = Timing(self.few, seconds_of(call, self.supply.news(self.few)))
        print_timings("Inside other libraries, on one core", timings)

    def files(self, texts: list[str]) -> None:
        documents: list[Any] = [self.supply.long_text(words) for words in (500, 10_000)]
        tables: list[Any] = [texts[:10], texts[:1000]]
        for title, writers, contents, sizes in (
            ("document", sample_files.DOCUMENTS, documents, ["500 words", "10,000 words"]),
            ("table", sample_files.TABLES, tables, [f"{len(table):,} articles" for table in tables]),
        ):
            rows = []
            for suffix, write in writers.items():
                paths = [self.folder / f"{size}.{suffix}" for size in ("small", "large")]
                for path, content in zip(paths, contents, strict=True):
                    write(path, content)
                # The first file loads the reader.
                read_all(paths[0])
                rows.append([f".{suffix}", *(milliseconds(seconds_of(read_all, path)) for path in paths)])
            print_table(f"Reading a {title}, before it is scored", ["Format", *sizes], rows)

    def start_up(self) -> None:
        commands = {
            "`import copydesk`": ("-c", "import copydesk"),
            "`copydesk --help`": ("-m", "copydesk", "--help"),
        }
        seconds = {
            name: statistics.median(python_seconds(*arguments) for _ in range(REPEATS))
            for name, arguments in commands.items()
        }
        seconds["`copydesk classify` on one article"] = self.command_start
        seconds["`copydesk serve`, start to ready"] = statistics.median(self.starts)
        rows = [[name, f"{value:.2f} s"] for name, value in seconds.items()]
        rows.append(["Resident memory of a worker, at most", megabytes(self.worker_bytes)])
        print_table("Start-up and memory", ["", "Measured"], rows)

    def peer(self, python: str, texts: list[str], ours: dict[str, Timing]) -> None:
        articles = self.folder / "peer.json"
        articles.write_text(json.dumps(texts))
        command = [python, str(Path(__file__).with_name("peer.py")), "speed", str(articles)]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode:
            cause = run.stderr.strip().rpartition("\n")[2] or f"It exited with {run.returncode}."
            print(f"\nThe peer was not timed. {cause}")
            return
        rows = [
            [
                PEER_NAMES[runtime],
                f"{peer['single']:.2f}",
                f"{ours[SINGLE].rate / peer['single']:.0f}×",
                f"{peer['best']:.2f} ({peer['arrangement']})",
                f"{ours[BATCHED].rate / peer['best']:.0f}×",
            ]
            for runtime, peer in json.loads(run.stdout.splitlines()[-1]).items()
        ]
        header = ["Peer", "A second, one at a time", SINGLE, "A second, at its best", BATCHED]
        title = f"Copydesk's pace as a multiple of the RoBERTa detector's, on the first {len(texts)} articles"
        print_table(title, header, rows)


def read_all(path: Path) -> None:
    for row in read_rows([path]):
        if row.error:
            raise row.error


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def print_timings(title: str, timings: dict[str, Timing]) -> None:
    rows = []
    for name, timing in timings.items():
        median = milliseconds(statistics.median(timing.calls)) if timing.calls else "–"
        # Fewer calls have no 95th percentile to speak of.
        tail = milliseconds(np.quantile(timing.calls, 0.95)) if len(timing.calls) >= 20 else "–"
        rows.append(
            [name, f"{timing.articles:,}", f"{timing.rate:,.{1 if timing.rate < 100 else 0}f}", median, tail]
        )
    print_table(title, ["", "Articles", "A second", "Median call", "95th percentile"], rows)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def processor(cpuinfo: str) -> str:
    """The processor's name, and which of the instructions that speed up neural networks it has."""
    fields = dict(re.findall(r"(?m)^(model name|flags|Features)\s*: (.+)", cpuinfo))
    name, flags = fields.get("model name", platform.machine()), fields.get("flags") or fields.get("Features")
    if flags is None:
        return f"{name} (instructions unknown)"
    found = (
        f"{kind}: {'yes' if marks & set(flags.split()) else 'no'}" for kind, marks in INSTRUCTIONS.items()
    )
    return f"{name} ({', '.join(found)})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument(
        "paths", nargs="*", type=Path, help="labelled files of news that the bundle never saw"
    )
    parser.add_argument("--articles", type=int, default=1000, help="articles in the main workload")
    parser.add_argument("--seconds", type=float, default=3, help="the limit of each one-at-a-time run")
    parser.add_argument(
        "--peer-articles", type=int, default=16, help="articles for the peer; 0 leaves it out"
    )
    parser.add_argument("--peer-python", default=sys.executable, help="an interpreter with the train extra")
    parser.add_argument("--headline", action="store_true", help="time only full-length articles and the peer")
    arguments = parser.parse_args()
    if arguments.articles < 1 or arguments.peer_articles < 0:
        parser.error("--articles must be 1 or more, and --peer-articles 0 or more")
    if not shutil.which(arguments.peer_python):
        parser.error(f"--peer-python is {arguments.peer_python}, which is not a program")
    # Or the server and the command line could time another bundle or other limits than Python does.
    for name in [name for name in os.environ if name.startswith("COPYDESK_")]:
        del os.environ[name]

    start, number = time.perf_counter(), arguments.articles
    # Enough for the main workloads, the side measurements and the long texts.
    supply = (
        workload.from_files(arguments.paths) if arguments.paths else workload.from_samples(4 * number + 1000)
    )
    # First, so that the main workload is the same whatever else is timed.
    news = supply.news(number)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(supply, Path(folder), number, arguments.seconds, available_cpus(), Classifier.load())
        cpuinfo = Path("/proc/cpuinfo")
        chip = processor(cpuinfo.read_text() if cpuinfo.exists() else "")
        machine = f"{bench.cores} cores of {chip}, Python {platform.python_version()}"
        print(f"Bundle {bench.classifier.info()['bundle']} on {machine}. {supply.described}")
        words = statistics.mean(map(count_words, news))
        ours = bench.every_interface(f"Full-length articles, {words:,.0f} words on average, all checks", news)
        if arguments.peer_articles:
            bench.peer(arguments.peer_python, news[: arguments.peer_articles], ours)
        if not arguments.headline:
            half = (number + 1) // 2
            bench.every_interface(
                '500 words, `checks=["ngram"]`', supply.news(half, cut_to=500), checks=["ngram"]
            )
            bench.every_interface("20 words, all checks", supply.news(half, cut_to=20))
            bench.bulk(news)
            bench.bulk_memory(news)
            bench.kinds_of_request()
            bench.integrations()
            bench.files(news)
            bench.start_up()
    print(f"\nThe run took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    try:
        main()
    except CopydeskError as error:
        sys.exit(error.message)
