"""Web archives: the pages of a WARC file, and the extracted texts of a WET file."""

from collections.abc import Iterator
from typing import IO, Any

from warcio.archiveiterator import WARCIterator

from copydesk.errors import InputError
from copydesk.files.documents import Document, as_declared
from copydesk.files.limits import MAX_HTML_CHARS, too_large
from copydesk.files.row import InputRow, json_safe

_FORMATS = {"text/html": "html", "application/xhtml+xml": "html", "application/pdf": "pdf"}
_FIELDS = {"id": "WARC-Record-ID", "url": "WARC-Target-URI", "date": "WARC-Date"}


def records_in(stream: IO[bytes]) -> WARCIterator:
    records = WARCIterator(stream)
    # Otherwise warcio prints what follows a record of the wrong length, which is article text.
    records.INC_RECORD = ""
    return records


def read_archive(name: str, stream: IO[bytes]) -> Iterator[InputRow | Document]:
    """Each text or page, numbered by its place among all the records. Requests and images are passed over."""
    records = records_in(stream)
    for number, record in enumerate(records, 1):
        if (form := _format_of(record)) is None:
            continue
        source = f"{name}:{number}"
        fields = json_safe({field: record.rec_headers.get_header(key) for field, key in _FIELDS.items()})
        try:
            data = _content(record, records)
        except InputError as error:
            yield InputRow(None, fields, source, error, number)
            continue
        if form != "text":
            yield Document(source, form, as_declared(data, _content_type(record)), fields, number)
        elif (text := data.decode(errors="replace")).strip():
            yield InputRow(text, fields | {"text": text}, source, None, number)
        else:
            yield InputRow(None, fields, source, InputError("no_words", "This record has no text."), number)


def _content_type(record: Any) -> str:
    return (record.http_headers or record.rec_headers).get_header("Content-Type") or ""


def _format_of(record: Any) -> str | None:
    if record.rec_type == "conversion":
        return "text"
    is_page = record.rec_type == "resource" or (
        record.rec_type == "response"
        and record.http_headers
        and record.http_headers.get_statuscode() == "200"
    )
    return _FORMATS.get(_content_type(record).partition(";")[0].strip().lower()) if is_page else None


def _content(record: Any, records: WARCIterator) -> bytes:
    content = record.content_stream()
    packing = ((record.http_headers and record.http_headers.get_header("Content-Encoding")) or "").lower()
    if packing in ("br", "zstd", "compress"):
        raise InputError("unsupported_format", f"This page is packed with {packing}, which is not read.")
    data = content.read(MAX_HTML_CHARS + 1)
    if len(data) > MAX_HTML_CHARS:
        raise too_large("This record", MAX_HTML_CHARS, "Remove it from the archive.")
    faults = records.err_count
    records.read_to_end()
    if records.err_count > faults or record.raw_stream.tell() != record.length:
        raise InputError("bad_row", "This record is cut short, or its Content-Length is wrong.")
    return bytes(data)
