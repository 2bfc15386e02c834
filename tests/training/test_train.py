import shutil

import pytest
from typer.testing import CliRunner

from copydesk import Classifier, InputError
from copydesk.cli import app
from copydesk.model.bundle import bundle_folder, read_manifest


def train(*arguments):
    CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def table(portuguese, write_table):
    labels = ["real", "fake"] * 60
    return write_table([(portuguese(label, seed), label) for seed, label in enumerate(labels)])


def test_one_table_gives_a_calibrated_bundle_and_its_card(table, tmp_path, portuguese):
    train("--data", table, "--output", tmp_path / "pt")
    classifier = Classifier.load(tmp_path / "pt")
    assert classifier.info()["languages"] == {"pt": ["fabricated"]}
    real, fake = (classifier.classify(portuguese(label, 999), prior=0.5) for label in ("real", "fake"))
    assert real.probability_fake < 0.1 < 0.9 < fake.probability_fake < 0.999
    card = (tmp_path / "pt/README.md").read_text()
    assert real.bundle in card and "| stories |" in card and "fabricated 60" in card


def test_training_is_seeded_and_resumes_to_the_same_bundle(table, tmp_path):
    for name in ("fresh", "first", "resumed"):
        train(
            "table",
            "--data",
            table,
            "--output",
            tmp_path / name,
            *(["--work", tmp_path / "w"] * (name != "fresh")),
        )
    assert len({read_manifest(tmp_path / name)["checksum"] for name in ("fresh", "first", "resumed")}) == 1


def test_a_new_language_joins_the_default_bundle_and_the_rest_stays(
    table, tmp_path, classifier, samples, portuguese
):
    train("--data", table, "--base", "default", "--output", tmp_path / "more")
    more = Classifier.load(tmp_path / "more")
    assert more.classify(portuguese("fake", 999)).language == "pt"
    for text in samples.values():
        assert more.classify(text).kinds == classifier.classify(text).kinds


def test_a_new_check_replaces_its_own_kind_alone_even_in_place(table, tmp_path, classifier, samples):
    bundle = shutil.copytree(bundle_folder(None), tmp_path / "bundle")
    train("--data", table, "--language", "en", "--base", bundle, "--replace", "--output", bundle)
    changed, text = Classifier.load(bundle), samples["generated"]
    for kind, is_same in (("ngram", True), ("generated", True), ("fabricated", False)):
        assert (
            changed.classify(text, checks=[kind]).kinds == classifier.classify(text, checks=[kind]).kinds
        ) == is_same


def test_a_check_is_not_replaced_unasked(table, tmp_path):
    with pytest.raises(InputError, match=r"copydesk learn.*--replace"):
        train("--data", table, "--language", "en", "--base", "default", "--output", tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_recalibration_takes_back_confidence_that_an_archive_does_not_bear_out(
    table, tmp_path, portuguese, write_table
):
    train("--data", table, "--output", tmp_path / "pt")
    # One label in four disagrees with the story's habits.
    pairs = [("real", "real"), ("fake", "fake")] * 3 + [("real", "fake"), ("fake", "real")]
    rows = [(portuguese(habit, 500 + seed), label) for seed, (habit, label) in enumerate(pairs * 20)]
    archive = write_table(rows, "archive.csv")
    train("--data", archive, "--base", tmp_path / "pt", "--recalibrate", "--output", tmp_path / "new")
    verdict = Classifier.load(tmp_path / "new").classify(portuguese("fake", 999), prior=0.5)
    assert verdict.probability_fake == pytest.approx(0.75, abs=0.12)


@pytest.mark.parametrize(
    ("labels", "code", "cause"),
    [
        (["real", "fake"] * 5, "too_few_rows", "5 real and 5 fabricated"),
        (["real"] * 40, "one_class", "40 real and 0 fake"),
        (["fake"] * 40, "one_class", "0 real and 40 fabricated"),
        (["real", "dubious"], "unknown_label", "dubious"),
    ],
)
def test_data_that_cannot_train_names_the_cause(portuguese, write_table, tmp_path, labels, code, cause):
    table = write_table([(portuguese("real", seed), label) for seed, label in enumerate(labels)])
    with pytest.raises(InputError, match=cause) as caught:
        train("--data", table, "--output", tmp_path / "out")
    assert caught.value.code == code
    assert not (tmp_path / "out").exists()


def test_a_folder_with_other_files_is_never_overwritten(table):
    with pytest.raises(InputError, match="something other than a bundle"):
        train("--data", table, "--output", table.parent)
    assert table.exists()
