"""The answer for one article."""

from dataclasses import dataclass
from typing import Any, Literal, Self

Label = Literal["real", "fake"]
Finding = Literal["too_short", "ngram", "generated", "fabricated", "partly_generated", "unclear", "no_sign"]
Confidence = Literal["low", "medium", "high"]


@dataclass(frozen=True)
class Passage:
    """A suspect stretch, `text[start:end]` of the caller's own text."""

    start: int
    end: int
    probability_fake: float
    kind: str


@dataclass(frozen=True)
class Feature:
    """One measurement, and how far it moved its kind's log odds: up is towards fake.

    Features of one `group` make sense together, so a person should be shown their sum.
    """

    name: str
    value: float
    contribution: float
    kind: str
    group: str


@dataclass(frozen=True)
class Phrase:
    """A few words, `text[start:end]` of the caller's own text, and how far they moved their kind's log odds."""

    start: int
    end: int
    contribution: float
    kind: str


@dataclass(frozen=True)
class Verdict:
    """`kinds` sums to `probability_fake`. The last four fields are None without `explain`."""

    label: Label
    probability_fake: float
    confidence: Confidence
    finding: Finding
    share_generated: float
    kinds: dict[str, float]
    language: str
    words: int
    model: Literal["short", "long"]
    bundle: str
    passages: list[Passage] | None = None
    features: list[Feature] | None = None
    phrases: list[Phrase] | None = None
    reasons: list[str] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The verdict as the HTTP service returns it."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        return fields | {
            name: [dict(vars(item)) for item in fields[name]] for name in _LISTS if name in fields
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """The verdict whose `to_dict` is `fields`."""
        lists: dict[str, Any] = {
            name: [make(**item) for item in fields[name]] for name, make in _LISTS.items() if name in fields
        }
        return cls(**fields | lists)


_LISTS = {"passages": Passage, "features": Feature, "phrases": Phrase}
