"""Choosing the real articles to mirror."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from copydesk.errors import InputError
from copydesk.files.example import Example
from copydesk.files.labelled import read_labelled
from copydesk.files.read import read_rows


@dataclass
class Originals:
    """The chosen `articles`, each with a digest of its words as its id, and how many `unreadable` ones were met."""

    articles: list[Example] = field(default_factory=list)
    unreadable: int = 0
    first_error: str = ""


def choose_originals(
    files: Iterable[Path],
    count: int,
    *,
    text_column: str | None = None,
    labels: Mapping[Any, str] | None = None,
) -> Originals:
    """The `count` articles with the lowest ids: a fair draw, which a larger `count` only adds to."""
    found = Originals()
    chosen: dict[str, Example] = {}
    for path in files:
        for article in _real_articles(path, text_column, labels, found):
            # With a letter in front, no spreadsheet takes it for a number.
            name = "n" + hashlib.sha256(" ".join(article.text.split()).encode()).hexdigest()[:15]
            chosen.setdefault(name, replace(article, id=name))
            if len(chosen) > 2 * count:
                chosen = {name: chosen[name] for name in sorted(chosen)[:count]}
    found.articles = [chosen[name] for name in sorted(chosen)[:count]]
    if not chosen:
        raise InputError("no_articles", found.first_error or "There are no real articles to mirror.")
    return found


def _real_articles(
    path: Path, text_column: str | None, labels: Mapping[Any, str] | None, found: Originals
) -> Iterator[Example]:
    # A pipe can be read only once, so it is not searched for labels.
    if path.is_file():
        examples = read_labelled([path], text_column=text_column, labels=labels)
        try:
            first = list(islice(examples, 1))
        except InputError as error:
            # Labels such as 0 and 1 must not all pass for real. An archive's "category" is no label.
            if error.code == "ambiguous_label" or (labels and error.code != "no_label_column"):
                raise
        else:
            yield from (example for example in chain(first, examples) if example.is_real)
            return
    for row in read_rows([path], text_column=text_column):
        if row.text and row.text.strip():
            fields = {name.lower(): value for name, value in row.fields.items()}
            yield Example(row.text, "real", row.source, "", "", fields=fields)
        else:
            found.unreadable += 1
            found.first_error = found.first_error or f"{row.source}: {row.error or 'It has no words.'}"
