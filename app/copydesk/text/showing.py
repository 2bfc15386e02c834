"""The text that a reader sees, and where each chunk of it stands in the text that was sent.

These are the steps of cleaning that must look past one chunk. A text that needs none pays for one scan.
"""

import re

import numpy as np
from numpy.typing import NDArray

from copydesk.text.cleaning import CHUNK, CHUNK_CHARS, SHOWN_CHUNK
from copydesk.text.edits import Edited, Offsets
from copydesk.text.gaps import gaps
from copydesk.text.hashing import Keys
from copydesk.text.hyphens import HYPHENS, LINE_END, NO_VOCABULARY, broken_words
from copydesk.text.invisible import GAPS, zero_width
from copydesk.text.markup import markup

# It starts with one set of characters, which `re` can search for quickly.
_UNUSUAL = re.compile(f"[{HYPHENS}<>{GAPS}](?:(?<![{HYPHENS}])|{LINE_END})")


def plain_chunks(text: str) -> list[str] | None:
    """The chunks of `text`, if they can be cleaned one by one as they stand."""
    if _UNUSUAL.search(text):
        return None
    chunks = text.split()
    return chunks if max(map(len, chunks), default=0) <= CHUNK_CHARS else None


def show(text: str, vocabulary: Keys = NO_VOCABULARY) -> Edited:
    """`text` without markup or invisible characters, and with the words that lines break made whole."""
    shown = Edited(text)
    for step in (markup, zero_width):
        shown = shown.edit(step(shown.text))
    shown = shown.edit(gaps(shown.text, vocabulary))
    return shown.edit(broken_words(shown.text, vocabulary))


def source_chunks(text: str, shown: Edited, counts: NDArray[np.int64]) -> NDArray[np.int32]:
    """The chunk of `text` that each token came from, given the tokens in each chunk of `shown`."""
    sources, spans = _spans(CHUNK, text), _spans(SHOWN_CHUNK, shown.text)
    firsts = sources[:, 1].searchsorted(shown.origins(spans[:, 0]), side="right")
    lasts = sources[:, 0].searchsorted(shown.origins(spans[:, 1] - 1), side="right") - 1
    chunks = np.repeat(firsts, counts)
    # What is shown as one chunk may be several in the source, so its last token takes the last of them.
    several = counts > 1
    chunks[counts.cumsum()[several] - 1] = lasts[several]
    return chunks.astype(np.int32)


def _spans(chunk: re.Pattern[str], text: str) -> Offsets:
    return np.fromiter((match.span() for match in chunk.finditer(text)), np.dtype((np.int64, 2)))
