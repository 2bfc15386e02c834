"""Shards of JSON Lines or CSV, in which a row is one or more lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from copydesk.bulk.filtering.packing import compression_of, contents_of
from copydesk.bulk.filtering.rejections import Rejection, Rejections
from copydesk.errors import InputError
from copydesk.files.formats import split_name
from copydesk.files.row import json_safe
from copydesk.files.streams import filled_text_lines, lines_of, packed, text_stream
from copydesk.files.write import csv_columns, to_json_line, write_csv

# The last line of a quoted cell has an odd number of quotes, so it never matches.
_NO_CELLS = re.compile(r'(?:[\s,;|]|"")*')


def copy_kept(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    with contents_of(source) as contents, packed(file, compression_of(source)) as output:
        text = text_stream(contents)
        encoder = codecs.getincrementalencoder(text.encoding)("surrogateescape")  # type: ignore[attr-defined]
        for lines, rejection in _runs(text, rejections):
            if not rejection:
                output.writelines(map(encoder.encode, lines))


def copy_kept_json(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    """Rows of any other JSON are numbered otherwise, and could not be left out without rewriting the rest."""
    with contents_of(source) as contents:
        lines = (line for _, line in filled_text_lines(lines_of(text_stream(contents))))
        first = next(lines, "")
        if first.lstrip().startswith("[") or bool(first) + sum(1 for _ in lines) != rejections.rows:
            raise InputError(
                "unsupported_format", "It is JSON, but not JSON Lines. Put each row on a line of its own."
            )
    copy_kept(source, rejections, file)


def write_rejected_json(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    with packed(file, compression_of(source)) as output:
        output.writelines(map(to_json_line, _records(source, rejections)))


def write_rejected_csv(source: Path, rejections: Rejections, file: IO[bytes]) -> None:
    columns = csv_columns(_records(source, rejections))
    with packed(file, compression_of(source)) as output:
        text = io.TextIOWrapper(output, "utf-8", newline="")
        separator = "," if split_name(source.name)[1] == ".csv" else "\t"
        write_csv(_records(source, rejections), columns, text, separator=separator)
        text.detach()


def _records(source: Path, rejections: Rejections) -> Iterator[dict[str, Any]]:
    with contents_of(source) as contents:
        for lines, rejection in _runs(text_stream(contents), rejections):
            if record := rejection and rejection.record:
                # The fields of a row that could not be parsed are not all of it.
                is_broken = record.get("error", {}).get("code") == "bad_row"
                yield record | {"input_lines": json_safe("".join(lines))} if is_broken else record


def _runs(text: IO[str], rejections: Rejections) -> Iterator[tuple[Iterable[str], Rejection | None]]:
    """All the lines: those of each rejected row, and those between. A run is skipped if it is not read."""
    lines = lines_of(text)
    number = 1
    for rejection in rejections:
        yield (between := islice(lines, rejection.number - number)), None
        for _ in between:
            pass
        own = list(islice(lines, rejection.following and rejection.following - rejection.number))
        number = rejection.number + len(own)
        end = len(own)
        while end > 1 and _NO_CELLS.fullmatch(own[end - 1]):
            end -= 1
        yield own[:end], rejection
        yield own[end:], None
    yield lines, None
