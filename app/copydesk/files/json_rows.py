"""JSON Lines, and JSON that holds a table of articles. The content tells which, since names often lie."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from copydesk.errors import InputError
from copydesk.files.columns import Column, flattened
from copydesk.files.grid import HEAD_ROWS
from copydesk.files.limits import MAX_WHOLE_BYTES, too_large
from copydesk.files.prose import ARTICLE_CHARS
from copydesk.files.row import UNDECODABLE, RawRow, is_encodable, json_safe
from copydesk.files.streams import filled_text_lines, lines_of, text_stream

# Not strict: a raw tab inside a string has only one meaning.
_DECODER = json.JSONDecoder(strict=False)


def read_json(stream: IO[bytes], column: Column, *, named_lines: bool) -> Iterator[RawRow]:
    text = text_stream(stream)
    number, first = next(filled_text_lines(iter(lambda: text.readline(MAX_WHOLE_BYTES + 1), "")), (0, ""))
    if not first:
        return
    opens_document = first.lstrip().startswith("[") or first.strip() == "{"
    if opens_document or not (named_lines or _is_json(first)):
        whole = "\n" * (number - 1) + first + text.read(MAX_WHOLE_BYTES + 1 - len(first))
        yield from _read_document(whole, column)
        return
    lines = filled_text_lines(chain([first], lines_of(text)), number)
    opening = list(islice(lines, 2))
    # One line may hold a whole table. Of several, each is a row.
    if len(opening) == 1 and (len(first) > MAX_WHOLE_BYTES or _is_json(first)):
        yield from _read_document(first, column, number)
        return
    for at, line in chain(opening, lines):
        try:
            yield (
                _row(at, _DECODER.decode(line), column) if is_encodable(line) else RawRow(at, {}, UNDECODABLE)
            )
        except (ValueError, RecursionError) as error:
            yield RawRow(at, {}, _not_json("This line", error, within_line=True))


def _is_json(line: str) -> bool:
    try:
        _DECODER.decode(line)
    except (ValueError, RecursionError):
        return False
    return True


def _read_document(whole: str, column: Column, line: int = 1) -> Iterator[RawRow]:
    if len(whole) > MAX_WHOLE_BYTES:
        raise too_large("The JSON file", MAX_WHOLE_BYTES, "Use JSON Lines, which has no limit.")
    try:
        value = _DECODER.decode(whole)
    except (ValueError, RecursionError) as error:
        raise InputError("unreadable_file", _not_json("The file", error)) from None
    has_stray_bytes = not is_encodable(whole)
    items = _items_of(value, column) if isinstance(value, dict) else value
    for number, item in enumerate(items, 1) if isinstance(items, list) else [(line, value)]:
        row = _row(number, item, column)
        is_spoilt = (
            has_stray_bytes and not row.fault and not is_encodable(json.dumps(item, ensure_ascii=False))
        )
        yield row._replace(fault=UNDECODABLE) if is_spoilt else row


def _items_of(value: dict[str, Any], column: Column) -> list[Any] | None:
    """The rows of an object that is a table, in pandas' layouts or as {"articles": [...]}. None if it is one row."""
    parts = list(value.values())
    if _is_split(value):
        return [dict(zip(value["columns"], cells, strict=True)) for cells in value["data"]]
    if parts and all(isinstance(part, dict) for part in parts):
        if not column.candidates(value) and _holds_articles(parts, column):
            return parts
        if all(part.keys() == parts[0].keys() for part in parts) and not column.candidates(flattened(value)):
            return [{name: part[index] for name, part in value.items()} for index in parts[0]]
    lists = {name: part for name, part in value.items() if _holds_articles(part, column)}
    if not lists and parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        if (
            len(parts) == 1
            and not column.candidates(value)
            and not any(isinstance(item, str) for item in parts[0])
        ):
            return list(parts[0])
        return [dict(zip(value, cells, strict=True)) for cells in zip(*parts, strict=True)]
    return _wrapped(flattened(value), lists, column)


def _wrapped(fields: dict[str, Any], lists: dict[str, list[Any]], column: Column) -> list[Any] | None:
    own = [fields[name] for name in column.candidates(fields) if isinstance(fields[name], str)]
    # An article may come with its comments.
    if not lists or any(len(text) >= ARTICLE_CHARS for text in own):
        return None
    if own or len(lists) > 1:
        places = ["the object's own text"] * bool(own) + [
            f"the list {name!r:.60}" for name in islice(lists, 5)
        ]
        raise InputError(
            "unreadable_file",
            f"The articles could be {' or '.join(places)}. Save the ones that you mean as a plain list: [...].",
        )
    return next(iter(lists.values()))


def _is_split(value: dict[str, Any]) -> bool:
    names, rows = value.get("columns"), value.get("data")
    return (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(name, str | int) for name in names)
        and all(isinstance(cells, list) and len(cells) == len(names) for cells in rows)
    )


def _holds_articles(items: Any, column: Column) -> bool:
    return isinstance(items, list) and any(
        isinstance(item, dict) and column.candidates(flattened(item)) for item in items[:HEAD_ROWS]
    )


def _row(number: int, value: Any, column: Column) -> RawRow:
    if isinstance(value, str):
        value = {column.given or "text": value}
    if not isinstance(value, dict):
        return RawRow(number, {}, 'This row is not an object such as {"text": "..."}.')
    try:
        return RawRow(number, json_safe(value))
    except ValueError as error:
        return RawRow(number, {}, f"This row cannot be read: {error}.")


def _not_json(what: str, error: Exception, *, within_line: bool = False) -> str:
    if isinstance(error, json.JSONDecodeError):
        place = f"character {error.pos + 1}" if within_line else f"line {error.lineno}, column {error.colno}"
        return f"{what} is not valid JSON: {error.msg.removesuffix(' at')} at {place}."
    cause = (
        "its values are nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    )
    return f"{what} cannot be read as JSON: {cause}."
