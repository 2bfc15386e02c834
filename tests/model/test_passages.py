import numpy as np
import pytest

from copydesk.features.family import Family, Reading, Trace
from copydesk.model.calibrated import Calibrated
from copydesk.model.calibration import Platt
from copydesk.model.detector import SIZES, Detector, Limits
from copydesk.model.estimators.svm import Svm
from copydesk.model.judging import judge
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.options import Options
from copydesk.text.segmenting import segment

PLAIN, ODD = "Plain plain plain plain plain. ", "Odd odd odd odd odd. "


class Oddness(Family):
    """The word "odd" has log odds of 8, "weird" of 60 and any other word of -8. A mark takes its word's."""

    names = ("oddness",)

    def read(self, article):
        scores = np.array([{"odd": 8.0, "weird": 60.0}.get(form, -8.0) for form in article.forms()])
        scores[~article.is_word] = scores[np.flatnonzero(~article.is_word) - 1]
        return Reading(scores.mean(keepdims=True), lambda kind: Trace(scores[:, None], [0], np.ones(1)))


def verdict(text, **options):
    svm, curve = Svm(standardise=False), Platt()
    svm.state = {"weights": np.ones(1), "bias": np.zeros(1)}
    curve.state = {"curve": np.array([1, 0, 0, 0, 0]), "lengths": np.ones(3)}
    scorer = Calibrated(["oddness"], svm, curve, np.array([[0], [1], [-99], [99]]))
    detector = Detector("generated", Limits(), dict.fromkeys(SIZES, scorer))
    checks = LanguageChecks(None, {"oddness": Oddness()}, {"generated": detector}, {"medium": 1, "high": 3})
    return judge(segment(text, "en"), checks, {"generated": 0.1}, Options(**options), "test")


def test_a_passage_deep_in_a_long_text_is_found_at_the_callers_offsets():
    before, inside = "😀 **Plain** plain\u200b plain plain plain. " * 600, ODD * 50
    found = verdict(before + inside + before, explain=True)
    [passage] = found.passages
    assert (passage.kind, passage.start, passage.end) == ("generated", len(before), len(before + inside) - 1)
    assert (found.label, found.finding) == ("real", "partly_generated")
    assert found.share_generated == pytest.approx(250 / 6250)


@pytest.mark.parametrize(
    ("odd", "finding"), [(0, "no_sign"), (25, "partly_generated"), (35, "generated"), (100, "generated")]
)
@pytest.mark.parametrize("explain", [False, True])
def test_a_third_of_an_article_makes_it_generated(odd, finding, explain):
    found = verdict(PLAIN * ((100 - odd) // 2) + ODD * odd + PLAIN * ((101 - odd) // 2), explain=explain)
    assert (found.finding, found.share_generated) == (finding, pytest.approx(odd / 100))


def test_one_glaring_paragraph_does_not_decide_an_article():
    assert verdict(PLAIN * 30 + "Weird weird weird weird weird. " * 10).finding == "partly_generated"


def test_text_that_leans_a_little_is_not_marked_along_with_a_glaring_passage():
    glaring, leaning = "Weird weird weird weird weird. " * 20, "Odd odd plain plain odd. " * 30
    [passage] = verdict(PLAIN * 40 + glaring + leaning + PLAIN * 40, explain=True).passages
    assert passage.end - passage.start == len(glaring) - 1


def test_two_inserts_are_two_passages():
    assert len(verdict((PLAIN * 40 + ODD * 12) * 2 + PLAIN * 40, explain=True).passages) == 2


def test_a_passage_ends_at_a_paragraph_break_that_is_near():
    first, second = PLAIN * 40 + "\n\n", PLAIN + ODD * 20 + "\n\n"
    [passage] = verdict(first + second + PLAIN * 40, explain=True).passages
    assert (passage.start, passage.end) == (len(first), len((first + second).rstrip()))


def test_a_short_fake_is_one_passage_and_too_short():
    found = verdict(" " + ODD * 8, explain=True)
    assert [(passage.start, passage.end) for passage in found.passages] == [(1, len(ODD) * 8)]
    assert (found.label, found.finding, found.share_generated) == ("fake", "too_short", 1)


def test_a_real_verdict_gives_the_phrases_and_reasons_of_its_passage():
    text = PLAIN * 50 + ODD * 8 + "Odd weird weird odd odd. " + ODD * 8 + PLAIN * 50
    found = verdict(text, explain=True)
    assert text[found.phrases[0].start : found.phrases[0].end].count("weird") == 2
    assert found.phrases[0].contribution > 0
    assert found.reasons[0].startswith("The marked text") and "weird weird" in found.reasons[0]
