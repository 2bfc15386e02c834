import gzip
import json
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator


def record(kind, name, text):
    body = text.encode()
    headers = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:{name}>\r\nContent-Length: {len(body)}\r\n\r\n"
    return headers.encode() + body + b"\r\n\r\n"


@pytest.mark.parametrize(
    ("name", "pack", "unpack"), [("a.warc.wet.gz", gzip.compress, gzip.decompress), ("a.wet", bytes, bytes)]
)
def test_records_are_copied_whole(corpus, run, texts, name, pack, unpack):
    kinds = ["fake", "real", "german", "fake"]
    records = [
        record("warcinfo", "info", "software: none"),
        *(record("conversion", kind, texts[kind]) for kind in kinds),
    ]
    (corpus / name).write_bytes(b"".join(map(pack, records)))
    assert run().rows == 4
    assert unpack(Path("kept", name).read_bytes()) == records[0] + records[2] + records[3]
    # warcio refuses a gzip file whose records are not each in a member of their own.
    with Path("rejected", name).open("rb") as file:
        rejected = [
            (one.rec_headers["Copydesk-Verdict"], one.content_stream().read())
            for one in ArchiveIterator(file)
        ]
    assert [(json.loads(verdict)["finding"], text.decode()) for verdict, text in rejected] == [
        ("ngram", texts["fake"])
    ] * 2
