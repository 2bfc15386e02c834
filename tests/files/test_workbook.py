import datetime
import io
import zipfile

import pytest

from copydesk.files.row import TableLayout


def test_the_table_is_found_under_a_title_on_a_later_sheet(read, workbook):
    rows = [
        ["Stories"],
        [],
        [None, "When", "TEXT"],
        [None, datetime.datetime(2024, 3, 1), "One_x000D_\nstory."],
    ]
    notes, row = read(
        "a.xlsx", workbook(Notes=[["Read me"]], Empty=[], Data=rows, Hidden=[["text"], ["An old story."]])
    )
    assert (notes.source, notes.error.code) == ("a.xlsx[Notes]", "no_text_column")
    assert (row.source, row.number) == ("a.xlsx[Data]:4", 4)
    assert row.table == TableLayout("a.xlsx[Data]", "Data", ("When", "TEXT"), "TEXT")
    assert row.fields == {"When": "2024-03-01T00:00:00", "TEXT": "One\r\nstory."}


def test_every_sheet_with_articles_is_read(read, workbook):
    rows = read("a.xlsx", workbook(May=[["text"], ["a b"]], June=[["Text"], ["c d"]]))
    assert [(row.source, row.text) for row in rows] == [("a.xlsx[May]:2", "a b"), ("a.xlsx[June]:2", "c d")]


def test_a_wrong_declared_size_loses_no_rows(read, workbook, repacked):
    data = repacked(workbook(Data=[["text"], ["a b"], ["c d"]]), b'ref="A1:A3"', b'ref="A1:A2"')
    assert len(read("a.xlsx", data)) == 2


def test_the_columns_are_listed_when_none_is_the_text(read, workbook):
    (row,) = read("a.xlsx", workbook(Data=[["id", "copy"], [1, "a b"]]))
    assert "'id', 'copy'" in row.error.message


def test_rows_past_the_opening_stay_with_their_sheet_and_keep_their_numbers(read, workbook):
    rows = [[], [], [None, "n", "text"], *([None, number, "a b"] for number in range(4, 124))]
    found = read("a.xlsx", workbook(Sums=[["n"], *([number] for number in range(90))], May=rows, June=rows))
    assert [(row.table.sheet, row.number, row.fields.get("n")) for row in found] == [
        ("Sums", None, None),
        *((sheet, number, number) for sheet in ("May", "June") for number in range(4, 124)),
    ]


def test_a_workbook_with_no_readable_sheet_is_one_error_that_names_each(read, workbook):
    (row,) = read("a.xlsx", workbook(May=[["text"], ["a b"]], June=[["copy"], ["c d"]]), text_column="typo")
    assert (row.source, row.error.columns) == ("a.xlsx", ("text", "copy"))
    assert "Sheet 'June': There is no column 'typo'" in row.error.message


def test_cells_keep_their_types(read, workbook):
    cells = {
        "text": "a b",
        "n": 7,
        "x": 1.5,
        "ok": True,
        "sum": "#N/A",
        "at": datetime.time(9, 30),
        "no": None,
    }
    (row,) = read("a.xlsx", workbook(Data=[list(cells), list(cells.values())]))
    assert repr(row.fields) == repr(cells | {"at": "09:30:00"})


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="May">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.ods", "-"])
def test_opendocument_sheets_are_read(read, name):
    row = '<table:table-row><table:table-cell office:value-type="string">{}</table:table-cell></table:table-row>'
    empty = '<table:table-row table:number-rows-repeated="{}"><table:table-cell/></table:table-row>'
    rows = [
        empty.format(2),
        row.format("<text:p>text</text:p>"),
        row.format("<text:p>One.</text:p><text:p>Two.</text:p>"),
        empty.format(1_048_000),
    ]
    assert [(row.number, row.text) for row in read(name, ods("".join(rows)))] == [(4, "One.\nTwo.")]
