"""What a caller may ask of a verdict, and the limits of it."""

import reprlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TypedDict

from copydesk.errors import InputError

KINDS = ("ngram", "generated", "fabricated")
DEFAULT_THRESHOLD = 0.5
MAX_CHARS = 1_000_000
# Below this, a text is too short to judge and its confidence is always low.
FEW_WORDS = 50


class OptionArguments(TypedDict, total=False):
    """The fields of `Options`, as keyword arguments."""

    language: str | None
    checks: Sequence[str] | None
    prior: float | None
    threshold: float
    explain: bool


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked options. None leaves the choice to the bundle, or for `language` to detection."""

    language: str | None = None
    checks: Sequence[str] | None = None
    prior: float | None = None
    threshold: float = DEFAULT_THRESHOLD
    explain: bool = False

    def __post_init__(self) -> None:
        if self.language is not None and not isinstance(self.language, str):
            raise _invalid("language", self.language, "an ISO 639-1 code such as 'en'")
        if self.checks is not None and not _are_kinds(self.checks):
            raise _invalid("checks", self.checks, f"a list of one or more of {', '.join(KINDS)}")
        if self.prior is not None and not (_is_number(self.prior) and 0 < self.prior < 1):
            raise _invalid("prior", self.prior, "a number above 0 and below 1")
        if not (_is_number(self.threshold) and 0 <= self.threshold <= 1):
            raise _invalid("threshold", self.threshold, "a number from 0 to 1")
        if self.explain not in (True, False, None):
            raise _invalid("explain", self.explain, "true or false")


def _are_kinds(value: object) -> bool:
    if not isinstance(value, Collection) or isinstance(value, Mapping):
        return False
    return len(value) > 0 and all(kind in KINDS for kind in value)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _invalid(name: str, value: object, expected: str) -> InputError:
    return InputError("invalid_option", f"'{name}' is {reprlib.repr(value)} but must be {expected}.")
