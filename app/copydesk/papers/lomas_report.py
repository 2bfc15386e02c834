"""The report of the reproduction of Lomas Barrie et al., with its heat maps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from copydesk.papers.common_words import SHOWN
from copydesk.papers.drawing import class_bars
from copydesk.papers.monte_carlo import Grid
from copydesk.papers.outcome import Comparison, Result
from copydesk.training.evaluation.report import Report, percent


def build(results: Sequence[Result], facts: Mapping[str, Any]) -> Report:
    report = Report(
        "Fake news detection with random forests and k-nearest neighbours",
        "Lomas Barrie, Perez, Lara and Neme 2021, repeated with Copydesk's own code",
    )
    report.heading("The test workbook")
    report.text(
        f"Each classifier is fitted on the {facts['articles']['train']:,} articles of the train workbook, "
        f"with the d that did best in the grid below, and scores the {facts['articles']['test']:,} test "
        "articles once. The paper names no metric, so we read its figures as the contest's: F1 on fakes. "
        f"Calling every article fake would score {facts['f1_if_all_are_called_fake']:.3f}."
    )
    report.table(
        [
            "Experiment",
            "Settings",
            "Paper",
            "Our F1",
            "The paper is",
            "Accuracy",
            "Fakes caught",
            "Real flagged",
        ],
        [
            (
                *(r.name, r.about, r.paper, r.ours, Comparison(r.name, r.paper, r.ours).place),
                *map(percent, (r.test.accuracy, r.test.fakes_caught, r.test.real_flagged)),
            )
            for r in results
        ],
        caption="Intervals are 95%, by bootstrap. The paper's figure is below, inside or above ours.",
    )
    report.text(
        "The paper's formulas lost their operators in our copy. We read them as a depth of min(10, 3 log₁₀ "
        "d), 2d trees, and k = max(5, 2 log₁₀₀ d), which is 5 for every d in the grid."
    )

    report.heading("The Monte Carlo grid")
    for result in results:
        grid = result.details["grid"]
        report.figure(
            heat_map(result.name, grid, [r.details["grid"] for r in results]),
            f"The mean validation error of {result.name} over {grid.trials} random splits of the train "
            "workbook (the paper's Figure 3).",
        )

    report.heading("The commonest words")
    words = facts["common_words"]
    report.figure(
        class_bars([w.word for w in words], np.array([[w.real for w in words], [w.fake for w in words]])),
        f"The commonest words, up to {SHOWN}, of the train workbook that a third of each class uses, "
        "without prepositions, conjunctions and connectors (the paper's Figure 2). The workbook has the "
        "word NUMBER in place of each number."
        + (f" Only {len(words)} words pass this filter." if len(words) < SHOWN else ""),
    )
    return report


def heat_map(title: str, grid: Grid, same_scale: Sequence[Grid]) -> Figure:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes, errors = figure.add_subplot(), [other.errors for other in same_scale]
    least, most = np.min(errors), np.max(errors)
    image = axes.imshow(grid.errors, "viridis_r", vmin=least, vmax=most, origin="lower", aspect="auto")
    for (row, column), error in np.ndenumerate(grid.errors):
        colour = "white" if error > least + 0.6 * (most - least) else "black"
        axes.text(column, row, f"{error:.1%}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(grid.dimensions)), [f"{d:,}" for d in grid.dimensions])
    axes.set_yticks(range(len(grid.shares)), map(str, grid.shares))
    axes.set(title=title, xlabel="Commonest words, d", ylabel="Validation share, σ")
    figure.colorbar(image, label="Validation error", format=PercentFormatter(1, decimals=0))
    return figure
