"""copydesk evaluate"""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from copydesk.cli import options as shared
from copydesk.cli.labelled import LabelColumn, Labels
from copydesk.cli.options import TextColumn
from copydesk.model.options import DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from copydesk.training.evaluation.contender import Contender


def _row_option(*names: str, **settings: Any) -> Any:
    return Option(*names, rich_help_panel="Choosing rows", **settings)


def _evaluate(
    contender: "Contender",
    *,
    paths: Annotated[list[Path], Argument(help="Labelled tables, or folders of them.", metavar="PATH...")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the results.", metavar="DIR")],
    threshold: shared.Threshold = DEFAULT_THRESHOLD,
    false_alarms: Annotated[
        float | None,
        Option(help="Find the threshold that flags this share of real rows, such as 0.005.", metavar="SHARE"),
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    labels: Labels = None,
    by: Annotated[
        list[str] | None, Option(help="Another field to break the figures down by.", metavar="FIELD")
    ] = None,
    where: Annotated[
        list[str] | None,
        _row_option(help="Keep these rows, or with != drop them. Commas mean 'or'.", metavar="FIELD=VALUE"),
    ] = None,
    drop_refusals: Annotated[
        bool, _row_option("--drop-refusals", help="Drop generated rows in which the model declined to write.")
    ] = False,
    min_words: Annotated[int | None, _row_option(min=1, help="Drop shorter texts.", metavar="N")] = None,
    sample: Annotated[
        int | None, _row_option(min=1, help="Draw at most N rows from each file.", metavar="N")
    ] = None,
    balance: Annotated[
        bool, _row_option("--balance", help="Draw equal numbers of real and fake rows.")
    ] = False,
    max_words: Annotated[
        int | None, _row_option(min=1, help="Cut each text to this many words.", metavar="N")
    ] = None,
    seed: Annotated[int, _row_option(min=0, help="Seeds the draws and the bootstrap.", metavar="N")] = 0,
) -> None:
    from copydesk.training.evaluation.run import evaluate_files
    from copydesk.training.evaluation.selection import Selection

    selection = Selection(
        where=where or (),
        drop_refusals=drop_refusals,
        min_words=min_words,
        sample=sample,
        balance=balance,
        max_words=max_words,
        seed=seed,
    )
    summary = evaluate_files(
        paths,
        output,
        contender,
        selection,
        reading={"text_column": text_column, "label_column": label_column, "labels": labels},
        threshold=threshold,
        false_alarms=false_alarms,
        by=by or (),
    )
    print(summary)


def evaluation_command(make_contender: Callable[..., "Contender"]) -> Callable[..., None]:
    """A command with the options that every evaluation has, and the keyword options of `make_contender`."""
    own = inspect.signature(make_contender).parameters
    _, *common = inspect.signature(_evaluate).parameters.values()

    def command(**arguments: Any) -> None:
        contender = make_contender(**{name: arguments.pop(name) for name in own})
        _evaluate(contender, **arguments)

    command.__name__, command.__doc__ = make_contender.__name__, make_contender.__doc__
    command.__signature__ = inspect.Signature([*common, *own.values()])  # type: ignore[attr-defined]
    return command


@evaluation_command
def evaluate(
    *,
    bundle: shared.Bundle = None,
    checks: shared.Checks = None,
    prior: shared.Prior = None,
    language: shared.Language = None,
    workers: shared.Workers = None,
) -> "Contender":
    """Measure a bundle on labelled articles, and write metrics.json, report.html and scores.jsonl."""
    from copydesk.training.evaluation.contender import bundle_contender

    return bundle_contender(
        bundle, workers=workers, language=language, checks=shared.kinds_in(checks), prior=prior
    )
