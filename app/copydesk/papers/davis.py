"""Repeats Davis, Adams and Cohen 2007, "Classifying Articles as Fake or Real"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import expit

from copydesk.features.component import Floats
from copydesk.features.papers.spacy_trees import load_parser
from copydesk.model.detector import LONG_WORDS, Detector, size_of
from copydesk.model.estimators import ESTIMATORS
from copydesk.papers import davis_experiments as paper
from copydesk.papers import davis_report
from copydesk.papers.davis_bench import Bench, Measured
from copydesk.papers.inputs import background_beside, read_background, read_set, with_any_background
from copydesk.papers.median import median_balanced
from copydesk.papers.outcome import Comparison, Outcome, Result
from copydesk.training.evaluation.metrics import Summary, accuracy, log_posterior, summarise
from copydesk.training.fitting import fit_detector
from copydesk.training.progress import announce
from copydesk.training.recipe import load_recipe
from copydesk.training.selection import choose


def reproduce(data: Path, *, background: Sequence[Path] = (), work: Path | None = None) -> Outcome:
    """Every experiment on the CMU files in `data`. With no `background`, the real news beside it is used."""
    load_parser()
    training, development = (read_set(data, f"{name}Set.dat") for name in ("training", "development"))
    recipe = load_recipe("davis2007")
    recipe, background = (
        (with_any_background(recipe), background) if background else background_beside(recipe, data)
    )
    # The paper's own files are no background, even where the background's folder holds them.
    news = (example for example in read_background(background) if example.source != training[0].source)
    # The final model measures its pieces again, which the stages make free.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        bench = Bench(recipe, chain(training, news), work or Path(scratch))
        return _run_all(bench, bench.measure(development))


def _run_all(bench: Bench, development: Measured) -> Outcome:
    results = [_run(experiment, bench, development) for experiment in (*paper.FEATURES, *paper.CLASSIFIERS)]
    announce("Running final")
    training = bench.training
    detector, held_out = fit_detector("ngram", bench.plan, bench.pieces, bench.families, bench.stages)
    tested, validated = _probabilities(detector, development), expit(held_out.evidence)
    test, fitted = (
        summarise(development.fake, tested),
        summarise(training.fake, _probabilities(detector, training)),
    )
    comparisons = [
        Comparison(f"{name}, {metric.replace('_', ' ')}", figure, getattr(summary, metric))
        for name, figures, summary in (
            ("development", paper.DEVELOPMENT, test),
            ("training", paper.TRAINING, fitted),
        )
        for metric, figure in figures.items()
    ]
    details = {
        "log_posterior": log_posterior(development.fake, tested),
        "cross_validation": _figures(bench, validated),
        "comparisons": comparisons,
        "training": fitted,
    }
    about = "5.1: polynomial kernel under 150 words, else linear"
    results.append(Result("final", about, paper.DEVELOPMENT["accuracy"], "accuracy", test, details))
    results.append(_median_balanced(development, tested, training, validated))

    announce("Drawing the report")
    facts = {
        "pieces": {"paper": paper.PIECES, "ours": len(training.fake)},
        "background": {
            "articles": len(bench.background),
            "words": sum(article.word_count for article in bench.background),
        },
    }
    curves = {
        "Development set": (development, tested),
        "Training pieces, cross-validated": (training, validated),
    }
    report = davis_report.build(results, comparisons, facts, bench, curves)
    return Outcome(
        results, report, facts, [replace(row, name=f"final: {row.name}") for row in comparisons[1:]]
    )


def _run(experiment: paper.Experiment, bench: Bench, development: Measured) -> Result:
    announce(f"Running {experiment.name}")
    training, calibration = bench.training, {"type": experiment.calibration}
    choice = choose(experiment.stage, calibration, training.features(experiment.families), bench.labels)
    tested = expit(choice.scorer.evidence(development.features(experiment.families), development.words))
    details = {
        "log_posterior": log_posterior(development.fake, tested),
        "families": experiment.families,
        "features": len(choice.scorer.usual),
        "classifier": ESTIMATORS.describe(choice.scorer.estimator),
        "cross_validation": _figures(bench, expit(choice.evidence)),
    }
    if experiment.beside:
        joined = choose(
            experiment.joined, calibration, training.features(experiment.joined.families), bench.labels
        )
        details["joined"] = {"beside": experiment.beside, **_figures(bench, expit(joined.evidence))}
    test = summarise(development.fake, tested)
    return Result(experiment.name, experiment.about, experiment.paper, "accuracy", test, details)


def _median_balanced(development: Measured, tested: Floats, training: Measured, validated: Floats) -> Result:
    labelled = summarise(development.fake, median_balanced(tested, development.sentences))
    # The rule gives labels and no probabilities, so only the figures of labels mean anything.
    test = Summary(labelled.real, labelled.fake, accuracy=labelled.accuracy, f1=labelled.f1)
    details = {
        "cross_validation": {
            "accuracy": accuracy(training.fake, median_balanced(validated, training.sentences))
        }
    }
    about = "5.2: the final model, split at each length's median"
    return Result("median-balanced", about, paper.MEDIAN_BALANCED, "accuracy", test, details)


def _probabilities(detector: Detector, articles: Measured) -> Floats:
    """The probability of being fake, at even odds."""
    sizes, evidence = np.array([size_of(words) for words in articles.words]), np.empty(len(articles.words))
    for size, scorer in detector.first.items():
        rows = sizes == size
        evidence[rows] = scorer.evidence(articles.features(scorer.families)[rows], articles.words[rows])
    return expit(detector.limits.apply(evidence, articles.words))


def _figures(bench: Bench, probability: Floats) -> dict[str, float]:
    """The figures of the training pieces, with the accuracy on each sort of them that there is."""
    fake, long = bench.training.fake, bench.training.words >= LONG_WORDS
    sorts = {"short": ~long, "long_openings": long & bench.openings, "long_others": long & ~bench.openings}
    return {
        "accuracy": accuracy(fake, probability),
        "log_posterior": log_posterior(fake, probability),
        **{name: accuracy(fake[rows], probability[rows]) for name, rows in sorts.items() if rows.any()},
    }
