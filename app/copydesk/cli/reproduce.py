"""copydesk reproduce"""

from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from copydesk.errors import InputError, missing_extra

_TRIALS = 50


class Paper(StrEnum):
    DAVIS = "davis2007"
    LOMAS = "lomas2021"


def reproduce(
    paper: Annotated[Paper, Argument(case_sensitive=False, help="The paper to repeat.")],
    data: Annotated[Path, Option(metavar="DIR", help="The CMU files, or the FakeDeS workbooks.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the results.")],
    background: Annotated[
        list[Path] | None,
        Option(
            metavar="PATH", help="davis2007: real news. Default: that in the folder 'train' beside the data."
        ),
    ] = None,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="davis2007: keep the fitted features here, for the next run.")
    ] = None,
    trials: Annotated[
        int | None,
        Option(min=1, metavar="N", help=f"lomas2021: trials in each cell of the grid. Default: {_TRIALS}."),
    ] = None,
) -> None:
    """Repeat a paper's experiments, and write results.json and report.html."""
    if not find_spec("matplotlib"):
        raise missing_extra("papers", "Repeating a paper")
    others = {"--trials": trials} if paper is Paper.DAVIS else {"--background": background, "--work": work}
    if stray := [name for name, value in others.items() if value]:
        raise InputError("invalid_option", f"{paper} has no use for {stray[0]}. Leave it out.")

    from rich.console import Console

    from copydesk.files.formats import walk
    from copydesk.files.read import holds_articles
    from copydesk.papers import davis, lomas
    from copydesk.papers.inputs import background_folder
    from copydesk.training.evaluation.output import make_folder, protect
    from copydesk.training.recipe import load_recipe

    news = background or ([background_folder(load_recipe(paper), data)] if paper is Paper.DAVIS else [])
    earlier = protect([data, *news], output, ("results.json", "report.html"))
    if background and earlier:
        background = list(walk(background, lambda path: path not in earlier and holds_articles(path)))
    make_folder(output)
    if paper is Paper.DAVIS:
        outcome = davis.reproduce(data, background=background or (), work=work)
        pieces = outcome.facts["pieces"]
        print(f"Development accuracy, from {pieces['ours']:,} pieces (the paper has {pieces['paper']:,}):")
    else:
        outcome = lomas.reproduce(data, trials=trials or _TRIALS)
        print("F1 on the fakes of the test workbook:")
    outcome.write(output)
    Console().print(outcome.table())
    print(f"The plots and the rest are in {output / 'report.html'}")
