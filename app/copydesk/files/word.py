"""The body of a Word document, with tracked changes accepted."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

from lxml import etree

from copydesk.files.limits import MAX_WORD_XML_BYTES, MIB, too_large

# Transitional and strict Office Open XML differ only in these.
_NAMESPACES = (
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "{http://purl.oclc.org/ooxml/wordprocessingml/main",
)
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Moved or deleted text, text boxes, which hold pull quotes and captions, tab stops, and former formatting.
_LEFT_OUT = ("moveFrom", "del", "txbxContent", "pPr", "rPrChange")


def extract_body(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        main = _parse(archive, "_rels/.rels", _MainPart())
        return _parse(archive, main, _Body()).strip()


def _parse(archive: zipfile.ZipFile, member: str, target: Any) -> str:
    """Streams a part past `target`. A tree of it would take twenty times its size."""
    # zipfile never reads past the size that a member declares.
    if archive.getinfo(member).file_size > MAX_WORD_XML_BYTES:
        raise too_large("Unpacked, the document's text and formatting", MAX_WORD_XML_BYTES)
    parser = etree.XMLParser(target=target, resolve_entities=False)
    with archive.open(member) as part:
        while block := part.read(MIB // 16):
            parser.feed(block)
    return str(parser.close())


class _MainPart:
    name = "word/document.xml"

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if attributes.get("Type", "").endswith("/officeDocument"):
            self.name = attributes["Target"].lstrip("/")

    def close(self) -> str:
        return self.name


class _Body:
    def __init__(self) -> None:
        self._text = io.StringIO()
        self._left_out = 0
        self._in_text = self._in_hidden_run = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = _word_name(tag)
        if self._left_out or name in _LEFT_OUT:
            self._left_out += 1
        elif name == "vanish":
            self._in_hidden_run = {"0", "false", "off"}.isdisjoint(attributes.values())
        elif name in _MARKS:
            self._text.write(_MARKS[name])
        self._in_text = name == "t" and not self._left_out and not self._in_hidden_run

    def data(self, text: str) -> None:
        if self._in_text:
            self._text.write(text)

    def end(self, tag: str) -> None:
        self._in_text = False
        if self._left_out:
            self._left_out -= 1
        elif _word_name(tag) in ("r", "sdtPr", "sdtEndPr"):
            self._in_hidden_run = False

    def doctype(self, *declaration: str) -> None:
        raise ValueError("Office files have no DTD, whose entities could expand without limit.")

    def close(self) -> str:
        return self._text.getvalue()


def _word_name(tag: str) -> str | None:
    namespace, _, name = tag.partition("}")
    return name if namespace in _NAMESPACES else None
