"""Refits a bundle's evidence to the user's own labelled articles, and leaves what it has learned alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from copydesk.features.accent import Accent
from copydesk.features.family import Sample
from copydesk.model.calibration import Platt
from copydesk.model.detector import Limits
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.lessons import ACCENT
from copydesk.model.measurements import Measurements
from copydesk.training.data.row import Row
from copydesk.training.data.weighting import even_classes
from copydesk.training.fitting import require_both_classes
from copydesk.training.learning.reference import Reference
from copydesk.training.progress import track
from copydesk.training.selection import HeldOut, Labels


def recalibrate(language: str, model: LanguageChecks, rows: Sequence[Row]) -> dict[str, HeldOut]:
    """Set the slope and offset of each check that has fakes among `rows`, and return its held-out evidence."""
    real = sum(row.label == "real" for row in rows)
    kinds = [kind for kind in model.detectors if any(row.label == kind for row in rows)]
    if not kinds:
        require_both_classes(real, 0, " or ".join(model.detectors), language)
    held_out = {}
    for kind in kinds:
        chosen = [row for row in rows if row.label in ("real", kind)]
        require_both_classes(real, len(chosen) - real, kind, language)
        samples = even_classes(
            [Sample(r.article, kind, r.label == kind, r.fold, source=r.source) for r in chosen]
        )
        labels, detector = Labels.of(samples), model.detectors[kind]
        labels.require_enough()
        unlimited = replace(
            detector,
            limits=replace(detector.limits, cap=math.inf, ramp=(0, 0), slope=1, offset=0),
            lessons=[],
        )
        raw = np.array(
            [unlimited.evidence(Measurements(s.article, model.families)) for s in track(samples, "Scoring")]
        )

        evidence, before = np.empty(len(samples)), detector.limits
        # Each fold in turn for the figures, and last all the rows for the bundle.
        for left_out in (*(labels.folds == fold for fold in np.unique(labels.folds)), labels.folds < 0):
            used, scores = labels.where(~left_out), raw[~left_out]
            slope, *_, offset = Platt().fit(scores, used.words, used.fake, used.weights).state["curve"]
            detector.limits = replace(detector.limits, slope=max(float(slope), 0), offset=float(offset))
            evidence[left_out] = detector.limits.apply(raw[left_out], labels.words[left_out])
        held_out[kind] = HeldOut(samples, evidence)
        if isinstance(accent := model.families.get(ACCENT), Accent):
            _move_reference(accent, kind, before, detector.limits)
    return held_out


def _move_reference(accent: Accent, kind: str, before: Limits, after: Limits) -> None:
    """Give what `learn` remembers the new slope and offset."""
    reference = Reference.inside(accent)
    moved = (reference.evidence - before.offset) / (before.slope or 1) * after.slope + after.offset
    replace(reference, evidence=np.where(reference.kind == kind, moved, reference.evidence)).store(accent)
