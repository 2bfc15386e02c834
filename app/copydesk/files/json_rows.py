"""JSON Lines, and JSON that holds a list of articles. The content tells which, since names often lie."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from copydesk.errors import InputError
from copydesk.files.columns import Column
from copydesk.files.limits import MAX_WHOLE_BYTES, too_large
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
    if opens_document or (not named_lines and _parse(number, first, column)[0].fault):
        whole = "\n" * (number - 1) + first + text.read(MAX_WHOLE_BYTES + 1 - len(first))
        yield from _read_document(whole, column)
        return
    for at, line in filled_text_lines(chain([first], lines_of(text)), number):
        yield from _parse(at, line, column, may_wrap=at == number)


def _read_document(whole: str, column: Column) -> Iterator[RawRow]:
    if len(whole) > MAX_WHOLE_BYTES:
        raise too_large("The JSON file", MAX_WHOLE_BYTES, "Use JSON Lines, which has no limit.")
    if not is_encodable(whole):
        raise InputError("unreadable_file", "The file mixes encodings. Save it as UTF-8.")
    try:
        value = _DECODER.decode(whole)
    except (ValueError, RecursionError) as error:
        raise InputError("unreadable_file", _not_json("The file", error)) from None
    for number, item in enumerate(
        value if isinstance(value, list) else _wrapped(value, column) or [value], 1
    ):
        yield _record(number, item, column)


def _parse(number: int, line: str, column: Column, *, may_wrap: bool = False) -> list[RawRow]:
    if not is_encodable(line):
        return [RawRow(number, {}, UNDECODABLE)]
    try:
        value = _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        return [RawRow(number, {}, _not_json("This line", error, within_line=True))]
    if may_wrap and (items := _wrapped(value, column)):
        return [_record(place, item, column) for place, item in enumerate(items, 1)]
    return [_record(number, value, column)]


def _wrapped(value: Any, column: Column) -> list[Any]:
    """The articles of an object such as {"articles": [...]}, if it is one."""
    if not isinstance(value, dict) or any(isinstance(value[name], str) for name in column.candidates(value)):
        return []
    lists = [
        items
        for items in value.values()
        if isinstance(items, list)
        and any(isinstance(item, dict) and column.candidates(item) for item in items)
    ]
    return lists[0] if len(lists) == 1 else []


def _record(number: int, value: Any, column: Column) -> RawRow:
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
        near = error.doc[max(0, error.pos - 10) : error.pos + 10].strip()
        return f"{what} is not valid JSON: {error.msg.removesuffix(' at')} at {place}, near {near!a}."
    cause = (
        "its values are nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    )
    return f"{what} cannot be read as JSON: {cause}."
