"""Flat records as an Excel workbook, in which no cell is a formula or a link."""

import tempfile
from collections.abc import Iterable, Sequence
from typing import IO, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from copydesk.errors import InputError
from copydesk.files.limits import MAX_COLUMNS
from copydesk.files.write import as_text

# Excel's own limits. It counts a cell's characters in UTF-16, and keeps 15 digits of a number.
SHEET_ROWS = 1_048_575
_CELL_UNITS = 32_767
_EXACT = 10**15


def write_xlsx(records: Iterable[dict[str, Any]], columns: Sequence[str], file: IO[bytes]) -> None:
    """Rows that do not fit on one sheet go on to the next, under the same header."""
    if len(columns) > MAX_COLUMNS:
        raise InputError(
            "invalid_option",
            f"The rows have {len(columns):,} columns and Excel holds {MAX_COLUMNS:,}. Write .jsonl.",
        )
    with tempfile.TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        for number, record in enumerate(records):
            if number % SHEET_ROWS == 0:
                sheet = book.add_worksheet(f"Verdicts {number // SHEET_ROWS + 1}" if number else "Verdicts")
                sheet.freeze_panes(1, 0)
                _write_row(sheet, 0, columns)
            _write_row(sheet, number % SHEET_ROWS + 1, map(record.get, columns))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _write_row(sheet: Any, row: int, values: Iterable[Any]) -> None:
    for place, value in enumerate(values):
        if isinstance(value, bool):
            sheet.write_boolean(row, place, value)
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT):
            sheet.write_number(row, place, value)
        elif value is not None:
            sheet.write_string(row, place, _cell_text(as_text(value)))


def _cell_text(text: str) -> str:
    # XlsxWriter would take this for its own markup, and write it unescaped.
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "
    if len(units := text.encode("utf-16-le")) <= 2 * _CELL_UNITS:
        return text
    note = f" [Cut to fit Excel's cell. The whole has {len(text):,} characters.]"
    return units[: 2 * (_CELL_UNITS - len(note))].decode("utf-16-le", "ignore") + note
