"""copydesk learn"""

from pathlib import Path
from typing import Annotated

import typer

from copydesk.cli.labelled import LabelColumn, Labels
from copydesk.cli.options import TextColumn


def learn(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Labelled tables of machine-written or real articles."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the new bundle.")
    ],
    base: Annotated[
        str, typer.Option(metavar="DIR", help="The bundle to add to. It is left as it is.")
    ] = "default",
    name: Annotated[
        str | None,
        typer.Option(help="The model or newsroom, as explanations name it. Default: the first path's name."),
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    labels: Labels = None,
) -> None:
    """Teach a bundle a new model, or your own newsroom's style. It forgets nothing."""
    from copydesk.files.formats import split_name
    from copydesk.files.labelled import read_labelled
    from copydesk.training.builder import BundleBuilder
    from copydesk.training.learning import learn as learning

    examples = read_labelled(paths, text_column=text_column, label_column=label_column, labels=labels)
    builder = BundleBuilder.copy_of(None if base == "default" else Path(base))
    bundle, table = learning.learn(examples, builder, output, name=name or split_name(paths[0].name)[0])
    print(*table, f"Wrote bundle {bundle} to {output}.", sep="\n")
