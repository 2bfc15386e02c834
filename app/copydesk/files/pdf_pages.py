"""The text layer of each page of a PDF. It runs in a process whose memory is capped."""

import logging
from collections.abc import Iterator
from typing import IO, Any

import pypdf
from pypdf.errors import LimitReachedError
from pypdf.generic import StreamObject

from copydesk.errors import InputError
from copydesk.files.limits import MAX_PDF_CONTENT_BYTES, MAX_PDF_PAGES, too_large

# pypdf logs each flaw that it repairs, sometimes with a piece of the document.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

# Even an empty form takes about as long to draw as this much content.
_LEAST_FORM_BYTES = 256


def decode(stream: IO[bytes], ceiling: int | None) -> Iterator[str]:
    """Each page's text. `ceiling` limits the unpacked content, where a form counts each time that it is drawn."""
    limit = ceiling or MAX_PDF_CONTENT_BYTES
    # Past its own limits on forms and operators pypdf leaves text out in silence, so ours must come first.
    with pypdf.apply_configuration(
        zlib_maximum_output_length=limit,
        stream_parsing_work_maximum_count=limit,
        xform_maximum_invocations_per_extraction=limit,
    ):
        content = _Content(limit)
        try:
            pages = _open(stream).pages
            for page in pages:
                content.count(page.get_contents())
            yield from map(content.text_of, pages)
        except LimitReachedError:
            raise content.refusal() from None


def _open(stream: IO[bytes]) -> pypdf.PdfReader:
    document = pypdf.PdfReader(stream)
    if document.is_encrypted and not document.decrypt(""):
        raise InputError("unreadable_file", "The PDF needs a password. Save a copy without one.")
    if len(document.pages) > MAX_PDF_PAGES:
        raise InputError(
            "file_too_large", f"The PDF has {len(document.pages):,} pages and the limit is {MAX_PDF_PAGES:,}."
        )
    return document


class _Content:
    """Counts the content that pypdf is about to parse, following it into each form that a page draws."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._drawing: list[Any] = []

    def text_of(self, page: pypdf.PageObject) -> str:
        self._drawing = [page]
        return page.extract_text(visitor_operand_before=self._enter, visitor_operand_after=self._leave)

    def count(self, content: StreamObject | None, least: int = 0) -> None:
        try:
            self._size += 0 if content is None else max(len(content.get_data()), least)
        except LimitReachedError:
            self._size += self._limit + 1
        self._check()

    def refusal(self) -> InputError:
        return too_large("Unpacked, the PDF's text and drawing", self._limit)

    def _check(self) -> None:
        if self._size > self._limit:
            raise self.refusal()

    def _enter(self, operator: bytes, operands: list[Any], *matrices: object) -> None:
        if operator != b"Do":
            return
        try:
            drawn = self._drawing[-1].get_inherited("/Resources")["/XObject"][operands[0]]
            is_form = isinstance(drawn, StreamObject) and drawn["/Subtype"] != "/Image"
        except (LookupError, TypeError):
            drawn, is_form = None, False
        if is_form:
            self.count(drawn, _LEAST_FORM_BYTES)
        self._drawing.append(drawn)

    def _leave(self, operator: bytes, *rest: object) -> None:
        if operator == b"Do":
            self._drawing.pop()
            # pypdf swallows what is raised inside a form.
            self._check()
