"""copydesk train"""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from copydesk.cli.labelled import LabelColumn, Labels
from copydesk.cli.options import TextColumn
from copydesk.model.options import KINDS

Kind = StrEnum("Kind", KINDS)  # type: ignore[misc]


def train(
    data: Annotated[list[Path], typer.Option(metavar="PATH...", help="Labelled tables, or folders of them.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the bundle.")],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RECIPE]", help="A TOML file, or table (the default), news, davis2007 or lomas2021."
        ),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="DIR", help="A bundle to add to, or 'default'. It is left as it is.")
    ] = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Let a new check take the place of the base's. See also 'learn'."),
    ] = False,
    recalibrate: Annotated[
        bool,
        typer.Option("--recalibrate", help="Only recalibrate the checks of the base (or default) bundle."),
    ] = False,
    kind: Annotated[Kind, typer.Option(help="What a plain 'fake' label means.")] = Kind["fabricated"],
    language: Annotated[
        str | None, typer.Option(help="ISO 639-1, for all rows. Default: stated or detected.")
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    labels: Labels = None,
    work: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep finished stages here, so that a run can resume.")
    ] = None,
) -> None:
    """Train a bundle on labelled articles, or add to one."""
    from copydesk.files.labelled import read_labelled
    from copydesk.papers.inputs import with_background
    from copydesk.training import train as training
    from copydesk.training.builder import BundleBuilder
    from copydesk.training.recipe import load_recipe

    # An option takes one value, so the paths after the first of --data arrive as arguments.
    more = arguments or []
    names_recipe = (
        more and (more[0].endswith(".toml") or not Path(more[0]).suffix) and not _is_data_folder(more[0])
    )
    recipe = load_recipe(more.pop(0) if names_recipe else "table")
    recipe, paths = with_background(recipe, [*data, *map(Path, more)])
    examples = read_labelled(paths, text_column=text_column, label_column=label_column, labels=labels)
    if language:
        examples = (dataclasses.replace(example, language=language.lower()) for example in examples)
    builder = (
        BundleBuilder.copy_of(None if base in (None, "default") else Path(str(base)))
        if base or recalibrate
        else None
    )
    name = training.train(
        recipe,
        examples,
        output,
        base=builder,
        replace=replace,
        only_calibration=recalibrate,
        kind=kind.value,
        work=work,
    )
    print(f"Wrote bundle {name} to {output}. Its figures are in {output / 'README.md'}.")


def _is_data_folder(argument: str) -> bool:
    from copydesk.training.recipe import built_in_names

    return argument not in built_in_names() and Path(argument).is_dir()
