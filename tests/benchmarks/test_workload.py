import importlib
import json
from pathlib import Path

import pytest

from copydesk.files.read import read_rows


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module


def test_articles_are_dealt_once_and_a_quarter_are_machine_written(benchmark_module, samples, tmp_path):
    body = " ".join([samples["real"]] * 3)
    rows = [
        {"label": label, "text": f"{label} {n} {body}"}
        for n in range(6)
        for label in ("real", "generated", "satire")
    ]
    rows += [
        *rows,
        {"label": "real", "text": "Too short."},
        {"label": "real", "text": body, "domain": "essay"},
    ]
    (tmp_path / "news.json").write_text(json.dumps(rows))
    supply = benchmark_module("workload").from_files([tmp_path / "news.json"])

    whole, cut = supply.news(4), supply.news(4, cut_to=20)
    assert [text.split()[0] for text in whole + cut] == ["real", "real", "real", "generated"] * 2
    assert len({text[:12] for text in whole + cut}) == 8
    assert {len(text.split()) for text in cut} == {20}
    with pytest.raises(SystemExit, match="too few"):
        supply.news(1)


def test_each_timed_file_holds_its_whole_text(benchmark_module, samples, tmp_path):
    files, text = benchmark_module("sample_files"), samples["real"].strip()
    for writers, content in ((files.DOCUMENTS, text), (files.TABLES, [text])):
        for suffix, write in writers.items():
            write(tmp_path / f"news.{suffix}", content)
            (row,) = read_rows([tmp_path / f"news.{suffix}"])
            assert "".join(text.split()) in "".join(row.text.split()), suffix


def test_the_report_names_the_processors_instructions(benchmark_module):
    cpuinfo = "model name\t: Example 9\nflags\t\t: fpu avx avx2 avx_vnni\n"
    described = benchmark_module("speed").processor(cpuinfo)
    assert described == "Example 9 (AVX2: yes, AVX-512: no, VNNI: yes, bf16: no)"
