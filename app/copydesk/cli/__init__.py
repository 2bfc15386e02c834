"""The command line. A command imports what it needs when it runs, so that --help is quick."""

import os
import sys

import typer

from copydesk.cli import classify, evaluate, filter, learn, mirror, reproduce, serve, train
from copydesk.errors import CopydeskError

app = typer.Typer(
    help="Tell how likely a news article is to be fake, which kind of fake, and why.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables would print article text.
    pretty_exceptions_enable=False,
)
for command in (
    serve.serve,
    classify.classify,
    filter.filter,
    mirror.mirror,
    learn.learn,
    train.train,
    evaluate.evaluate,
    reproduce.reproduce,
):
    app.command()(command)


def main() -> None:
    # Or a file in the current folder could stand in for a module in the processes that a command starts.
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        app()
    except CopydeskError as error:
        print(f"copydesk: {error.message} [{error.code}]", file=sys.stderr)
        sys.exit(2)
