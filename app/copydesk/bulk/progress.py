"""Telling a person, on standard error, how a run is going and how it ended."""

import sys
import time
from types import TracebackType
from typing import Self

from copydesk.bulk.scoring import RowCounts
from copydesk.files.terminal import printable

_QUIET_SECONDS = 2
_TERMINAL_SECONDS = 0.25
_LOG_SECONDS = 10


class Progress:
    """Rewrites one line on a terminal, and adds a line now and then to a log. A short run shows nothing."""

    def __init__(self, *, shown: bool = True) -> None:
        self._shown = shown
        self._on_terminal = sys.stderr.isatty()
        self._start = time.monotonic()
        self._due = self._start + (_QUIET_SECONDS if self._on_terminal else _LOG_SECONDS)
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)

    def __call__(self, tally: RowCounts) -> None:
        pace = (tally.rows - tally.resumed) / max(time.monotonic() - self._start, 1e-6)
        self.show(f"{_counts(tally)}, {pace:,.0f} a second")

    def show(self, line: str) -> None:
        now = time.monotonic()
        if not self._shown or now < self._due:
            return
        self._due = now + (_TERMINAL_SECONDS if self._on_terminal else _LOG_SECONDS)
        if self._on_terminal:
            self._width = max(self._width, len(line))
        print(line.ljust(self._width), end="\r" if self._on_terminal else "\n", file=sys.stderr, flush=True)


def summary(tally: RowCounts, *, with_errors: bool) -> str:
    lines = [printable(error) for error in tally.first_errors] if with_errors else []
    lines.append(f"{_counts(tally)}.")
    if tally.resumed:
        lines.append(f"An earlier run had scored {tally.resumed:,} of them.")
    if tally.passed_over:
        lines.append(
            f"Passed over {counted(tally.passed_over, 'file')} of other kinds. Name a file to have it read."
        )
    return "\n".join(lines)


def _counts(tally: RowCounts) -> str:
    return (
        f"{counted(tally.rows, 'article')}: {tally.fakes:,} labelled fake, {counted(tally.errors, 'error')}"
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
