"""Writing an evaluation as metrics.json, report.html and scores.jsonl."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from copydesk.errors import InputError
from copydesk.files.overwriting import protect_inputs
from copydesk.training.evaluation import curves
from copydesk.training.evaluation.metrics import FEW_ROWS, Estimate
from copydesk.training.evaluation.report import Cell, Report, number, percent
from copydesk.training.evaluation.results import Evaluation, ScoredExample, Slice, class_scores
from copydesk.training.evaluation.threshold import ChosenThreshold

UNSCORED_LISTED = 100
BORROWED_MARK = "†"
FILES = ("metrics.json", "scores.jsonl", "report.html")
# How each file of an evaluation or a reproduction starts. A row of scores has no room for a text.
_RESULT_OPENING = re.compile(
    rb'{\s*"(detector": "[^\n]*\s*"options|experiments)":'
    rb'|{"source": "(\\.|[^"\\])*", "id": "(\\.|[^"\\])*", "label": "\w+", "words": \d+, "probability_fake": '
    rb'[^,]+, "confidence": [^,]+, "language": [^,]+}\r?\n'
    rb'|<!doctype html>(?s:.*)<nav aria-label="Sections">\s*<a href="#section-'
)


def _rare(figure: Estimate | None) -> Cell:
    return percent(figure, digits=2)


FIGURES: dict[str, tuple[str, Callable[[Estimate | None], Cell]]] = {
    "accuracy": ("Accuracy", percent),
    "real_flagged": ("Real flagged", _rare),
    "fakes_caught": ("Fakes caught", percent),
    "f1": ("F1 on fakes", number),
    "log_posterior": ("Average log posterior", number),
    "auroc": ("AUROC", number),
    "caught_at_1_percent": ("Caught at 1% false alarms", percent),
    "caught_at_5_percent": ("Caught at 5% false alarms", percent),
    "calibration_error": ("Calibration error", number),
}
SLICE_FIGURES = ("accuracy", "real_flagged", "fakes_caught", "auroc", "caught_at_1_percent")


def protect(inputs: Sequence[Path], folder: Path, names: Iterable[str] = FILES) -> set[Path]:
    """Refuses to write these files over an input. Returns the earlier results that lie among the inputs."""
    return protect_inputs(inputs, [folder / name for name in names], is_own=_is_result)


def _is_result(path: Path) -> bool:
    with path.open("rb") as file:
        return _RESULT_OPENING.match(file.read(4096)) is not None


def make_folder(folder: Path) -> None:
    """Call it before scoring, so that a folder that cannot be made does not cost a whole run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("invalid_output", f"Cannot make the folder {folder}: {error.strerror}.") from error


def write(
    evaluation: Evaluation,
    folder: Path,
    *,
    detector: str,
    options: Mapping[str, Any],
    selection: Mapping[str, int],
) -> None:
    """`options` says how the detector was run, and `selection` how many rows each step left."""
    make_folder(folder)
    about = {"detector": detector, "options": dict(options), "selection": dict(selection)}
    (folder / "metrics.json").write_text(json.dumps(about | evaluation.to_dict(), indent=2) + "\n")
    with (folder / "scores.jsonl").open("w") as scores:
        scores.writelines(json.dumps(row.to_dict()) + "\n" for row in evaluation.rows)

    settings = {**options, "threshold": evaluation.threshold}
    described = "; ".join(f"{name}: {_plain(value)}" for name, value in settings.items())
    report = Report(f"Evaluation of {detector}", described)
    _overall(report, evaluation)
    _curves(report, evaluation)
    _thresholds(report, evaluation)
    _breakdowns(report, evaluation)
    _mistakes(report, evaluation)
    _rows_and_method(report, evaluation, selection)
    report.write(folder / "report.html")


def headline(evaluation: Evaluation) -> dict[str, Cell]:
    """The overall figures that these rows define, by name."""
    overall = evaluation.overall
    cells = {
        title: show(figure)
        for name, (title, show) in FIGURES.items()
        if (figure := getattr(overall.summary, name))
    }
    return cells | ({"Mixed flagged": percent(overall.mixed_flagged)} if overall.mixed else {})


def row_counts(evaluation: Evaluation) -> str:
    summary, mixed = evaluation.overall.summary, evaluation.overall.mixed
    counts = f"Scored {summary.real:,} real and {summary.fake:,} fake articles."
    if mixed:
        counts += f" Another {mixed:,} are mixed, and count as neither."
    if evaluation.unscored:
        causes = Counter(row["error"]["code"] for row in evaluation.unscored)
        listed = ", ".join(f"{code}: {count:,}" for code, count in causes.most_common())
        counts += f" Not scored, and in no figure: {len(evaluation.unscored):,} ({listed})."
    return counts


def threshold_advice(chosen: ChosenThreshold) -> list[str]:
    """The chosen threshold and how far to trust it, in sentences."""
    rate = f"{chosen.false_alarms * 100:g}% false alarms"
    shortage = (
        f"There are too few real rows to tell the threshold for {rate}: {chosen.real_rows:,}, "
        f"where it takes at least {chosen.real_rows_needed:,}."
    )
    if chosen.value is None:
        certain = f"No threshold gives {rate}: more of the real rows than that have a probability of 1."
        return [shortage if chosen.too_few_rows else certain]
    if chosen.too_few_rows:
        lines = [
            shortage,
            f"--threshold {chosen.value} fits these rows, but the right one may be far higher.",
        ]
    else:
        lines = [f"For {rate}, use --threshold {chosen.value} ({chosen.low} to {chosen.high})."]
    effect = f"It flags {_rare(chosen.real_flagged)} of the real rows"
    if chosen.fakes_caught:
        effect += f" and catches {percent(chosen.fakes_caught)} of the fakes"
    return [*lines, f"{effect}."]


