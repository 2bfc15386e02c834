import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from copydesk import InputError
from copydesk.cli import app
from copydesk.files.overwriting import protect_inputs

TEXT = "The council said on Tuesday that the bridge would be open again in ten days."
ROW = json.dumps({"text": TEXT, "label": "real"}) + "\n"


@pytest.fixture(autouse=True)
def archive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("archive").mkdir()
    Path("archive/jan.jsonl").write_text(ROW)


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("classify archive -o archive/feb.csv", "feb.csv", f"source,text\nwire,{TEXT}\n"),
        ("classify archive -o archive/feb.txt", "feb.txt", TEXT),
        ("classify archive -o archive/../archive/feb.jsonl", "feb.jsonl", "damaged"),
        ("evaluate archive/scores.jsonl -o archive", "scores.jsonl", ROW),
        ("evaluate archive -o archive", "scores.jsonl", ROW),
        ("evaluate archive -o archive", "metrics.json", f"[{ROW}]"),
        ("reproduce davis2007 --data cmu --background archive -o archive", "report.html", f"<p>{TEXT}"),
    ],
)
def test_an_input_is_never_replaced(command, name, content):
    Path("archive", name).write_text(content)
    with pytest.raises(InputError, match=f"{name} is both an input and the output"):
        run(command)
    assert Path("archive", name).read_text() == content


@pytest.mark.parametrize(
    "name", ["out.csv", "out.jsonl", "out.txt", "out.parquet", "out.xlsx", "out.jsonl.gz"]
)
def test_classify_replaces_its_own_earlier_output_and_does_not_read_it(name, tmp_path):
    run(f"classify archive -o archive/{name}")
    Path("archive/feb.jsonl").write_text(ROW)
    assert "2 articles" in run(f"classify archive -o archive/{name}").stderr
    assert run(f"classify {tmp_path}/archive -o archive/{name}").exit_code == 0


def test_the_background_that_a_paper_finds_by_itself_is_an_input():
    Path("archive").rename("train")
    Path("cmu").mkdir()
    Path("train/results.json").write_text(f"[{ROW}]")
    with pytest.raises(InputError, match="both an input and the output"):
        run("reproduce davis2007 --data cmu -o train")


def test_verdicts_on_other_articles_are_an_input():
    Path("feb.jsonl").write_text(ROW)
    run("classify feb.jsonl -o archive/feb.csv")
    with pytest.raises(InputError, match="both an input and the output"):
        run("classify archive -o archive/feb.csv")


def test_evaluate_replaces_its_own_earlier_results_and_does_not_read_them():
    for _ in range(2):
        assert "Scored 1 real" in run("evaluate archive -o archive/results").stdout


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_another_name_for_an_input_is_that_input(link):
    link(Path("out.jsonl"), Path("archive/jan.jsonl"))
    with pytest.raises(InputError, match=r"jan\.jsonl is both"):
        protect_inputs([Path("archive")], [Path("out.jsonl")])


def test_an_output_folder_stands_for_the_files_in_it():
    with pytest.raises(InputError, match=r"jan\.jsonl is both"):
        protect_inputs([Path("archive/jan.jsonl")], [Path("archive")], is_own=lambda path: True)


def test_a_file_on_standard_input_is_an_input():
    with Path("archive/jan.jsonl").open() as file:
        command = [sys.executable, "-m", "copydesk", "classify", "-o", "archive/jan.jsonl"]
        assert b"Standard input is both" in subprocess.run(command, stdin=file, capture_output=True).stderr
