"""Verdicts as records, and records as JSON Lines or CSV."""

import csv
import io
import json
import re
from collections.abc import Container, Iterable, Sequence
from typing import IO, Any

from copydesk.errors import CopydeskError
from copydesk.files.row import InputRow
from copydesk.model.options import KINDS
from copydesk.model.verdict import Verdict

_VERDICT_COLUMNS = (
    *("label", "probability_fake", "confidence", "finding", "share_generated"),
    *(f"probability_{kind}" for kind in KINDS),
    *("language", "words", "model", "bundle", "error_code", "error_message"),
)
_EXPLAIN_COLUMNS = ("passages", "features", "phrases", "reasons")
# One set for every format and row, so that a user's column always has the same name.
_OURS = frozenset(("source", "kinds", "error", *_VERDICT_COLUMNS, *_EXPLAIN_COLUMNS))
FRACTION_COLUMNS = frozenset(name for name in _VERDICT_COLUMNS if name.startswith(("probability_", "share_")))

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]\d+([.,]\d+)*([eE][+-]?\d+)?")
# JSON may hold these as they are, but a terminal obeys some, and some end a line for readers such as splitlines.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def to_record(row: InputRow, result: Verdict | CopydeskError) -> dict[str, Any]:
    """`source`, the row's own columns, and then the verdict or an `error`, as the HTTP service gives them.

    A column with one of our names gets the prefix `input_`. An explained document gains its extracted `text`.
    """
    record: dict[str, Any] = {"source": row.source}
    record |= {column_name(name, row.fields): value for name, value in row.fields.items()}
    if isinstance(result, CopydeskError):
        return record | {"error": result.to_dict()}
    if result.passages is not None and row.table is None:
        record.setdefault("text", row.text)
    return record | result.to_dict()


def column_name(name: str, names: Container[str]) -> str:
    """What one of a table's own `names` is called beside a verdict."""
    if name.lower() in _OURS:
        name = f"input_{name}"
        while name in names:
            name = f"input_{name}"
    return name


def verdict_part(record: dict[str, Any]) -> dict[str, Any]:
    """The record without the row's own columns."""
    return {name: value for name, value in record.items() if name in _OURS}


def to_json_line(record: dict[str, Any]) -> bytes:
    line = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", _ENCODER.encode(record))
    return line.encode() + b"\n"


def render_csv(records: Iterable[dict[str, Any]]) -> str:
    """CSV with a column for every field of any record. No cell of it is a formula to a spreadsheet."""
    records = list(records)
    text = io.StringIO(newline="")
    write_csv(records, csv_columns(records), text)
    return text.getvalue()


def csv_columns(records: Iterable[dict[str, Any]]) -> list[str]:
    names: dict[str, None] = {}
    for record in records:
        names.update(dict.fromkeys(record))
    theirs = [name for name in names if name not in _OURS]
    return ["source", *theirs, *_VERDICT_COLUMNS, *(name for name in _EXPLAIN_COLUMNS if name in names)]


def write_csv(
    records: Iterable[dict[str, Any]], columns: Sequence[str], text: IO[str], *, separator: str = ","
) -> None:
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(_cell, columns))
    for record in records:
        writer.writerow(map(_cell, map(flat_record(record).get, columns)))


def flat_record(record: dict[str, Any]) -> dict[str, Any]:
    """The record with `kinds` and `error` spread over columns, as `csv_columns` names them."""
    flat = record | {f"probability_{kind}": value for kind, value in record.get("kinds", {}).items()}
    return flat | {
        f"error_{name}": record["error"][name] for name in ("code", "message") if "error" in record
    }


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else _ENCODER.encode(value)


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | bool):
        return as_text(value)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value
