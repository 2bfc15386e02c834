"""`copydesk learn`: adds lessons to a bundle, and writes it only if it is no worse."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from copydesk.errors import InputError
from copydesk.features.accent import BLOCK, Accent
from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.files.example import Example
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.lessons import ACCENT
from copydesk.model.measurements import Measurements
from copydesk.model.options import FEW_WORDS
from copydesk.model.posterior import split_prior
from copydesk.training.builder import BundleBuilder, check_output
from copydesk.training.data.corpus import build_corpus
from copydesk.training.data.row import Row
from copydesk.training.learning.reference import Reference, pack, unpack
from copydesk.training.learning.teaching import FEWER_CATCHES, MORE_FALSE_ALARMS, Table, fit_lesson, revised
from copydesk.training.progress import announce, track
from copydesk.training.recipe import load_recipe

FEWEST_EXAMPLES = 20
_FOLDS = 5
# A very long example counts for no more than its opening.
_MOST_BLOCKS = 6

# For each measure: how many rows it has, and how many of them were flagged before and after.
Figures = dict[str, dict[str, int]]


def learn(
    examples: Iterable[Example], builder: BundleBuilder, output: Path, *, name: str
) -> tuple[str, list[str]]:
    """Write the bundle with its new lessons to `output`. Returns its id, and a table of before and after."""
    check_output(output)
    corpus = build_corpus(examples, load_recipe("table"), kind="generated")
    _check_rows(corpus.rows, builder)
    records: list[dict[str, Any]] = []
    for language, rows in corpus.rows.items():
        if usable := _usable(rows, language):
            checks = builder.languages[language]
            priors = split_prior(builder.prior, builder.shares, list(checks.detectors))
            bars = {kind: math.log((1 - builder.prior) / prior) for kind, prior in priors.items()}
            records.append(
                {"name": name, "language": language, "figures": _teach(checks, usable, bars, name)}
            )
    if not records:
        raise InputError(
            "too_few_rows",
            f"Learning takes {FEWEST_EXAMPLES} machine-written or {FEWEST_EXAMPLES} real articles in one language, "
            f"each of {FEW_WORDS} words or more, after near-duplicates and refusals. About 150 is a good number.",
        )
    lines = [line for record in records for line in _table(record)]
    if any(_is_worse(record["figures"]) for record in records):
        raise InputError(
            "not_better",
            "\n".join(
                [
                    "The bundle would be worse, so nothing was written. Check the labels, or add examples.",
                    *lines,
                    "",
                ]
            ),
        )
    builder.lessons += records
    return builder.write(output), lines


def _check_rows(corpus: Mapping[str, Sequence[Row]], builder: BundleBuilder) -> None:
    for language, rows in corpus.items():
        if language not in builder.languages or ACCENT not in builder.languages[language].families:
            raise InputError(
                "cannot_learn",
                f"The bundle has nothing to learn on in '{language}': it needs a 'generated' check there that this "
                "release trained. Use the default bundle, or 'copydesk train'.",
            )
        if kinds := sorted({row.label for row in rows} - {"real", "generated"}):
            raise InputError(
                "unknown_label",
                f"'learn' takes real and machine-written articles, and some are labelled {kinds[0]}. "
                "Leave those out, or use 'copydesk train'.",
            )


def _usable(rows: Sequence[Row], language: str) -> list[Row]:
    """The rows that are long enough, of each class that has enough of them."""
    usable = []
    for label in ("generated", "real"):
        given = [row for row in rows if row.label == label]
        found = [row for row in given if row.article.word_count >= FEW_WORDS]
        if len(found) < FEWEST_EXAMPLES or len({row.group for row in found}) < 2:
            found = []
        if given:
            announce(f"Learning from {len(found):,} of {len(given):,} {label} articles in '{language}'")
        usable += found
    return usable


def _teach(checks: LanguageChecks, rows: Sequence[Row], bars: Mapping[str, float], name: str) -> Figures:
    """Add the rows' lessons to `checks`, and the rows to its reference."""
    accent = checks.families[ACCENT]
    assert isinstance(accent, Accent)
    known = Reference.inside(accent)
    own = _scored(checks, accent, rows, bars)
    table = first = _table_of(accent, rows, own, known, bars)
    for real in (False, True):
        if (own.fake != real).any():
            lesson, weights, scores = fit_lesson(table, len(accent.names), real=real)
            table = replace(table, evidence=revised(lesson, table, scores))
            accent.state["lessons"] = np.append(
                accent.state["lessons"], f"{name}'s real news" if real else name
            )
            accent.state["weights"] = np.column_stack((accent.state["weights"], weights)).astype(np.float32)
            for kind in checks.detectors if real else ["generated"]:
                checks.detectors[kind].lessons.append(lesson)
    replace(own.joined(known), evidence=table.evidence.astype(np.float32)).store(accent)
    return _figures(first, table.evidence)


