import csv
import io
import json
import os
import subprocess
import sys

import pytest
from threadpoolctl import threadpool_limits
from typer.testing import CliRunner

from copydesk import CopydeskError, InputError
from copydesk.cli import app
from copydesk.files.read import read_rows


@pytest.fixture
def run(tmp_path, monkeypatch, samples):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [("=1+1", "a", samples["real"]), ("2", "b", ""), ("3", "c", samples["ngram"])]
        csv.writer(file).writerows([("id", "label", "Text"), *rows])
    (tmp_path / "story.txt").write_text(samples["real"], encoding="utf-8")

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(app, ["classify", *arguments], input=stdin, catch_exceptions=False)

    return invoke


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_file_gets_the_verdict_that_python_gives(run, classifier, samples):
    result = run("story.txt", "--checks", "NGRAM", "--prior", "0.4", "--threshold", "0.2", "--explain")
    # The command sums on one thread, and another number of them changes the last digits.
    with threadpool_limits(1):
        verdict = classifier.classify(
            samples["real"], checks=["ngram"], prior=0.4, threshold=0.2, explain=True
        )
    assert records(result) == [{"source": "story.txt", "text": samples["real"], **verdict.to_dict()}]
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_bad_row_keeps_its_place_and_sets_the_exit_status(run):
    result = run("in.csv")
    found = [(record["input_label"], "label" in record) for record in records(result)]
    assert found == [("a", True), ("b", False), ("c", True)]
    assert result.exit_code == 1
    assert "has nothing in its column 'Text'" in result.stderr


def test_csv_is_the_same_in_a_file_and_on_standard_output(run, tmp_path):
    run("story.txt", "in.csv", "--output", "new/out.CSV")
    saved = (tmp_path / "new" / "out.CSV").read_bytes()
    assert saved == b"\xef\xbb\xbf" + run("story.txt", "in.csv", "--format", "csv").stdout_bytes
    rows = csv.DictReader(io.StringIO(saved.decode("utf-8-sig"), newline=""))
    assert [row["id"] for row in rows] == ["", "'=1+1", "2", "3"]


@pytest.mark.parametrize(
    "name", ["out.jsonl.gz", "out.jsonl.zst", "out.ndjson.xz", "out.csv.bz2", "out.parquet", "out.xlsx"]
)
def test_every_kind_of_output_holds_the_same_verdicts_and_can_be_replaced(run, tmp_path, name):
    expected = [(record["Text"] or None, record.get("probability_fake")) for record in records(run("."))[:3]]
    for _ in range(2):
        run(".", "--output", name)
    *rows, _ = read_rows([name], text_column="Text")
    assert [row.text for row in rows] == [text for text, _ in expected]
    found = [float(row.fields.get("probability_fake") or -1) for row in rows]
    assert found == pytest.approx([probability or -1 for _, probability in expected], rel=1e-12)
    assert b'"source"' not in (tmp_path / name).read_bytes()[:10]


def test_a_stopped_run_goes_on_in_any_format(run, tmp_path, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(CopydeskError, match="No space left"):
        patch.setattr("copydesk.files.parquet_output.write_parquet", full_disk)
        run("in.csv", "--output", "out.parquet")
    assert not (tmp_path / "out.parquet").exists()
    assert "An earlier run had scored 3" in run("in.csv", "--output", "out.parquet").stderr
    assert [row.fields["id"] for row in read_rows(["out.parquet"])] == ["=1+1", "2", "3"]


def test_the_column_that_was_used_is_named(run, tmp_path):
    for number in range(5):
        (tmp_path / f"{number}.csv").write_text("Body\nThe quay closes in June.")
    lines = run(".").stderr.splitlines()
    assert lines[:2] == [
        "Read the column 'Body' of 0.csv, 1.csv, 2.csv and 2 more.",
        "Read the column 'Text' of in.csv.",
    ]
    assert run("0.csv", "--quiet").stderr == ""


def test_standard_input_may_be_an_article_or_a_table(run, tmp_path, samples):
    assert [record["source"] for record in records(run(stdin=samples["real"]))] == ["-"]
    assert len(records(run("-", stdin=(tmp_path / "in.csv").read_bytes()))) == 3


def test_the_table_has_a_line_for_each_article(run):
    lines = run("in.csv", "--format", "table", "--threshold", "0").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Label", "fake", "error", "fake"]


def test_an_output_inside_the_input_folder_is_never_read_as_input(run, tmp_path):
    (tmp_path / "photo.jpg").touch()
    for _ in range(2):
        assert "Passed over 1 file " in run(".", "--output", "out.jsonl").stderr
        assert len((tmp_path / "out.jsonl").read_bytes().splitlines()) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "no file or folder missing.csv"),
        (["in.csv", "--output", "./in.csv"], "both an input and the output"),
        (["in.csv", "--output", "out.ods"], ".parquet or .xlsx"),
        (["in.csv", "--output", "out.xlsx.gz"], "compressed already"),
        (["in.csv", "--prior", "2"], "'prior' is 2"),
        (["in.csv", "--checks", "spelling"], "'checks'"),
        (["in.csv", "--language", "xx"], "'xx'"),
        (["in.csv", "--workers", "2", "--scheduler", "unused"], "not both"),
    ],
)
def test_a_mistake_in_the_command_stops_it_with_the_cause(run, arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)


def test_a_run_in_which_the_only_file_cannot_be_read_keeps_earlier_results(run, tmp_path):
    (tmp_path / "out.csv").write_text("earlier results")
    with pytest.raises(InputError, match=r"in\.csv: .*'id', 'label', 'Text'"):
        run("in.csv", "--text-column", "typo", "--output", "out.csv")
    assert (tmp_path / "out.csv").read_text() == "earlier results"


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="It needs a pseudo-terminal.")
def test_a_terminal_gets_a_table_in_colour(run):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "copydesk", "classify", "story.txt", "--threshold", "1"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    subprocess.run(command, stdout=terminal, env=environment, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb") as file:
        assert b"\x1b[32mreal" in file.read1()


def test_help_imports_no_model_or_reader():
    script = (
        "import sys, copydesk.cli; print(*{'numpy', 'spacy', 'chardet', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
