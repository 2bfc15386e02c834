"""Labelled articles for training and evaluation, from the same readers as everything else."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.cmu import OPENER, labels_beside
from copydesk.files.columns import Column, ColumnError, by_folded_name, flattened, fold
from copydesk.files.example import Example
from copydesk.files.grid import HEAD_ROWS, is_blank
from copydesk.files.labels import LabelMeanings, label_column_named, spelled
from copydesk.files.read import Document, InputRow, read_file

_LOG = logging.getLogger(__name__)


def read_labelled(
    paths: Iterable[Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Mapping[Any, str] | None = None,
) -> Iterator[Example]:
    """The labelled articles of tables and of the tables in folders, lazily and in order.

    `labels` says what other values mean, such as {0: "real", 1: "generated"}. Rows with no text, and sheets
    with neither a text nor a label column, are skipped, and a logged warning counts them. Raises InputError,
    naming the file and row, at any other bad row or at an unknown label.
    """
    named = [Path(path) for path in paths]
    formats.check_exist(named)
    label, meanings = label_column_named(label_column), LabelMeanings(labels or {})
    for path in formats.walk(named, is_table):
        rows = _readable_rows(path, text_column, label)
        if _is_cmu(path):
            yield from _cmu_examples(path, rows)
        elif not _is_cmu_labels(path):
            yield from _examples(path, rows, label, meanings)


def is_table(path: Path) -> bool:
    is_unread_table = formats.split_name(path.name)[1] in formats.UNREAD_TABLES
    return formats.format_by_name(path.name) in formats.TABLES or is_unread_table or _is_cmu(path)


def _is_cmu(path: Path) -> bool:
    if path.suffix.lower() != ".dat" or not path.is_file():
        return False
    with path.open("rb") as file:
        return OPENER.encode() in file.read(64)


def _is_cmu_labels(path: Path) -> bool:
    return path.name.endswith("Labels.dat") and _is_cmu(
        path.with_name(path.name.replace("Labels.dat", ".dat"))
    )


def _readable_rows(path: Path, text_column: str | None, label: Column) -> Iterator[InputRow]:
    """The rows that have a text, and the empty ones, whose `text` is None."""
    where, empty = str(path), 0
    try:
        for row in read_file(path, text_column=None if _is_cmu(path) else text_column):
            if isinstance(row, Document) or row.table is None:
                raise InputError("no_label_column", "Labels need a table, with a text and a label column.")
            if isinstance(row.error, ColumnError) and not label.candidates(row.table.columns):
                _LOG.warning(
                    "Skipped the sheet %r of %s, which has no text or label column.", row.table.sheet, path
                )
            elif row.error and row.error.code != "no_words":
                where = row.source
                raise row.error
            else:
                empty += row.text is None
                yield row
    except InputError as error:
        raise InputError(error.code, f"{where}: {error.message}") from None
    if empty:
        _LOG.warning("Skipped %s of %s with no text.", f"{empty:,} row{'s' * (empty > 1)}", path)


def _cmu_examples(path: Path, rows: Iterator[InputRow]) -> Iterator[Example]:
    labels = labels_beside(path)
    for number, (row, label) in enumerate(zip_longest(rows, labels), 1):
        if row is None or label is None:
            fewer = "fewer" if row is None else "more"
            raise InputError("bad_row", f"{path} has {fewer} articles than its {len(labels):,} labels.")
        if row.text is not None:
            name = f"{path.stem}-{number}"
            yield Example(row.text, label, path.stem, id=name, group=name, language="en")


def _examples(
    path: Path, rows: Iterator[InputRow], label: Column, meanings: LabelMeanings
) -> Iterator[Example]:
    head = list(islice(rows, HEAD_ROWS))
    names = {fold(name): name for row in reversed(head) for name in flattened(row.fields)}.values()
    try:
        label_name = label.find(names)
    except InputError as error:
        raise InputError(error.code, f"{path}: {error.message}") from None
    values = [by_folded_name(row.fields, label_name) for row in head if row.text]
    meanings.check_sense(values, label_name, head[0].source)
    source = formats.split_name(path.name)[0]
    for number, row in enumerate(chain(head, rows), 1):
        if row.text is None or row.table is None:
            continue
        taken = (fold(label_name), fold(row.table.text_column or ""))
        fields = {name.lower(): value for name, value in row.fields.items() if fold(name) not in taken}
        name, group = _pop(fields, "id"), _pop(fields, "group")
        language = _pop(fields, "lang") or _pop(fields, "language") or _pop(fields, "idioma")
        yield Example(
            row.text,
            meanings.label(by_folded_name(row.fields, label_name), label_name, row.source),
            source,
            id=name or f"{source}-{number}",
            # Ids such as 1, 2, 3 recur from file to file, so they cannot stand for a group.
            group=group or f"{source}#{number}",
            language=language and language.lower().replace("_", "-").partition("-")[0],
            fields=fields,
        )


def _pop(fields: dict[str, Any], name: str) -> str | None:
    value = fields.pop(name, None)
    return None if is_blank(value) else spelled(value)
