import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from copydesk import Classifier, InputError
from copydesk.cli import app

# Invented Portuguese. A writer's habits are function words, and a subject is a few nouns that its stories repeat.
SHARED = "o a de que em para com uma por mais como mas foi ao ele das tem seu sua ou ser quando muito"
HABITS = {
    "person": "ontem depois antes",
    "known": "além contudo portanto",
    "new": "talvez sempre bastante",
    "newer": "nunca quase apenas",
    "newsroom": "além contudo portanto agora aqui",
}
SUBJECTS = [
    "ponte obra estrada",
    "escola aluno professor",
    "porto navio carga",
    "mercado preço banco",
    "festa música praça",
    "futebol golo clube",
]


def story(writer, seed, subject=None):
    random = np.random.default_rng([seed, len(writer), ord(writer[-1])])
    words = f"{SHARED} {HABITS[writer]} {subject or random.choice(SUBJECTS)}".split()
    # Anyone uses any word now and then.
    words = words * 4 + random.choice(" ".join(HABITS.values()).split(), 2).tolist()
    return " ".join(" ".join(random.choice(words, 12)).capitalize() + "." for _ in range(16))


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def table(path, *parts):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [
            (story(writer, seed, *more), label, "pt")
            for writer, label, seeds, *more in parts
            for seed in seeds
        ]
        csv.writer(file).writerows([("text", "label", "language"), *rows])
    return path


def flagged(bundle, writer, subject=None):
    texts = [story(writer, seed, subject) for seed in range(9000, 9030)]
    return np.mean([v.label == "fake" for v in Classifier.load(bundle).classify_many(texts, language="pt")])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learn")
    data = table(folder / "all.csv", ("person", "real", range(400)), ("known", "ai", range(200)))
    run("train", "--data", data, "--output", folder / "base")
    return folder / "base"


def test_a_new_model_is_learned_and_not_its_one_subject_and_the_bundle_learns_again(base, tmp_path):
    first, second, sport = tmp_path / "first", tmp_path / "second", SUBJECTS[-1]
    assert flagged(base, "new") < 0.3
    said = run(
        "learn",
        table(tmp_path / "new.csv", ("new", "machine", range(60), sport)),
        "--base",
        base,
        "-o",
        first,
    )
    assert "Your machine-written articles caught" in said and "Known real text flagged" in said
    assert "## Learned: new, in pt" in (first / "README.md").read_text()
    assert flagged(first, "new") > 0.9 and flagged(first, "person", sport) == 0

    run(
        "learn",
        table(tmp_path / "b.csv", ("newer", "ai", range(60))),
        "--base",
        first,
        "-o",
        second,
        "--name",
        "B",
    )
    assert min(flagged(second, writer) for writer in ("known", "new", "newer")) > 0.9
    assert flagged(second, "person") == 0
    verdict = Classifier.load(second).classify(story("newer", 1000), language="pt", explain=True)
    assert "wording like B" in [feature.name for feature in verdict.features]


def test_real_examples_alone_clear_their_kind(base, tmp_path):
    assert flagged(base, "newsroom") > 0.5
    run(
        "learn",
        table(tmp_path / "us.csv", ("newsroom", "real", range(60))),
        "--base",
        base,
        "-o",
        tmp_path / "new",
    )
    assert flagged(tmp_path / "new", "newsroom") < 0.2 < 0.9 < flagged(tmp_path / "new", "known")


def test_a_worse_result_is_not_written(base, tmp_path, monkeypatch):
    mislabelled = table(tmp_path / "wrong.csv", ("known", "real", range(500, 560)))
    monkeypatch.setattr(
        "copydesk.model.lessons.Lesson.revise", lambda self, evidence, score, words: evidence - 20
    )
    with pytest.raises(InputError, match="would be worse") as caught:
        run("learn", mislabelled, "--base", base, "-o", tmp_path / "new")
    assert "Known fakes caught" in caught.value.message and not (tmp_path / "new").exists()


def test_mislabelled_examples_cannot_make_it_forget(base, tmp_path):
    mislabelled = table(tmp_path / "wrong.csv", ("known", "real", range(500, 560)))
    try:
        run("learn", mislabelled, "--base", base, "-o", tmp_path / "new")
    except InputError as error:
        assert error.code == "not_better"
    else:
        assert flagged(tmp_path / "new", "known") >= flagged(base, "known") - 0.04


@pytest.mark.parametrize(
    ("label", "count", "code"), [("ai", 5, "too_few_rows"), ("satire", 30, "unknown_label")]
)
def test_examples_that_cannot_teach_name_the_cause(base, tmp_path, label, count, code):
    with pytest.raises(InputError) as caught:
        run(
            "learn",
            table(tmp_path / "few.csv", ("new", label, range(count))),
            "--base",
            base,
            "-o",
            tmp_path / "new",
        )
    assert caught.value.code == code
