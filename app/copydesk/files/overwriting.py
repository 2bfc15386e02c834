"""The rule that no command replaces a file that it was asked to read, unless that is its own earlier output."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.read import holds_articles


def protect_inputs(
    inputs: Sequence[Path], outputs: Iterable[Path], *, is_own: Callable[[Path], bool] = lambda path: False
) -> set[Path]:
    """Raises InputError if writing `outputs` would replace one of `inputs`. Both may hold files and folders.

    A file in an input folder may be replaced if `is_own` finds that this command wrote it. Those files are
    returned, spelled as `formats.walk` gives them, so that the caller can leave them unread.
    """
    replaced = {_identity(path) for path in formats.walk(outputs, lambda path: True) if path.is_file()}
    own: set[Path] = set()
    if not replaced:
        return own
    named = set(inputs)
    for path in formats.walk(inputs, holds_articles):
        if _identity(path) not in replaced:
            continue
        if path in named or not is_own(path):
            name = "Standard input" if path == formats.STDIN else path
            raise InputError(
                "invalid_option",
                f"{name} is both an input and the output. Choose another output, or move that file away.",
            )
        own.add(path)
    return own


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file: links, and other letter case where the disk ignores it."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == formats.STDIN else path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
