"""copydesk mirror"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from copydesk.cli.labelled import Labels
from copydesk.cli.options import TextColumn
from copydesk.errors import InputError


def mirror(
    paths: Annotated[list[Path], Argument(help="Your real articles: files and folders.", metavar="PATH...")],
    endpoint: Annotated[
        str, Option(help="An OpenAI-compatible API, such as http://127.0.0.1:8080/v1.", metavar="URL")
    ],
    model: Annotated[str, Option(help="The model's name at that endpoint.", metavar="NAME")],
    output: Annotated[
        Path, Option("--output", "-o", help="A .jsonl or .csv table. A later run adds to it.", metavar="FILE")
    ],
    articles: Annotated[int, Option(min=1, help="The most articles to mirror.", metavar="N")] = 200,
    text_column: TextColumn = None,
    labels: Labels = None,
    concurrency: Annotated[int, Option(min=1, help="Requests under way at once.", metavar="N")] = 4,
    key_variable: Annotated[
        str, Option(help="The environment variable that holds the key.", metavar="NAME")
    ] = "OPENAI_API_KEY",
    parameter: Annotated[
        list[str] | None, Option(help="Joins each request, as in temperature=0.8.", metavar="NAME=VALUE")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the prompts, and send nothing.")] = False,
) -> None:
    """Have a model write on the subjects of your real articles, as a labelled table for learn or evaluate.

    Each article's title or first words are sent to the endpoint.
    """
    from copydesk.training.mirror.endpoint import Endpoint
    from copydesk.training.mirror.run import mirror_files

    counts = mirror_files(
        paths,
        output,
        Endpoint(endpoint, model, key_variable, dict(map(_name_and_value, parameter or ()))),
        articles=articles,
        concurrency=concurrency,
        text_column=text_column,
        labels=labels,
        dry_run=dry_run,
    )
    if not dry_run:
        print(counts.summary(output))


def _name_and_value(parameter: str) -> tuple[str, Any]:
    name, _, value = parameter.partition("=")
    if not (name and value):
        raise InputError("invalid_option", f"--parameter is '{parameter}' but must be NAME=VALUE.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
