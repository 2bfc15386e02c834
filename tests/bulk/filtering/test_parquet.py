import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.mark.parametrize(
    ("name", "codec"), [("a.parquet", "ZSTD"), ("a.parquet.gz", "GZIP"), ("a.pq", "NONE")]
)
def test_the_schema_and_the_codec_stay(corpus, run, texts, name, codec):
    kinds = ["fake" if number in (0, 31, 32, 69) else "blank" for number in range(70)]
    columns = {
        "id": pa.array(range(70), pa.int16()),
        "text": pa.array([texts[kind] for kind in kinds], pa.large_string()),
        "source": pa.array(kinds).dictionary_encode(),
        "at": pa.array(range(70), pa.timestamp("ns", "UTC")),
        "tags": [[{"bytes": b"\xff"}]] * 70,
    }
    pq.write_table(
        pa.table(columns, metadata={"made": "here"}), corpus / name, compression=codec, row_group_size=25
    )
    run(explain=True)
    source, kept, rejected = (pq.ParquetFile(f"{folder}/{name}") for folder in ("corpus", "kept", "rejected"))
    with source, kept, rejected:
        assert kept.schema_arrow.equals(source.schema_arrow, check_metadata=True)
        assert (
            len({file.metadata.row_group(0).column(1).compression for file in (source, kept, rejected)}) == 1
        )
        every, rest, dropped = source.read(), kept.read(), rejected.read()
    plain = ["id", "text", "at", "tags"]
    assert rest.select(plain).equals(every.select(plain).filter([kind != "fake" for kind in kinds]))
    assert dropped.select(plain).equals(every.select(plain).take([0, 31, 32, 69]))
    [first] = dropped.drop_columns("at").slice(0, 1).to_pylist()
    assert (first["input_source"], first["finding"], first["probability_fake"] > 0.5) == (
        "fake",
        "ngram",
        True,
    )
    assert json.loads(first["features"])


def test_a_shard_with_no_rows_left_keeps_its_schema(corpus, run, texts):
    pq.write_table(pa.table({"text": [texts["fake"]]}), corpus / "a.parquet")
    run()
    assert run("kept", output="again", rejected=None).shards == 1
    table = pq.read_table("again/a.parquet")
    assert (table.num_rows, table.column_names) == (0, ["text"])
