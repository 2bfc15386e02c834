"""The format of a run's output, and writing its records in that format."""

import io
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.streams import packed
from copydesk.files.terminal import printable, write_table
from copydesk.files.write import csv_columns, flat_record, write_csv

_SUFFIXES = {
    "table": (".txt",),
    "jsonl": formats.TABLES["jsonl"],
    "csv": (".csv",),
    "parquet": formats.TABLES["parquet"],
    "xlsx": (".xlsx",),
}
_BINARY = ("parquet", "xlsx")


class OutputFormat(NamedTuple):
    name: str
    compression: str | None = None

    @property
    def needs_every_row(self) -> bool:
        """Whether it starts with its columns, of which the last row may bring a new one."""
        return self.name not in ("table", "jsonl")


def choose_format(given: str | None, output: Path | None) -> OutputFormat:
    """The format that is `given`, or else the one that suits the output's name or standard output."""
    if output is None:
        name, last = given or ("table" if sys.stdout.isatty() else "jsonl"), ""
    else:
        suffix, last = formats.split_name(output.name)[1], output.suffix.lower()
        name = given or next((name for name, suffixes in _SUFFIXES.items() if suffix in suffixes), "")
    if name not in _SUFFIXES:
        raise InputError(
            "invalid_option",
            f"Cannot write {given or output}. End the name of the output in .jsonl, .csv, .parquet or .xlsx, "
            f"or give --format as one of {', '.join(_SUFFIXES)}.",
        )
    if name in _BINARY and last in formats.COMPRESSIONS:
        raise InputError("invalid_option", f"A {name} file is compressed already. Take {last} off its name.")
    if name in _BINARY and output is None and sys.stdout.isatty():
        raise InputError("invalid_option", f"A terminal cannot show {name}. Name a file with --output.")
    return OutputFormat(name, last[1:] if last in formats.COMPRESSIONS else None)


def write_output(
    form: OutputFormat, lines: Callable[[], Iterable[bytes]], file: IO[bytes], *, is_saved: bool
) -> None:
    """Writes the records that `lines` gives as JSON Lines. It is called again if the format `needs_every_row`."""

    def records() -> Iterable[dict[str, Any]]:
        return map(json.loads, lines())

    with packed(file, form.compression) as out:
        if form.name == "jsonl":
            out.writelines(lines())
        elif form.name == "parquet":
            from copydesk.files.parquet_output import write_parquet

            write_parquet(lambda: map(flat_record, records()), csv_columns(records()), out)
        elif form.name == "xlsx":
            from copydesk.files.xlsx_output import write_xlsx

            write_xlsx(map(flat_record, records()), csv_columns(records()), out)
        else:
            # Without the byte-order mark, Excel garbles accents.
            encoding = "utf-8-sig" if is_saved and form.name == "csv" else "utf-8"
            wrapper = _TerminalText if form.name == "csv" and file.isatty() else io.TextIOWrapper
            text = wrapper(out, encoding, newline="")
            try:
                if form.name == "csv":
                    write_csv(records(), csv_columns(records()), text)
                else:
                    write_table(records(), text)
            finally:
                text.detach()


class _TerminalText(io.TextIOWrapper):
    """Keeps an article's escape sequences from the terminal, which would obey them."""

    def write(self, text: str) -> int:
        return super().write(printable(text.replace("\r\n", "\n")))
