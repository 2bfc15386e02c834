"""CSV and TSV, with whichever separator the header has."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from statistics import median_high, median_low
from typing import IO, NamedTuple

from copydesk.files.columns import Column
from copydesk.files.grid import HEAD_ROWS, GridRow, filled_rows, find_header, name_cells, no_header
from copydesk.files.limits import MIB
from copydesk.files.quoting import Shape, is_spaced, split_rows
from copydesk.files.row import RawRow
from copydesk.files.streams import lines_of, text_stream

# The first occurs in no text: in a table of one column, a comma is part of the article.
_SEPARATORS = "\x1f,;\t|"


class _Reading(NamedTuple):
    """The first rows as one separator splits them. `header` is an index into them."""

    separator: str
    head: list[GridRow]
    header: int | None
    text_names: list[str]
    is_regular: bool

    @property
    def merit(self) -> tuple[bool, bool, bool, int]:
        width, is_named = len(self.head[self.header or 0].cells), bool(self.text_names)
        usual_width = median_high(len(row.cells) for row in self.head)
        return (
            is_named and width > 1,
            self.is_regular,
            is_named,
            width if is_named else min(width, usual_width),
        )


def read_delimited(stream: IO[bytes], column: Column) -> Iterator[RawRow]:
    lines = lines_of(text_stream(stream))
    opening = _opening(lines)
    if (reading := _best_reading(opening, column)) is None:
        return
    if reading.header is None:
        raise no_header()
    header = reading.head[reading.header]
    names = [cell.strip() for cell in header.cells]
    shape = Shape(
        len(names),
        names.index(reading.text_names[0]) if reading.text_names else 0,
        is_spaced(opening[header.number - 1], reading.separator),
    )
    rows = split_rows(chain(opening[header.number - 1 :], lines), reading.separator, shape, header.number)
    above = len(list(split_rows(opening[: header.number - 1], reading.separator)))
    counted = (row._replace(sheet_row=place) for place, row in enumerate(rows, above + 1))
    yield from name_cells(header, filled_rows(islice(counted, 1, None)), column, ragged_is_fault=True)


def is_table(lines: Iterator[str], column: Column, *, named_only: bool = False) -> bool:
    """Whether text is laid out in columns. A byline such as "News | Story" has no rows of its width under it."""
    opening = _opening(lines)
    # Trying each separator takes longer than scoring, which a folder of articles should not pay.
    if named_only and not column.candidates(re.split(f"[{_SEPARATORS}\n]", "".join(opening[:10]))):
        return False
    if (reading := _best_reading(opening, column)) is None:
        return False
    header, *rows = reading.head[reading.header or 0 :]
    alike = sum(len(row.cells) == len(header.cells) for row in rows)
    # Above an article, "Story" is a heading, and "Call, text, or write." is a sentence.
    if not reading.text_names or header.filled[-1].endswith(tuple(".!?:")):
        return reading.is_regular and not named_only
    is_sure = bool(column.surest().candidates(header.filled))
    if len(header.filled) == 1:
        return not named_only and (reading.is_regular or (is_sure and reading.header == 0))
    return reading.is_regular or (alike > 0 if is_sure else alike > 1 and _is_most(alike, len(rows)))


def _is_most(part: int, whole: int) -> bool:
    return 3 * part >= 2 * whole


def _is_regular(rows: list[GridRow], opening: list[str], separator: str, fewest: int) -> bool:
    """Whether most rows have several cells, separated as a program does it."""
    width = median_low(len(row.cells) for row in rows)
    alike = sum(
        len(row.cells) >= width and len(row.filled) > 1 and not is_spaced(opening[row.number - 1], separator)
        for row in rows
    )
    return alike >= fewest and _is_most(alike, len(rows))


def _opening(lines: Iterator[str]) -> list[str]:
    opening, size = [], 0
    for line in lines:
        opening.append(line)
        size += len(line)
        if size > MIB // 4 or len(opening) == 20 * HEAD_ROWS:
            break
    return opening


def _best_reading(opening: list[str], column: Column) -> _Reading | None:
    readings = []
    for separator in _SEPARATORS:
        head = list(islice(filled_rows(split_rows(opening, separator)), HEAD_ROWS))
        # After a broken quote, paragraphs would pass for rows.
        broken = (index for index, row in enumerate(head) if row.fault and index and len(row.cells) > 1)
        if head := head[: next(broken, HEAD_ROWS) + 1]:
            header = find_header(head, column)
            names = [] if header is None else column.candidates(head[header].filled)
            is_regular = _is_regular(head[header or 0 :], opening, separator, 3 if header is None else 2)
            readings.append(_Reading(separator, head, header, names, is_regular))
    return max(readings, key=lambda reading: reading.merit, default=None)
