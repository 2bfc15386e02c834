"""Which format a file is in. Its name decides, and its content only where the name cannot."""

import io
import re
from typing import IO

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.cmu import OPENER
from copydesk.files.columns import Column
from copydesk.files.delimited import is_table
from copydesk.files.limits import MIB
from copydesk.files.streams import decode, peek, seekable, zip_names

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HTML = re.compile(
    r"(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|article|main|div|h1|p)\b", re.I
)
_JSON = re.compile(r'\{\s*"[^"]*"\s*:|\[\s*\{|\[\s*"(\\.|[^"\\])*("\s*(,|\]\s*$)|$)')
_MAIL = re.compile(r"([\w-]+:.*\n([ \t].*\n)*)*?(mime-version|message-id):", re.I)
_UNREAD_MARKUP = re.compile(r"\{\\rtf|<\?xml|<rss\b|<feed\b|%!PS|\\documentclass")


def identify(name: str, stream: IO[bytes], column: Column) -> tuple[str, IO[bytes]]:
    """The format, and the stream from its start. Raises InputError for a format that is not read."""
    head, stream = peek(stream, MIB // 4)
    if not head:
        raise InputError("empty_file", "The file is empty.")
    named, suffix = formats.format_by_name(name), formats.split_name(name)[1]
    if suffix == ".dat" and decode(head).lstrip().startswith(OPENER):
        return "cmu", stream
    if suffix and named is None:
        raise formats.unsupported(name)
    # A binary format's signature is no guess, so it overrules the name.
    if head.startswith(b"PK\x03\x04"):
        stream = seekable(stream)
        return _format_of_zip(stream), stream
    if head.startswith((b"%PDF-", b"PAR1\x15")):
        return "pdf" if head.startswith(b"%") else "parquet", stream
    if head.startswith(_OLD_OFFICE):
        if named not in ("workbook", None):
            raise InputError(
                "unsupported_format",
                "This Office file has a password or is in the format of 2003. "
                "Save it as .docx or .xlsx, with no password.",
            )
        return "workbook", stream
    if named not in ("text", None):
        return named, stream
    opening = decode(head).lstrip()
    if _UNREAD_MARKUP.match(opening) and not _HTML.match(opening):
        raise InputError("unsupported_format", "The file holds RTF, XML or the like. Save it as plain text.")
    if named is None and "\0" in opening:
        raise formats.unsupported(name)
    return _format_of_text(opening, column) if named is None else _as_article(opening, column), stream


def _format_of_zip(stream: IO[bytes]) -> str:
    members = zip_names(stream)
    folders = {member.partition("/")[0] for member in members}
    if "word" in folders:
        return "docx"
    if "xl" in folders or "content.xml" in members:
        return "workbook"
    raise formats.unsupported("archive.zip")


def _format_of_text(opening: str, column: Column) -> str:
    if opening.startswith(OPENER):
        return "cmu"
    if opening.startswith("WARC/1."):
        return "warc"
    if _JSON.match(opening):
        return "json"
    if _HTML.match(opening):
        return "html"
    if _MAIL.match(opening):
        return "mail"
    return "csv" if is_table(io.StringIO(opening, newline=""), column) else "text"


def _as_article(opening: str, column: Column) -> str:
    """A .txt file is never read as a table. But Excel saves tables under that name, and a table is no article."""
    if _JSON.match(opening) or is_table(io.StringIO(opening, newline=""), column, named_only=True):
        raise InputError(
            "unsupported_format",
            "A .txt file is read as one article, but this one holds a table. Rename it to .csv, .tsv or .json.",
        )
    return "text"
