"""Runs `copydesk evaluate` on each test set, and prints the figures of docs/accuracy.md as Markdown.

It scores test sets, so run it on a finished bundle and never choose anything by it.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import made_sets

from copydesk.training.recipe import load_recipe

COLUMNS = {
    "real_flagged": ("Real flagged", "{:.2%}"),
    "fakes_caught": ("Fakes caught", "{:.1%}"),
    "auroc": ("AUROC", "{:.3f}"),
    "caught_at_1_percent": ("Caught at 1% false alarms", "{:.1%}"),
    "accuracy": ("Accuracy", "{:.1%}"),
    "f1": ("F1", "{:.3f}"),
    "log_posterior": ("Log posterior", "{:.3f}"),
    "calibration_error": ("Calibration error", "{:.3f}"),
}
PEER_ROWS = "300"


@dataclass(frozen=True)
class Run:
    name: str
    files: str
    options: str = ""
    by: str = ""
    with_peer: bool = False


def runs() -> list[Run]:
    left_out = ",".join(load_recipe("news").source("local_news").omit)
    generated = "test/xsum test/kinit_disinfo test/hart_news"
    return [
        Run("real_news", "test/real_news", with_peer=True),
        Run("local_news", "train/local_news", f"--where group={left_out}", with_peer=True),
        Run("learners", "test/learners", with_peer=True),
        Run("recent_uk", "test/recent_uk"),
        Run("mirrors_en", "test/mirrors_test", "--where language=en", with_peer=True),
        Run("mirrors_es", "test/mirrors_test", "--where language=es"),
        Run("daily_brief", "test/daily_brief", with_peer=True),
        Run("sites", "test/sites_test", by="language"),
        Run("gasteiz", "test/gasteiz"),
        Run("evobench_xsum", "test/evobench_xsum"),
        Run("real_news_es", "test/real_news_es"),
        Run("polished", "train/imbd train/l2r train/mixset", "--where mode=polish --sample 300"),
        Run("xsum", "test/xsum", by="generator", with_peer=True),
        Run("kinit_disinfo", "test/kinit_disinfo", "--drop-refusals", with_peer=True),
        Run("hart_news", "test/hart_news", by="attack", with_peer=True),
        Run("mindner_en", "test/mindner", "--where language=en", by="mode"),
        Run("mindner_es", "test/mindner", "--where language=es", by="mode"),
        Run(
            "calibration",
            f"test/real_news {generated}",
            "--where label=real,generated --drop-refusals --balance --prior 0.5",
            by="confidence",
        ),
        Run("cmu", "cmu/developmentSet.dat", "--checks ngram --prior 0.5"),
        Run("salad_en", "salad/real_news", by="mode"),
        Run("salad_es", "salad/real_news_es", by="mode"),
        Run("scrambled", "scrambled/real_news", by="mode"),
        Run("roundups", "roundups/real_news", by="mode"),
        Run("fakedes", "fakedes/test.xlsx"),
        Run("fakedes_even", "fakedes/test.xlsx", "--checks fabricated --prior 0.5"),
        Run("horne", "test/horne_random", by="label"),
        Run("horne_rare", "test/horne_random", "--prior 0.05", by="label"),
        Run("rubin_satire", "test/rubin_satire"),
        Run("horne_200_even", "test/horne_random", "--checks fabricated --prior 0.5 --max-words 200"),
    ]


def locate(name: str, corpus: Path, output: Path) -> Path:
    folder, _, file = name.partition("/")
    if folder in made_sets.MAKERS:
        return made_sets.write(
            folder, corpus / "test" / f"{file}.jsonl.xz", output / "sets" / f"{name}.jsonl"
        )
    return corpus / (name if "." in name else f"{name}.jsonl.xz")


def evaluate(command: list[str], paths: list[Path], options: list[str], folder: Path) -> dict[str, Any]:
    """The figures of a new run, whatever an earlier one left in `folder`."""
    arguments = [*command, "evaluate", *map(str, paths), *options, "--output", str(folder)]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
    return json.loads((folder / "metrics.json").read_text())


def table_rows(name: str, metrics: dict[str, Any], by: str) -> Iterator[str]:
    slices = {"": metrics["overall"], **{f": {key}": part for key, part in metrics["by"].get(by, {}).items()}}
    for key, part in slices.items():
        cells = [
            form.format(part[figure]["value"]) if part[figure] else ""
            for figure, (_, form) in COLUMNS.items()
        ]
        yield f"| {name}{key} | {part['real']} | {part['fake']} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--only", nargs="+", metavar="RUN", help="the runs to make, by name")
    parser.add_argument("--peer-python", help="an interpreter with the train extra, to score the peer too")
    parser.add_argument("--peer-runtime", default="torch")
    arguments = parser.parse_args()
    ours = [sys.executable, "-m", "copydesk"]
    peer = [arguments.peer_python, str(Path(__file__).with_name("peer.py"))]

    print(f"| Run | Real | Fake | {' | '.join(title for title, _ in COLUMNS.values())} |")
    print("|---|" + "--:|" * (2 + len(COLUMNS)))
    for run in (run for run in runs() if not arguments.only or run.name in arguments.only):
        paths = [locate(name, arguments.corpus, arguments.output) for name in run.files.split()]
        jobs = {run.name: (ours, run.options.split())}
        if run.with_peer and arguments.peer_python:
            sampled = [*run.options.split(), *(["--sample", PEER_ROWS] if run.name != "xsum" else [])]
            jobs[f"{run.name}-sample"] = ours, sampled
            jobs[f"{run.name}-sample-peer"] = peer, [*sampled, "--runtime", arguments.peer_runtime]
        for name, (command, options) in jobs.items():
            metrics = evaluate(command, paths, options, arguments.output / name)
            print("\n".join(table_rows(name, metrics, run.by)), flush=True)


if __name__ == "__main__":
    main()
