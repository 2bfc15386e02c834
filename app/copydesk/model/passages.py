"""Weighs an article that may have two writers. The tokens' scores propose stretches, and the SVMs judge them."""

import math
from dataclasses import dataclass, field, replace

from copydesk.model.detector import Detector
from copydesk.model.measurements import Measurements
from copydesk.model.stretches import Stretch, at_paragraphs, between, suspect_stretches
from copydesk.model.verdict import Passage

# An article is `generated` from this share of machine-written words.
GENERATED_SHARE = 1 / 3
_NEARLY_ALL = 0.9
# Log odds. A part was picked for its high score, so it proves this much less than a whole article would.
_PICKING_COST = 1.5
# An article with a short suspect part can have this much more evidence than the rest of it has.
_SHORT_PART_WORTH = 3.0
# The rest of a fake article is a person's if its evidence is below this.
_HUMAN_REST = -0.5
_FEWEST_WORDS = 25


@dataclass(frozen=True)
class Weighed:
    """One kind's `evidence`, and the measurements of the article or the part that `decided` it.

    `suspects` holds the evidence of each suspect stretch, if the article may have two writers.
    """

    evidence: float
    decided: Measurements
    suspects: dict[Stretch, float] = field(default_factory=dict)
    has_human_rest: bool = False


def weigh_in_parts(detector: Detector, measured: Measurements) -> Weighed:
    """The evidence that a third or more of the article is of the detector's kind."""
    article, whole = measured.article, detector.evidence(measured)
    trace = detector.trace(measured)
    stretches = suspect_stretches(article, trace.scores) if trace else []
    others = article.word_count - sum(article.part(*stretch).word_count for stretch in stretches)
    if others < max(_FEWEST_WORDS, (1 - _NEARLY_ALL) * article.word_count):
        return Weighed(whole, measured)
    # Parts get no second opinion: most real articles have a stretch in doubt, and the encoder is slow.
    detector = replace(detector, second={})
    parts = {stretch: measured.of([stretch]) for stretch in stretches}
    suspects = {stretch: found for stretch, part in parts.items() if (found := detector.evidence(part)) > 0}
    if not suspects:
        return Weighed(whole, measured)

    evidence, decided = whole, measured
    is_enough = (
        sum(parts[stretch].article.word_count for stretch in suspects) >= GENERATED_SHARE * article.word_count
    )
    if is_enough:
        if len(suspects) > 1:
            suspect = measured.of(list(suspects))
            joined = detector.evidence(suspect)
        else:
            [(stretch, joined)] = suspects.items()
            suspect = parts[stretch]
        if joined - _PICKING_COST > whole:
            evidence, decided = joined - _PICKING_COST, suspect
    if evidence <= 0:
        return Weighed(evidence, decided, suspects, has_human_rest=True)
    rest = detector.evidence(measured.of(between(list(suspects), len(article.keys))))
    evidence = evidence if is_enough else min(evidence, rest + _SHORT_PART_WORTH)
    return Weighed(evidence, decided, suspects, has_human_rest=rest < _HUMAN_REST)


def find_passages(
    measured: Measurements,
    weighed: Weighed,
    kind: str,
    *,
    odds: float,
    threshold: float,
    verdict: float | None,
) -> dict[Stretch, Passage]:
    """The passages of one kind that reach `threshold`, in order.

    `odds` are the kind's prior odds. `verdict` is the article's probability, if it is a fake of this kind: then a
    stretch starts at even odds, and the passage is the whole article unless the rest of it reads as a person's.
    """
    article, found = measured.article, dict[Stretch, Passage]()
    for stretch, evidence in weighed.suspects.items() if weighed.has_human_rest else ():
        # A longer article has more chances of a false mark. One writer's stretches err together, hence the root.
        chances = math.sqrt(len(article.keys) / (stretch[1] - stretch[0]))
        probability = 1 / (1 + math.exp(-evidence) * (chances / odds if verdict is None else 1))
        if probability >= threshold:
            first, last = at_paragraphs(article, stretch)
            first = max(first, next(reversed(found), (0, 0))[1])
            if first < last:
                found[first, last] = Passage(*article.span(first, last), probability, kind)
    if found or verdict is None:
        return found
    return {(0, len(article.keys)): Passage(*article.span(), verdict, kind)}
