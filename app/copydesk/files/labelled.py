"""Labelled articles for training and evaluation, from the same readers as everything else."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.cmu import OPENER, labels_beside
from copydesk.files.columns import Column, by_folded_name, fold, text_column_named
from copydesk.files.example import LABELS, Example
from copydesk.files.grid import HEAD_ROWS, is_blank
from copydesk.files.read import Document, InputRow, read_file

_WORDS = {
    **{label: label for label in LABELS},
    **dict.fromkeys(("true", "genuine", "verdadero", "verdadera", "verdadeiro", "verdadeira"), "real"),
    **dict.fromkeys(("false", "falso", "falsa"), "fake"),
}
_YES = ("1", "true", "yes", "y", "t", "si", "verdadero", "verdadeiro", "sim")
_NO = ("0", "false", "no", "n", "f", "falso", "nao")
# A column that asks a question, with what yes and no then mean.
_QUESTIONS = {
    prefix + word: answers
    for words, answers in {
        ("fake", "fakenews", "false", "falso", "falsa"): ("fake", "real"),
        ("real", "true", "verdadero", "verdadera"): ("real", "fake"),
        ("generated",): ("generated", "real"),
        ("fabricated",): ("fabricated", "real"),
    }.items()
    for word in words
    for prefix in ("", "is", "es")
}
_LABEL_NAMES = (
    ("label", "labels", "etiqueta"),
    tuple(_QUESTIONS),
    ("class", "clase", "target", "verdict", "veracity", "veredicto"),
    ("category", "categoria"),
)


def read_labelled(
    paths: Iterable[Path], *, text_column: str | None = None, label_column: str | None = None
) -> Iterator[Example]:
    """The labelled articles of tables and of the tables in folders, lazily and in order.

    Raises InputError, naming the file and row, at a bad row or an unknown label.
    """
    named = [Path(path) for path in paths]
    formats.check_exist(named)
    for path in formats.walk(named, is_table):
        rows = _good_rows(path, text_column)
        if _is_cmu(path):
            yield from _cmu_examples(path, rows)
        elif not _is_cmu_labels(path):
            yield from _examples(path, rows, text_column, Column("label", _LABEL_NAMES, label_column))


def is_table(path: Path) -> bool:
    is_unread_table = formats.split_name(path.name)[1] in formats.UNREAD_TABLES
    return formats.format_by_name(path.name) in formats.TABLES or is_unread_table or _is_cmu(path)


def _is_cmu(path: Path) -> bool:
    if path.suffix.lower() != ".dat" or not path.is_file():
        return False
    with path.open("rb") as file:
        return OPENER.encode() in file.read(64)


def _is_cmu_labels(path: Path) -> bool:
    return path.name.endswith("Labels.dat") and _is_cmu(
        path.with_name(path.name.replace("Labels.dat", ".dat"))
    )


def _good_rows(path: Path, text_column: str | None) -> Iterator[tuple[str, InputRow]]:
    where = str(path)
    try:
        for row in read_file(path, text_column=None if _is_cmu(path) else text_column):
            if isinstance(row, Document):
                raise InputError("no_label_column", "Labels need a table, with a text and a label column.")
            if row.text is None:
                where = row.source
                raise row.error or AssertionError(row.source)
            yield row.text, row
    except InputError as error:
        raise InputError(error.code, f"{where}: {error.message}") from None


def _cmu_examples(path: Path, rows: Iterator[tuple[str, InputRow]]) -> Iterator[Example]:
    labels = labels_beside(path)
    for number, (article, label) in enumerate(zip_longest(rows, labels), 1):
        if article is None or label is None:
            fewer = "fewer" if article is None else "more"
            raise InputError("bad_row", f"{path} has {fewer} articles than its {len(labels):,} labels.")
        name = f"{path.stem}-{number}"
        yield Example(article[0], label, path.stem, id=name, group=name, language="en")


def _examples(
    path: Path, rows: Iterator[tuple[str, InputRow]], text_column: str | None, label: Column
) -> Iterator[Example]:
    head = list(islice(rows, HEAD_ROWS))
    names = {fold(name): name for _, row in reversed(head) for name in row.fields}.values()
    try:
        label_name = label.find(names)
    except InputError as error:
        raise InputError(error.code, f"{path}: {error.message}") from None
    taken = {fold(name) for name in (label_name, *text_column_named(text_column).candidates(names))}
    _check_sense(label_name, [row for _, row in head])
    source = formats.split_name(path.name)[0]
    for number, (text, row) in enumerate(chain(head, rows), 1):
        fields = {name.lower(): value for name, value in row.fields.items() if fold(name) not in taken}
        name, group = _pop(fields, "id"), _pop(fields, "group")
        language = _pop(fields, "lang") or _pop(fields, "language") or _pop(fields, "idioma")
        yield Example(
            text,
            _label(by_folded_name(row.fields, label_name), label_name, row.source),
            source,
            id=name or f"{source}-{number}",
            # Ids such as 1, 2, 3 recur from file to file, so they cannot stand for a group.
            group=group or f"{source}#{number}",
            language=language and language.lower().replace("_", "-").partition("-")[0],
            fields=fields,
        )


def _check_sense(column: str, head: list[InputRow]) -> None:
    """True means real under 'label', but might mean fake under a name such as 'hoax'."""
    values = [by_folded_name(row.fields, column) for row in head]
    is_known = Column("label", _LABEL_NAMES).candidates([column])
    if not is_known and all(fold(str(value)) in ("true", "false") for value in values):
        raise _ambiguous(values[0], column, head[0].source)


def _ambiguous(value: object, column: str, where: str) -> InputError:
    return InputError(
        "ambiguous_label",
        f"{where}: The label {value!r} could mean real or fake. Write 'real' and 'fake', or rename the "
        f"column {column!r} to 'is_fake' or 'is_real', to say what 1 or yes means.",
    )


def _pop(fields: dict[str, Any], name: str) -> str | None:
    value = fields.pop(name, None)
    return None if is_blank(value) else _spelled(value)


def _spelled(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _label(value: object, column: str, where: str) -> str:
    spelled = _spelled(value).removesuffix(".0")
    word = fold(spelled) if any(map(str.isalpha, spelled)) else spelled
    if (answers := _QUESTIONS.get(fold(column))) and word in _YES + _NO:
        return answers[word in _NO]
    if word in _WORDS:
        return _WORDS[word]
    if word in _YES + _NO:
        raise _ambiguous(value, column, where)
    found = "missing" if is_blank(value) else f"{value!r:.60}"
    raise InputError(
        "unknown_label",
        f"{where}: The label in column {column!r} is {found} but must be one of {', '.join(LABELS)}. "
        "If the labels are in another column, name it with --label-column.",
    )
