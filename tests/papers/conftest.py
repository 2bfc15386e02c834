"""Small stand-ins for both papers' data, generated from model-written word lists."""

import json
import random

import numpy as np
import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

from copydesk.cli import app
from copydesk.training.data.salad import Sampler

TOPICS = [
    "farmer tractor harvest barn orchard cattle meadow fence",
    "senator ballot campaign voter speech debate district poll",
    "doctor nurse clinic vaccine patient surgeon ward medicine",
    "banker loan market investor profit share budget merger",
    "coach player stadium referee season trophy league match",
    "judge lawyer jury verdict witness trial prison appeal",
    "teacher pupil school lesson exam library college diploma",
    "sailor harbour ferry captain cargo storm island anchor",
]
FRAMES = [
    "the {} said that the {} was not ready for the {}",
    "we asked the {} who had seen the {} and what it meant for the {}",
    "a {} came with the {} which they had left at the {}",
    "it is the {} that worries the {}",
    "the {} and the {} waited for a {} when the {} was late",
    "they liked the {}",
]
SHARED = "el la los de en que y por con un una se no es año país día gente ciudad semana"
REAL = "informó secretaría gobierno comunicado datos millones programa acuerdo informe ley"
FAKE = "increíble secreto comparte milagro nadie escándalo verdad oculto urgente mira"


def story(chance, sentences):
    words = chance.choice(TOPICS).split()
    return [chance.choice(FRAMES).format(*chance.choices(words, k=4)) for _ in range(sentences)]


def prose(sentences):
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def write_transcripts(path, lengths, chance, sampler):
    numbers, lines = np.random.default_rng(len(lengths)), []
    for length in lengths:
        salad = sampler.sample(20 * length + 20, numbers)[0].split(".")[:length]
        for sentences in (salad, story(chance, length)):
            lines += ["~~~~~", *(f"<s> {sentence.strip().upper()} </s>" for sentence in sentences)]
    path.write_text("\n".join(lines) + "\n")
    path.with_stem(f"{path.stem}Labels").write_text("0\n1\n" * len(lengths))


def write_workbook(path, header, labels, count, chance):
    book = Workbook()
    book.active.append(header)
    for number in range(count):
        fake = number % 2
        own, other = (FAKE, REAL) if fake else (REAL, FAKE)
        words = chance.choices(
            f"{SHARED} {SHARED} {own} {own} {own} {other}".split(), k=chance.randint(60, 240)
        )
        book.active.append([number, labels[fake], " ".join(words) + "."])
    book.save(path)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The folders cmu, train and fakedes, laid out like the real ones."""
    root, chance = tmp_path_factory.mktemp("corpus"), random.Random(0)
    for name in ("cmu", "train", "fakedes"):
        (root / name).mkdir()
    news = [prose(story(chance, 12)) for _ in range(100)]
    rows = (json.dumps({"text": text, "label": "real", "lang": "en"}) for text in news)
    (root / "train" / "bbc.jsonl").write_text("\n".join(rows))
    sampler = Sampler(" ".join(news).split(), 3, restart=True)
    write_transcripts(root / "cmu" / "trainingSet.dat", [22, 38, 47] * 11, chance, sampler)
    write_transcripts(
        root / "cmu" / "developmentSet.dat", [1, 1, 2, 3, 4, 5, 7, 10, 15, 20] * 3, chance, sampler
    )
    write_workbook(root / "fakedes" / "train.xlsx", ["Id", "Category", "Text"], ["True", "Fake"], 80, chance)
    write_workbook(root / "fakedes" / "test.xlsx", ["ID", "CATEGORY", "TEXT"], [True, False], 40, chance)
    return root


@pytest.fixture(scope="session")
def run():
    """Runs a command and returns what it printed. Its errors are raised."""

    def invoke(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke
