"""Splices machine-written paragraphs into real articles, and measures the passages, shares and phrases."""

import argparse
import random
import re
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from robustness import draw_texts, report

from copydesk import Classifier, Verdict

_SENTENCE_END = re.compile(r"(?<=[a-z][.!?])\s+")


def paragraphs(text: str) -> list[str]:
    """Its lines, or its sentences if it has few lines."""
    lines = [line for line in text.splitlines() if line.strip()]
    return lines if len(lines) > 2 else _SENTENCE_END.split(text)


def opening(text: str, least: int, most: float) -> str | None:
    """Its first whole paragraphs, if some number of them come to between `least` and `most` words."""
    taken: list[str] = []
    for paragraph in paragraphs(text):
        taken.append(paragraph)
        if (words := len(" ".join(taken).split())) >= least:
            return "\n\n".join(taken) if words <= most else None
    return None


def spliced(classifier: Classifier, host: str, guest: str) -> tuple[Verdict, float, float]:
    """The verdict with `guest` in the middle of `host`, the share of it that is marked, and its true share."""
    parts = paragraphs(host)
    before, after = (
        "\n\n".join(parts[: len(parts) // 2]) + "\n\n",
        "\n\n" + "\n\n".join(parts[len(parts) // 2 :]),
    )
    verdict = classifier.classify(before + guest + after, explain=True)
    start, end = len(before), len(before + guest)
    marked = sum(
        max(min(end, p.end) - max(start, p.start), 0) for p in verdict.passages or () if p.kind == "generated"
    )
    return verdict, marked / len(guest), len(guest.split()) / len(f"{host} {guest}".split())


def phrases_matter(classifier: Classifier, text: str, verdict: Verdict) -> bool:
    """Whether the score falls further without the phrases than without as many other runs of as many words."""
    words = list(re.finditer(r"\S+", text))
    runs = [
        [index for index, word in enumerate(words) if phrase.start <= word.start() < phrase.end]
        for phrase in verdict.phrases or ()
    ]
    quoted = {index for run in runs for index in run}
    others, dropped = [index for index in range(len(words)) if index not in quoted], set()
    for run in runs:
        first = random.randrange(len(others) - len(run))
        dropped.update(others[first : first + len(run)])
        del others[first : first + len(run)]

    def score(without: set[int]) -> float:
        kept = " ".join(word[0] for index, word in enumerate(words) if index not in without)
        return classifier.classify(kept).kinds["generated"]

    return score(quoted) < score(dropped)


def measure(classifier: Classifier, real: Sequence[str], machine: Sequence[str]) -> None:
    print("| Measure | Articles | Result |\n|---|--:|--:|")
    report(
        "Real articles with a passage",
        [bool(classifier.classify(text, explain=True).passages) for text in real],
    )
    hosts, errors = [text for text in real if len(text.split()) >= 400], []
    for least, most in ((100, 150), (225, 300)):
        guests = filter(None, (opening(text, least, most) for text in machine))
        results = [spliced(classifier, host, guest) for host, guest in zip(hosts, guests, strict=False)]
        report(f"Inserts of {least} to {most} words found", [marked >= 0.5 for _, marked, _ in results])
        errors += [abs(verdict.share_generated - share) for verdict, _, share in results]
    results = []
    for host, guest in zip(hosts, machine, strict=False):
        if half := opening(host, len(guest.split()), 1.25 * len(guest.split())):
            results.append(spliced(classifier, half, guest))
    report(
        "Half machine and half real, labelled fake", [verdict.label == "fake" for verdict, _, _ in results]
    )
    errors += [abs(verdict.share_generated - share) for verdict, _, share in results]
    print(f"| `share_generated` on all those, mean error | {len(errors)} | {statistics.mean(errors):.3f} |")
    verdicts = ((text, classifier.classify(text, explain=True)) for text in machine[:200])
    report(
        "Removing the phrases lowers the score more than removing other words",
        [
            phrases_matter(classifier, text, verdict)
            for text, verdict in verdicts
            if verdict.finding == "generated"
        ],
    )


def explain_cost(classifier: Classifier, texts: Sequence[str]) -> float:
    seconds = []
    for explain in (False, True):
        start = time.process_time()
        list(classifier.classify_many(texts, explain=explain))
        seconds.append(time.process_time() - start)
    return seconds[1] / seconds[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="labelled files of real and generated articles")
    parser.add_argument("--rows", type=int, default=400, help="articles of each class")
    parser.add_argument("--bundle", type=Path)
    arguments = parser.parse_args()
    classifier = Classifier.load(arguments.bundle)
    real, machine = draw_texts(arguments.paths, arguments.rows)
    measure(classifier, real, machine)
    long = "\n\n".join(real[:30] + machine[:5])
    for name, texts in {"articles": real[:150] + machine[:50], "long texts": [long] * 3}.items():
        ratio = explain_cost(classifier, texts)
        print(f"| Time with `explain` over time without, on {name} | {len(texts)} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
