"""From a table's raw rows to articles: one text column for the whole table, and an error for each bad row."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from copydesk.errors import InputError
from copydesk.files.columns import Column, ColumnError, by_folded_name, flattened, fold
from copydesk.files.grid import HEAD_ROWS, is_blank
from copydesk.files.prose import typical_length
from copydesk.files.row import InputRow, RawRow, TableLayout

_SHEETS_DESCRIBED = 5
_JSON_NAMES = {dict: "an object", list: "a list", bool: "true or false"}


class RawTable(NamedTuple):
    """`column` is the text column to look for. `is_alone` is false for one of several sheets."""

    rows: Iterator[RawRow]
    column: Column
    sheet: str | None = None
    is_alone: bool = True


def table_rows(name: str, tables: Iterable[RawTable]) -> Iterator[InputRow]:
    """The rows of a file's tables. A sheet with no text column is one error, which is raised if all are so."""
    unread: list[tuple[InputRow, ColumnError]] = []
    any_read = False
    for table in tables:
        source = name if table.is_alone else f"{name}[{table.sheet}]"
        try:
            for row in _rows(source, table):
                yield from (failed for failed, _ in unread)
                unread, any_read = [], True
                yield row
        except ColumnError as error:
            if table.is_alone:
                raise
            message = f"Sheet {table.sheet!r}: {error.message} If it holds no articles, hide it."
            named = ColumnError(error.code, message, error.columns)
            layout = TableLayout(source, table.sheet, error.columns, None)
            unread.append((InputRow(None, {}, source, named, None, layout), named))
    if unread and not any_read:
        message = " ".join(error.message for _, error in unread[:_SHEETS_DESCRIBED])
        columns = dict.fromkeys(column for _, error in unread for column in error.columns)
        raise ColumnError(unread[0][1].code, message, tuple(columns))
    yield from (failed for failed, _ in unread)


def _rows(source: str, table: RawTable) -> Iterator[InputRow]:
    head: list[RawRow] = []
    rest = table.rows
    try:
        head.extend(islice(rest, HEAD_ROWS))
    except Exception as damage:
        # The rows before the damage are still good.
        rest = _raising(damage)
    sample = [flattened(row.fields) for row in [row for row in head if not row.fault] or head]
    names = tuple(dict.fromkeys(name for fields in sample for name in fields))
    name = _text_name(names, sample, table.column)
    layout = TableLayout(source, table.sheet, names, name if names else None)
    for number, fields, fault, sheet_row in chain(head, rest):
        text = by_folded_name(fields, name)
        if fault is None and isinstance(text, str) and not is_blank(text):
            yield InputRow(text, fields, f"{source}:{number}", None, number, layout, sheet_row)
            continue
        if fault is not None:
            error = InputError("bad_row", fault)
        elif is_blank(text):
            error = InputError("no_words", f"This row has nothing in its column {name!r}.")
        else:
            found = _JSON_NAMES.get(type(text), "a number")
            error = InputError("invalid_text", f"This row's {name!r} is {found}, which is not text.")
        yield InputRow(None, fields, f"{source}:{number}", error, number, layout, sheet_row)


def _text_name(names: tuple[str, ...], sample: list[dict[str, object]], column: Column) -> str:
    """One column for the whole table: a row that lacks it must not be judged by its summary instead."""
    if not names:
        return column.given or "text"
    found = column.candidates(names)
    one_name_spelled_variously = len({fold(name) for name in found}) == 1 and all(
        len(fields.keys() & found) <= 1 for fields in sample
    )
    name = found[0] if one_name_spelled_variously else column.find(names)
    if column.given is not None:
        return name
    cells: dict[str, list[object]] = {}
    for fields in sample:
        for key, value in fields.items():
            cells.setdefault(name if key in found else key, []).append(value)
    lengths = {key: typical_length(values) for key, values in cells.items()}
    longest = max(lengths, key=lengths.__getitem__)
    if lengths[longest].dwarfs(lengths[name]):
        raise column.not_found(names, [name, longest], ", whose cells are far longer")
    return name


def _raising(error: Exception) -> Iterator[RawRow]:
    yield from ()
    raise error
