import gzip
import json
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from copydesk import CopydeskError
from copydesk.bulk.filtering import lines, work
from copydesk.bulk.saving import locked
from copydesk.cli import app

EVERY = ("real", "fake", "german", "blank")


def visible(folder):
    return sorted(
        str(path.relative_to(folder))
        for path in Path(folder).rglob("*")
        if path.is_file() and ".copydesk" not in path.parts
    )


def test_the_command_keeps_the_tree_and_sums_up_by_finding(corpus, shard, ids):
    shard("a.jsonl", *EVERY)
    shard("2024/a.jsonl", "fake")
    (corpus / "README.md").write_text("About this corpus.")
    result = CliRunner().invoke(
        app, "filter corpus -o kept --rejected rejected --checks ngram", catch_exceptions=False
    )
    assert result.exit_code == 0
    assert visible("kept") == visible("rejected") == ["2024/a.jsonl", "a.jsonl"]
    assert (ids("kept/a.jsonl"), ids("rejected/a.jsonl")) == (["real", "german", "blank"], ["fake"])
    table = {line.split()[0]: line.split()[1:] for line in result.stderr.splitlines()}
    assert (table["ngram"], table["other_language"], table["unscored"]) == (
        ["0", "2"],
        ["1", "0"],
        ["1", "0"],
    )
    assert "5 rows in 2 shards: 3 kept, 2 rejected.\nThe text was in the column 'text'." in result.stderr
    assert "Passed over 1 file" in result.stderr


@pytest.mark.parametrize(
    ("options", "rejected"),
    [
        ({"other_languages": "drop"}, ["fake", "german"]),
        ({"unscored": "drop"}, ["fake", "blank"]),
        ({"threshold": 0}, ["real", "fake"]),
    ],
)
def test_every_row_is_in_exactly_one_output(run, shard, ids, options, rejected):
    shard("a.jsonl", *EVERY)
    run(**options)
    assert ids("rejected/a.jsonl") == rejected
    assert ids("kept/a.jsonl") == [kind for kind in EVERY if kind not in rejected]


def test_inputs_are_named_from_the_folder_that_holds_them_all(run, shard):
    run(shard("2023/a.jsonl", "real"), shard("2024/a.jsonl", "real"), "corpus/2024")
    assert visible("kept") == ["2023/a.jsonl", "2024/a.jsonl"]


def test_a_stopped_run_leaves_whole_shards_and_goes_on(run, shard, ids, monkeypatch):
    for name in "abc":
        shard(f"{name}.jsonl", "real", "fake")
    write = lines.write_rejected_json
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(
            lines,
            "write_rejected_json",
            lambda source, *rest: sys.exit() if source.stem == "b" else write(source, *rest),
        )
        run()
    assert visible("kept") == visible("rejected") == ["a.jsonl"]
    counts = run()
    assert (counts.shards, counts.resumed, counts.rejected) == (3, 1, {"ngram": 3})
    assert ids("kept/b.jsonl") == ["real"]


def test_a_shard_is_done_again_if_it_or_its_output_or_an_option_changed(run, shard, ids):
    for name in "abc":
        shard(f"{name}.jsonl", "real")
    run()
    shard("a.jsonl", "real", "german")
    Path("rejected/b.jsonl").unlink()
    assert run().resumed == 1
    assert ids("kept/a.jsonl") == ["real", "german"]
    assert run(other_languages="drop").resumed == 0
    assert run(other_languages="drop", rejected="elsewhere").resumed == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", gzip.compress(b'{"text": "The quay is shut."}\n' * 99)[:-12]),
        ("a.jsonl", b'{"number": 1}\n'),
        ("a.jsonl", b"%PDF-1.4"),
        ("a.parquet", b""),
    ],
    ids=["cut short", "no text", "misnamed", "empty"],
)
def test_a_bad_shard_is_named_and_writes_nothing(corpus, shard, name, content):
    (corpus / name).write_bytes(content)
    shard("b.jsonl", "real")
    result = CliRunner().invoke(app, "filter corpus -o kept --quiet", catch_exceptions=False)
    assert (result.exit_code, visible("kept")) == (1, ["b.jsonl"])
    assert f"corpus/{name}: " in result.stderr


def test_a_shard_that_grows_while_it_is_read_is_not_copied(run, shard, monkeypatch):
    shard("a.jsonl", "real")
    score = work.score_rows
    monkeypatch.setattr(
        work, "score_rows", lambda *arguments: shard("a.jsonl", "real", "fake") and score(*arguments)
    )
    assert run().failures
    assert visible("kept") == []


def test_outputs_inside_the_corpus_are_not_read_as_part_of_it(run, shard):
    shard("a.jsonl", "real", "fake")
    for resumed in (0, 1):
        counts = run(output="corpus/kept", rejected="corpus/rejected")
        assert (counts.rows, counts.resumed, counts.passed_over) == (2, resumed, 0)


@pytest.mark.parametrize(
    ("paths", "options", "message"),
    [
        ([], {"output": "corpus"}, "both an input and the output"),
        ([], {"rejected": "corpus/old"}, "both an input and the output"),
        (["corpus/a.jsonl"], {"output": "corpus/old/.."}, "both an input and the output"),
        ([], {"rejected": "kept"}, "two separate folders"),
        ([], {"output": "corpus/a.jsonl"}, "Cannot write"),
        ([], {"language": "xx"}, "xx"),
        ([], {"other_languages": "maybe"}, "'keep' or 'drop'"),
        (["-"], {}, "no shard that can be filtered"),
    ],
)
def test_a_mistake_in_the_command_changes_no_shard(run, shard, paths, options, message):
    before = {path: path.read_bytes() for path in (shard("a.jsonl", "fake"), shard("old/a.jsonl", "fake"))}
    with pytest.raises(CopydeskError, match=message):
        run(*paths, **options)
    assert {path: path.read_bytes() for path in before} == before


def test_the_shards_of_another_corpus_are_not_replaced(run, shard, ids):
    run(shard("2023/a.jsonl", "real"))
    with pytest.raises(CopydeskError, match=r"holds the rows of .*2023"):
        run(shard("2024/a.jsonl", "german"))
    assert ids("kept/a.jsonl") == ["real"]


def test_two_runs_cannot_write_one_output(run, shard):
    shard("a.jsonl", "real")
    with locked(Path("kept/.copydesk"), Path("kept")), pytest.raises(CopydeskError, match="Another run"):
        run()


@pytest.mark.parametrize("shards", [1, 3])
def test_workers_share_shards_or_the_rows_of_one(run, shard, ids, shards):
    kinds = ["fake", *["blank"] * 200, "real", "fake"]
    for number in range(shards):
        shard(f"{number}.jsonl", *kinds)
    assert run(workers=2).rejected == {"ngram": 2 * shards}
    assert ids(f"kept/{shards - 1}.jsonl") == kinds[1:-1]


def test_dask_workers_read_and_write_the_shards_themselves(run, shard, ids, cluster, monkeypatch):
    for name in "abc":
        shard(f"{name}.jsonl", *EVERY)
    monkeypatch.setattr(work, "read_file", None)
    assert run(scheduler=cluster[0]).rejected == {"ngram": 3}
    assert ids("kept/c.jsonl") == ["real", "german", "blank"]
    assert json.loads(Path("rejected/c.jsonl").read_text())["finding"] == "ngram"