def _scored(
    checks: LanguageChecks, accent: Accent, rows: Sequence[Row], bars: Mapping[str, float]
) -> Reference:
    """The rows with the bundle's evidence. A real row stands under the check that comes nearest to flagging it."""
    samples, evidence = [], []
    for row in track(rows, "Scoring"):
        measured, fake = Measurements(row.article, checks.families), row.label == "generated"
        found = {
            kind: checks.detectors[kind].evidence(measured) for kind in (["generated"] if fake else bars)
        }
        kind = max(
            found,
            key=lambda kind: (
                found[kind] - bars[kind] if found[kind] > 0 or kind == "generated" else -math.inf
            ),
        )
        samples.append(Sample(row.article, kind, fake, row.fold))
        evidence.append(found[kind])
    return Reference.of(accent, samples, np.array(evidence))


def _table_of(
    accent: Accent, rows: Sequence[Row], own: Reference, known: Reference, bars: Mapping[str, float]
) -> Table:
    blocks = [row.article.blocks(BLOCK)[:_MOST_BLOCKS] for row in rows]
    runs = np.vstack((pack(accent, (block for parts in blocks for block in parts)), known.runs))
    both = own.joined(known)
    # Stories take turns over the folds, so that every fold has some of each class.
    turns = {label: dict[str, int]() for label in ("generated", "real")}
    stories: dict[str, int] = {}
    for row in rows:
        stories.setdefault(row.group, turns[row.label].setdefault(row.group, len(turns[row.label])))
    return Table(
        blocks=unpack(accent, runs),
        owners=np.repeat(np.arange(len(both.fake)), [*map(len, blocks), *[1] * len(known.fake)]),
        own=np.arange(len(both.fake)) < len(rows),
        fake=both.fake,
        generated=both.kind == "generated",
        folds=np.array([*(stories[row.group] for row in rows), *range(len(known.fake))]) % _FOLDS,
        words=both.words,
        evidence=both.evidence,
        bar=np.array([bars[kind] for kind in both.kind]),
    )


def _figures(table: Table, after: Floats) -> Figures:
    measures = {
        "Your machine-written articles caught": table.own & table.fake,
        "Your real articles flagged": table.own & ~table.fake,
        "Known fakes caught": ~table.own & table.fake,
        "Known real text flagged": ~table.own & ~table.fake,
    }
    flagged = {
        "rows": np.ones_like(table.own),
        "before": table.evidence >= table.bar,
        "after": after >= table.bar,
    }
    return {
        measure: {when: int((marked & rows).sum()) for when, marked in flagged.items()}
        for measure, rows in measures.items()
        if rows.any()
    }


def _is_worse(figures: Figures) -> bool:
    """Whether a measure loses more than it may, or some lose and none gains. One row's change may be chance."""
    gains = []
    for measure, counts in figures.items():
        is_catch = measure.endswith("caught")
        gains.append((counts["after"] - counts["before"]) * (1 if is_catch else -1))
        if -gains[-1] > max(1, (FEWER_CATCHES if is_catch else MORE_FALSE_ALARMS) * counts["rows"]):
            return True
    return max(gains) <= 0 and min(gains) < 0


def _table(record: Mapping[str, Any]) -> list[str]:
    title = f"On held-out rows in '{record['language']}'"
    return [f"{title:<38}{'Rows':>7}{'Before':>9}{'After':>9}"] + [
        f"{measure:<38}{n['rows']:>7,}{n['before'] / n['rows']:>9.1%}{n['after'] / n['rows']:>9.1%}"
        for measure, n in record["figures"].items()
    ]
