"""E-mail, and web pages saved as MHTML, which is the same format."""

import email.policy
from collections.abc import Callable, Iterator
from email.message import EmailMessage, MIMEPart
from typing import cast

from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.documents import Document, as_declared
from copydesk.files.limits import MAX_MAIL_LINES, MAX_MAIL_PARTS
from copydesk.files.prose import length_of
from copydesk.files.row import InputRow, json_safe
from copydesk.files.streams import decode
from copydesk.model.options import FEW_WORDS

Items = Iterator[InputRow | Document]
# Takes an attachment's source, its file name and its bytes.
AttachmentReader = Callable[[str, str, bytes], Items]


def read_mail(name: str, data: bytes, read_attachment: AttachmentReader) -> Items:
    """Each attached document, table or message, and the body unless it is only a short note that goes with them."""
    return _read_message(name, _parse(data), read_attachment)


def read_saved_page(name: str, data: bytes) -> Items:
    if (page := _body(name, _parse(data), "html")) is None:
        raise InputError("unreadable_file", "The file holds no web page. Save the page again, as HTML.")
    yield page


def _parse(data: bytes) -> EmailMessage:
    # The parser keeps an object for each line and each part.
    if data.count(b"\n") + data.count(b"\r") > 2 * MAX_MAIL_LINES or data.count(b"\n--") > MAX_MAIL_PARTS:
        raise InputError(
            "file_too_large",
            f"The file is past the limit of {MAX_MAIL_LINES:,} lines or {MAX_MAIL_PARTS:,} parts. "
            "Save the article as a file of its own.",
        )
    message = email.message_from_bytes(
        data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
    )
    if not message.keys() or (message.get_content_maintype() == "multipart" and not message.is_multipart()):
        raise ValueError("It has no headers, or none of the parts that they promise.")
    return message


def _read_message(name: str, message: EmailMessage, read_attachment: AttachmentReader) -> Items:
    plain, html = _body(name, message, "plain"), _body(name, message, "html")
    # The plain version may only say to look at the other.
    body = plain if plain and (html is None or _is_long(decode(plain.data))) else html
    attached = list(_attachments(message))
    if body is None and not attached:
        raise InputError("no_words", "The message has no text, and no attachment of a kind that is read.")
    if body and (not attached or _is_long(body.to_row().text)):
        yield body
    for filename, part in attached:
        if part.get_content_type() == "message/rfc822":
            yield from _read_message(f"{name}[{filename}]", part.get_content(), read_attachment)
        else:
            yield from read_attachment(f"{name}[{filename}]", filename, _content(part))


def _is_long(text: str | None) -> bool:
    return length_of(text).words >= FEW_WORDS


def _body(name: str, message: EmailMessage, subtype: str) -> Document | None:
    if (part := message.get_body((subtype,))) is None or part.get_filename():
        return None
    return Document(name, "html" if subtype == "html" else "text", _content(part))


def _attachments(part: MIMEPart) -> Iterator[tuple[str, MIMEPart]]:
    """Signed mail and Apple Mail put attachments in nested parts."""
    filename = json_safe(part.get_filename() or "")
    if part.get_content_type() == "message/rfc822":
        yield filename or "message", part
    elif part.is_multipart():
        for inner in part.iter_parts():
            yield from _attachments(inner)
    elif formats.may_hold_articles(filename):
        yield filename, part


def _content(part: MIMEPart) -> bytes:
    data = cast(bytes, part.get_payload(decode=True))
    return as_declared(data, part.get("Content-Type", "")) if part.get_content_maintype() == "text" else data
