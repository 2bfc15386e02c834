"""Failures as values, which can cross processes and be logged without quoting an article."""

import copy
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from copydesk.errors import CopydeskError

Value = TypeVar("Value")


class BugError(CopydeskError):
    """It stands for an unexpected exception. `stack` is for the log."""

    stack: str


def describe_bug(error: BaseException) -> str:
    """The exception's stack and type. Its message is left out, since it may quote an article."""
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__qualname__])


def as_bug(error: BaseException) -> BugError:
    cause = type(error).__name__
    bug = BugError("internal_error", f"Copydesk failed on this input ({cause}). Please report it.")
    bug.stack = describe_bug(error)
    return bug


def attempt(function: Callable[..., Value], *arguments: Any) -> Value | CopydeskError:
    """What `function` returns, or else why it failed."""
    try:
        return function(*arguments)
    except CopydeskError as error:
        return error
    except Exception as error:
        return as_bug(error)


def value_of(outcome: Value | CopydeskError) -> Value:
    """The value that `attempt` gave. Raises the error if it gave one."""
    if isinstance(outcome, CopydeskError):
        # The error itself would form a cycle with the frames that hold it, and keep their articles in memory.
        raise copy.copy(outcome)
    return outcome
