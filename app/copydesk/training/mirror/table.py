"""The labelled table of real articles and their mirrors, which is also the record of what has been asked."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from copydesk.bulk.parts import Parts, parts_folder, parts_for
from copydesk.errors import InputError
from copydesk.files.example import Example
from copydesk.files.read import read_rows
from copydesk.files.write import to_json_line, write_csv

COLUMNS = ("id", "label", "generator", "mode", "group", "mirror_of", "text")
_SUFFIXES = (".jsonl", ".ndjson", ".csv")


class MirrorTable:
    """Each pair goes to the disk as it arrives, since it has been paid for. `save` joins them to the table."""

    def __init__(self, path: Path, parts: Parts) -> None:
        self._path, self._parts = path, parts
        self._rows = earlier_rows(path)
        self._ids = {row["id"] for row in self._rows}
        self._saved = len(self._rows)
        for part in sorted(parts_folder(path).glob("mirror-*.part")):
            self._take(json.loads(part.read_bytes()))

    def __len__(self) -> int:
        return len(self._rows)

    def has(self, article: Example, model: str) -> bool:
        return _mirror_id(article, model) in self._ids

    def add(self, article: Example, mirror: str, *, model: str, manner: str) -> None:
        pair = [
            (article.id, "real", None, None, article.id, None, article.text),
            (_mirror_id(article, model), "generated", model, manner, article.id, article.id, mirror),
        ]
        rows = [dict(zip(COLUMNS, row, strict=True)) for row in pair]
        with self._parts.replacing(
            parts_folder(self._path) / f"mirror-{len(self):07}-{article.id}.part"
        ) as part:
            part.write(json.dumps(rows).encode())
        self._take(rows)

    def save(self) -> None:
        if len(self) == self._saved:
            return
        with self._parts.replacing(self._path) as file:
            if self._path.suffix.lower() != ".csv":
                file.writelines(map(to_json_line, self._rows))
                return
            text = io.StringIO(newline="")
            # A user may have added columns.
            write_csv(self._rows, list({name: None for row in self._rows for name in row}), text)
            file.write(text.getvalue().encode("utf-8-sig"))

    def _take(self, rows: list[dict[str, Any]]) -> None:
        self._rows += [row for row in rows if row["id"] not in self._ids]
        self._ids.update(row["id"] for row in rows)


@contextmanager
def mirror_table(path: Path) -> Iterator[MirrorTable]:
    """The table at `path`, for one run at a time. It is saved however the block ends."""
    with parts_for(path.resolve()) as parts:
        table = MirrorTable(path.resolve(), parts)
        try:
            yield table
        finally:
            table.save()


def earlier_rows(path: Path) -> list[dict[str, Any]]:
    """The rows that earlier runs wrote to `path`. Raises InputError if it holds anything else."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            "invalid_option", f"Cannot write {path}. End the name of the output in .jsonl or .csv."
        )
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return []
    rows = list(read_rows([path], text_column="text")) if path.is_file() else []
    if not rows or any(row.error or not row.fields.keys() >= set(COLUMNS) for row in rows):
        raise InputError(
            "invalid_option", f"{path} holds something other than a table of mirrors. Choose another output."
        )
    return [row.fields for row in rows]


def _mirror_id(article: Example, model: str) -> str:
    return f"{article.id}/{model}"
