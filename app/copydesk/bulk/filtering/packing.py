"""A shard's own bytes, and how they are compressed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from copydesk.files.formats import COMPRESSIONS
from copydesk.files.streams import unpacked


@contextmanager
def contents_of(source: Path) -> Iterator[IO[bytes]]:
    with source.open("rb") as file:
        yield unpacked(file, None)


def compression_of(source: Path) -> str | None:
    """Such as 'gz'. A Parquet file that compresses its own pages is often named .parquet.gz, and has none."""
    with source.open("rb") as file:
        is_packed = unpacked(file, None) is not file
    return source.suffix.lower()[1:] if is_packed and source.suffix.lower() in COMPRESSIONS else None
