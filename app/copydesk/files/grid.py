"""Rows of cells, from CSV or a worksheet: finding the header and naming the cells by it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from copydesk.errors import InputError
from copydesk.files.columns import Column
from copydesk.files.limits import MAX_COLUMNS, without_empty
from copydesk.files.row import RawRow

# How many rows that hold something are searched for the header.
HEAD_ROWS = 50


class GridRow(NamedTuple):
    number: int
    cells: Sequence[Any]
    fault: str | None = None

    @property
    def filled(self) -> list[str]:
        return [str(cell).strip() for cell in self.cells if not is_blank(cell)]


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def filled_lines(lines: Iterable[GridRow]) -> Iterator[GridRow]:
    return without_empty(lines, lambda line: line.fault is None and all(map(is_blank, line.cells)))


def find_header(head: Sequence[GridRow], column: Column) -> int | None:
    """The index of the row that names the text column, under any title or notes."""
    found = [index for index in range(len(head)) if _heads_articles(head, index, column)]
    # A title may be the one word "Article" too, so the widest row wins.
    return max(found, key=lambda index: len(head[index].filled), default=None)


def _heads_articles(head: Sequence[GridRow], index: int, column: Column) -> bool:
    names = set(column.candidates(head[index].filled))
    if not names or all(len(line.filled) < len(head[index].filled) for line in head[:index]):
        return bool(names)
    # Under a row as wide, "article" may be a mere value. It is a heading only if prose follows it.
    places = [place for place, cell in enumerate(head[index].cells) if str(cell).strip() in names]
    below = [line.cells[place] for line in head[index + 1 :] for place in places if place < len(line.cells)]
    return 2 * sum(" " in str(cell).strip() for cell in below) > len(below)


def no_header(head: Sequence[GridRow], column: Column) -> InputError:
    """The error for a table without a text column, which lists the likeliest header."""
    return column.not_found(max((line.filled for line in head), key=len, default=[]))


def name_cells(header: GridRow, lines: Iterable[GridRow], *, ragged_is_fault: bool) -> Iterator[RawRow]:
    """The rows under `header`. A cell without a heading is kept as `column_N`."""
    if len(header.cells) > MAX_COLUMNS:
        raise InputError("file_too_large", f"The table has over {MAX_COLUMNS:,} columns, the limit.")
    names = _distinct(header.cells)
    taken = set(names)
    for line in lines:
        if line.cells == header.cells:  # Files joined end to end repeat their header.
            continue
        fields, fault = {}, line.fault
        for place, (name, cell) in enumerate(zip_longest(names, line.cells), 1):
            if name is not None:
                fields[name] = cell
            elif not is_blank(cell):
                fields[_unused(f"column_{place}", taken)] = cell
                if ragged_is_fault and place > len(names):
                    fault = (
                        f"This row has {len(line.cells)} cells and the header has {len(names)}. "
                        "Put a text that holds the separator in double quotes."
                    )
        yield RawRow(line.number, fields, fault)


def _distinct(cells: Sequence[Any]) -> list[str | None]:
    names: list[str | None] = []
    repeats: dict[str, int] = {}
    for place, cell in enumerate(cells, 1):
        name = None if is_blank(cell) else str(cell).strip()
        if name is not None:
            while name in repeats:
                name = f"{name}_{place}"
            repeats[name] = place
        names.append(name)
    return names


def _unused(name: str, taken: set[str | None]) -> str:
    while name in taken:
        name += "_"
    return name
