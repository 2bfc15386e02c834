"""CSV and TSV, with whichever separator the header has."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from copydesk.files.columns import Column
from copydesk.files.grid import HEAD_ROWS, GridRow, filled_lines, find_header, name_cells, no_header
from copydesk.files.limits import MAX_ROW_CHARS, MIB
from copydesk.files.row import UNDECODABLE, RawRow, is_encodable, json_safe
from copydesk.files.streams import lines_of, text_stream

# The first occurs in no text: in a table of one column, a comma is part of the article.
_SEPARATORS = "\x1f,;\t|"
_BAD_QUOTES = 'A quoted cell does not end properly. Close it, and write each quote inside it twice ("").'

# The module's own limit, 131,072 characters, is shorter than some articles. It has no setting per reader.
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))


def read_delimited(stream: IO[bytes], column: Column) -> Iterator[RawRow]:
    lines = lines_of(text_stream(stream))
    opening = _opening(lines)
    heads = {separator: _head(opening, separator) for separator in _SEPARATORS}
    headers = {
        separator: head[index]
        for separator, head in heads.items()
        if (index := find_header(head, column)) is not None
    }
    if not headers:
        if any(heads.values()):
            raise no_header(max(heads.values(), key=_narrowest_of_first_rows), column)
        return
    separator = max(headers, key=lambda separator: len(headers[separator].cells))
    header = headers[separator]
    rows = filled_lines(_split(chain(opening, lines), separator))
    yield from name_cells(header, (row for row in rows if row.number > header.number), ragged_is_fault=True)


def _opening(lines: Iterator[str]) -> list[str]:
    opening, size = [], 0
    for line in lines:
        opening.append(line)
        size += len(line)
        if size > MIB // 4 or len(opening) == 20 * HEAD_ROWS:
            break
    return opening


def _head(opening: list[str], separator: str) -> list[GridRow]:
    return list(islice(filled_lines(_split(opening, separator)), HEAD_ROWS))


def _narrowest_of_first_rows(head: list[GridRow]) -> list[int]:
    return [len(line.cells) for line in head if not line.fault][:5]


def _split(lines: Iterable[str], separator: str) -> Iterator[GridRow]:
    """The rows. A quote left open spoils its own row and not those after it."""
    source = iter(lines)
    taken: list[str] = []
    again: deque[str] = deque()

    def next_line() -> str:
        taken.append(again.popleft() if again else next(source, ""))
        return taken[-1]

    number = 1
    while True:
        # A line is given back once at most, which keeps the time linear.
        may_give_back = not again
        reader = csv.reader(iter(next_line, ""), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            row = GridRow(number, next(reader))
        except StopIteration:
            return
        except csv.Error:
            if may_give_back:
                again.extend(filter(None, taken[1:]))
                del taken[1:]
            row = _unquoted(number, taken, separator)
        if not all(map(is_encodable, taken)):
            row = GridRow(number, json_safe(row.cells), UNDECODABLE)
        number += len(taken)
        taken.clear()
        yield row


def _unquoted(number: int, lines: list[str], separator: str) -> GridRow:
    cells = lines[0].rstrip("\r\n").split(separator)
    if len(lines) > 1:
        return GridRow(number, cells, f"{_BAD_QUOTES} It runs on to line {number + len(lines) - 1}.")
    # Many programs write TSV with no quoting, and many articles open with a quotation.
    return GridRow(number, cells, None if separator == "\t" else _BAD_QUOTES)
