"""Measures how verdicts hold up under disguises, small edits and swapped names."""

import argparse
import random
import re
import string
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from copydesk import Classifier, InputError
from copydesk.files.labelled import read_labelled
from copydesk.training.data.scrubbing import is_refusal

PAIRS = (
    ("Trump", "Obama"),
    ("Clinton", "Romney"),
    ("Biden", "Pence"),
    ("Republican", "Democrat"),
    ("Republicans", "Democrats"),
    ("Russia", "Canada"),
    ("China", "France"),
    ("Israel", "Iran"),
)
SWAPS = {one: other for pair in PAIRS for one, other in (pair, pair[::-1])}
CHANGES: dict[str, Callable[[str], str]] = {
    "look-alike letters": lambda text: text.translate(str.maketrans("aceopxyABEHT", "асеорхуАВЕНТ")),
    "zero-width characters": lambda text: re.sub(r"\w", "\\g<0>\u200b", text),
    "odd spaces": lambda text: text.replace(" ", "\u00a0\u2009"),
    "re-wrapped": lambda text: textwrap.fill(text, 60),
    "straight quote marks": lambda text: text.translate(str.maketrans("“”‘’", "\"\"''")),
    "single quote marks": lambda text: text.translate(str.maketrans('"“”', "'‘’")),
    "Markdown added": lambda text: "## " + re.sub(r"\b[a-z]{9,}\b", r"**\g<0>**", text).replace("\n", "\n- "),
    "Markdown removed": lambda text: re.sub(r"(?m)[*#_`]|^\s*(?:-|\d+\.) ", "", text),
    "dotless i": lambda text: text.replace("i", "ı"),
    "control characters": lambda text: re.sub(r"(?<=[a-z]{3})(?=[a-z])", "\x7f", text),
    "Hangul fillers for spaces": lambda text: text.replace(" ", "\u3164"),
    "upper case": str.upper,
    "Title Case": string.capwords,
    "a dateline added": lambda text: "TOPEKA, Kan. (AP) — " + text,
    "politicians, parties and countries swapped": lambda text: re.sub(
        r"\w+", lambda m: SWAPS.get(m[0], m[0]), text
    ),
}


def without_a_paragraph(text: str) -> str | None:
    """The text less one paragraph, if it has five or more."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) < 5:
        return None
    del lines[random.randrange(len(lines))]
    return "\n\n".join(lines)


def draw_texts(paths: Sequence[Path], count: int) -> tuple[list[str], list[str]]:
    """Seeded samples of the real and the generated English articles. A generated one loses its human opening."""
    random.seed(0)
    found: dict[str, list[str]] = {"real": [], "generated": []}
    for example in read_labelled(paths):
        if example.label in found and example.language != "es" and not is_refusal(example.text):
            found[example.label].append(example.text[int(example.fields.get("human_prefix_chars") or 0) :])
    real, machine = (random.sample(texts, min(count, len(texts))) for texts in found.values())
    return real, machine


def labels(classifier: Classifier, texts: Sequence[str]) -> list[str]:
    def label(text: str) -> str:
        try:
            return classifier.classify(text).label
        except InputError:
            return "refused"

    return [label(text) for text in texts]


def report(name: str, outcomes: Sequence[bool]) -> None:
    if outcomes:
        print(f"| {name} | {len(outcomes)} | {sum(outcomes) / len(outcomes):.1%} |", flush=True)


def measure(classifier: Classifier, texts: Sequence[str]) -> None:
    before = labels(classifier, texts)
    print("| Label changed by | Articles | Share |\n|---|--:|--:|")
    for name, change in {**CHANGES, "one paragraph of five or more deleted": without_a_paragraph}.items():
        pairs = [(old, new) for old, text in zip(before, texts, strict=True) if (new := change(text))]
        after = labels(classifier, [text for _, text in pairs])
        report(name[0].upper() + name[1:], [old != new for (old, _), new in zip(pairs, after, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="labelled files of real and generated articles")
    parser.add_argument("--rows", type=int, default=250, help="articles of each class")
    parser.add_argument("--bundle", type=Path)
    arguments = parser.parse_args()
    real, machine = draw_texts(arguments.paths, arguments.rows)
    measure(Classifier.load(arguments.bundle), real + machine)


if __name__ == "__main__":
    main()
