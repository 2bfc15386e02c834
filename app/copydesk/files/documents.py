"""A file that is one article, and its text."""

import re
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

from copydesk.errors import InputError
from copydesk.files.row import InputRow
from copydesk.files.streams import as_input_error, decode

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n[\w-]+ *[:=].*?\n\1[ \t]*\n", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Document:
    """One article, still in its format. Extracting its text costs more than scoring it, so workers do that.

    A page of a web archive has `fields` and a `number`, as a table's row does.
    """

    source: str
    format: str
    data: bytes = field(repr=False)
    fields: dict[str, Any] = field(default_factory=dict)
    number: int | None = None

    def to_row(self) -> InputRow:
        try:
            with as_input_error():
                text = extract_text(self.data, self.format)
        except InputError as error:
            return InputRow(None, self.fields, self.source, error, self.number)
        return InputRow(text, self.fields, self.source, None, self.number)


def as_declared(data: bytes, content_type: str) -> bytes:
    """Text in the charset that its Content-Type declares, as marked UTF-8. Anything else stays as it is."""
    header = Message()
    header["Content-Type"] = content_type
    try:
        return data.decode(header.get_content_charset("")).removeprefix("\ufeff").encode("utf-8-sig")
    except (LookupError, ValueError):
        return data


def extract_text(data: bytes, form: str) -> str:
    """`form` is one of `formats.DOCUMENTS`. Each format's library is imported when it is first needed."""
    if form == "html":
        from copydesk.files.html import extract_article

        return extract_article(data)
    if form == "docx":
        from copydesk.files.word import extract_body

        return extract_body(data)
    if form == "pdf":
        from copydesk.files.pdf import extract_pages

        return extract_pages(data)
    text = decode(data)
    if 100 * text.count("\0") > len(text) + 100:
        raise InputError("unreadable_file", "The file holds binary data, not text.")
    if form == "markdown":
        return _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", text))
    return text
