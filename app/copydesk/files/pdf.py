"""The text of a PDF, without the heads and feet of its pages."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from copydesk.errors import InputError
from copydesk.files.capped import decode_capped
from copydesk.files.limits import MAX_PDF_CONTENT_BYTES
from copydesk.files.row import json_safe
from copydesk.text.edits import Edited
from copydesk.text.hyphens import broken_words

# A running line stands on this share of the pages or more. Left and right pages may each have their own.
_RUNNING_SHARE = 0.4
_RUNNING_LINES = 6
_BREAK_IN_A_COMPOUND = re.compile(r"(?<=\w-) ?\n(?=\w)")
_NUMBER = re.compile(r"\d+")


def extract_pages(data: bytes) -> str:
    pages = list(
        decode_capped(
            "copydesk.files.pdf_pages", io.BytesIO(data), MAX_PDF_CONTENT_BYTES, "Send its text instead."
        )
    )
    text = json_safe((_without_running_lines(pages) or "\n".join(pages)).strip())
    if not text:
        raise InputError("no_words", "The PDF has no text layer. If it is a scan, run OCR on it first.")
    return _BREAK_IN_A_COMPOUND.sub("", Edited(text).edit(broken_words(text)).text)


def _without_running_lines(pages: Sequence[str]) -> str:
    """The pages' lines, less those at a page's start or end that recur, but for their numbers, on other pages."""
    lines = [[line for line in page.splitlines() if line.strip()] for page in pages]
    shapes = [[_NUMBER.sub("0", " ".join(line.split())) for line in page] for page in lines]
    pages_with = Counter(shape for page in shapes for shape, count in Counter(page).items() if count == 1)

    def running(edge: list[str]) -> int:
        enough = max(2, _RUNNING_SHARE * len(pages))
        return len(list(takewhile(lambda shape: pages_with[shape] >= enough, edge[:_RUNNING_LINES])))

    return "\n".join(
        line
        for page, shape in zip(lines, shapes, strict=True)
        for line in page[running(shape) : len(page) - running(shape[::-1])]
    )
