"""Parquet shards, which keep their schema and their codec."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from copydesk.bulk.filtering.packing import compression_of, contents_of
from copydesk.bulk.filtering.rejections import Rejection, Rejections
from copydesk.files.limits import MIB
from copydesk.files.streams import packed, seekable
from copydesk.files.write import (
    FRACTION_COLUMNS,
    as_text,
    column_name,
    csv_columns,
    flat_record,
    verdict_part,
)

_BATCH_ROWS = 32
# A row group is held in memory until it is written.
_GROUP_BYTES = 16 * MIB


def copy_kept(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    with _opened(source) as table:
        kept = (
            batch.filter([rejection is None for rejection in fates])
            for batch, fates in _batches(table, rejections)
        )
        _write(kept, table.schema_arrow, table, source, file)


def write_rejected(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    """The shard's own columns in their own types, and then the verdict's."""
    with _opened(source) as table:
        names = table.schema_arrow.names
        theirs = [field.with_name(column_name(field.name, names)) for field in table.schema_arrow]
        every = csv_columns(map(_verdict_cells, rejections))
        ours = pa.schema((name, _type_of(name)) for name in every)
        schema = pa.schema([*theirs, *ours])

        def rejected() -> Iterator[pa.RecordBatch]:
            for batch, fates in _batches(table, rejections):
                records = [_verdict_cells(rejection) for rejection in fates if rejection]
                rows = batch.filter([rejection is not None for rejection in fates])
                verdicts = pa.RecordBatch.from_pylist(records, ours)
                yield pa.RecordBatch.from_arrays([*rows.columns, *verdicts.columns], schema=schema)

        _write(rejected(), schema, table, source, file)


def _verdict_cells(rejection: Rejection) -> dict[str, Any]:
    cells = flat_record(verdict_part(rejection.record or {}))
    return {name: as_text(value) if isinstance(value, list) else value for name, value in cells.items()}


def _type_of(column: str) -> pa.DataType:
    if column in FRACTION_COLUMNS:
        return pa.float64()
    return pa.int64() if column == "words" else pa.string()


@contextmanager
def _opened(source: Path) -> Iterator[pq.ParquetFile]:
    """Scoring has already decoded the whole file under a cap on memory, so that it is safe to do so here."""
    with contents_of(source) as contents:
        yield pq.ParquetFile(seekable(contents), buffer_size=MIB, pre_buffer=False)


def _batches(
    table: pq.ParquetFile, rejections: Rejections
) -> Iterator[tuple[pa.RecordBatch, list[Rejection | None]]]:
    """Each batch of rows, with the rejection of each row or None."""
    waiting = iter(rejections)
    upcoming, first = next(waiting, None), 1
    for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
        fates: list[Rejection | None] = [None] * len(batch)
        while upcoming and upcoming.number < first + len(batch):
            fates[upcoming.number - first] = upcoming
            upcoming = next(waiting, None)
        first += len(batch)
        yield batch, fates


def _write(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, like: pq.ParquetFile, source: Path, file: IO[bytes]
) -> None:
    codec = like.metadata.row_group(0).column(0).compression if like.num_row_groups else "SNAPPY"
    with (
        packed(file, compression_of(source)) as output,
        pq.ParquetWriter(output, schema, compression="NONE" if codec == "UNCOMPRESSED" else codec) as writer,
    ):
        group, size = [], 0
        for batch in filter(len, batches):
            group.append(batch)
            size += batch.nbytes
            if size >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))
