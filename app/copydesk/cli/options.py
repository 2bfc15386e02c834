"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Option

from copydesk.model.options import KINDS

TextColumn = Annotated[str | None, Option(help="The column that holds the articles.", metavar="NAME")]
Language = Annotated[
    str | None, Option(help="ISO 639-1 code. Default: detected for each article.", metavar="CODE")
]
Checks = Annotated[
    list[str] | None,
    Option(help=f"Kinds of fake, with commas: {', '.join(KINDS)}. Default: all.", metavar="KINDS"),
]
Prior = Annotated[float | None, Option(help="The share of fakes that you expect.", metavar="P")]
Threshold = Annotated[float, Option(help="The probability at which the label becomes fake.", metavar="T")]
Explain = Annotated[bool, Option("--explain", help="Show suspect passages and the evidence.")]
Bundle = Annotated[
    Path | None, Option(help="A bundle other than the default.", metavar="DIR", envvar="COPYDESK_BUNDLE")
]
Workers = Annotated[
    int | None, Option(min=1, help="Processes. Default: every core, for a large input.", metavar="N")
]
Scheduler = Annotated[str | None, Option(help="Score on this Dask cluster.", metavar="ADDRESS")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress, and no summary if all is well.")]


def kinds_in(checks: list[str] | None) -> list[str] | None:
    return checks and [kind.strip().lower() for kinds in checks for kind in kinds.split(",")]
