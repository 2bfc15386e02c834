import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from copydesk.bulk.filtering import lines
from copydesk.bulk.filtering.rejections import Rejection, Rejections
from copydesk.files.read import read_rows

SIGNATURES = {"": b"\n", ".gz": b"\x1f\x8b", ".zst": b"\x28\xb5\x2f\xfd", ".xz": b"\xfd7zXZ", ".bz2": b"BZh"}


@pytest.mark.parametrize("name", [*(f"part.jsonl{suffix}" for suffix in SIGNATURES), "part.json.gz"])
def test_json_lines_keep_their_bytes_and_their_compression(corpus, run, texts, name):
    real, fake = (json.dumps(texts[kind]).encode() for kind in ("real", "fake"))
    before = b'\n{"id":1.50 ,"n":NaN,"text":%s}\r\n{broken\n{"text":"caf\xe9 \xc3\xa9"}\n' % real
    after = b'\n{"id":"\\u00e9","text":%s}' % real
    with xopen(corpus / name, "wb") as file:
        file.write(before + b'{"id":2,"label":"mine","text":%s}\n' % fake + after)
    counts = run()
    assert (counts.kept.total(), counts.kept["unscored"], counts.rejected) == (4, 2, {"ngram": 1})
    assert Path("kept", name).read_bytes().startswith(SIGNATURES[Path(name).suffix.replace(".jsonl", "")])
    with xopen(Path("kept", name), "rb") as kept, xopen(Path("rejected", name), "rb") as rejected:
        assert kept.read() == before + after
        record = json.loads(rejected.read())
    assert (record["id"], record["input_label"], record["label"], record["finding"]) == (
        2,
        "mine",
        "fake",
        "ngram",
    )
    assert record["text"] == texts["fake"]


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("a.csv", ",", "utf-8-sig"), ("a.csv", ";", "cp1252"), ("a.tsv", "\t", "utf-16")],
)
def test_csv_keeps_its_header_separator_and_encoding(corpus, run, texts, name, separator, encoding):
    def table(*kinds):
        text = io.StringIO(newline="")
        rows = [
            (f"{kind} café", texts[kind].encode("ascii", "ignore").decode() + '\n\n"Yes."\n')
            for kind in kinds
        ]
        csv.writer(text, delimiter=separator).writerows([("Export",), ("id", "text"), *rows, ("", "")])
        return text.getvalue().encode(encoding)

    (corpus / name).write_bytes(table("fake", "real", "fake", "german", "fake"))
    run()
    assert Path("kept", name).read_bytes() == table("real", "german")
    rejected = [row.fields for row in read_rows([Path("rejected", name)])]
    assert [(row["id"], row["finding"]) for row in rejected] == [("fake café", "ngram")] * 3


def test_a_broken_row_that_is_dropped_is_not_lost(corpus, run, shard, ids):
    with shard("a.jsonl", "real").open("a") as file:
        file.write('{"text": "cut sho\n')
    run(unscored="drop")
    record = json.loads(Path("rejected/a.jsonl").read_text())
    assert (record["error"]["code"], record["input_lines"]) == ("bad_row", '{"text": "cut sho\n')
    assert ids("kept/a.jsonl") == ["real"]


@pytest.mark.parametrize(
    "layout", ["[{0},\n{0}]", "[{0}]", '{{"articles": [{0}, {0}]}}', '{{"rows": [\n{0},\n{0}]}}']
)
def test_other_json_is_refused(corpus, run, texts, layout):
    (corpus / "a.json").write_text(layout.format(json.dumps({"text": texts["fake"]})))
    assert "not JSON Lines" in run().failures[0]
    assert not Path("kept/a.json").exists()


def test_what_a_filter_emptied_can_be_filtered_again(corpus, run, texts):
    (corpus / "a.jsonl.gz").write_bytes(gzip.compress(json.dumps({"text": texts["fake"]}).encode()))
    run()
    counts = run("kept", output="again", rejected=None)
    assert (counts.shards, counts.rows, counts.failures) == (1, 0, [])
    assert gzip.decompress(Path("again/a.jsonl.gz").read_bytes()) == b""


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text('ab ,;"\r\n\u2028é', max_size=12), st.booleans()), min_size=1, max_size=8))
def test_any_choice_of_csv_rows_can_be_left_out(tmp_path_factory, rows):
    def table(chosen):
        text = io.StringIO(newline="")
        csv.writer(text).writerows([("id", "text"), *((n, f"Words {rows[n][0]}") for n in chosen)])
        return text.getvalue().encode()

    source = tmp_path_factory.getbasetemp() / "property.csv"
    source.write_bytes(table(range(len(rows))))
    rejections, kept = Rejections(io.BytesIO()), io.BytesIO()
    for row, (_, is_kept) in zip(read_rows([source]), rows, strict=True):
        rejections.add_row(row.number, None if is_kept else Rejection(row.number, None))
    lines.copy_kept(source, rejections, kept)
    assert kept.getvalue() == table(n for n, (_, is_kept) in enumerate(rows) if is_kept)
