"""Finding a column by its name, however it is typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from copydesk.errors import InputError
from copydesk.files.prose import length_of

_LISTED = 30
_LONGEST_NAME = 200
_LONGEST_QUOTED = 120
_NESTED_NAMES = 2


class ColumnError(InputError):
    """A table whose column must be named. `columns` are the ones to choose from, in full."""

    def __init__(self, code: str, message: str, columns: tuple[str, ...] = ()) -> None:
        super().__init__(code, message)
        self.columns = columns

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "columns": list(self.columns)}


def fold(name: str) -> str:
    """A name without case, accents, spaces or punctuation: 'Article Text ' and 'article_text' are one."""
    return _fold(name[:_LONGEST_NAME])


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name).casefold()) or name.strip()


@dataclass(frozen=True)
class Column:
    """A column to look for. `usual` holds folded names in ranks, the surest first; `given` overrides them."""

    role: str
    usual: Sequence[Sequence[str]]
    given: str | None = None

    def candidates(self, names: Iterable[str]) -> list[str]:
        """The names of the best rank that any of them has."""
        names = list(names)
        if self.given in names:
            return [self.given]
        for rank in self.usual if self.given is None else [[fold(self.given)]]:
            if found := [name for name in names if fold(name) in rank]:
                return found
        return []

    def find(self, names: Iterable[str]) -> str:
        """The one column that fits, or an error that lists the columns."""
        names = list(names)
        found = self.candidates(names)
        if len(found) == 1:
            return found[0]
        raise self.not_found(names, found)

    def surest(self) -> "Column":
        return replace(self, usual=self.usual[:1])

    def not_found(self, names: Sequence[str], rivals: Sequence[str] = (), why: str = "") -> ColumnError:
        if rivals:
            cause = f"The {self.role} could be in {' or '.join(map(_quoted, rivals[:_LISTED]))}{why}."
        elif self.given is not None:
            cause = f"There is no column {self.given!r}."
        else:
            cause = f"Cannot tell which column holds the {self.role}."
        listed = ", ".join(map(_quoted, names[:_LISTED])) + (", ..." if names[_LISTED:] else "")
        return ColumnError(
            f"no_{self.role}_column",
            f"{cause} The columns are: {listed or 'none'}. "
            f"Name one with --{self.role}-column, or head it '{self.role}'.",
            tuple(names),
        )


def _quoted(name: str) -> str:
    """Messages get logged, so a heading that may be a piece of an article stays out of them."""
    is_sentence = length_of(name).is_prose and name.rstrip('"”').endswith(".")
    return (
        f"one with a heading of {len(name):,} characters"
        if is_sentence or len(name) > _LONGEST_QUOTED
        else repr(name)
    )


def text_column_named(given: str | None) -> Column:
    usual = (
        ("text", "texto"),
        ("articletext", "articlebody", "fulltext", "maintext", "bodytext", "newstext", "contentrendered"),
        ("body", "content", "contents", "article", "story", "contenido", "cuerpo", "articulo", "noticia"),
    )
    return Column("text", usual, given)


def flattened(fields: dict[str, Any], depth: int = _NESTED_NAMES) -> dict[str, Any]:
    """The values of nested objects under dotted names, such as WordPress's `content.rendered`."""
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, dict) and value and depth:
            flat |= {f"{name}.{inner}": item for inner, item in flattened(value, depth - 1).items()}
        else:
            flat[name] = value
    return flat


def by_folded_name(fields: dict[str, Any], name: str) -> object:
    """The value under `name`, which may be dotted, and which rows of a JSON file need not all spell alike."""
    if name in fields:
        return fields[name]
    if name in (flat := flattened(fields)):
        return flat[name]
    return next((value for key, value in flat.items() if fold(key) == fold(name)), None)
