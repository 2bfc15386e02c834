"""Bytes on their way to a reader: looking ahead, unpacking, and decoding."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO, Any

import chardet
from xopen import xopen

from copydesk.errors import InputError
from copydesk.files.limits import (
    MAX_ROW_CHARS,
    MAX_WHOLE_BYTES,
    MIB,
    check_unpacked,
    too_large,
    without_empty,
)

# One code page for each script. With a second Latin one on offer, a lone ñ is sometimes read as ń.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
)


class _Relay(io.RawIOBase):
    """Gives `head` and then the rest of `stream`, and tells `watch` how much it has given."""

    def __init__(
        self, stream: IO[bytes], head: bytes = b"", watch: Callable[[int], None] | None = None
    ) -> None:
        self._stream, self._head, self._watch = stream, io.BytesIO(head), watch
        self.given = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.given += len(data)
        if self._watch:
            self._watch(self.given)
        return len(data)


def peek(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and a stream that still has them. It works on a pipe."""
    head = stream.read(size)
    if stream.seekable():
        stream.seek(-len(head), io.SEEK_CUR)
        return head, stream
    return head, io.BufferedReader(_Relay(stream, head))


def unpacked(stream: IO[bytes], ceiling: int | None) -> IO[bytes]:
    """The contents of a gzip, xz, bzip2 or Zstandard stream, or any other stream as it is."""
    head, stream = peek(stream, 10)
    # xopen gives back what is not compressed. Trying it on the head alone leaves a plain file seekable.
    if xopen(probe := io.BytesIO(head), "rb", threads=0) is probe:
        return stream
    packed = _Relay(stream)
    contents = xopen(io.BufferedReader(packed), "rb", threads=0)
    watched = _Relay(contents, watch=lambda size: check_unpacked(size, packed.given, ceiling))
    return io.BufferedReader(watched, 1 << 16)


def packed(file: IO[bytes], compression: Any) -> AbstractContextManager[IO[bytes]]:
    """What is written to it goes to `file`, which stays open."""
    return xopen(file, "wb", format=compression, threads=0) if compression else nullcontext(file)


@contextmanager
def as_input_error() -> Iterator[None]:
    """The libraries behind the formats raise all manner of errors at a damaged file."""
    try:
        yield
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:
        # A library's own message may quote the file.
        raise unreadable(getattr(error, "strerror", None)) from error


def unreadable(cause: str | None = None) -> InputError:
    cause = cause or "it is damaged, or not what its name says"
    return InputError("unreadable_file", f"The file cannot be read: {cause}.")


def read_whole(stream: IO[bytes], limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise too_large("The file", limit)
    return data


def seekable(stream: IO[bytes]) -> IO[bytes]:
    return stream if stream.seekable() else io.BytesIO(read_whole(stream, MAX_WHOLE_BYTES))


def zip_names(stream: IO[bytes]) -> list[str]:
    with zipfile.ZipFile(stream) as archive:
        names = archive.namelist()
    stream.seek(0)
    return names


def check_zip(stream: IO[bytes], ceiling: int) -> None:
    """Refuses an Office file by the sizes that it declares, which zipfile never reads past."""
    with zipfile.ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
    check_unpacked(size, stream.seek(0, io.SEEK_END), ceiling)
    stream.seek(0)


def encoding_of(sample: bytes) -> str:
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=max(1, len(sample)))["encoding"]
    # A file that starts in plain ASCII may go on in UTF-8.
    if found in (None, "ascii") or (not str(found).lower().startswith("utf") and _is_mostly_utf8(sample)):
        return "utf-8"
    return str(found)


def _is_mostly_utf8(sample: bytes) -> bool:
    """chardet rules UTF-8 out for one stray byte, though other encodings seldom form its sequences at all."""
    text = sample.decode(errors="ignore")
    stray = len(sample) - len(text.encode())
    return len(text) - len(text.encode("ascii", "ignore")) >= stray


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


def text_stream(stream: IO[bytes]) -> IO[str]:
    """Decoded text with its own line ends. Bytes that do not fit the encoding become lone surrogates."""
    sample, stream = peek(stream, MIB)
    # The wrapper closes what it wraps, which must not be standard input.
    own = io.BufferedReader(_Relay(stream))
    return io.TextIOWrapper(own, encoding_of(sample), "surrogateescape", newline="")


def lines_of(text: IO[str]) -> Iterator[str]:
    while line := text.readline(MAX_ROW_CHARS + 1):
        if len(line) > MAX_ROW_CHARS:
            raise too_large("A line", MAX_ROW_CHARS, "Put each article on a line of its own.")
        yield line


def filled_text_lines(lines: Iterable[str], start: int = 1) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    return without_empty(enumerate(lines, start), lambda numbered: numbered[1].isspace())
