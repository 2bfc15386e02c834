"""Sentences that an editor can check against the text: quoted phrases, and counts beside those of real news."""

from collections.abc import Iterator, Sequence
from itertools import islice

from copydesk.model.detector import Detector, size_of
from copydesk.model.measurements import Measurements
from copydesk.model.verdict import Feature, Phrase
from copydesk.text.cleaning import clean

MOST_REASONS = 5
_QUOTED = 3
_WRITERS = {
    "generated": "a language model",
    "ngram": "word salad",
    "fabricated": "hoaxes and satire",
}
# A count is worth a sentence if it moved the log odds this far, and is this many times the usual or as many fewer.
_TELLING, _UNUSUAL = 0.03, 2.0


def write_reasons(
    detector: Detector,
    measured: Measurements,
    phrases: Sequence[Phrase],
    features: Sequence[Feature],
    *,
    towards_fake: bool,
    is_part: bool,
) -> list[str]:
    """Why the measured text leans as it does. `features` are its own, and `is_part` says that it is not all of it."""
    text, subject = measured.article.text, "The marked text" if is_part else "The text"
    quotes = [_quoted(text[phrase.start : phrase.end]) for phrase in phrases]
    fake = _WRITERS[detector.kind]
    more, less = (fake, "real news") if towards_fake else ("real news", fake)
    reasons = []
    if quotes:
        reasons.append(
            f"{subject} has wording more typical of {more} than of {less}: {_listed(quotes[:_QUOTED])}."
        )
    if quotes[_QUOTED:]:
        reasons.append(f"Less strongly, the same holds for {_listed(quotes[_QUOTED : 2 * _QUOTED])}.")
    counts = _counts(detector, measured, features, 1 if towards_fake else -1)
    return reasons + [f"{subject} {count}" for count in islice(counts, MOST_REASONS - len(reasons))]


def _counts(
    detector: Detector, measured: Measurements, features: Sequence[Feature], sign: int
) -> Iterator[str]:
    words = measured.article.word_count
    scorer = detector.first[size_of(words)]
    if scorer.real is None:
        return
    named = measured.names(scorer.families, detector.kind)
    known = {
        name: (family.counted.get(name), real)
        for (family, name), real in zip(named, scorer.real, strict=True)
    }
    for feature in sorted(features, key=lambda feature: -sign * feature.contribution):
        noun, real = known.get(feature.name, (None, 0))
        # Such a feature is the square root of a count in a hundred words.
        count, usual = round(feature.value**2 * words / 100), real * words / 100
        is_unusual = max(count, usual) >= 2 and max(count, usual) >= _UNUSUAL * min(count, usual)
        if noun and is_unusual and sign * feature.contribution >= _TELLING:
            about = f"about {usual:.0f}" if usual >= 1 else "less than one"
            yield f"has {count or 'no'} {noun[count != 1]} in {words:,} words, where real news has {about}."


def _quoted(phrase: str) -> str:
    # A phrase can span markup that no reader sees.
    shown = clean(phrase) if "<" in phrase else " ".join(phrase.split())
    return "“" + shown.strip("\"“”‘’'*_()[],;:.") + "”"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
