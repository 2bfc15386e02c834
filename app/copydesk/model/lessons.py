"""What a user has taught a bundle, as a revision of a check's evidence."""

from dataclasses import dataclass

import numpy as np

from copydesk.features.component import Floats

# The family whose features are the lessons' scores.
ACCENT = "accent"
# A head learns from blocks of a few hundred words, so it says less about a text shorter than this.
_FULL_WORDS = 120


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A new writer, whose log odds are `slope` times feature `column`, plus `trust` times the evidence, plus `offset`.

    By Bayes' rule a new model joins the ways of being fake: its odds are against real news, and it can only raise the
    evidence. A `real` writer's are against fakes, and it can only lower the evidence, to about even at the most.
    """

    column: int
    real: bool
    slope: float
    trust: float
    offset: float

    def revise(self, evidence: Floats, score: Floats, words: Floats | int) -> Floats:
        odds = self.slope * score + self.trust * evidence + self.offset
        change = (
            -np.logaddexp(0, np.minimum(odds, 0) + evidence)
            if self.real
            else np.logaddexp(0, odds - evidence)
        )
        return evidence + change * np.minimum(words / _FULL_WORDS, 1)
