"""Articles from files, folders, standard input and uploads."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.capped import decode_capped
from copydesk.files.cmu import read_transcripts
from copydesk.files.columns import Column, text_column_named
from copydesk.files.delimited import read_delimited
from copydesk.files.documents import Document
from copydesk.files.json_rows import read_json
from copydesk.files.limits import MAX_DOCUMENT_BYTES, MAX_UPLOAD_UNPACKED_BYTES
from copydesk.files.row import InputRow, RawRow, TableLayout, json_safe
from copydesk.files.sniffing import identify
from copydesk.files.streams import as_input_error, read_whole, unpacked
from copydesk.files.table import RawTable, table_rows
from copydesk.files.workbook import read_sheets

__all__ = ["Document", "InputRow", "read_file", "read_items", "read_rows", "read_upload"]


def read_rows(paths: Iterable[Path | str], *, text_column: str | None = None) -> Iterator[InputRow]:
    """The articles in files and folders, in order and lazily. `-` is standard input.

    A bad row or file becomes a row with an error. A path that does not exist raises InputError.
    """
    return map(as_row, read_items(paths, text_column=text_column))


def read_upload(name: str, data: bytes, *, text_column: str | None = None) -> Iterator[InputRow]:
    """As `read_rows`, for one file in memory."""
    column = text_column_named(text_column)
    return map(as_row, _read_bytes(name, name, data, column, MAX_UPLOAD_UNPACKED_BYTES))


def read_items(
    paths: Iterable[Path | str],
    *,
    text_column: str | None = None,
    wanted: Callable[[Path], bool] | None = None,
    on_table: Callable[[TableLayout], None] = lambda table: None,
) -> Iterator[InputRow | Document]:
    """As `read_rows`, with documents not yet extracted.

    `wanted` picks the files of a folder. `on_table` hears of each table before its first row is given.
    """
    named = [Path(path) for path in paths]
    formats.check_exist(named)

    def items() -> Iterator[InputRow | Document]:
        table = None
        for path in formats.walk(named, wanted or holds_articles):
            for item in _error_as_row(str(path), read_file(path, text_column=text_column)):
                if isinstance(item, InputRow) and item.table and item.table is not table:
                    on_table(table := item.table)
                yield item

    return items()


def read_file(path: Path, *, text_column: str | None = None) -> Iterator[InputRow | Document]:
    """The articles of one file. Raises InputError if the file as a whole is bad."""

    def opened() -> AbstractContextManager[IO[bytes]]:
        return nullcontext(sys.stdin.buffer) if path == formats.STDIN else path.open("rb")

    return _read(str(path), path.name, opened, text_column_named(text_column), None)


def holds_articles(path: Path) -> bool:
    return formats.may_hold_articles(path.name)


def as_row(item: InputRow | Document) -> InputRow:
    return item.to_row() if isinstance(item, Document) else item


def _error_as_row(name: str, items: Iterator[InputRow | Document]) -> Iterator[InputRow | Document]:
    try:
        yield from items
    except InputError as error:
        yield InputRow(None, {}, json_safe(name), error)


def _read(
    source: str,
    name: str,
    opened: Callable[[], AbstractContextManager[IO[bytes]]],
    column: Column,
    ceiling: int | None,
) -> Iterator[InputRow | Document]:
    """`name` tells the format, and `source` is what the rows are called."""
    with as_input_error(), opened() as packed:
        form, stream = identify(name, unpacked(packed, ceiling), column)
        items = _articles(json_safe(source), form, stream, column, ceiling)
        if (first := next(items, None)) is None:
            raise InputError("empty_file", "The file has no rows of articles.")
        yield first
        yield from items


def _read_bytes(
    source: str, name: str, data: bytes, column: Column, ceiling: int | None
) -> Iterator[InputRow | Document]:
    return _error_as_row(source, _read(source, name, lambda: io.BytesIO(data), column, ceiling))


def _articles(
    source: str, form: str, stream: IO[bytes], column: Column, ceiling: int | None
) -> Iterator[InputRow | Document]:
    """Each format's library is imported when it is first needed."""
    if form in formats.DOCUMENTS:
        return iter([Document(source, form, read_whole(stream, MAX_DOCUMENT_BYTES))])
    if form == "warc":
        from copydesk.files.warc import read_archive

        return read_archive(source, stream)
    if form in ("mail", "mhtml"):
        from copydesk.files.mail import read_mail, read_saved_page

        data = read_whole(stream, MAX_DOCUMENT_BYTES)
        if form == "mhtml":
            return read_saved_page(source, data)
        return read_mail(source, data, partial(_read_bytes, column=column, ceiling=ceiling))
    if form == "workbook":
        return table_rows(source, read_sheets(stream, column, ceiling))
    return table_rows(source, [RawTable(_raw_rows(form, stream, column, ceiling), column)])


def _raw_rows(form: str, stream: IO[bytes], column: Column, ceiling: int | None) -> Iterator[RawRow]:
    if form == "parquet":
        remedy = "Write it again with shorter values or smaller row groups, or as JSON Lines."
        return decode_capped("copydesk.files.parquet", stream, ceiling, remedy)
    if form == "cmu":
        return read_transcripts(stream)
    if form == "csv":
        return read_delimited(stream, column)
    return read_json(stream, column, named_lines=form == "jsonl")
