"""Excel and OpenDocument workbooks: each visible sheet is a table."""

import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import IO

from copydesk.files.capped import decode_capped
from copydesk.files.columns import Column
from copydesk.files.grid import GridRow, find_header, name_cells, no_header
from copydesk.files.limits import MAX_WORKBOOK_BYTES
from copydesk.files.row import RawRow
from copydesk.files.streams import check_zip, seekable
from copydesk.files.table import RawTable

_REMEDY = "Delete any stray cells far below or beside the table, or save it as CSV."


def read_sheets(stream: IO[bytes], column: Column, ceiling: int | None) -> Iterator[RawTable]:
    """If only some sheets have the column that the user named, the others are read by their usual one."""
    stream = seekable(stream)
    if zipfile.is_zipfile(stream):
        check_zip(stream, ceiling or MAX_WORKBOOK_BYTES)
    with closing(decode_capped("copydesk.files.cells", stream, ceiling, _REMEDY)) as messages:
        heads: dict[str, list[GridRow]] = next(messages)
        having = {sheet for sheet, head in heads.items() if _has(head, column)}
        for sheet, head in heads.items():
            own = replace(column, given=None) if having and sheet not in having else column
            rest = iter(messages.__next__, None)
            yield RawTable(_rows(head, rest, own), own, sheet, is_alone=len(heads) == 1)
            deque(rest, maxlen=0)


def _has(head: list[GridRow], column: Column) -> bool:
    index = find_header(head, column)
    return index is not None and bool(column.candidates(head[index].filled))


def _rows(head: list[GridRow], rest: Iterator[GridRow], column: Column) -> Iterator[RawRow]:
    if (index := find_header(head, column)) is None:
        raise no_header()
    yield from name_cells(head[index], chain(head[index + 1 :], rest), column, ragged_is_fault=False)
