"""Records as a table for a person to read, with the suspect passages in colour."""

import re
from collections.abc import Iterable
from typing import IO, Any

from rich.console import Console
from rich.text import Text

from copydesk.errors import CopydeskError
from copydesk.files.columns import by_folded_name
from copydesk.files.row import InputRow
from copydesk.files.write import to_record
from copydesk.model.verdict import Verdict

_COLUMNS = "{:<5}  {:>7}  {:<16}  {:<10}  {:>6}  "
_LABEL_STYLES = {"fake": "bold red", "real": "green"}
_TITLES = ("title.rendered", "title", "headline")
_OPENING_CHARS = 200
_SHOWN_FEATURES = 5
# Escape codes and direction overrides in an article must not reach the terminal.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def to_table_record(row: InputRow, result: Verdict | CopydeskError) -> dict[str, Any]:
    """What `write_table` shows of a row."""
    record = to_record(InputRow(row.text, {}, row.source), result)
    title = next(filter(None, (by_folded_name(row.fields, name) for name in _TITLES)), None)
    return record | {"opening": str(title or row.text or "")[:_OPENING_CHARS]}


def printable(text: str) -> str:
    """`text` with a space for each control character but the newline, so offsets still hold."""
    return _CONTROL.sub(" ", text)


def write_table(records: Iterable[dict[str, Any]], text: IO[str]) -> None:
    """Prints each row as it comes, so the columns have fixed widths."""
    console = Console(file=text, highlight=False)
    for number, record in enumerate(records):
        if number == 0:
            header = _COLUMNS.format("Label", "P(fake)", "Finding", "Confidence", "Words") + "Article"
            console.print(Text(header, "bold"))
        console.print(_line(record, console.width), soft_wrap=True)
        if "passages" in record:
            _explain(record, console)


def _line(record: dict[str, Any], width: int) -> Text:
    source = _one_line(record["source"])
    if error := record.get("error"):
        return Text.assemble(("error  ", "bold yellow"), f"{source}: {_one_line(error['message'])}")
    label, probability = record["label"], _percent(record["probability_fake"])
    cells = (label, probability, record["finding"], record["confidence"], f"{record['words']:,}")
    line = Text(_COLUMNS.format(*cells) + source)
    line.stylize(_LABEL_STYLES[label], 0, len(label))
    if width - line.cell_len > 10:
        line.append(f"  {_one_line(record['opening'])}", "dim")
        line.truncate(width, overflow="ellipsis")
    return line


def _explain(record: dict[str, Any], console: Console) -> None:
    article = Text(printable(record["text"]))
    for passage in record["passages"]:
        article.stylize("black on yellow", passage["start"], passage["end"])
    if console.color_system is not None and not console.no_color:
        console.print()
        console.print(article)
    else:
        for passage in record["passages"]:
            console.print(Text(f"> {_one_line(article.plain[passage['start'] : passage['end']])}"))
    console.print()
    for reason in record["reasons"]:
        console.print(Text(_one_line(reason)))
    for feature in record["features"][:_SHOWN_FEATURES]:
        towards = "fake" if feature["contribution"] > 0 else "real"
        push = (f"{feature['contribution']:+7.2f} towards {towards}", _LABEL_STYLES[towards])
        console.print(Text.assemble(push, f"  {feature['name']} ({feature['kind']}): {feature['value']:.3g}"))
    console.print()


def _percent(probability: float) -> str:
    return "<0.1%" if probability < 0.001 else ">99.9%" if probability > 0.999 else f"{probability:.1%}"


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
