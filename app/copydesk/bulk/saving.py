"""Writing files so that a failure, a kill or a second run leaves none half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import filelock

from copydesk.errors import CopydeskError


@contextmanager
def replacing(path: Path, draft: Path) -> Iterator[IO[bytes]]:
    """The file `draft`, which takes the name `path` only when it is whole and on the disk."""
    try:
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path, output: Path) -> Iterator[None]:
    """Makes `folder`, and keeps other runs on `output` out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / "lock", timeout=0).acquire()
    except filelock.Timeout:
        raise CopydeskError("output_in_use", f"Another run is writing {output}. Wait, or stop it.") from None
    with held:
        yield


@contextmanager
def output_errors(output: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CopydeskError(
            "cannot_write", f"Cannot write {output or 'the output'}: {error.strerror or error}."
        ) from error
