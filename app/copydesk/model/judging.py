"""From a cleaned article to its verdict."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from copydesk.model.detector import Detector, size_of
from copydesk.model.language_checks import LanguageChecks
from copydesk.model.measurements import Measurements
from copydesk.model.options import FEW_WORDS, Options
from copydesk.model.passages import Weighed, find_passages, weigh_in_parts
from copydesk.model.phrases import strongest_phrases
from copydesk.model.posterior import confidence, joint_evidence, posterior
from copydesk.model.reasons import write_reasons
from copydesk.model.stretches import Stretch
from copydesk.model.verdict import Finding, Passage, Verdict
from copydesk.text.article import Article

# An article that is not flagged but comes this close gets no reassurance.
UNCLEAR_FROM = 0.25


def judge(
    article: Article, checks: LanguageChecks, priors: Mapping[str, float], options: Options, bundle: str
) -> Verdict:
    """The verdict of the checks whose kinds `priors` names."""
    measured, words = Measurements(article, checks.families), article.word_count
    detectors = {kind: checks.detectors[kind] for kind in priors}
    weighed = {
        kind: weigh_in_parts(detector, measured)
        if kind == "generated"
        else Weighed(detector.evidence(measured), measured)
        for kind, detector in detectors.items()
    }
    evidence = {kind: found.evidence for kind, found in weighed.items()}
    kinds = posterior(priors, evidence)
    probability, likeliest = min(sum(kinds.values()), 1.0), max(kinds, key=kinds.__getitem__)
    is_fake = probability >= options.threshold

    def passages_of(kind: str, found: Weighed) -> dict[Stretch, Passage]:
        odds = priors[kind] / max(1 - sum(priors.values()), 1e-12)
        verdict = probability if is_fake and kind == likeliest else None
        return find_passages(measured, found, kind, odds=odds, threshold=options.threshold, verdict=verdict)

    kind = likeliest if is_fake else "generated"
    passages = passages_of(kind, weighed[kind]) if kind in weighed else {}
    generated = sum(article.part(*stretch).word_count for stretch in passages) if kind == "generated" else 0
    verdict = Verdict(
        label="fake" if is_fake else "real",
        probability_fake=probability,
        confidence=confidence(joint_evidence(priors, evidence) * (1 if is_fake else -1), words, checks.bands),
        finding=_finding(words, likeliest if is_fake else None, bool(passages), probability),
        share_generated=generated / words,
        kinds=kinds,
        language=article.language,
        words=words,
        model=size_of(words),
        bundle=bundle,
    )
    if not options.explain:
        return verdict
    if not (is_fake or passages) and "ngram" in detectors:
        kind, passages = "ngram", passages_of("ngram", weigh_in_parts(detectors["ngram"], measured))
    if not passages:
        kind = likeliest if probability >= UNCLEAR_FROM or "generated" not in detectors else "generated"
    return _explained(verdict, measured, detectors, weighed, kind, passages)


def _finding(words: int, fake: str | None, has_passage: bool, probability: float) -> Finding:
    if words < FEW_WORDS:
        return "too_short"
    if fake:
        return cast(Finding, fake)
    if has_passage:
        return "partly_generated"
    return "unclear" if probability >= UNCLEAR_FROM else "no_sign"


def _explained(
    verdict: Verdict,
    measured: Measurements,
    detectors: Mapping[str, Detector],
    weighed: Mapping[str, Weighed],
    kind: str,
    passages: Mapping[Stretch, Passage],
) -> Verdict:
    """The verdict with its features, and with the phrases and reasons of `kind`: in its passages, if it has any."""
    features = {name: detector.explain(weighed[name].decided) for name, detector in detectors.items()}
    is_part = bool(passages) and (0, len(measured.article.keys)) not in passages
    subject, detector = measured.of(list(passages)) if is_part else measured, detectors[kind]
    own = features[kind] if subject is weighed[kind].decided else detector.explain(subject)
    towards_fake = bool(passages) or verdict.probability_fake >= UNCLEAR_FROM
    phrases = strongest_phrases(
        subject.article, detector.contributions(subject), kind, towards_fake=towards_fake
    )
    return replace(
        verdict,
        passages=list(passages.values()),
        features=sorted(
            (one for found in features.values() for one in found), key=lambda one: -abs(one.contribution)
        ),
        phrases=phrases,
        reasons=write_reasons(detector, subject, phrases, own, towards_fake=towards_fake, is_part=is_part),
    )
