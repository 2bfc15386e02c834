"""Articles from files, folders, standard input and uploads."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import IO

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.cmu import read_transcripts
from copydesk.files.columns import Column, by_folded_name, fold, text_column_named
from copydesk.files.delimited import read_delimited
from copydesk.files.documents import Document
from copydesk.files.grid import HEAD_ROWS, is_blank
from copydesk.files.json_rows import read_json
from copydesk.files.limits import MAX_DOCUMENT_BYTES, MAX_UPLOAD_UNPACKED_BYTES
from copydesk.files.row import InputRow, RawRow, json_safe
from copydesk.files.streams import as_input_error, decode, peek, read_whole, seekable, unpacked, zip_names

__all__ = ["Document", "InputRow", "read_file", "read_items", "read_rows", "read_upload"]


def read_rows(paths: Iterable[Path | str], *, text_column: str | None = None) -> Iterator[InputRow]:
    """The articles in files and folders, in order and lazily. `-` is standard input.

    A bad row or file becomes a InputRow with an error. A path that does not exist raises InputError.
    """
    return map(as_row, read_items(paths, text_column=text_column))


def read_upload(name: str, data: bytes, *, text_column: str | None = None) -> Iterator[InputRow]:
    """As `read_rows`, for one file in memory."""
    items = _read(name, lambda: io.BytesIO(data), text_column_named(text_column), MAX_UPLOAD_UNPACKED_BYTES)
    return map(as_row, _error_as_row(name, items))


def read_items(
    paths: Iterable[Path | str],
    *,
    text_column: str | None = None,
    wanted: Callable[[Path], bool] | None = None,
) -> Iterator[InputRow | Document]:
    """As `read_rows`, with documents not yet extracted. `wanted` picks the files of a folder."""
    named = [Path(path) for path in paths]
    formats.check_exist(named)
    return chain.from_iterable(
        _error_as_row(str(path), read_file(path, text_column=text_column))
        for path in formats.walk(named, wanted or holds_articles)
    )


def read_file(path: Path, *, text_column: str | None = None) -> Iterator[InputRow | Document]:
    """The articles of one file. Raises InputError if the file as a whole is bad."""

    def opened() -> AbstractContextManager[IO[bytes]]:
        return nullcontext(sys.stdin.buffer) if path == formats.STDIN else path.open("rb")

    return _read(str(path), opened, text_column_named(text_column), None)


def holds_articles(path: Path) -> bool:
    return formats.format_by_name(path.name) is not None or formats.split_name(path.name)[1] in formats.UNREAD


def as_row(item: InputRow | Document) -> InputRow:
    return item.to_row() if isinstance(item, Document) else item


def _error_as_row(name: str, items: Iterator[InputRow | Document]) -> Iterator[InputRow | Document]:
    try:
        yield from items
    except InputError as error:
        yield InputRow(None, {}, json_safe(name), error)


def _read(
    name: str, opened: Callable[[], AbstractContextManager[IO[bytes]]], column: Column, ceiling: int | None
) -> Iterator[InputRow | Document]:
    name = json_safe(name)
    with as_input_error(), opened() as packed:
        form, stream = _identify(name, unpacked(packed, ceiling), column)
        if form in formats.DOCUMENTS:
            yield Document(name, form, read_whole(stream, MAX_DOCUMENT_BYTES))
            return
        empty = True
        for item in _articles(name, form, stream, column, ceiling):
            empty = False
            yield item
        if empty:
            raise InputError("empty_file", "The file has no rows of articles.")


def _articles(
    name: str, form: str, stream: IO[bytes], column: Column, ceiling: int | None
) -> Iterator[InputRow | Document]:
    if form == "warc":
        from copydesk.files.warc import read_archive

        yield from read_archive(name, stream)
        return
    for sheet, records in _tables(form, stream, column, ceiling):
        yield from _rows(f"{name}[{sheet}]" if sheet else name, records, column)


def _identify(name: str, stream: IO[bytes], column: Column) -> tuple[str, IO[bytes]]:
    head, stream = peek(stream, 4096)
    if not head:
        raise InputError("empty_file", "The file is empty.")
    if formats.split_name(name)[1] in formats.UNREAD:
        raise formats.unsupported(name)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "unsupported_format",
            "This Office file has a password or is in the format of 2003. "
            "Save it as .docx or .xlsx, with no password.",
        )
    if head.startswith(b"PK\x03\x04"):
        stream = seekable(stream)
        folders = {member.partition("/")[0] for member in zip_names(stream)}
        if not folders & {"word", "xl"}:
            raise formats.unsupported("archive.zip")
        return "docx" if "word" in folders else "xlsx", stream
    if head.startswith((b"%PDF-", b"PAR1\x15")):
        return "pdf" if head.startswith(b"%") else "parquet", stream
    # Excel saves "Unicode Text", a table, as .txt.
    if (named := formats.format_by_name(name)) not in (None, "text"):
        return named, stream
    opening = decode(head)
    if "\0" in opening and named is None:
        raise formats.unsupported(name)
    return formats.format_of_text(opening, column), stream


def _tables(
    form: str, stream: IO[bytes], column: Column, ceiling: int | None
) -> Iterable[tuple[str, Iterator[RawRow]]]:
    if form == "xlsx":
        from copydesk.files.workbook import read_sheets

        return read_sheets(stream, column, ceiling)
    if form == "parquet":
        from copydesk.files.parquet import read_parquet

        return [("", read_parquet(stream, column, ceiling))]
    if form == "cmu":
        return [("", read_transcripts(stream))]
    if form == "csv":
        return [("", read_delimited(stream, column))]
    return [("", read_json(stream, column, named_lines=form == "jsonl"))]


def _rows(source: str, records: Iterator[RawRow], column: Column) -> Iterator[InputRow]:
    head: list[RawRow] = []
    try:
        head.extend(islice(records, HEAD_ROWS))
    except Exception as damage:
        # The rows before the damage are still good.
        records = _raising(damage)
    name = _text_name(head, column)
    for number, fields, fault in chain(head, records):
        text = by_folded_name(fields, name)
        if fault is None and isinstance(text, str) and not is_blank(text):
            yield InputRow(text, fields, f"{source}:{number}", None, number)
            continue
        if fault is not None:
            error = InputError("bad_row", fault)
        elif is_blank(text):
            error = InputError("no_words", f"This row has nothing in its column {name!r}.")
        else:
            error = InputError("invalid_text", f"This row's {name!r} is {text!r:.40}, which is not text.")
        yield InputRow(None, fields, f"{source}:{number}", error, number)


def _text_name(head: list[RawRow], column: Column) -> str:
    """One column for the whole table: a row that lacks it must not be judged by its summary instead."""
    names = list(dict.fromkeys(name for record in head for name in record.fields))
    found = column.candidates(names)
    one_name_spelled_variously = len({fold(name) for name in found}) == 1 and all(
        len(record.fields.keys() & found) <= 1 for record in head
    )
    if one_name_spelled_variously:
        return found[0]
    return column.find(names) if names else column.given or "text"


def _raising(error: Exception) -> Iterator[RawRow]:
    yield from ()
    raise error
