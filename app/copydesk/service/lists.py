"""What workers do for the page's lists: read a file without scoring it, and write scored rows as CSV.

Between the two, the page scores the rows in batches, which is how it can show progress.
"""

import json
from dataclasses import asdict

from pydantic import BaseModel

from copydesk.errors import CopydeskError
from copydesk.files.row import InputRow
from copydesk.files.write import as_text, to_record
from copydesk.model.verdict import Verdict
from copydesk.service import schemas
from copydesk.service.parsing import Body, Fields, parse_json, validate
from copydesk.service.tasks import Tasks, csv_bytes, describe_row, tables_of

# A row has a value for each cell and each field of its verdict, and a list can join several files.
VALUES_PER_ARTICLE = 25


class ScoredRow(BaseModel):
    source: str
    fields: list[tuple[str, str | None]]
    result: schemas.Verdict | schemas.ErrorResponse


class ScoredRows(BaseModel):
    rows: list[ScoredRow]


def read_list(tasks: Tasks, body: Body, name: str, text_column: str | None) -> bytes:
    """`rows` and `tables` much as /classify/file gives them, but only a row that cannot be read has a `result`."""
    rows = tasks.read_file(body, name, text_column)
    answer = {"rows": list(map(_unscored, rows)), "tables": list(map(asdict, tables_of(rows)))}
    return json.dumps(answer).encode()


def write_list(tasks: Tasks, body: Body) -> bytes:
    """The CSV that /classify/file gives, from rows of `read_list` that each have a `result`."""
    fields = parse_json(body, max_batch=VALUES_PER_ARTICLE * tasks.max_batch)
    return csv_bytes(map(_record, validate(ScoredRows, fields, strict=False).rows))


def _unscored(row: InputRow) -> Fields:
    # Pairs of strings, since JavaScript would round a long number and move a column that is named 2024.
    cells = [(name, None if value is None else as_text(value)) for name, value in row.fields.items()]
    result = row.error and {"error": row.error.to_dict()}
    return describe_row(row) | {"number": row.sheet_row or row.number, "fields": cells, "result": result}


def _record(scored: ScoredRow) -> Fields:
    row, result = InputRow(None, dict(scored.fields), scored.source), scored.result
    if isinstance(result, schemas.ErrorResponse):
        return to_record(row, CopydeskError(result.error.code, result.error.message))
    return to_record(
        row, Verdict.from_dict(result.model_dump(exclude={"id", "title", "text"}, exclude_none=True))
    )
