"""WET shards, whose records are copied byte for byte."""

import json
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import IO

from copydesk.bulk.filtering.packing import compression_of, contents_of
from copydesk.bulk.filtering.rejections import Rejection, Rejections
from copydesk.files.limits import MIB
from copydesk.files.streams import packed
from copydesk.files.warc import records_in
from copydesk.files.write import verdict_part

VERDICT_HEADER = b"Copydesk-Verdict"


def copy_kept(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    _write(source, (chunks for chunks, rejection in _records(source, rejections) if not rejection), file)


def write_rejected(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    """Each record gains a header with its verdict, as JSON."""

    def with_verdict(chunks: Iterator[bytes], rejection: Rejection) -> Iterator[bytes]:
        version, end, rest = next(chunks).partition(b"\n")
        verdict = json.dumps(verdict_part(rejection.record or {})).encode()
        return chain([version, end, VERDICT_HEADER, b": ", verdict, b"\r\n", rest], chunks)

    records = _records(source, rejections)
    _write(source, (with_verdict(chunks, rejection) for chunks, rejection in records if rejection), file)


def _write(source: Path, records: Iterator[Iterator[bytes]], file: IO[bytes]) -> None:
    compression = compression_of(source)
    if compression != "gz":
        with packed(file, compression) as output:
            output.writelines(chain.from_iterable(records))
        return
    # Readers of the format expect each record in a gzip member of its own.
    for chunks in records:
        with packed(file, compression) as member:
            member.writelines(chunks)


def _records(source: Path, rejections: Rejections) -> Iterator[tuple[Iterator[bytes], Rejection | None]]:
    """Each record's bytes, with the blank lines after it. They are skipped if they are not read."""
    waiting = iter(rejections)
    upcoming = next(waiting, None)
    with contents_of(source) as parsed, contents_of(source) as raw:
        records = records_in(parsed)
        starts = chain((records.get_record_offset() for _ in records), [None])
        for number, (start, end) in enumerate(pairwise(starts), 1):
            rejection = upcoming if upcoming and upcoming.number == number else None
            if rejection:
                upcoming = next(waiting, None)
            yield (chunks := _chunks(raw, None if end is None else end - start)), rejection
            for _ in chunks:
                pass


def _chunks(stream: IO[bytes], size: int | None) -> Iterator[bytes]:
    while chunk := stream.read(MIB if size is None else min(size, MIB)):
        size = size and size - len(chunk)
        yield chunk
