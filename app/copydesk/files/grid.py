"""Rows of cells, from CSV or a worksheet: finding the header and naming the cells by it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from statistics import median_low
from typing import Any, NamedTuple

from copydesk.errors import InputError
from copydesk.files.columns import Column, ColumnError
from copydesk.files.limits import MAX_COLUMNS, without_empty
from copydesk.files.prose import Length, length_of, typical_length
from copydesk.files.row import RawRow

# How many rows that hold something are searched for the header.
HEAD_ROWS = 50


class GridRow(NamedTuple):
    number: int
    cells: Sequence[Any]
    fault: str | None = None
    sheet_row: int | None = None

    @property
    def filled(self) -> list[str]:
        return [str(cell).strip() for cell in self.cells if not is_blank(cell)]


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def filled_rows(rows: Iterable[GridRow]) -> Iterator[GridRow]:
    return without_empty(rows, lambda row: row.fault is None and all(map(is_blank, row.cells)))


def find_header(head: Sequence[GridRow], column: Column) -> int | None:
    """The index of the header, under any title or notes and above every article. None if there is no header."""
    lengths = [
        typical_length(cells) for cells in zip_longest(*(row.cells[:MAX_COLUMNS] for row in head[1:] or head))
    ]
    longest = max(range(len(lengths)), key=lengths.__getitem__)

    def holds_article(row: GridRow) -> bool:
        return longest < len(row.cells) and length_of(row.cells[longest]).is_like(lengths[longest])

    def names_articles(row: GridRow) -> bool:
        # In a row of data, "article" is the value of a column such as "type", and no prose stands under it.
        names = set(column.candidates(row.filled))
        return any(
            str(cell).strip() in names and (column.given or place == longest or length.is_prose)
            for place, (cell, length) in enumerate(zip_longest(row.cells, lengths, fillvalue=Length()))
        )

    # A note above the table may be prose too, but it is narrower than the rows.
    width = max(2, median_low(len(row.filled) for row in head) - 1)
    articles = (index for index, row in enumerate(head) if len(row.filled) >= width and holds_article(row))
    above = range(next(articles, len(head)))

    def headings(index: int) -> int:
        return sum(any(map(str.isalpha, cell)) for cell in head[index].filled)

    # A title, or a heading over several columns, may be the word "Article" too. So the fullest row wins.
    if named := [index for index in above if names_articles(head[index])]:
        return max(named, key=headings)
    # A long heading may have been taken for an article.
    for index, row in enumerate(head if column.given else head[:1]):
        if names_articles(row):
            return index
    fullest = max(above, key=headings, default=None)
    return None if fullest is None or holds_article(head[fullest]) else fullest


def no_header() -> ColumnError:
    return ColumnError(
        "no_text_column",
        "The table has no header: its first row holds an article. "
        "Add a row of headings, with 'text' above the articles.",
    )


def name_cells(
    header: GridRow, rows: Iterable[GridRow], column: Column, *, ragged_is_fault: bool
) -> Iterator[RawRow]:
    """The rows under `header`. A cell without a heading is kept as `column_N`."""
    if len(header.cells) > MAX_COLUMNS:
        raise InputError("file_too_large", f"The table has over {MAX_COLUMNS:,} columns, the limit.")
    names = _distinct(header.cells)
    taken = set(names)
    row = None
    for row in rows:
        if row.cells == header.cells:  # Files joined end to end repeat their header.
            continue
        fields, fault = {}, row.fault
        for place, (name, cell) in enumerate(zip_longest(names, row.cells), 1):
            if name is not None:
                fields[name] = cell
            elif not is_blank(cell):
                fields[_unused(f"column_{place}", taken)] = cell
                if ragged_is_fault and place > len(names) and not fault:
                    fault = (
                        f"This row has {len(row.cells)} cells and the header has {len(names)}. "
                        "Put a text that holds the separator in double quotes."
                    )
        yield RawRow(row.number, fields, fault, row.sheet_row)
    if row is None:
        # A lone row that names no text column may be no header, and must not vanish.
        column.find(header.filled)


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
