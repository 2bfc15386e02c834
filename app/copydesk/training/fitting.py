"""Fits one language: a detector for each kind, and the confidence bands."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from copydesk.errors import InputError
from copydesk.features import FAMILIES
from copydesk.features.component import Floats
from copydesk.features.family import Sample
from copydesk.features.tables.counting import commonest
from copydesk.model.calibrated import Calibrated
from copydesk.model.detector import LONG_WORDS, SIZES, Detector, Size
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.lessons import ACCENT
from copydesk.model.options import FEW_WORDS
from copydesk.training.data.row import Row
from copydesk.training.data.sampling import Pieces
from copydesk.training.families import Fitted, carry_family, fit_family, measure
from copydesk.training.learning.reference import fit_accent
from copydesk.training.progress import announce
from copydesk.training.recipe import Kind, KindPlan, Recipe
from copydesk.training.selection import HeldOut, Labels, choose
from copydesk.training.stages import Stages

FEWEST_ROWS = 30
# The most that a verdict in each band may be wrong, on held-out articles at even odds.
BAND_ERRORS = {"medium": 0.2, "high": 0.05}
_VOCABULARY = 12_000


def fit_language(
    language: str, corpus: Mapping[str, Sequence[Row]], recipe: Recipe, stages: Stages
) -> tuple[LanguageChecks, dict[str, HeldOut]]:
    """The language's checks, and each kind's held-out evidence."""
    plan, rows = recipe.plan(language), corpus[language]
    pieces = _pieces(language, rows, recipe)
    families = fit_families(language, corpus, pieces, recipe, stages)
    detectors: dict[str, Detector] = {}
    held_out: dict[str, HeldOut] = {}
    for kind, drawn in pieces.items():
        announce(f"Training the {kind} check for '{language}'")
        detectors[kind], held_out[kind] = fit_detector(kind, plan.kinds[kind], drawn, families, stages)
    vocabulary, _ = commonest([row.article.words for row in rows if row.label == "real"], _VOCABULARY)
    served = {name: fitted.family for name, fitted in families.items()}
    if "generated" in held_out and recipe.remember:
        served[ACCENT] = fit_accent(held_out, recipe.remember)
    return LanguageChecks(vocabulary, served, detectors, fit_bands(list(held_out.values()))), held_out


def fit_families(
    language: str,
    corpus: Mapping[str, Sequence[Row]],
    pieces: Mapping[Kind, Pieces],
    recipe: Recipe,
    stages: Stages,
) -> dict[str, Fitted]:
    """Every family that the checks name. A supervised one learns from the pieces of each kind that uses it."""
    plan = recipe.plan(language)
    background = [row.article for row in corpus[language] if row.background]
    users: dict[str, list[Kind]] = defaultdict(list)
    for kind in pieces:
        for name in plan.kinds[kind].families:
            users[name].append(kind)

    def lessons(name: str) -> Iterator[Sample]:
        family = FAMILIES.create(plan.spec(name))
        for kind in users[name] if family.supervised else ():
            yield from (s for s in pieces[kind].for_families if not (family.fitted_once and s.reserved))
            for other in corpus if family.multilingual else ():
                if other != language and (theirs := recipe.plan(other).kinds.get(kind)):
                    foreign = Pieces(corpus[other], kind, theirs.samples, recipe).for_families
                    yield from (replace(sample, fold=-1) for sample in foreign)

    return {
        name: carry_family(name, plan.spec(name), language)
        if name in plan.carried
        else fit_family(name, plan.spec(name), background, list(lessons(name)), stages)
        for name in users
    }


def kinds_to_train(language: str, rows: Sequence[Row], recipe: Recipe) -> list[Kind]:
    """A recipe that names its languages needs all its kinds. Another takes those that it has or makes fakes of."""
    labels = {row.label for row in rows if recipe.source(row.source).use.get(row.label)}  # type: ignore[call-overload]
    return [
        kind
        for kind, plan in recipe.plan(language).kinds.items()
        if recipe.languages or kind in labels or plan.samples.salad or plan.samples.scrambled
    ]


def _pieces(language: str, rows: Sequence[Row], recipe: Recipe) -> dict[Kind, Pieces]:
    kinds: dict[Kind, Pieces] = {}
    for kind in kinds_to_train(language, rows, recipe):
        pieces = kinds[kind] = Pieces(rows, kind, recipe.plan(language).kinds[kind].samples, recipe)
        require_both_classes(pieces.count(fake=False), pieces.count(fake=True), kind, language)
    if not kinds:
        require_both_classes(sum(row.label == "real" for row in rows), 0, "fake", language)
    return kinds


def require_both_classes(real: int, fake: int, kind: str, language: str) -> None:
    if min(real, fake) < FEWEST_ROWS:
        raise InputError(
            "too_few_rows" if min(real, fake) else "one_class",
            f"The data in '{language}' has {real} real and {fake} {kind} articles, after near-duplicates. "
            f"Training needs both classes, with at least {FEWEST_ROWS} of each.",
        )


def fit_detector(
    kind: str, plan: KindPlan, pieces: Pieces, families: Mapping[str, Fitted], stages: Stages
) -> tuple[Detector, HeldOut]:
    """One kind's SVMs, fitted and calibrated on features from fits that left each piece out."""
    detector = Detector(kind, plan.limits, {})
    samples = pieces.for_svms
    labels, evidence = Labels.of(samples), np.empty(len(samples))
    names = dict.fromkeys(plan.short.families + plan.long.families)
    measured = {name: measure(families[name], samples, stages) for name in names}
    for size in SIZES:
        stage, rows = getattr(plan, size), _of_size(labels, size)
        features = np.hstack([measured[name] for name in stage.families])
        # Data of one length only, such as posts, trains both SVMs.
        used = rows if labels.where(rows).are_enough else np.ones_like(rows)
        choice = choose(stage, plan.calibration, features[used], labels.where(used))
        announce(f"{size}: {used.sum():,} pieces, worst-fold log loss {np.round(choice.losses, 3).tolist()}")
        choice.scorer.real = _real_squares(features, samples)
        detector.first[size], evidence[rows] = choice.scorer, choice.evidence[rows[used]]
    if plan.second:
        samples, evidence = pieces.reserved(), evidence[[sample.reserved for sample in samples]]
        doubted = plan.limits.in_doubt(evidence)
        if unsure := list(compress(samples, doubted)):
            costly = [measure(families[name], unsure, stages) for name in plan.second.families]
            teaches = np.array([not plan.second.new_sources or pieces.is_from_new_source(s) for s in unsure])
            features = np.column_stack((evidence[doubted], *costly))
            detector.second, evidence[doubted] = _fit_second(plan, features, Labels.of(unsure), teaches)
    return detector, HeldOut(samples, plan.limits.apply(evidence, Labels.of(samples).words))


