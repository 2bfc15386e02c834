"""From any detector's scores to its figures, overall and for each slice of the rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import Any

from copydesk.errors import InputError
from copydesk.files.example import Example
from copydesk.model.options import DEFAULT_THRESHOLD, FEW_WORDS
from copydesk.training.evaluation.metrics import RESAMPLES, ClassScores, Estimate, Summary, share, summarise
from copydesk.training.evaluation.selection import count_words, field_value, known_field
from copydesk.training.evaluation.threshold import ChosenThreshold, check_rate, choose_threshold

# The last band overlaps the two before it.
LENGTHS = {
    f"under {FEW_WORDS}": (0, FEW_WORDS - 1),
    f"{FEW_WORDS} to 149": (FEW_WORDS, 149),
    "150 to 500": (150, 500),
    "501 to 2,000": (501, 2000),
    "over 2,000": (2001, math.inf),
    "over 500": (501, math.inf),
}
FIELDS_OF_FAKES = ("generator", "attack", "mode")
CONFIDENCE_BANDS = ("low", "medium", "high")
THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.99)
MISTAKES_LISTED = 20
# A field with more values than this has its rarest pooled.
MOST_SLICES = 100


@dataclass(frozen=True)
class Score:
    """A detector's answer for one row. Only the probability is needed."""

    probability_fake: float
    confidence: str | None = None
    language: str | None = None


@dataclass(frozen=True, eq=False)
class ScoredExample:
    example: Example
    score: Score
    words: int

    def to_dict(self) -> dict[str, Any]:
        return _identity(self.example) | {"words": self.words} | asdict(self.score)


@dataclass(frozen=True)
class Slice:
    """Figures for some of the rows.

    `mixed` rows are neither class and enter only `mixed_flagged`. A slice with fakes and no real rows takes
    its AUROC and catches at fixed false alarms against `borrowed_real` rows from outside it.
    """

    summary: Summary
    mixed: int
    mixed_flagged: Estimate | None
    borrowed_real: int

    def to_dict(self) -> dict[str, Any]:
        figures = asdict(self)
        return figures.pop("summary") | figures


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    real_flagged: Estimate | None
    fakes_caught: Estimate | None


@dataclass(frozen=True)
class Evaluation:
    threshold: float
    resamples: int
    rows: list[ScoredExample]
    unscored: list[dict[str, Any]]
    overall: Slice
    by: dict[str, dict[str, Slice]]
    thresholds: list[OperatingPoint]
    chosen_threshold: ChosenThreshold | None
    false_alarms: list[ScoredExample]
    misses: list[ScoredExample]

    def to_dict(self) -> dict[str, Any]:
        """What metrics.json holds. No article text is in it."""
        return {
            "threshold": self.threshold,
            "resamples": self.resamples,
            "scored": len(self.rows),
            "overall": self.overall.to_dict(),
            "by": {
                field: {name: part.to_dict() for name, part in slices.items()}
                for field, slices in self.by.items()
            },
            "thresholds": [asdict(point) for point in self.thresholds],
            "chosen_threshold": self.chosen_threshold and asdict(self.chosen_threshold),
            "worst_false_alarms": [row.to_dict() for row in self.false_alarms],
            "worst_misses": [row.to_dict() for row in self.misses],
            "unscored": self.unscored,
        }


