"""The cells of a workbook's visible sheets. `capped` runs this in a process of its own."""

import datetime
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import python_calamine as calamine

from copydesk.errors import InputError
from copydesk.files.grid import HEAD_ROWS, GridRow, is_blank
from copydesk.files.row import json_safe


def decode(stream: IO[bytes], ceiling: int | None) -> Iterator[dict[str, list[GridRow]] | GridRow | None]:
    """First the opening rows of each sheet that has any, by its name. Then each one's other rows, and None."""
    try:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    except calamine.PasswordError:
        raise InputError("unreadable_file", "The workbook has a password. Save a copy without one.") from None
    sheets = {
        sheet.name: _rows(_load(book, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
    }
    heads = {name: head for name, rows in sheets.items() if (head := list(islice(rows, HEAD_ROWS)))}
    yield heads
    for name in heads:
        yield from sheets.pop(name)
        yield None


def _load(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=False)
    except calamine.CalamineError as error:
        # calamine's own limit, which is 3 GB of cells, has no class of its own.
        if "limit exceeded" in str(error):
            raise MemoryError from None
        raise


def _rows(sheet: calamine.CalamineSheet) -> Iterator[GridRow]:
    if sheet.start is None:
        return
    # calamine gives the empty rows above the first cell, but not the empty columns before it.
    margin = [None] * sheet.start[1]
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        if cells.count(None) < len(cells) and not all(map(is_blank, cells)):
            while cells[-1] is None:
                cells.pop()
            yield GridRow(number, [*margin, *map(_value, cells)])


def _value(cell: Any) -> Any:
    if isinstance(cell, calamine.CellError):
        return cell.value
    # A sheet has only floats, and calamine makes a time of midnight a date.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    if type(cell) is datetime.date:
        return datetime.datetime.combine(cell, datetime.time()).isoformat()
    return json_safe(cell)
