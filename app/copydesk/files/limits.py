"""The sizes past which a file is refused. docs/files.md states them."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from copydesk.errors import InputError

T = TypeVar("T")

MIB = 1 << 20

# One document, or one row of a table: room for the longest text with every character escaped.
MAX_DOCUMENT_BYTES = 128 * MIB
MAX_ROW_CHARS = 16 * MIB
# What is held in memory whole: a JSON array, or a binary file that arrives through a pipe.
MAX_WHOLE_BYTES = 256 * MIB
# The memory in which a workbook or a Parquet file is decoded: a base, and a multiple of the file's size.
DECODING_BYTES = 256 * MIB
DECODING_RATIO = 20
MAX_WORD_XML_BYTES = 32 * MIB
MAX_MAIL_LINES = 1_000_000
MAX_MAIL_PARTS = 10_000
MAX_DEPTH = 32
# A worksheet's own limits. Excel sometimes saves all of its rows, however few are filled.
MAX_COLUMNS = 16_384
MAX_EMPTY_ROWS = 1_048_576

# Extraction takes time for each tag, page and drawing command.
MAX_HTML_CHARS = 32 * MIB
MAX_HTML_TAGS = 50_000
MAX_HTML_ATTRIBUTES = 500
MAX_PDF_PAGES = 1000
MAX_PDF_CONTENT_BYTES = 32 * MIB

# Prose packs to between a third and a tenth of its size, and repetitive XML to a fiftieth.
MAX_PACKING_RATIO = 500
ALWAYS_UNPACKED_BYTES = 32 * MIB
MAX_WORKBOOK_BYTES = 2048 * MIB
MAX_UPLOAD_UNPACKED_BYTES = 128 * MIB


def too_large(what: str, limit: int, remedy: str = "Split it into smaller files.") -> InputError:
    return InputError("file_too_large", f"{what} is past the limit of {limit // MIB:,} MiB. {remedy}")


def check_unpacked(unpacked: int, packed: int, ceiling: int | None) -> None:
    """Refuses an archive that has grown past `ceiling`, or out of all proportion."""
    if ceiling is not None and unpacked > ceiling:
        raise too_large("Unpacked, the file", ceiling)
    if unpacked > max(ALWAYS_UNPACKED_BYTES, packed * MAX_PACKING_RATIO):
        raise InputError(
            "file_too_large",
            f"The file unpacks to more than {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself, or save it as plain CSV or text.",
        )


def without_empty(rows: Iterable[T], is_empty: Callable[[T], bool]) -> Iterator[T]:
    """Refuses a file of little but empty rows, which packs to nothing and takes minutes to read."""
    allowed = MAX_EMPTY_ROWS
    for row in rows:
        if not is_empty(row):
            allowed += 10
            yield row
        elif (allowed := allowed - 1) < 0:
            raise InputError(
                "file_too_large", f"The file has over {MAX_EMPTY_ROWS:,} empty rows, the limit. Remove them."
            )
