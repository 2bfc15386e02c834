"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from copydesk.files.columns import Column
from copydesk.files.limits import MIB, check_unpacked
from copydesk.files.row import RawRow, json_safe
from copydesk.files.streams import seekable

_BATCH_ROWS = 64


def read_parquet(stream: IO[bytes], column: Column, ceiling: int | None) -> Iterator[RawRow]:
    # With a buffer and no read-ahead, a row group is streamed instead of being loaded whole.
    table = pq.ParquetFile(seekable(stream), buffer_size=MIB, pre_buffer=False)
    text_name = column.find(table.schema_arrow.names)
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
        columns = {
            name: _values(array, is_text=name == text_name)
            for name, array in zip(batch.schema.names, batch.columns, strict=True)
        }
        for cells in zip(*columns.values(), strict=True):
            number += 1
            yield RawRow(number, json_safe(dict(zip(columns, cells, strict=True))))


def _values(array: pa.Array, *, is_text: bool) -> list[object]:
    # Impala writes strings as plain binary, and Python's times cannot hold nanoseconds.
    unmarked_text = is_text and (pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type))
    if unmarked_text or getattr(array.type, "unit", None) == "ns":
        array = array.cast(pa.string())
    return array.to_pylist()
