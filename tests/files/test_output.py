import io
import os

import openpyxl
import pyarrow.parquet as pq
import pytest

from copydesk.files import xlsx_output
from copydesk.files.output import OutputFormat, write_output
from copydesk.files.write import to_json_line


def written(name, *records, file=None):
    file = file or io.BytesIO()
    write_output(OutputFormat(name), lambda: map(to_json_line, records), file, is_saved=True)
    return file


def sheets(*records):
    return [list(sheet.iter_rows()) for sheet in openpyxl.load_workbook(written("xlsx", *records))]


def test_a_parquet_column_takes_the_type_that_holds_all_its_values():
    columns = {
        "whole": [1, None],
        "number": [1, 0.5],
        "flag": [True, False],
        "mixed": [1, "a"],
        "huge": [2**64, 1],
        "inexact": [2**60 + 1, 0.5],
        "list": [["a"], None],
    }
    rows = [
        {"source": "a", **dict(zip(columns, cells, strict=True))}
        for cells in zip(*columns.values(), strict=True)
    ]
    table = pq.read_table(written("parquet", *rows))
    as_text = {
        "mixed": ["1", "a"],
        "huge": [str(2**64), "1"],
        "inexact": [str(2**60 + 1), "0.5"],
        "list": ['["a"]', None],
    }
    assert table.select(list(columns)).to_pydict() == columns | as_text
    assert [str(table.schema.field(name).type) for name in ("probability_fake", "words", "error_code")] == [
        "double",
        "int64",
        "string",
    ]


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "https://example.org", "007", "<r></is><f>1</f><is></r>"])
def test_text_stays_text_in_a_workbook(text):
    ((header, row),) = sheets({"source": "a", text: text})
    assert [(cell.data_type, cell.value.strip()) for cell in (header[1], row[1])] == [("s", text)] * 2


def test_a_workbook_says_what_it_had_to_cut_and_rounds_no_id():
    ((_, row),) = sheets({"source": "a", "text": "😀" * 20_000, "id": 10**17 + 1, "n": 7})
    assert row[1].value.endswith("The whole has 20,000 characters.]")
    assert len(row[1].value.encode("utf-16-le")) <= 2 * 32_767
    assert (row[2].value, row[3].value) == ("100000000000000001", 7)


def test_rows_that_overflow_a_sheet_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(xlsx_output, "SHEET_ROWS", 2)
    found = sheets(*({"source": name} for name in "abc"))
    assert [[row[0].value for row in sheet] for sheet in found] == [["source", "a", "b"], ["source", "c"]]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="It needs a pseudo-terminal.")
@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_no_escape_sequence_reaches_a_terminal(name):
    record = {"source": "a", "x\x1b[2J": "one\x1b]0;title\x07 \x9b2J\rtwo"}
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "wb") as file:
        written(name, record, file=file)
    with os.fdopen(screen, "rb") as file:
        shown = file.read1().decode().replace("\r\n", "")
    assert "two" in shown
    assert not set(shown) & set("\x1b\x07\x9b\r")


def test_a_csv_file_keeps_every_character():
    assert b"one\x1b[2J" in written("csv", {"source": "a", "text": "one\x1b[2J"}).getvalue()
