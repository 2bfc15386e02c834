"""Repeats Lomas Barrie, Perez, Lara and Neme 2021, their entry to FakeDeS."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from copydesk.errors import InputError
from copydesk.features import FAMILIES
from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.files.example import Example
from copydesk.model.estimators.forest import usual_depth, usual_trees
from copydesk.model.estimators.knn import usual_neighbours
from copydesk.papers import lomas_report
from copydesk.papers.common_words import common_words
from copydesk.papers.inputs import read_set
from copydesk.papers.monte_carlo import DIMENSIONS, fitted, run_grid
from copydesk.papers.outcome import Outcome, Result
from copydesk.text.segmenting import segment
from copydesk.training.evaluation.metrics import f1, summarise
from copydesk.training.fitting import require_both_classes
from copydesk.training.progress import announce

# Each experiment's classifier, and the score that the paper gives it.
EXPERIMENTS = {"random-forest": ("forest", 0.56), "knn": ("knn", 0.54)}


def reproduce(data: Path, *, trials: int) -> Outcome:
    """Both classifiers, fitted and tuned on train.xlsx in `data`, and scored on test.xlsx."""
    training, test = (_samples(read_set(data, f"{name}.xlsx")) for name in ("train", "test"))
    fakes = sum(sample.fake for sample in training)
    require_both_classes(len(training) - fakes, fakes, "fabricated", "es")
    family = FAMILIES.create({"type": "frequencies", "words": max(DIMENSIONS)}).fit([], training)

    def measure(samples: Sequence[Sample]) -> tuple[Floats, NDArray[np.bool_]]:
        return np.array([family.transform(s.article) for s in samples]), np.array([s.fake for s in samples])

    (features, fake), (test_features, test_fake) = measure(training), measure(test)
    results = []
    for name, (classifier, figure) in EXPERIMENTS.items():
        grid = run_grid(classifier, features, fake, trials)
        d = grid.best
        announce(f"Running {name} with d = {d}")
        votes = fitted(classifier, features[:, :d], fake).score(test_features[:, :d]) + 0.5
        about = (
            f"d = {d}, {usual_trees(d)} trees of depth {usual_depth(d)}"
            if classifier == "forest"
            else f"d = {d}, k = {usual_neighbours(d)}"
        )
        results.append(Result(name, about, figure, "f1", summarise(test_fake, votes), {"d": d, "grid": grid}))

    words = common_words(training)
    facts = {
        "articles": {"train": len(training), "test": len(test)},
        "f1_if_all_are_called_fake": f1(test_fake, np.ones(len(test))),
        "common_words": words,
    }
    return Outcome(results, lomas_report.build(results, facts), facts)


def _samples(examples: Sequence[Example]) -> list[Sample]:
    samples = [Sample(segment(example.text, "es"), "fabricated", example.is_fake, 0) for example in examples]
    for example, sample in zip(examples, samples, strict=True):
        if not sample.article.word_count:
            raise InputError(
                "no_words", f"The article {example.id} in {example.source} has no words. Remove it."
            )
    return samples
