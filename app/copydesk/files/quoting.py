"""Lines of delimited text as rows, with the harm of a stray quote kept to the row that has it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from copydesk.files.grid import GridRow
from copydesk.files.limits import MAX_ROW_CHARS
from copydesk.files.row import UNDECODABLE, is_encodable, json_safe

_BAD_QUOTES = 'A quoted cell does not end properly. Close it, and write each quote inside it twice ("").'
# The rest of a broken cell is looked for in so many lines, or until so many plain rows follow one another.
_MOST_LINES = 1000
_ROWS_IN_A_RUN = 5

# The module's own limit, 131,072 characters, is shorter than some articles. It has no setting per reader.
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))


class Shape(NamedTuple):
    """What a sound row looks like: its cells, the place of its article, and whether it is typed "a, b"."""

    width: int
    text_place: int
    is_spaced: bool


def split_rows(
    lines: Iterable[str], separator: str, shape: Shape | None = None, number: int = 1
) -> Iterator[GridRow]:
    """Given a `shape`, the paragraphs that follow a stray quote join its bad row, and are not rows themselves."""
    source = _Lines(lines)
    while True:
        # A line is read twice at most, which keeps the time linear.
        may_give_back = source.is_fresh
        try:
            row = GridRow(number, next(_reader(iter(source.take, ""), separator)))
        except StopIteration:
            return
        except csv.Error:
            if may_give_back:
                source.give_back_all_but_first()
            if shape and not _is_closed(source.taken[0], separator):
                source.take_many(_lines_before_a_row(source, separator, shape))
            row = _broken(number, source.taken, separator)
        else:
            if (
                shape
                and row.cells
                and '"' in _bare(source.taken[-1])
                and (count := _rest_of_cell(source, separator, shape))
            ):
                source.take_many(count)
                row = _broken(number, source.taken, separator)
        if not all(map(is_encodable, source.taken)):
            row = GridRow(number, json_safe(row.cells), UNDECODABLE)
        number += len(source.taken)
        source.taken.clear()
        yield row


class _Lines:
    """Lines that can be looked at before they are taken, and given back after."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._source = iter(lines)
        self._ahead: deque[str] = deque()
        self._given_back = 0
        self.taken: list[str] = []

    @property
    def is_fresh(self) -> bool:
        return self._given_back <= 0

    def take(self) -> str:
        """The next line, which is empty at the end."""
        if line := self._ahead.popleft() if self._ahead else next(self._source, ""):
            self._given_back -= 1
            self.taken.append(line)
        return line

    def take_many(self, count: int) -> None:
        for _ in range(count):
            self.take()

    def give_back_all_but_first(self) -> None:
        self._ahead.extendleft(reversed(self.taken[1:]))
        self._given_back = len(self.taken) - 1
        del self.taken[1:]

    def ahead(self) -> Iterator[str]:
        size = 0
        for index in range(_MOST_LINES):
            if index == len(self._ahead):
                if size > MAX_ROW_CHARS or not (line := next(self._source, "")):
                    return
                self._ahead.append(line)
            size += len(self._ahead[index])
            yield self._ahead[index]


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _bare(line: str) -> str:
    """The line without its doubled quotes. Those that are left open or close a cell, or are astray."""
    return line.replace('""', "")


def _lines_before_a_row(source: _Lines, separator: str, shape: Shape) -> int:
    """How many of the next lines belong to the broken row before them, since they start none of their own."""
    count = run = 0
    in_cell = False
    for index, line in enumerate(source.ahead(), 1):
        bare = _bare(line)
        if line.isspace():
            in_cell = in_cell or index == 1
        elif not _starts_row(line, separator, shape):
            count, run, in_cell = index, 0, not ('"' in bare and _ends_cell(bare, separator))
        elif '"' in bare or (run := run + 1) == _ROWS_IN_A_RUN:
            break
        elif in_cell:
            # The last paragraph of a cell that is never closed, with the cells after it, looks like a row.
            count, in_cell = index, False
    return count


def _rest_of_cell(source: _Lines, separator: str, shape: Shape) -> int:
    """The lines of a cell that a stray quote closed too early: they end in a quote that nothing opened."""
    run = 0
    for index, line in enumerate(source.ahead(), 1):
        bare = _bare(line)
        if '"' in bare:
            is_closing = bare.count('"') == 1 and _ends_cell(bare, separator)
            is_inch_mark = run == index - 1 and _starts_row(bare.replace('"', ""), separator, shape)
            return index if is_closing and not is_inch_mark else 0
        run = run + 1 if _starts_row(line, separator, shape) else 0
        if run == _ROWS_IN_A_RUN:
            break
    return 0


def _starts_row(line: str, separator: str, shape: Shape) -> bool:
    # TSV is often written with no quoting, and prose has no tabs.
    if separator == "\t" and 1 < shape.width == line.count("\t") + 1:
        return True
    opens_cell = line.count('"') % 2 == 1
    try:
        cells = next(_reader([line.rstrip("\r\n") + '"' * opens_cell], separator))
    except csv.Error:
        # The next row may have a stray quote too.
        before, _, after = line.partition('"')
        return (
            before.endswith(separator) and before.count(separator) == shape.text_place and after[:1].isalnum()
        )
    if is_spaced(line, separator) and not shape.is_spaced:
        return False
    if shape.width == 1:
        return line.startswith('"') and not line.startswith('""')
    if opens_cell:
        before = _bare(line).rpartition('"')[0].rstrip(" ")
        return before[-1:] in ("", separator) and shape.text_place < len(cells) <= shape.width
    return len(cells) == shape.width


def is_spaced(line: str, separator: str) -> bool:
    """People put a space after a comma, and programs do not."""
    return any(f"{separator} " in unquoted for unquoted in line.split('"')[::2])


def _ends_cell(line: str, separator: str) -> bool:
    """Whether the line's last quote stands at the end of a cell, and not at the start of one."""
    before, _, after = line.rstrip("\r\n").rpartition('"')
    return after[:1] in ("", separator) and not before.endswith(separator)


def _is_closed(line: str, separator: str) -> bool:
    return line.count('"') % 2 == 0 and _ends_cell(line, separator)


def _broken(number: int, lines: list[str], separator: str) -> GridRow:
    cells = lines[0].rstrip("\r\n").split(separator)
    if len(lines) > 1:
        cells[-1] = "".join([cells[-1], "\n", *lines[1:]]).rstrip("\r\n")
        return GridRow(number, cells, f"{_BAD_QUOTES} It runs on to line {number + len(lines) - 1}.")
    # Many programs write TSV with no quoting, and many articles open with a quotation.
    return GridRow(number, cells, None if separator == "\t" else _BAD_QUOTES)
