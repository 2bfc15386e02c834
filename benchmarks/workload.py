"""The articles that the speed benchmark times. Each is dealt once, so no figure gains from a repeat."""

import html
import json
import random
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from copydesk.files.labelled import read_labelled
from copydesk.service.page import STATIC
from copydesk.text.language import identify
from copydesk.training.evaluation.selection import count_words, first_words

FULL_LENGTH = 300
# Every fourth article is machine-written, so any run of them keeps the mix.
GENERATED_EVERY = 4
MADE_UP_WORDS = 700


@dataclass(frozen=True)
class Supply:
    real: list[str]
    generated: list[str]
    spanish: list[str]
    described: str

    def news(self, number: int, *, cut_to: int | None = None) -> list[str]:
        """English news, a quarter of it machine-written: whole, or of exactly `cut_to` words."""
        pools = (
            self.generated if place % GENERATED_EVERY == GENERATED_EVERY - 1 else self.real
            for place in range(number)
        )
        texts = [_deal(pool, cut_to or 0) for pool in pools]
        return [first_words(text, cut_to) for text in texts] if cut_to else texts

    def spanish_news(self, most: int) -> list[str]:
        return list(islice((text for text in self.spanish if identify(text) == "es"), most))

    def long_text(self, words: int) -> str:
        """Articles of the same mix, joined."""
        parts: list[str] = []
        left = words
        while left > 0:
            parts += self.news(GENERATED_EVERY)
            left -= sum(map(count_words, parts[-GENERATED_EVERY:]))
        return first_words("\n\n".join(parts), words)


def from_files(paths: Sequence[Path]) -> Supply:
    pools: dict[str, list[str]] = {"real": [], "generated": [], "es": []}
    openings = set()
    for example in read_labelled(paths):
        is_news = (example.fields.get("domain") or "news") == "news" and (
            example.is_real or example.label == "generated"
        )
        # Sets overlap, and some hold one story at several lengths.
        opening = example.text[:200]
        if not is_news or opening in openings or count_words(example.text) < FULL_LENGTH:
            continue
        openings.add(opening)
        if example.language in (None, "en"):
            pools["real" if example.is_real else "generated"].append(example.text)
        elif example.language == "es":
            pools["es"].append(example.text)
    for pool in pools.values():
        random.Random(0).shuffle(pool)
    described = (
        f"Articles: whole news stories of {FULL_LENGTH} words or more, a quarter of them machine-written, "
        f"from {', '.join(path.name for path in paths)}."
    )
    return Supply(pools["real"], pools["generated"], pools["es"], described)


def from_samples(number: int) -> Supply:
    described = (
        "No files were given, so the articles are the page's model-written samples with their sentences "
        "shuffled. That is not news: the figures are only a rough guide."
    )
    english = list(islice(_shuffled("en"), number))
    quarter = number // GENERATED_EVERY
    return Supply(english[quarter:], english[:quarter], list(islice(_shuffled("es"), quarter)), described)


def as_web_page(text: str) -> str:
    menu = "".join(f'<li><a href="/section/{number}">Section {number}</a></li>' for number in range(60))
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines() if line.strip())
    return (
        '<!doctype html><html><head><meta charset="utf-8"><title>News</title></head><body>'
        f"<nav><ul>{menu}</ul></nav><article>{paragraphs}</article><footer><ul>{menu}</ul></footer></body></html>"
    )


def _deal(pool: list[str], least_words: int) -> str:
    for place in reversed(range(len(pool))):
        # A few rows are not in the language that their file states, and a refusal is not worth timing.
        if count_words(pool[place]) >= least_words and identify(pool[place]) == "en":
            return pool.pop(place)
    sys.exit("The files have too few distinct full-length articles. Name more files, or lower --articles.")


def _shuffled(language: str) -> Iterator[str]:
    samples = json.loads((STATIC / "samples.json").read_text("utf-8"))
    prose = " ".join(sample["text"] for sample in samples if sample["language"] == language)
    sentences = re.split(r"(?<=[.!?])\s+", prose)
    needed = MADE_UP_WORDS * len(sentences) // count_words(prose)
    for seed in count():
        yield " ".join(random.Random(seed).choices(sentences, k=needed))
