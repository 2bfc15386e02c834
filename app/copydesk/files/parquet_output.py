"""Flat records as Parquet, a row group at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from copydesk.files.limits import MIB
from copydesk.files.write import FRACTION_COLUMNS, as_text

_GROUP_ROWS = 50_000
_GROUP_CHARS = 32 * MIB
_SCALARS = (pa.bool_(), pa.int64(), pa.float64())


def write_parquet(
    records: Callable[[], Iterable[dict[str, Any]]], columns: Sequence[str], file: IO[bytes]
) -> None:
    """`records` is called twice. A column takes the type that holds all of its values, which may be text."""
    schema = _schema(records(), columns)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _groups(records()):
            arrays = [_array([record.get(field.name) for record in group], field.type) for field in schema]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _schema(records: Iterable[dict[str, Any]], columns: Sequence[str]) -> pa.Schema:
    fitting: dict[str, set[str]] = {}
    for record in records:
        for name, value in record.items():
            if value is not None:
                types = _types_that_hold(value)
                fitting[name] = fitting.get(name, types) & types
    # The files of several runs can then be read as one, whichever checks and errors each had.
    fitting |= {name: {"double"} for name in columns if name in FRACTION_COLUMNS} | {"words": {"int64"}}
    return pa.schema(
        (name, next((kind for kind in _SCALARS if str(kind) in fitting.get(name, ())), pa.string()))
        for name in columns
    )


def _types_that_hold(value: Any) -> set[str]:
    if isinstance(value, bool):
        return {"bool"}
    if isinstance(value, int):
        return {kind for kind, bits in (("int64", 63), ("double", 53)) if value.bit_length() <= bits}
    return {"double"} if isinstance(value, float) else set()


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        values = [None if value is None else as_text(value) for value in values]
    return pa.array(values, kind)


def _groups(records: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group, size = [], 0
    for record in records:
        group.append(record)
        size += sum(len(str(value)) for value in record.values())
        if len(group) == _GROUP_ROWS or size >= _GROUP_CHARS:
            yield group
            group, size = [], 0
    if group:
        yield group
