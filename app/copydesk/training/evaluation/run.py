"""A whole evaluation: read and choose the rows, score them, and write the figures."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from copydesk.files.formats import walk
from copydesk.files.labelled import is_table, read_labelled
from copydesk.model.options import DEFAULT_THRESHOLD, Options
from copydesk.training.evaluation import output
from copydesk.training.evaluation.contender import Contender
from copydesk.training.evaluation.results import Evaluation, evaluate
from copydesk.training.evaluation.selection import Selection
from copydesk.training.progress import track


def evaluate_files(
    paths: Sequence[Path],
    folder: Path,
    contender: Contender,
    selection: Selection,
    *,
    reading: Mapping[str, Any],
    threshold: float = DEFAULT_THRESHOLD,
    false_alarms: float | None = None,
    by: Sequence[str] = (),
) -> str:
    """Writes the results into `folder`, and returns their summary. `reading` holds `read_labelled`'s options."""
    Options(threshold=threshold)
    earlier = output.protect(paths, folder)
    tables = walk(paths, lambda path: path not in earlier and is_table(path))
    examples, steps = selection.apply(read_labelled(tables, **reading))
    output.make_folder(folder)
    scores = track(contender.score([example.text for example in examples]), "Scoring", len(examples))
    evaluation = evaluate(
        examples, scores, threshold=threshold, false_alarms=false_alarms, by=by, seed=selection.seed
    )
    output.write(evaluation, folder, detector=contender.name, options=contender.options, selection=steps)
    return "\n".join(_summary(evaluation, steps, folder))


def _summary(evaluation: Evaluation, steps: Mapping[str, int], folder: Path) -> Iterable[str]:
    if len(steps) > 1:
        yield "Rows " + "; ".join(f"{step}: {left:,}" for step, left in steps.items()) + "."
    yield output.row_counts(evaluation)
    for name, cell in output.headline(evaluation).items():
        yield f"  {name:<26}{cell.text:>8}   {cell.note}"
    if evaluation.chosen_threshold:
        yield from output.threshold_advice(evaluation.chosen_threshold)
    yield f"The ranges are 95% intervals. The rest is in {folder / 'report.html'}"
