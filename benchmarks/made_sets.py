"""Test sets that are made from real articles: word salad, and real text in the forms that resemble it."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from copydesk.files.example import Example
from copydesk.files.labelled import read_labelled
from copydesk.training.data.salad import ORDERS, Sampler, log_uniform

ROWS = 200
# A form's name, its label and one text.
Made = Iterator[tuple[str, str, str]]


def salad(articles: list[Example]) -> Made:
    """100 to 3,000 words of each order, from a model of all the articles."""
    tokens, generator = (
        [token for article in articles for token in article.text.split()],
        np.random.default_rng(1),
    )
    for order in ORDERS:
        sampler = Sampler(tokens, order)
        for length in log_uniform((100, 3000), ROWS, generator):
            yield f"order {order}", "ngram", sampler.sample(length, generator)[0]


def scrambled(articles: list[Example]) -> Made:
    draw = random.Random(1)
    for article in draw.sample([article for article in articles if len(article.text.split()) >= 100], ROWS):
        words = article.text.split()[: draw.randint(100, 600)]
        yield "shuffled", "ngram", " ".join(draw.sample(words, len(words)))
        yield "reversed", "ngram", " ".join(reversed(words))


def roundups(articles: list[Example]) -> Made:
    draw = random.Random(1)
    titles = [str(article.fields["title"]) for article in articles if article.fields.get("title")]
    for _ in range(ROWS):
        leads = (
            re.split(r"(?<=[a-z][.!?])\s", article.text, maxsplit=1)[0]
            for article in draw.sample(articles, 8)
        )
        yield "eight leads", "real", "\n\n".join(leads)
        yield "fifteen headlines", "real", "\n".join(draw.sample(titles, 15))
    for article in draw.sample(articles, 5 * ROWS):
        yield "cut at 45 words", "real", " ".join(article.text.split()[:45])


MAKERS = {maker.__name__: maker for maker in (salad, scrambled, roundups)}


def write(maker: str, source: Path, target: Path) -> Path:
    """Write the set that `maker` makes from `source`. Each row's `mode` names its form."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("w") as file:
        for mode, label, text in MAKERS[maker](list(read_labelled([source]))):
            file.write(json.dumps({"text": text, "label": label, "mode": mode}) + "\n")
    return target
