"""Decoding in a process of its own, whose memory is capped.

A small workbook or Parquet file can ask for any amount: a repeated value is stored once, a sheet is built out
to its farthest cell, and declared sizes may lie. Their libraries allocate before anyone can count, and calamine
ends the process when it cannot.
"""

import io
import mmap
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Generator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from copydesk.errors import InputError
from copydesk.files.limits import DECODING_BYTES, DECODING_RATIO, too_large
from copydesk.files.streams import as_input_error, seekable, unreadable

# Arrow's own allocator and numpy's threads reserve memory that they never use, and it counts against the cap.
_ENVIRONMENT = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}


def decode_capped(module: str, stream: IO[bytes], ceiling: int | None, remedy: str) -> Generator[Any]:
    """What `decode(stream, ceiling)` of `module` yields. `remedy` ends the error for a file that is too large."""
    stream = seekable(stream)
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    # An upload has a ceiling, and gets no more memory for being large.
    allowance = DECODING_BYTES + (0 if ceiling else DECODING_RATIO * size)
    on_disk = isinstance(getattr(stream, "raw", None), io.FileIO)
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, module, str(allowance), str(ceiling or 0)],
        stdin=stream if on_disk else subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    ) as child:
        assert child.stdout
        try:
            if child.stdin:
                with suppress(BrokenPipeError), child.stdin:
                    child.stdin.write(stream.read())
            while not isinstance(message := pickle.load(child.stdout), BaseException):
                yield message
        except (EOFError, pickle.UnpicklingError):
            # Rust aborts when it is refused memory.
            message = MemoryError() if child.wait() == -signal.SIGABRT else unreadable()
        finally:
            child.kill()
    if isinstance(message, MemoryError):
        raise too_large("The memory needed to read the file", allowance, remedy)
    if not isinstance(message, StopIteration):
        raise message


def _cap(allowance: int) -> None:
    if sys.platform == "linux":
        import resource

        used = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > used + allowance:
            resource.setrlimit(resource.RLIMIT_DATA, (used + allowance, hard))
        # A core dump would store the articles.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _main(module: str, allowance: str, ceiling: str) -> None:
    """Writes each message as a pickle, and last the exception that ended them."""
    stream: IO[bytes] = sys.stdin.buffer if sys.stdin.seekable() else io.BytesIO(sys.stdin.buffer.read())
    stream.seek(0)
    end: Exception = StopIteration()
    try:
        decode = import_module(module).decode
        _cap(int(allowance))
        with as_input_error():
            for message in decode(stream, int(ceiling) or None):
                sys.stdout.buffer.write(pickle.dumps(message))
    except (InputError, ImportError) as error:
        end = error
    except MemoryError:
        end = MemoryError()
    sys.stdout.buffer.write(pickle.dumps(end))


if __name__ == "__main__":
    _main(*sys.argv[1:])
