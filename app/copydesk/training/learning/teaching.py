"""Fits one lesson: a head that tells the user's examples from the reference, held to what it may cost there."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from copydesk.features.component import Floats
from copydesk.model.lessons import Lesson

# The most that a lesson may cost: `learn` refuses more. It aims lower, which leaves room for chance.
MORE_FALSE_ALARMS, FEWER_CATCHES = 0.002, 0.01
_AIM = 0.7
_COST = 1.0
# The user's own examples of the other class share subjects with these, so they weigh this share of that class.
_OWN_SHARE = 0.3
_STEP, _STEPS = 0.1, 300


@dataclass(frozen=True)
class Table:
    """The user's articles and then the reference's pieces. `blocks` has a vector for each block of `owners`' text.

    `evidence` is that of each row's own check, and `bar` the evidence at which that check flags it.
    """

    blocks: csr_array
    owners: NDArray[np.intp]
    own: NDArray[np.bool_]
    fake: NDArray[np.bool_]
    generated: NDArray[np.bool_]
    folds: NDArray[np.intp]
    words: Floats
    evidence: Floats
    bar: Floats


def fit_lesson(table: Table, column: int, *, real: bool) -> tuple[Lesson, Floats, Floats]:
    """The lesson of the user's real or machine-written rows, its head's weights, and each row's held-out score."""
    taught = table.own & (table.fake != real)
    others = ~taught if real else ~table.fake
    weights = np.where(taught, 1 / taught.sum(), others / others.sum())
    if (own := others & table.own).any():
        weights[own] += _OWN_SHARE / own.sum()
    weights *= len(weights) / 2

    def head(rows: NDArray[np.bool_]) -> Floats:
        used = (rows & (weights > 0))[table.owners]
        each = (weights / np.bincount(table.owners))[table.owners]
        svm = LinearSVC(C=_COST, dual=True, tol=0.01, random_state=0)
        return svm.fit(table.blocks[used], taught[table.owners][used], each[used]).coef_[0]

    scores, heads = np.empty(len(weights)), []
    for fold in np.unique(table.folds):
        left_out = table.folds == fold
        heads.append(head(~left_out))
        by_block = table.blocks @ heads[-1]
        scores[left_out] = (np.bincount(table.owners, by_block) / np.bincount(table.owners))[left_out]
    # A newsroom's lesson must not lean on low evidence: it is there for the articles whose evidence is high.
    terms = np.column_stack((scores, table.evidence * (not real)))
    rows = taught | (table.fake == real)
    curve = LogisticRegression(C=10).fit(terms[rows], taught[rows], weights[rows])
    slope, trust = np.maximum(curve.coef_[0], 0).tolist()
    lesson = Lesson(
        column=column, real=real, slope=slope, trust=min(trust, 1), offset=float(curve.intercept_[0])
    )
    # The mean of the folds' heads has the scale that was measured, which a head fitted on all the rows would not.
    return _within_its_cost(lesson, table, scores), np.mean(heads, axis=0), scores


def revised(lesson: Lesson, table: Table, scores: Floats) -> Floats:
    """Each row's evidence after the lesson. A new model is no concern of the other checks."""
    return np.where(
        lesson.real | table.generated, lesson.revise(table.evidence, scores, table.words), table.evidence
    )


def _within_its_cost(lesson: Lesson, table: Table, scores: Floats) -> Lesson:
    """The lesson at the highest prior, up to even odds, at which it wrongs few enough of the other class."""
    at_risk = table.fake == lesson.real
    allowed = FEWER_CATCHES if lesson.real else MORE_FALSE_ALARMS
    for _ in range(_STEPS):
        changed = (revised(lesson, table, scores) >= table.bar) != (table.evidence >= table.bar)
        if changed[at_risk].mean() <= _AIM * allowed:
            break
        lesson = replace(lesson, offset=lesson.offset - _STEP)
    return lesson
