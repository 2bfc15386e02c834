"""copydesk filter"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from copydesk.cli import options as shared
from copydesk.model.options import DEFAULT_THRESHOLD


class Fate(StrEnum):
    KEEP = "keep"
    DROP = "drop"


def filter(
    paths: Annotated[list[Path], Argument(help="Shards, and folders of them.", metavar="PATH...")],
    output: Annotated[
        Path,
        Option("--output", "-o", help="The folder for the kept rows. A stopped run resumes.", metavar="DIR"),
    ],
    rejected: Annotated[
        Path | None, Option(help="A folder for the other rows, with their verdicts.", metavar="DIR")
    ] = None,
    other_languages: Annotated[Fate, Option(help="Rows in a language that the bundle lacks.")] = Fate.KEEP,
    unscored: Annotated[Fate, Option(help="Rows that are empty, broken or too long to score.")] = Fate.KEEP,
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
    """Copy a corpus of JSON Lines, Parquet, CSV or WET shards, without the rows that are labelled fake.

    Exits with 1 if a shard could not be read. The others are still filtered.
    """
    from copydesk.bulk.filtering.run import filter_files
    from copydesk.bulk.progress import Progress

    with Progress(shown=not quiet) as progress:
        counts = filter_files(
            paths,
            output,
            rejected=rejected,
            other_languages=other_languages.value,
            unscored=unscored.value,
            text_column=text_column,
            bundle=bundle,
            workers=workers,
            scheduler=scheduler,
            on_progress=progress.show,
            language=language,
            checks=shared.kinds_in(checks),
            prior=prior,
            threshold=threshold,
            explain=explain,
        )
    if counts.failures or not quiet:
        print(counts.summary(), file=sys.stderr)
    if counts.failures:
        raise typer.Exit(1)
