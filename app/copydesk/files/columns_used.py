"""Telling a person which columns a run took its articles from."""

from collections import Counter
from collections.abc import Iterator

from copydesk.files.row import TableLayout
from copydesk.files.terminal import printable

_NAMED_TABLES = 3


class ColumnsUsed:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first_sources: dict[str, list[str]] = {}

    def add(self, table: TableLayout) -> None:
        if (column := table.text_column) is not None:
            self._counts[column] += 1
            if self._counts[column] <= _NAMED_TABLES:
                self._first_sources.setdefault(column, []).append(table.source)

    def describe(self) -> Iterator[str]:
        """A sentence for each column's name."""
        for column, sources in self._first_sources.items():
            names = ", ".join("standard input" if source == "-" else source for source in sources)
            more = self._counts[column] - len(sources)
            yield printable(f"Read the column {column!r} of {names}{f' and {more:,} more' if more else ''}.")