def evaluate(
    examples: Sequence[Example],
    scores: Iterable[Score | InputError],
    *,
    threshold: float = DEFAULT_THRESHOLD,
    false_alarms: float | None = None,
    by: Sequence[str] = (),
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Evaluation:
    """`scores` has one item for each example: an error where it could not be scored.

    With `false_alarms`, a threshold is chosen that flags that share of the real rows.
    `by` names more fields to break the figures down by.
    """
    # Before `scores` is drawn on, so that a slip in a name does not cost a whole run.
    extra_fields = [known_field(name, examples) for name in by]
    if false_alarms is not None:
        check_rate(false_alarms, examples)
    rows, unscored = [], []
    for example, score in zip(examples, scores, strict=True):
        if isinstance(score, InputError):
            unscored.append(_identity(example) | {"error": score.to_dict()})
        else:
            rows.append(ScoredExample(example, score, count_words(example.text)))
    if not rows:
        cause = f" The first: {unscored[0]['error']['message']}" if unscored else ""
        raise InputError("no_rows", f"None of the {len(examples):,} rows could be scored.{cause}")

    real = [row for row in rows if row.example.is_real]
    fake = [row for row in rows if row.example.is_fake]
    # Slices often hold the same rows, such as the only source and the only language.
    measure = cache(partial(_measure, real=real, threshold=threshold, resamples=resamples, seed=seed))
    classes = class_scores(rows)
    flagged = [row for row in real if row.score.probability_fake >= threshold]
    misses = [row for row in fake if row.score.probability_fake < threshold]
    return Evaluation(
        threshold=threshold,
        resamples=resamples,
        rows=rows,
        unscored=unscored,
        overall=measure(tuple(rows)),
        by={
            field: {name: measure(tuple(part)) for name, part in slices.items() if part}
            for field, slices in _breakdowns(rows, extra_fields).items()
            if any(slices.values())
        },
        thresholds=[
            OperatingPoint(level, *classes.rates(level)) for level in sorted({*THRESHOLDS, threshold})
        ],
        chosen_threshold=None if false_alarms is None else choose_threshold(classes, false_alarms),
        false_alarms=sorted(flagged, key=lambda row: -row.score.probability_fake)[:MISTAKES_LISTED],
        misses=sorted(misses, key=lambda row: row.score.probability_fake)[:MISTAKES_LISTED],
    )


def class_scores(rows: Iterable[ScoredExample]) -> ClassScores:
    return ClassScores.of(*_columns(rows))


def _breakdowns(
    rows: list[ScoredExample], extra_fields: list[str]
) -> dict[str, dict[str, list[ScoredExample]]]:
    breakdowns = {
        "length": {
            name: [row for row in rows if least <= row.words <= most]
            for name, (least, most) in LENGTHS.items()
        },
        "language": _grouped(rows, [row.example.language or row.score.language or "" for row in rows]),
        "source": _by_field(rows, "source"),
        "label": _by_field(rows, "label"),
    }
    for field in FIELDS_OF_FAKES:
        # Real rows would swamp "(none)", which is there to show the plain fakes.
        described = [row for row in rows if not row.example.is_real or field_value(row.example, field)]
        breakdowns[field] = _by_field(described, field)
    for field in extra_fields:
        breakdowns.setdefault(field, _by_field(rows, field))
    breakdowns["confidence"] = {
        band: [row for row in rows if row.score.confidence == band] for band in CONFIDENCE_BANDS
    }
    return breakdowns


def _by_field(rows: list[ScoredExample], field: str) -> dict[str, list[ScoredExample]]:
    return _grouped(rows, [field_value(row.example, field) for row in rows])


def _grouped(rows: list[ScoredExample], values: list[str]) -> dict[str, list[ScoredExample]]:
    if not any(values):
        return {}
    commonest = dict(Counter(values).most_common(MOST_SLICES))
    # One spelling for values that differ only in case, as `where` treats them.
    spelling = {value.casefold(): value for value in reversed(commonest)}
    groups = defaultdict(list)
    for row, value in zip(rows, values, strict=True):
        groups[spelling.get(value.casefold(), "(other)") or "(none)"].append(row)
    return dict(sorted(groups.items(), key=lambda group: group[0].casefold()))


def _measure(
    rows: Sequence[ScoredExample], *, real: list[ScoredExample], threshold: float, resamples: int, seed: int
) -> Slice:
    summary_of = partial(summarise, threshold=threshold, resamples=resamples, seed=seed)
    summary = summary_of(*_columns(rows))
    borrowed = []
    if summary.fake and not summary.real:
        sources = {row.example.source for row in rows if row.example.is_fake}
        borrowed = [row for row in real if row.example.source in sources] or real
    if borrowed:
        ranked = summary_of(*_columns([*rows, *borrowed]))
        summary = replace(
            summary,
            auroc=ranked.auroc,
            caught_at_1_percent=ranked.caught_at_1_percent,
            caught_at_5_percent=ranked.caught_at_5_percent,
        )
    mixed = [row.score.probability_fake >= threshold for row in rows if row.example.label == "mixed"]
    return Slice(summary, len(mixed), share(sum(mixed), len(mixed)), len(borrowed))


def _columns(rows: Iterable[ScoredExample]) -> tuple[list[bool], list[float]]:
    classed = [row for row in rows if row.example.is_real or row.example.is_fake]
    return [row.example.is_fake for row in classed], [row.score.probability_fake for row in classed]


def _identity(example: Example) -> dict[str, Any]:
    return {"source": example.source, "id": example.id, "label": example.label}
