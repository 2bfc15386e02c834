"""Which rows a filter keeps, and the word under which it counts each."""

from dataclasses import dataclass
from typing import Literal

from copydesk.errors import CopydeskError, InputError
from copydesk.scoring.rows import Result

Fate = Literal["keep", "drop"]

OTHER_LANGUAGE = "other_language"
UNSCORED = "unscored"
_LANGUAGE_ERRORS = ("unsupported_language", "wrong_language")


@dataclass(frozen=True, kw_only=True)
class KeepingRule:
    """A row with a verdict is kept unless its label is fake. Rows without one meet the fate set here."""

    other_languages: Fate = "keep"
    unscored: Fate = "keep"

    def __post_init__(self) -> None:
        for name, fate in vars(self).items():
            if fate not in ("keep", "drop"):
                raise InputError("invalid_option", f"'{name}' is {fate!r:.80} but must be 'keep' or 'drop'.")

    def keeps(self, result: Result) -> bool:
        if not isinstance(result, CopydeskError):
            return result.label != "fake"
        return (self.other_languages if finding_of(result) == OTHER_LANGUAGE else self.unscored) == "keep"


def finding_of(result: Result) -> str:
    """The verdict's finding, or else why there is none."""
    if isinstance(result, CopydeskError):
        return OTHER_LANGUAGE if result.code in _LANGUAGE_ERRORS else UNSCORED
    return result.finding
