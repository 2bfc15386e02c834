"""Finds the HTML in a text that a browser would not show: tags, comments and hidden elements.

An HTML parser will not do here. It gives no offsets, and it takes "a <b and c" or a "<script>" in a story
about the web for markup that hides the rest. So only what is well formed counts, and only what ends hides.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from copydesk.text.edits import Edit

# No "<" may stand outside quote marks, so that failed matches cannot read one stretch again and again.
_ATTRIBUTE = r"""([\w:@.-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"'<>]*+))?+"""
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_NAME = r"[A-Za-z][A-Za-z0-9:-]*+"
_MARKUP = re.compile(
    rf"<(?P<end>/)?(?P<name>{_NAME})(?P<attributes>(?:\s(?:[\s/]*+{_ATTRIBUTE})*+)?+)[\s/]*+>"
    r"|(?P<comment><!--)|<!\[CDATA\[|\]\]>|<[!?][\[A-Za-z][^<>]*+>|(?P<entity>&#?\w{2,8};)"
)
_END_TAG = re.compile(rf"</({_NAME})\s*+>")
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+(?:hidden|collapse)"
    r"|(?:opacity|font-size)\s*+:\s*+0(?:\.0++)?[a-z%]*+)\s*+(?:[;!]|$)",
    re.IGNORECASE,
)

# These four groups are from the HTML standard's sections on syntax and rendering.
_RAW_TEXT = {"iframe", "noembed", "noframes", "noscript", "script", "style", "title"}
_NEVER_SHOWN = _RAW_TEXT | {"datalist", "rp", "template"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5"),
    *("h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
_ENDED_BY_A_SIBLING = {"dd", "dt", "li", "option", "td", "th", "tr"}


def is_hidden(name: str, attributes: Mapping[str, str]) -> bool:
    """Whether a browser hides this element and all that is in it, whatever the style sheets say."""
    return (
        name in _NEVER_SHOWN
        or ("hidden" in attributes and attributes["hidden"] != "until-found")
        or (name == "dialog" and "open" not in attributes)
        or bool(_HIDING_STYLE.search(attributes.get("style", "")))
    )


def markup(text: str) -> list[Edit]:
    """Edits that leave what a browser would show of `text`, with a line break where it starts a new block."""
    if "<" not in text and "&" not in text:
        return []
    last_end_tags = {match[1].lower(): match.start() for match in _END_TAG.finditer(text)}
    last_comment_end = text.rfind("-->")
    elements = _Elements()
    position = 0
    while match := _MARKUP.search(text, position):
        start, position = match.span()
        if match["name"]:
            name, attributes = match["name"].lower(), dict(_attributes(match["attributes"]))
            ends = last_end_tags.get(name, -1) >= position
            if match["end"]:
                elements.end(name, start, position)
            elif name in _RAW_TEXT and ends and text[start - 1 : start] != "`":
                position = next(
                    tag.end() for tag in _END_TAG.finditer(text, position) if tag[1].lower() == name
                )
                elements.edits.append((start, position, ""))
            elif ends or name in _VOID or not _reads_as_prose(attributes):
                elements.start(
                    name, start, position, hides=name not in _RAW_TEXT and is_hidden(name, attributes)
                )
        elif match["comment"]:
            if last_comment_end > start:
                position = text.index("-->", start + 2) + 3
            elements.edits.append((start, position, ""))
        elif not match["entity"]:
            elements.edits.append((start, position, ""))
        elif html.unescape(match[0]).isspace():
            elements.edits.append((start, position, " "))
    return elements.edits


def _attributes(source: str) -> Iterator[tuple[str, str]]:
    # Backwards, since the first of two attributes with one name is the one that counts.
    for name, value in reversed(_ATTRIBUTES.findall(source)):
        yield name.lower(), html.unescape(value.strip("\"'"))


def _reads_as_prose(attributes: Mapping[str, str]) -> bool:
    """Whether a tag is rather some words between angle brackets, as in <<No lo sé>>."""
    return bool(attributes) and "hidden" not in attributes and not any(attributes.values())


class _Elements:
    """The elements that are open, and the edits so far. When a hidden one ends, one edit replaces all within it."""

    def __init__(self) -> None:
        self.edits: list[Edit] = []
        # Each one's name and, if it is hidden, the place of its start tag among the edits.
        self._open: list[tuple[str, int | None]] = []
        self._counts: Counter[str] = Counter()

    def start(self, name: str, start: int, end: int, *, hides: bool) -> None:
        last = self._open[-1][0] if self._open else None
        if (last == "p" and name in _BLOCKS) or (last == name and name in _ENDED_BY_A_SIBLING):
            self._close(start)
        if name not in _VOID:
            self._open.append((name, len(self.edits) if hides else None))
            self._counts[name] += 1
        self.edits.append((start, end, _gap(name)))

    def end(self, name: str, start: int, end: int) -> None:
        still_open = self._counts[name] - 1
        while 0 <= still_open < self._counts[name]:
            self._close(start)
        self.edits.append((start, end, _gap(name)))

    def _close(self, end: int) -> None:
        name, first_edit = self._open.pop()
        self._counts[name] -= 1
        if first_edit is not None:
            self.edits[first_edit:] = [(self.edits[first_edit][0], end, "")]


def _gap(name: str) -> str:
    return "\n" if name in _BLOCKS or name == "br" else ""