def _fit_second(
    plan: KindPlan, features: Floats, labels: Labels, teaches: NDArray[np.bool_]
) -> tuple[dict[Size, Calibrated], Floats]:
    """The second opinions, and their evidence. The first feature is the first opinion's evidence."""
    assert plan.second
    scorers, evidence = {}, features[:, 0].copy()
    for size in SIZES:
        rows = _of_size(labels, size)
        used, others = rows & teaches, rows & ~teaches
        if labels.where(used).are_enough:
            # The classes keep the balance that they have among all the pieces in doubt.
            lessons = labels.where(used)._replace(weights=labels.where(rows).weights_within(teaches[rows]))
            choice = choose(plan.second, plan.second.calibration or plan.calibration, features[used], lessons)
            announce(
                f"{size}, in doubt: {used.sum():,} pieces, log loss {np.round(choice.losses, 3).tolist()}"
            )
            scorers[size], evidence[used] = choice.scorer, choice.evidence
            evidence[others] = choice.scorer.evidence(features[others], labels.words[others])
    return scorers, evidence


def _real_squares(features: Floats, samples: Sequence[Sample]) -> Floats:
    """Each feature's mean square in real news, or in all real text if none is marked as news."""
    real = [row for row, sample in enumerate(samples) if not sample.fake]
    rows = [row for row in real if samples[row].domain == "news"] or real
    return np.ma.filled(np.ma.masked_invalid(features[rows] ** 2).mean(axis=0), 0)


def _of_size(labels: Labels, size: Size) -> np.ndarray:
    return (labels.words >= LONG_WORDS) == (size == "long")


def fit_bands(held_out: Sequence[HeldOut]) -> dict[str, float]:
    """The least evidence at which the measured error rate falls to each band's limit."""
    from sklearn.isotonic import IsotonicRegression

    labels = Labels.of([sample for part in held_out for sample in part.samples])
    evidence = np.concatenate([part.evidence for part in held_out])
    weights = labels.weights * np.where(labels.words >= FEW_WORDS, 1, 1e-6)
    strengths = np.arange(0, 20, 0.05)
    curve = IsotonicRegression(increasing=False, out_of_bounds="clip")
    errors = curve.fit(abs(evidence), (evidence > 0) != labels.fake, sample_weight=weights).predict(strengths)
    # A lucky sample cannot lower a band below what calibrated evidence would need.
    return {
        band: round(float(max(strengths[errors > limit].max(initial=0), np.log((1 - limit) / limit))), 2)
        for band, limit in BAND_ERRORS.items()
    }
