"""What the readers give: rows of a table, whatever its format."""

import base64
import datetime
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from copydesk.errors import InputError
from copydesk.files.limits import MAX_DEPTH

UNDECODABLE = (
    "This row has bytes in another encoding than the rest of the file. Save the whole file as UTF-8."
)


@dataclass(frozen=True, slots=True)
class TableLayout:
    """How a table was read. `source` is its rows' source without their number, and `sheet` is for a workbook.

    `text_column` is the one of `columns` that holds the articles, or None if it could not be told.
    """

    source: str
    sheet: str | None
    columns: tuple[str, ...]
    text_column: str | None


@dataclass(frozen=True, slots=True)
class InputRow:
    """One article. `text` is None exactly when `error` says why it could not be read.

    `fields` holds all of a table row's columns, as JSON values, and is empty for a document.
    `source` is the file's name, and for a table `name:number`, where `number` is the line or row that an
    editor shows. In CSV, whose cells can span lines, `sheet_row` is the row that a spreadsheet shows.
    """

    text: str | None
    fields: dict[str, Any]
    source: str
    error: InputError | None = None
    number: int | None = None
    table: TableLayout | None = None
    sheet_row: int | None = None


class RawRow(NamedTuple):
    """A table's row before its text column is known. `fault` says what is wrong with it, if anything."""

    number: int
    fields: dict[str, Any]
    fault: str | None = None
    sheet_row: int | None = None


def json_safe(value: Any, depth: int = 0) -> Any:
    """`value` as something that strict JSON in UTF-8 can hold. Raises ValueError past `MAX_DEPTH`."""
    if isinstance(value, str):
        # The round trip replaces lone surrogates, which UTF-8 cannot hold.
        return (
            value
            if is_encodable(value)
            else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if depth > MAX_DEPTH:
        raise ValueError(f"its values are nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {json_safe(str(key)): json_safe(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_safe(item, depth + 1) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return str(value)


def is_encodable(text: str) -> bool:
    """False for text with lone surrogates, which is how bytes that could not be decoded are kept."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
