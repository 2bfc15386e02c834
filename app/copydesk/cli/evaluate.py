"""`copydesk evaluate`. The peer's benchmark takes the same options and writes the same files through it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from copydesk.errors import InputError
from copydesk.model.options import DEFAULT_THRESHOLD, KINDS, OptionArguments, Options

if TYPE_CHECKING:
    from copydesk.bulk.scoring import Job
    from copydesk.training.evaluation.results import Score
    from copydesk.training.evaluation.selection import Selection


def _row_option(*names: str, **settings: Any) -> Any:
    return Option(*names, rich_help_panel="Choosing rows", **settings)


Paths = Annotated[list[Path], Argument(help="Labelled tables, or folders of them.", metavar="PATH...")]
Output = Annotated[Path, Option("--output", "-o", help="The folder for the results.", metavar="DIR")]
Threshold = Annotated[float, Option(help="The probability at which a row is flagged.", metavar="T")]
TextColumn = Annotated[str | None, Option(help="The column of articles.", metavar="NAME")]
LabelColumn = Annotated[str | None, Option(help="The column of labels.", metavar="NAME")]
By = Annotated[list[str] | None, Option(help="Another field to break the figures down by.", metavar="FIELD")]
Where = Annotated[
    list[str] | None,
    _row_option(help="Keep these rows, or with != drop them. Commas mean 'or'.", metavar="FIELD=VALUE"),
]
DropRefusals = Annotated[
    bool, _row_option("--drop-refusals", help="Drop generated rows in which the model declined to write.")
]
MinWords = Annotated[int | None, _row_option(min=1, help="Drop shorter texts.", metavar="N")]
MaxWords = Annotated[int | None, _row_option(min=1, help="Cut each text to this many words.", metavar="N")]
Sample = Annotated[int | None, _row_option(min=1, help="Draw at most N rows from each file.", metavar="N")]
Balance = Annotated[bool, _row_option("--balance", help="Draw equal numbers of real and fake rows.")]
Seed = Annotated[int, _row_option(min=0, help="Seeds the draws and the bootstrap.", metavar="N")]


def evaluate(
    paths: Paths,
    output: Output,
    bundle: Annotated[
        Path | None,
        Option(help="The bundle to score, if not the default.", metavar="DIR", envvar="COPYDESK_BUNDLE"),
    ] = None,
    checks: Annotated[
        list[str] | None, Option(help=f"Any of {','.join(KINDS)}. Default: all.", metavar="KINDS")
    ] = None,
    prior: Annotated[float | None, Option(help="The expected share of fakes.", metavar="P")] = None,
    threshold: Threshold = DEFAULT_THRESHOLD,
    language: Annotated[str | None, Option(help="Default: detected in each row.", metavar="CODE")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    by: By = None,
    workers: Annotated[
        int | None, Option(min=1, help="Scoring processes. Default: all cores, if it pays.", metavar="N")
    ] = None,
    where: Where = None,
    drop_refusals: DropRefusals = False,
    min_words: MinWords = None,
    sample: Sample = None,
    balance: Balance = False,
    max_words: MaxWords = None,
    seed: Seed = 0,
) -> None:
    """Measure a bundle on labelled articles, and write metrics.json, report.html and scores.jsonl."""
    from copydesk.bulk.scoring import Job
    from copydesk.model.bundle import bundle_id, read_manifest
    from copydesk.training.evaluation.selection import Selection

    kinds = checks and [kind.strip().lower() for kind in ",".join(checks).split(",")]
    options = OptionArguments(language=language, checks=kinds, prior=prior, threshold=threshold)
    Options(**options)
    manifest = read_manifest(bundle)
    job = Job(bundle, bundle_id(manifest), options)
    run_evaluation(
        paths,
        output,
        lambda texts: _scores(job, texts, workers),
        Selection(
            where=where or (),
            drop_refusals=drop_refusals,
            min_words=min_words,
            sample=sample,
            balance=balance,
            max_words=max_words,
            seed=seed,
        ),
        detector=job.bundle_name,
        options={
            "checks": kinds or "all",
            "prior": prior or manifest["prior"],
            "language": language or "detected",
        },
        threshold=threshold,
        columns={"text_column": text_column, "label_column": label_column},
        by=by or (),
    )


def run_evaluation(
    paths: Sequence[Path],
    folder: Path,
    score: Callable[[list[str]], Iterable["Score | InputError"]],
    selection: "Selection",
    *,
    detector: str,
    options: Mapping[str, Any],
    threshold: float,
    columns: Mapping[str, str | None],
    by: Sequence[str],
) -> None:
    """Reads and chooses the rows, has `score` score their texts, writes the files and prints the figures."""
    from copydesk.files.formats import walk
    from copydesk.files.labelled import is_table, read_labelled
    from copydesk.training.evaluation import output, results
    from copydesk.training.progress import track

    earlier = output.protect(paths, folder)
    tables = walk(paths, lambda path: path not in earlier and is_table(path))
    examples, steps = selection.apply(read_labelled(tables, **columns))
    output.make_folder(folder)
    scores = track(score([example.text for example in examples]), "Scoring", len(examples))
    evaluation = results.evaluate(examples, scores, threshold=threshold, by=by, seed=selection.seed)
    output.write(evaluation, folder, detector=detector, options=options, selection=steps)

    if len(steps) > 1:
        print("Rows " + "; ".join(f"{step}: {left:,}" for step, left in steps.items()) + ".")
    print(output.row_counts(evaluation))
    for name, cell in output.headline(evaluation).items():
        print(f"  {name:<26}{cell.text:>8}   {cell.note}")
    print(f"The ranges are 95% intervals. The rest is in {folder / 'report.html'}")


def _scores(job: "Job", texts: list[str], workers: int | None) -> Iterator["Score | InputError"]:
    from copydesk.bulk.scoring import in_batches
    from copydesk.bulk.workers import score_in_order
    from copydesk.files.row import Row
    from copydesk.training.evaluation.results import Score

    # A batch's size is counted from its rows' fields.
    rows = (Row(text, {"text": text}, "") for text in texts)
    for scored in score_in_order(job, in_batches(rows), workers=workers):
        for record in map(json.loads, scored.lines.splitlines()):
            if "error" in record:
                yield InputError(**record["error"])
            else:
                yield Score(record["probability_fake"], record["confidence"], record["language"])
