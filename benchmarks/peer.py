"""Scores labelled files with the RoBERTa detector, or times it. It needs the `train` extra."""

import json
import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from copydesk.cli.evaluate import evaluation_command
from copydesk.cpus import available_cpus
from copydesk.errors import CopydeskError
from copydesk.training.evaluation.contender import Contender
from copydesk.training.evaluation.results import Score

BATCH = 4

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


class Runtime(StrEnum):
    TORCH = "torch"
    TORCH_BF16 = "torch-bf16"
    ONNX_INT8 = "onnx-int8"


@app.command()
@evaluation_command
def evaluate(
    *, runtime: Annotated[Runtime, typer.Option(help="The report states it.")] = Runtime.TORCH
) -> Contender:
    """Write what `copydesk evaluate` writes. The same options and seed choose the same rows."""
    from roberta import MODEL, TOKENS, Detector

    return Contender(
        MODEL,
        {"runtime": runtime.value, "tokens read": TOKENS},
        # One text to a batch, since under int8 a score depends on the rest of its batch.
        lambda texts: map(Score, Detector(runtime, threads=1).score(texts, at_once=available_cpus())),
    )


@app.command()
def speed(articles: Annotated[Path, typer.Argument(help="A JSON list of texts.")]) -> None:
    """Print, as JSON, each runtime's articles a second: one at a time, and in its quickest arrangement."""
    from roberta import Detector, has_bf16

    def rate(detector: Detector, **arrangement: int) -> float:
        list(detector.score(["Warming up. " * 200] * 2, **arrangement))
        start = time.perf_counter()
        list(detector.score(texts, **arrangement))
        return len(texts) / (time.perf_counter() - start)

    # Texts of like length share a batch, which spares padding.
    texts = sorted(json.loads(articles.read_text()), key=len, reverse=True)
    cores = available_cpus()
    figures = {}
    for runtime in Runtime:
        if runtime == Runtime.TORCH_BF16 and not has_bf16():
            continue
        wide = Detector(runtime, threads=cores)
        rates = {"one at a time": rate(wide), f"batches of {BATCH}": rate(wide, batch=BATCH)}
        del wide
        rates["one on each core"] = rate(Detector(runtime, threads=1), at_once=cores)
        best = max(rates, key=rates.__getitem__)
        figures[runtime] = {"single": rates["one at a time"], "best": rates[best], "arrangement": best}
    print(json.dumps(figures))


if __name__ == "__main__":
    try:
        app()
    except CopydeskError as error:
        sys.exit(error.message)
