"""Finished work on disk, so that a killed run goes on where it stopped.

A part is named by a digest of the settings and of the rows in it. So it is used again only when it would come
out the same, whatever has happened to the files, the options or the bundle. There is no other state.
"""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import IO

from copydesk.bulk.saving import locked, replacing
from copydesk.bulk.scoring import Batch, RowCounts, RunSettings, Scored
from copydesk.files.read import Document

# A killed run loses about this many batches: a few seconds of one core.
PART_BATCHES = 16


def parts_folder(output: Path) -> Path:
    return output.with_name(f"{output.name}.parts")


class Parts:
    """A part is a line with its tally, and then its rows as JSON Lines."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: list[str] = []

    def fill(
        self,
        settings: RunSettings,
        batches: Iterable[Batch],
        score: Callable[[Iterable[Batch]], Iterable[Scored]],
        count: Callable[[RowCounts], None],
    ) -> None:
        """Scores the batches of the parts that are missing. `count` hears of every row, old or new."""
        unfinished: deque[tuple[str, int]] = deque()

        def missing() -> Iterator[Batch]:
            source = iter(batches)
            while group := list(islice(source, PART_BATCHES)):
                name = f"{len(self._names):07}-{_digest(settings, group)}.part"
                self._names.append(name)
                if (self._folder / name).exists():
                    count(self._earlier_tally(name))
                else:
                    unfinished.append((name, len(group)))
                    yield from group

        done: list[Scored] = []
        for scored in score(missing()):
            count(scored.tally)
            done.append(scored)
            if len(done) == unfinished[0][1]:
                self._save(unfinished.popleft()[0], done)
                done = []

    def __iter__(self) -> Iterator[bytes]:
        """The lines of this run's parts, in order."""
        for name in self._names:
            with (self._folder / name).open("rb") as part:
                yield from islice(part, 1, None)

    def replacing(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        """A file that takes the name `path` only when it is whole and on the disk."""
        return replacing(path, self._folder / "draft.part")

    def _save(self, name: str, batches: list[Scored]) -> None:
        tally = RowCounts()
        for scored in batches:
            tally.add(scored.tally)
        with self.replacing(self._folder / name) as part:
            part.write(json.dumps(asdict(tally)).encode() + b"\n")
            part.writelines(scored.lines for scored in batches)

    def _earlier_tally(self, name: str) -> RowCounts:
        with (self._folder / name).open("rb") as part:
            tally = RowCounts(**json.loads(part.readline()))
        tally.resumed = tally.rows
        return tally


@contextmanager
def parts_for(output: Path) -> Iterator[Parts]:
    """The parts of `output`, for one run at a time. They are removed if the block ends without an error."""
    folder = parts_folder(output)
    with ExitStack() as last, locked(folder, output):
        last.callback(_remove_if_empty, folder)
        yield Parts(folder)
        for part in folder.glob("*.part"):
            part.unlink()


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.glob("*.part")):
        with suppress(OSError):
            (folder / "lock").unlink(missing_ok=True)
            folder.rmdir()


def _digest(settings: RunSettings, batches: list[Batch]) -> str:
    digest = hashlib.sha256(repr((settings.bundle.name, settings.options, settings.for_table)).encode())
    for batch in batches:
        for item in batch.items:
            if isinstance(item, Document):
                digest.update(
                    repr((item.source, item.format, item.fields, len(item.data))).encode() + item.data
                )
            else:
                # The text is one of the fields, but which one depends on --text-column.
                digest.update(json.dumps([item.source, item.text, item.fields, str(item.error)]).encode())
    return digest.hexdigest()[:24]
