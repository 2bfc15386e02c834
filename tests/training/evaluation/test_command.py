import csv
import json

import pytest
from typer.testing import CliRunner

from copydesk.cli import app


@pytest.fixture
def run(tmp_path, samples):
    rows = [(samples["real"], "Real"), (samples["ngram"], "FAKE"), ("?!", "real")]
    with (tmp_path / "archive.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("Copy", "Truth"), *rows])
    arguments = [
        tmp_path / "archive.csv",
        "--text-column=copy",
        "--label-column=truth",
        "-o",
        tmp_path / "out",
    ]
    return lambda *more: CliRunner().invoke(app, ["evaluate", *map(str, arguments), *more])


def test_scores_are_the_classifier_s_own(run, tmp_path, classifier, samples):
    result = run("--checks=ngram", "--prior=0.5", "--threshold=0.6", "--max-words=80")
    assert result.exit_code == 0, result.exception
    assert "Not scored, and in no figure: 1 (no_words: 1)" in result.stdout
    metrics = json.loads((tmp_path / "out/metrics.json").read_text())
    assert (metrics["detector"], metrics["threshold"]) == (classifier.info()["bundle"], 0.6)
    scores = [json.loads(line) for line in (tmp_path / "out/scores.jsonl").read_text().splitlines()]
    openings = (" ".join(samples[name].split()[:80]) for name in ("real", "ngram"))
    verdicts = classifier.classify_many(openings, checks=["ngram"], prior=0.5)
    expected = [verdict.probability_fake for verdict in verdicts]
    assert [row["probability_fake"] for row in scores] == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("option", "code"),
    [
        ("--prior=2", "invalid_option"),
        ("--checks=salad", "invalid_option"),
        ("--language=xx", "unsupported_language"),
        ("--threshold=2", "invalid_option"),
        ("--false-alarms=5", "invalid_option"),
        ("--by=outlet", "unknown_field"),
    ],
)
def test_a_bad_option_writes_no_figures(run, tmp_path, option, code):
    assert run(option).exception.code == code
    assert not list(tmp_path.glob("out/*"))


def test_an_output_that_is_a_file_is_refused(run, tmp_path):
    (tmp_path / "out").write_text("mine")
    assert run().exception.code == "invalid_output"
    assert (tmp_path / "out").read_text() == "mine"


def test_too_few_rows_for_a_rate_of_false_alarms_give_no_threshold(run, tmp_path):
    assert "too few real rows" in run("--false-alarms=0.005").stdout
    chosen = json.loads((tmp_path / "out/metrics.json").read_text())["chosen_threshold"]
    assert (chosen["value"], chosen["real_rows"], chosen["real_rows_needed"]) == (None, 1, 736)
