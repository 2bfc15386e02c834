import csv
import io
import json
from dataclasses import replace

import pytest

from copydesk import InputError
from copydesk.files.row import InputRow
from copydesk.files.terminal import to_table_record, write_table
from copydesk.files.write import render_csv, to_json_line, to_record
from copydesk.model.verdict import Feature, Passage, Verdict

VERDICT = Verdict("fake", 0.9, "high", "ngram", 0.0, {"ngram": 0.9}, "en", 200, "long", "news-1")
EXPLAINED = replace(
    VERDICT,
    passages=[Passage(4, 7, 0.9, "ngram")],
    phrases=[],
    reasons=["It repeats itself."],
    features=[Feature("repeats", 0.5, 2.0, "ngram", "repetition")],
)


def as_csv(*records):
    return list(csv.DictReader(io.StringIO(render_csv(records), newline="")))


def test_a_column_with_one_of_our_names_is_renamed_and_overwrites_nothing():
    row = InputRow("a", {"id": 1, "label": "x", "input_label": "y", "Source": "z"}, "a.csv:2")
    assert to_record(row, VERDICT) == {
        **{"source": "a.csv:2", "id": 1, "input_input_label": "x", "input_label": "y", "input_Source": "z"},
        **VERDICT.to_dict(),
    }


def test_an_explained_document_comes_with_the_text_that_its_passages_point_into():
    assert to_record(InputRow("one two", {}, "a.pdf"), EXPLAINED)["text"] == "one two"
    assert "text" not in to_record(InputRow("one two", {}, "a.pdf"), VERDICT)


def test_csv_has_the_columns_of_every_row_and_no_probability_for_an_error():
    bad, good = as_csv(
        to_record(InputRow(None, {"id": 1}, "a:1"), InputError("no_words", "Empty.")),
        to_record(InputRow("a", {"tags": ["x"]}, "a:2"), VERDICT),
    )
    assert (bad["id"], bad["error_code"], bad["probability_fake"]) == ("1", "no_words", "")
    assert (good["tags"], good["probability_ngram"], good["error_code"]) == ('["x"]', "0.9", "")


@pytest.mark.parametrize("cell", ["=1+1", "+SUM(A1)", "-2+3", "@x", " =1", "\t=1"])
def test_no_cell_or_heading_becomes_a_formula(cell):
    (row,) = as_csv(to_record(InputRow("a", {cell: cell}, cell), VERDICT))
    assert row["source"] == row[f"'{cell}"] == f"'{cell}"


def test_negative_numbers_stay_numbers():
    (row,) = as_csv(to_record(InputRow("a", {"x": "-1.5", "y": -2}, "a"), VERDICT))
    assert (row["x"], row["y"]) == ("-1.5", "-2")


def test_a_json_line_is_one_line_to_any_reader():
    record = {"text": "a\u2028b\x85c\nd"}
    (line,) = to_json_line(record).decode().splitlines()
    assert json.loads(line) == record


def test_the_table_colours_passages_and_keeps_an_articles_own_codes_out(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    write_table(
        [to_table_record(InputRow("one two [red] \x1b[2J", {}, "a.txt"), EXPLAINED)], text := io.StringIO()
    )
    assert "one \x1b[30;43mtwo\x1b[0m [red]" in text.getvalue()
    assert "\x1b[2J" not in text.getvalue()
    assert "repeats" in text.getvalue()
