"""The transcripts of CMU's course 11-761: `~~~~~` opens an article, and a line is a sentence."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from copydesk.errors import InputError
from copydesk.files.row import RawRow
from copydesk.files.streams import filled_text_lines, lines_of, text_stream

OPENER = "~~~~~"
_LABELS = {"1": "real", "0": "ngram"}
_SENTENCE_MARK = re.compile(r"</?s>")


def read_transcripts(stream: IO[bytes]) -> Iterator[RawRow]:
    start, sentences = 0, list[str]()
    for number, line in filled_text_lines(lines_of(text_stream(stream))):
        if line.strip() == OPENER:
            if start:
                yield RawRow(start, {"text": "\n".join(sentences)})
            start, sentences = number, []
        elif sentence := _SENTENCE_MARK.sub("", line).strip():
            sentences.append(sentence)
    if start:
        yield RawRow(start, {"text": "\n".join(sentences)})


def labels_beside(path: Path) -> list[str]:
    """The labels of the articles in `X.dat`, from `XLabels.dat`."""
    beside = path.with_stem(f"{path.stem}Labels")
    if not beside.is_file():
        raise InputError("no_label_column", f"{path} has no labels. Put {beside.name} beside it.")
    values = beside.read_text("utf-8-sig", "replace").split()
    for number, value in enumerate(values, 1):
        if value not in _LABELS:
            raise InputError("unknown_label", f"{beside}:{number}: The label must be 0 or 1.")
    return [_LABELS[value] for value in values]
