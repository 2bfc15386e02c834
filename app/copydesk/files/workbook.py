"""Excel workbooks: every visible sheet that has a text column."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from copydesk.files.columns import Column
from copydesk.files.grid import HEAD_ROWS, GridRow, filled_lines, find_header, name_cells, no_header
from copydesk.files.limits import MAX_WORKBOOK_BYTES
from copydesk.files.row import RawRow, json_safe
from copydesk.files.streams import check_zip, seekable

# openpyxl warns of styles and extensions that it would drop on saving, and nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_sheets(
    stream: IO[bytes], column: Column, ceiling: int | None
) -> Iterator[tuple[str, Iterator[RawRow]]]:
    """Each table with its sheet's name, which is empty when the workbook has only one table."""
    stream = seekable(stream)
    check_zip(stream, ceiling or MAX_WORKBOOK_BYTES)
    with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as book:
        tables, others = {}, []
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            lines = _lines(sheet)
            head = list(islice(lines, HEAD_ROWS))
            if (index := find_header(head, column)) is None:
                others += head
            else:
                rows = chain(head[index + 1 :], lines)
                tables[sheet.title] = name_cells(head[index], rows, ragged_is_fault=False)
        if others and not tables:
            raise no_header(others, column)
        for title, records in tables.items():
            yield title if len(tables) > 1 else "", records


def _lines(sheet: Any) -> Iterator[GridRow]:
    # Some programs declare too small a size for the sheet, and openpyxl would stop there.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    for number, cells, _ in filled_lines(GridRow(number, cells) for number, cells in rows):
        # Excel stores a carriage return as _x000D_.
        yield GridRow(
            number, [json_safe(unescape(cell) if isinstance(cell, str) else cell) for cell in cells]
        )
