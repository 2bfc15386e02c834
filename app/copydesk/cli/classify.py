"""copydesk classify"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from copydesk.cli import options as shared
from copydesk.errors import InputError
from copydesk.model.options import DEFAULT_THRESHOLD


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    PARQUET = "parquet"
    XLSX = "xlsx"


def classify(
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Files and folders. With - or none, standard input.", metavar="PATH...", readable=False
        ),
    ] = None,
    format: Annotated[
        Format | None,
        Option(help="Default: by the output's name, else table on a terminal and jsonl in a pipe."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .parquet or .xlsx file. A stopped run resumes.",
            metavar="FILE",
        ),
    ] = None,
    text_column: shared.TextColumn = None,
    language: shared.Language = None,
    checks: shared.Checks = None,
    prior: shared.Prior = None,
    threshold: shared.Threshold = DEFAULT_THRESHOLD,
    explain: shared.Explain = False,
    bundle: shared.Bundle = None,
    workers: shared.Workers = None,
    scheduler: shared.Scheduler = None,
    quiet: shared.Quiet = False,
) -> None:
    """Score the articles in text, Word, PDF, HTML, e-mail, CSV, Excel, JSON, Parquet and WARC files.

    Exits with 1 if any row or file was bad. The others are still scored.
    """
    from copydesk.bulk.progress import Progress, summary
    from copydesk.bulk.run import classify_files
    from copydesk.files.columns_used import ColumnsUsed

    if not paths and sys.stdin.isatty():
        raise InputError("no_articles", "Name a file or a folder, or pipe an article in.")
    # Rows that scroll by on the terminal are their own progress.
    rows_on_screen = output is None and sys.stdout.isatty() and format != Format.CSV
    columns = ColumnsUsed()
    with Progress(shown=not (quiet or rows_on_screen)) as progress:
        tally = classify_files(
            paths or ["-"],
            output,
            format=format and format.value,
            text_column=text_column,
            bundle=bundle,
            workers=workers,
            scheduler=scheduler,
            on_progress=progress,
            on_table=columns.add,
            language=language,
            checks=shared.kinds_in(checks),
            prior=prior,
            threshold=threshold,
            explain=explain,
        )
    if not quiet:
        sys.stderr.writelines(f"{line}\n" for line in columns.describe())
    if tally.errors or (not quiet and (tally.rows > 1 or tally.passed_over)):
        print(summary(tally, with_errors=not rows_on_screen or tally.rows > 20), file=sys.stderr)
    if tally.errors:
        raise typer.Exit(1)