def _overall(report: Report, evaluation: Evaluation) -> None:
    report.heading("Overall")
    report.text(f"{row_counts(evaluation)} Under each figure is its 95% interval.")
    report.tiles(headline(evaluation))


def _curves(report: Report, evaluation: Evaluation) -> None:
    counts = class_scores(evaluation.rows)
    if counts.reals and counts.fakes:
        report.heading("Curves")
        report.figure(curves.roc_curves(counts), "The ROC curve, and the same on a logarithmic axis.")
        report.figure(
            curves.reliability_curve(counts),
            "Reliability, with 95% intervals, and the spread of scores. A calibrated detector follows the "
            f"diagonal when its prior is the share of fakes in these rows, which is "
            f"{counts.fakes / (counts.reals + counts.fakes):.1%}.",
        )
    elif counts.reals or counts.fakes:
        report.heading("Scores")
        report.figure(curves.score_histogram(counts), "ROC and reliability curves need both classes.")


def _thresholds(report: Report, evaluation: Evaluation) -> None:
    report.heading("Thresholds")
    if evaluation.chosen_threshold:
        report.text(" ".join(threshold_advice(evaluation.chosen_threshold)))
    report.table(
        ["Threshold", "Real flagged", "Fakes caught"],
        [
            [f"{point.threshold:g}", _rare(point.real_flagged), percent(point.fakes_caught)]
            for point in evaluation.thresholds
        ],
    )


def _breakdowns(report: Report, evaluation: Evaluation) -> None:
    report.heading("Breakdowns")
    for field, slices in evaluation.by.items():
        report.heading(f"By {field}", level=3)
        if field == "confidence":
            rows = [
                [band, part.summary.real, part.summary.fake, _rare(_complement(part.summary.accuracy))]
                for band, part in slices.items()
            ]
            report.table(["Band", "Real", "Fake", "Error rate"], rows)
        else:
            _slice_table(report, "Words" if field == "length" else field.capitalize(), slices)


def _slice_table(report: Report, title: str, slices: dict[str, Slice]) -> None:
    parts = slices.values()
    columns: dict[str, list[object]] = {
        "Real": [part.summary.real for part in parts],
        "Fake": [part.summary.fake for part in parts],
    }
    for name in SLICE_FIGURES:
        heading, show = FIGURES[name]
        figures = [getattr(part.summary, name) for part in parts]
        if any(figures):
            columns[heading] = [show(figure) for figure in figures]
    if any(part.mixed for part in parts):
        columns["Mixed"] = [part.mixed for part in parts]
        columns["Mixed flagged"] = [percent(part.mixed_flagged) for part in parts]
    names = [
        f"{name}\N{NO-BREAK SPACE}{BORROWED_MARK}" if part.borrowed_real else name
        for name, part in slices.items()
    ]
    note = (
        f"{BORROWED_MARK} No real rows: AUROC and the catch at 1% are against the real rows of the same "
        "sources, or all real rows if those have none."
    )
    caption = note if any(part.borrowed_real for part in parts) else ""
    report.table([title, *columns], zip(names, *columns.values(), strict=True), caption=caption)


def _mistakes(report: Report, evaluation: Evaluation) -> None:
    report.heading("Worst mistakes")
    lists = {"Real articles flagged": evaluation.false_alarms, "Fakes missed": evaluation.misses}
    for title, rows in lists.items():
        if rows:
            report.heading(title, level=3)
            report.table(["Source", "Id", "Label", "Words", "Probability"], map(_mistake, rows))
    if not any(lists.values()):
        report.text("There are none at this threshold.")


def _mistake(row: ScoredExample) -> list[object]:
    example = row.example
    return [
        example.source,
        example.id,
        example.label,
        row.words,
        number(row.score.probability_fake, digits=4),
    ]


def _rows_and_method(report: Report, evaluation: Evaluation, selection: Mapping[str, int]) -> None:
    report.heading("Rows and method")
    report.table(["Step", "Rows left"], [*selection.items(), ("scored", len(evaluation.rows))])
    report.text(
        f"Intervals are percentiles of a bootstrap over rows ({evaluation.resamples:,} resamples, each class "
        "apart). A share's interval comes from its binomial distribution, or is Clopper and Pearson's where "
        f"under {FEW_ROWS} rows are on one side. Rows count as independent, so an interval is too narrow "
        "where many tell one story. "
        "The log posterior is in nats, and calibration error uses ten bins of equal width."
    )
    if evaluation.unscored:
        report.heading("Not scored", level=3)
        rows = [
            [row["source"], row["id"], row["label"], row["error"]["message"]]
            for row in evaluation.unscored[:UNSCORED_LISTED]
        ]
        rest = len(evaluation.unscored) - len(rows)
        caption = f"And {rest:,} more, which metrics.json lists." if rest else ""
        report.table(["Source", "Id", "Label", "Cause"], rows, caption=caption)


def _complement(share: Estimate | None) -> Estimate | None:
    return share and replace(share, value=1 - share.value, low=1 - share.high, high=1 - share.low)


def _plain(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
