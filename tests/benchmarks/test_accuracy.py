import importlib
import json
import sys
from pathlib import Path


def test_an_earlier_bundles_figures_are_never_reused(monkeypatch, samples, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    table, report = tmp_path / "set.jsonl", tmp_path / "report"
    table.write_text(json.dumps({"text": samples["ngram"], "label": "ngram"}))
    report.mkdir()
    (report / "metrics.json").write_text('{"overall": {"fake": 99}}')
    metrics = importlib.import_module("accuracy").evaluate(
        [sys.executable, "-m", "copydesk"], [table], [], report
    )
    assert metrics["overall"]["fake"] == 1
