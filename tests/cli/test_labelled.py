import json

from typer.testing import CliRunner

from copydesk.cli import app


def test_evaluate_takes_a_mapping_of_labels_and_skips_empty_rows(tmp_path, samples, caplog):
    rows = [
        {"text": samples["real"], "label": 0},
        {"text": "", "label": 0},
        {"text": samples["ngram"], "label": 1},
    ]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    arguments = [
        "evaluate",
        str(tmp_path / "a.json"),
        "-o",
        str(tmp_path / "out"),
        "--labels",
        "0=real,1=ngram",
    ]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    scores = (tmp_path / "out" / "scores.jsonl").read_text().splitlines()
    assert [json.loads(line)["label"] for line in scores] == ["real", "ngram"]
    assert "Skipped 1 row " in caplog.text


def test_train_refuses_a_malformed_mapping_before_it_starts(tmp_path):
    result = CliRunner().invoke(app, ["train", "--data", ".", "--output", str(tmp_path), "--labels", "real"])
    assert result.exit_code == 2
    assert "0=real,1=generated" in result.output
