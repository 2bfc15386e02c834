"""Trains the English `generated` check without each family of recent models in turn, and scores that family's text.

Everything that learns from labels is fitted afresh each time, the encoder too. It needs the train extra.
"""

import argparse
import math
import random
import statistics
from collections.abc import Sequence
from pathlib import Path

from copydesk.files.labelled import read_labelled
from copydesk.model.measurements import Measurements
from copydesk.training.data.corpus import build_corpus
from copydesk.training.data.row import Row
from copydesk.training.data.sampling import Pool
from copydesk.training.data.written import with_written
from copydesk.training.figures import ARTICLE_WORDS, kind_figures
from copydesk.training.fitting import fit_bands, fit_detector
from copydesk.training.recipe import LanguagePlan, Recipe, load_recipe
from copydesk.training.stages import Stages
from copydesk.training.workshop import Workshop

RECENT = ("GPT-4 or later", "Claude", "Gemini or Gemma", "an open chat model", "a 2026 model")
ARTICLES = 300


def scaled_plan(recipe: Recipe, pieces: float, windows: float) -> LanguagePlan:
    """The `generated` check alone, with those shares of its pieces and of its encoder's windows."""
    table = recipe.plan("en").model_dump()
    check, encoder = table["kinds"]["generated"], table["families"]["encoder"]
    check["samples"] |= {use: round(check["samples"][use] * pieces) for use in ("teach", "stack")}
    encoder["examples"] = {"generated": round(encoder["examples"]["generated"] * windows)}
    return LanguagePlan.model_validate(table | {"kinds": {"generated": check}})


def leave_out(
    family: str, rows: Sequence[Row], recipe: Recipe, plan: LanguagePlan, stages: Stages
) -> list[float]:
    """At default settings: the shares caught of its news and of all its text, and of real text flagged."""
    check = plan.kinds["generated"]
    pool = Pool([row for row in rows if row.head != family], "generated", check.samples, recipe)
    workshop = Workshop(plan, [row.article for row in rows if row.background], {"generated": pool}, stages)
    detector, held_out = fit_detector("generated", check, pool, workshop)
    odds = recipe.prior * recipe.shares["generated"] / (1 - recipe.prior)

    def caught(among: list[Row]) -> float:
        drawn = random.Random(0).sample(among, min(ARTICLES, len(among)))
        evidence = (detector.evidence(Measurements(row.article, workshop.families)) for row in drawn)
        return statistics.mean(math.exp(value) * odds >= 1 for value in evidence)

    unseen = [row for row in rows if row.head == family and row.article.word_count >= ARTICLE_WORDS]
    flagged = kind_figures(held_out, odds, fit_bands([held_out]))["thresholds"]["0.5"]["real_flagged"]
    return [caught([row for row in unseen if row.domain == "news"]), caught(unseen), flagged]


def report(rows: Sequence[Row], recipe: Recipe, plan: LanguagePlan, stages: Stages) -> None:
    def show(name: str, shares: Sequence[float]) -> None:
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)

    print("| Family left out | News caught | All text caught | Real text flagged |\n|---|--:|--:|--:|")
    results = []
    for family in RECENT:
        results.append(leave_out(family, rows, recipe, plan, stages))
        show(family, results[-1])
    show("Median", [statistics.median(column) for column in zip(*results, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="the default bundle's training data")
    parser.add_argument("--pieces", type=float, default=1, help="share of the recipe's training pieces")
    parser.add_argument("--windows", type=float, default=1, help="share of the windows for the encoder")
    parser.add_argument("--work", type=Path, help="keeps finished stages, and reuses those of `make train`")
    arguments = parser.parse_args()
    recipe, stages = load_recipe("news"), Stages(arguments.work)
    corpus = build_corpus(with_written(read_labelled(arguments.paths), recipe, stages), recipe)
    report(corpus.rows["en"], recipe, scaled_plan(recipe, arguments.pieces, arguments.windows), stages)


if __name__ == "__main__":
    main()
