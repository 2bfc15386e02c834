"""The report of the reproduction of Davis et al."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from copydesk.features.component import Floats
from copydesk.papers import davis_plots
from copydesk.papers.davis_bench import Bench, Measured
from copydesk.papers.outcome import Comparison, Result
from copydesk.training.evaluation.report import Report, number, percent

# The families of each plot. Of a wide family, only the most telling features are drawn.
_DENSITIES = {
    "Perplexity and self-triggers": ["backward-bigram", "uniqueness", "uniqueness-p-value"],
    "The trigger network": ["triggers-mean", "triggers"],
    "Topics by LDA": ["lda"],
    "Topics by EM": ["em-topics"],
    "Parts of speech": ["pos"],
    "Parser features, in nats": ["parse"],
    "Miscellaneous linguistic features": ["grammar"],
    "Weighted terms": ["tf-idf"],
}
_WIDE, _DRAWN = 12, 4


def build(
    results: Sequence[Result],
    comparisons: Sequence[Comparison],
    facts: Mapping[str, Any],
    bench: Bench,
    curves: Mapping[str, tuple[Measured, Floats]],
) -> Report:
    report = Report(
        "Classifying Articles as Fake or Real",
        "Davis, Adams and Cohen 2007, repeated with Copydesk's own code",
    )
    report.heading("The final model")
    report.text(
        f"Balancing the training set gave {facts['pieces']['ours']:,} pieces, where the paper has "
        f"{facts['pieces']['paper']:,}. The background is {facts['background']['words']:,} words of real "
        f"news in {facts['background']['articles']:,} articles, and not the broadcast corpus that the "
        "authors had."
    )
    report.table(
        ["Figure", "Paper", "Ours", "Against our interval, the paper is"],
        [(row.name.capitalize(), row.paper, row.ours, row.place) for row in comparisons],
        caption="Intervals are 95%, by bootstrap. The training figures are on the pieces that the SVMs "
        "were fitted on.",
    )
    report.figure(
        davis_plots.accuracy_by_length(curves),
        "Accuracy by length, with 95% intervals (the paper's Figure 7).",
    )
    _experiments(report, results)
    _features(report, bench)
    return report


def _experiments(report: Report, results: Sequence[Result]) -> None:
    report.heading("Every experiment")
    report.text(
        "Each model is fitted, chosen and calibrated on the training pieces, and then scores the "
        "development set once. Cross-validation keeps an article's pieces in one fold. It has far more "
        "rows than the development set, so use it to compare experiments."
    )
    header = ["Experiment", "Section", "Paper", "Ours", "Log posterior", "Cross-validated", "Joined"]
    rows = [
        (
            result.name,
            result.about,
            percent(result.paper),
            percent(result.ours),
            number(result.test.log_posterior),
            percent(result.details["cross_validation"]["accuracy"]),
            percent(result.details.get("joined", {}).get("accuracy")),
        )
        for result in results
    ]
    report.table(
        header,
        rows,
        caption="Paper, Ours and Log posterior are on the development set. Joined is the cross-validated "
        "accuracy beside type/token and the triggers (the p-value replaces type/token): compare it with "
        "triggers-by-distance. Section 4's experiments use the final model's four families at all lengths.",
    )


def _features(report: Report, bench: Bench) -> None:
    training = bench.training
    report.heading("Features")
    report.text("All these plots are of the training pieces. A feature that is mostly zero has a log scale.")
    report.figure(davis_plots.tag_distribution(training), "The part-of-speech tags (the paper's Figure 2).")
    for title, families in _DENSITIES.items():
        names = np.array([name for family in families for name in bench.families[family].family.names])
        features, caption = training.features(families), "Each feature's density."
        if len(names) > _WIDE:
            caption = f"The densities of the {_DRAWN} features, of {len(names):,}, whose means differ most."
            columns = davis_plots.most_telling(features, training.fake, _DRAWN)
            names, features = names[columns], features[:, columns]
        report.heading(title, level=3)
        report.figure(davis_plots.densities(names.tolist(), features, training.fake), caption)
