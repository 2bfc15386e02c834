"""Turns a text into an article, with spaCy's words, stop words and sentence marks."""

import struct
import threading
from array import array
from functools import cache

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.pipeline import Sentencizer

from copydesk.errors import InputError
from copydesk.text.article import NUMBER, SENTENCE_END, STOP, TITLE, UPPER, WORD, Article, Positions
from copydesk.text.cleaning import SHOWN_CHUNK, clean_chunk, fold
from copydesk.text.hashing import Keys, key_of
from copydesk.text.hyphens import NO_VOCABULARY
from copydesk.text.lookalikes import DOTLESS_I
from copydesk.text.showing import plain_chunks, show, source_chunks

_RECORD = struct.Struct("<QHB")
_RECORDS = np.dtype([("key", "<u8"), ("size", "<u2"), ("flags", "u1")])
_SENTENCE_MARKS = frozenset(Sentencizer.default_punct_chars)
# Text with fewer sentence marks than one in this many words is a transcript.
_WORDS_PER_MARK = 100

# A chunk's packed token records, their spelling, and their number.
Entry = tuple[bytes, bytes, int]


class Segmenter:
    """One language's tokenizer, behind a bounded cache of the chunks that it has seen. Thread-safe."""

    # In tokens: about 45 MB for each language in use. Past it the cache and spaCy's string store start again.
    capacity = 300_000

    def __init__(self, language: str) -> None:
        self.language = language
        self._lock = threading.Lock()
        self._reset()

    def _reset(self) -> None:
        try:
            pipeline = spacy.blank(self.language)
        except ImportError as error:
            raise InputError(
                "unsupported_language", f"spaCy cannot tokenise the language {self.language!r:.20}: {error}"
            ) from error
        self._tokenizer = pipeline.tokenizer
        self._exceptions = frozenset(getattr(self._tokenizer, "rules", None) or ())
        self._stop_words = frozenset(map(fold, pipeline.Defaults.stop_words))
        # In Turkish it is a letter. Elsewhere it is a disguise, or an accent like any other.
        self._keep_dotless = any(DOTLESS_I in word for word in self._stop_words)
        self._entries: dict[str, Entry] = {}
        self._cached_tokens = 0

    def segment(self, text: str, vocabulary: Keys = NO_VOCABULARY) -> Article:
        """The article of `text`. It may have no words. `vocabulary` helps to tell broken words from whole."""
        chunks, shown = plain_chunks(text), None
        if chunks is None:
            shown = show(text, vocabulary)
            chunks = SHOWN_CHUNK.findall(shown.text)
        with self._lock:
            known = self._entries.get
            entries = [known(chunk) or self._learn(chunk) for chunk in chunks]
        packed, spellings, counts = zip(*entries, strict=True) if entries else ((), (), ())
        records = np.frombuffer(b"".join(packed), _RECORDS)
        flags = records["flags"].copy()
        tokens_in = np.frombuffer(array("q", counts), np.int64)
        chunk_of = np.repeat(np.arange(len(chunks), dtype=np.int32), tokens_in)
        words, ends = np.flatnonzero(flags & WORD), np.flatnonzero(flags & SENTENCE_END)
        punctuated = len(ends) * _WORDS_PER_MARK > len(words)
        if not punctuated:
            lines = (shown.text if shown else text).splitlines()
            line_ends = np.cumsum([len(SHOWN_CHUNK.findall(line)) for line in lines], dtype=np.intp)
            ends = np.union1d(ends, chunk_of.searchsorted(line_ends) - 1)
        return Article(
            text,
            self.language,
            records["key"].copy(),
            flags,
            records["size"].copy(),
            source_chunks(text, shown, tokens_in) if shown else chunk_of,
            b"".join(spellings),
            _sentence_starts(words, ends, chunk_of),
            punctuated,
        )

    def _learn(self, chunk: str) -> Entry:
        if self._cached_tokens > self.capacity:
            self._reset()
        pieces = clean_chunk(chunk, keep_dotless=self._keep_dotless)
        if pieces == [chunk]:
            entry = self._tokenise(chunk)
        else:
            parts = [self._piece(piece) for piece in pieces]
            entry = (b"".join(p[0] for p in parts), b"".join(p[1] for p in parts), sum(p[2] for p in parts))
        self._entries[chunk] = entry
        self._cached_tokens += 1 + entry[2] + len(chunk) // 16
        return entry

    def _piece(self, piece: str) -> Entry:
        # The space keeps cleaned pieces apart from raw chunks: a closing quote mark alone cleans otherwise.
        name = " " + piece
        if name not in self._entries:
            self._entries[name] = self._tokenise(piece)
            self._cached_tokens += 1
        return self._entries[name]

    def _tokenise(self, piece: str) -> Entry:
        packed, spelling, after_word = [], [], False
        for token in self._split(piece):
            form = fold(token)
            flags = self._flags(token, form)
            is_clitic = after_word and bool(flags & WORD) and form.isascii()
            spelling.append((form if is_clitic else " " + form).encode())
            packed.append(_RECORD.pack(key_of("0" if flags & NUMBER else form), len(spelling[-1]), flags))
            after_word = bool(flags & WORD)
        return b"".join(packed), b"".join(spelling), len(packed)

    def _split(self, piece: str) -> list[str]:
        lower = piece.lower()
        if piece.isascii() and piece.isalpha() and lower not in self._exceptions:
            return [piece]
        # spaCy knows "don't" and "Mr.", but not their upper-case forms.
        usual = lower if "." not in piece else piece.title() if piece.isupper() else piece
        if len(usual) != len(piece):
            usual = piece
        return [piece[token.idx : token.idx + len(token)] for token in self._tokenizer(usual)]

    def _flags(self, token: str, form: str) -> int:
        if not any(map(str.isalnum, token)):
            return SENTENCE_END if token[-1] in _SENTENCE_MARKS else 0
        if token[0].isdigit():
            return WORD | NUMBER
        case = UPPER if len(token) > 1 and token.isupper() else TITLE if token[0].isupper() else 0
        return WORD | case | (STOP if form in self._stop_words else 0)


def _sentence_starts(words: Positions, ends: Positions, chunk_of: NDArray[np.int32]) -> Positions:
    """A sentence starts at the first word after an end, with any quote mark or bracket that leads that word."""
    following = words.searchsorted(ends, side="right")
    last_of_run = np.diff(following, append=-1) != 0
    inside = last_of_run & (following > 0) & (following < len(words))
    first_words = words[following[inside]]
    starts = np.maximum(chunk_of.searchsorted(chunk_of[first_words]), ends[inside] + 1)
    return np.concatenate(([0], starts))


@cache
def segmenter(language: str) -> Segmenter:
    return Segmenter(language)


def segment(text: str, language: str) -> Article:
    """The article of `text`, which is in `language`."""
    return segmenter(language).segment(text)
