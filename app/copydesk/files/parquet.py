"""Parquet, a few rows at a time. `capped` runs this in a process of its own."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from copydesk.files.limits import MIB, check_unpacked
from copydesk.files.row import RawRow, json_safe

_BATCH_ROWS = 32


def decode(stream: IO[bytes], ceiling: int | None) -> Iterator[RawRow]:
    # With a buffer and no read-ahead, a row group is streamed instead of being loaded whole.
    table = pq.ParquetFile(stream, buffer_size=MIB, pre_buffer=False)
    groups = [table.metadata.row_group(index) for index in range(table.num_row_groups)]
    packed = sum(
        group.column(at).total_compressed_size for group in groups for at in range(group.num_columns)
    )
    check_unpacked(sum(group.total_byte_size for group in groups), packed, ceiling)
    number = size = 0
    for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
        # The declared sizes count a repeated value once.
        size += batch.nbytes
        check_unpacked(size, size, ceiling)
        columns = dict(zip(batch.schema.names, map(_values, batch.columns), strict=True))
        for cells in zip(*columns.values(), strict=True):
            number += 1
            yield RawRow(number, json_safe(dict(zip(columns, cells, strict=True))))


def _values(array: pa.Array) -> list[object]:
    if pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type):
        return [value and _as_text(value) for value in array.to_pylist()]
    readable = _without_nanoseconds(array.type)
    return (array if readable == array.type else array.cast(readable)).to_pylist()


def _as_text(value: bytes) -> str | bytes:
    """Impala writes strings as plain binary."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value


def _without_nanoseconds(kind: pa.DataType) -> pa.DataType:
    """The type with text in place of each time in nanoseconds, which Python's times cannot hold."""
    if getattr(kind, "unit", None) == "ns":
        return pa.string()
    own = [kind.field(at) for at in range(kind.num_fields)]
    fields = [field.with_type(_without_nanoseconds(field.type)) for field in own]
    if fields == own:
        return kind
    if pa.types.is_struct(kind):
        return pa.struct(fields)
    return pa.map_(*fields[0].type) if pa.types.is_map(kind) else pa.large_list(fields[0])
