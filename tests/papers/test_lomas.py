import json
import shutil
import sys

import numpy as np
import pytest
from openpyxl import load_workbook

from copydesk import Classifier
from copydesk.errors import CopydeskError, InputError
from copydesk.features.family import Sample
from copydesk.files.labelled import read_labelled
from copydesk.model.bundle import read_manifest
from copydesk.papers.common_words import common_words
from copydesk.papers.monte_carlo import run_grid
from copydesk.text.segmenting import segment


def reproduce(run, data, folder):
    run("reproduce", "lomas2021", "--data", data, "--output", folder, "--trials", 2)
    return json.loads((folder / "results.json").read_text())


@pytest.fixture(scope="module")
def reproduced(corpus, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lomas")
    return reproduce(run, corpus / "fakedes", folder), folder


def test_both_classifiers_are_scored_by_f1(reproduced):
    results, folder = reproduced
    assert [(row["name"], row["paper"]) for row in results["experiments"]] == [
        ("random-forest", 0.56),
        ("knn", 0.54),
    ]
    for row in results["experiments"]:
        assert row["ours"] == row["test"]["f1"]["value"] > 0.9
        assert row["grid"]["dimensions"] == [10, 30, 41]
        assert np.shape(row["grid"]["errors"]) == (4, 3)
    assert len(results["common_words"]) == 25
    assert (folder / "report.html").read_text().count("data:image/png") == 3


def test_the_test_labels_change_nothing_but_the_score(reproduced, corpus, run, tmp_path):
    shutil.copy(corpus / "fakedes" / "train.xlsx", tmp_path / "Train.XLSX")
    book = load_workbook(corpus / "fakedes" / "test.xlsx")
    for cell in book.active["B"][1:]:
        cell.value = not cell.value
    book.save(tmp_path / "test.xlsx")
    flipped = reproduce(run, tmp_path, tmp_path / "out")
    for before, after in zip(reproduced[0]["experiments"], flipped["experiments"], strict=True):
        assert (before["d"], before["grid"]) == (after["d"], after["grid"])
        assert before["test"]["accuracy"]["value"] + after["test"]["accuracy"]["value"] == pytest.approx(1)


def test_the_grid_validates_on_rows_that_it_did_not_fit():
    random = np.random.default_rng(0)
    noise, fake = random.random((200, 30)), random.random(200) < 0.5
    assert np.mean(run_grid("forest", noise, fake, 2).errors) > 0.35
    noise[:, 20] += 5 * fake
    assert run_grid("knn", noise, fake, 2).best == 30


def test_common_words_follow_the_filter_of_figure_2():
    real = ["el año de la ley", "el año y la ley", "el pan pero ley"]
    fake = ["el año de ovnis", "el pan y ovnis", "el año pero ovnis", "el ovnis"]
    samples = [Sample(segment(text, "es"), "fabricated", text in fake, 0) for text in real + fake]
    words = common_words(samples)
    assert [word.word for word in words] == ["el", "año"]
    assert (words[0].real, words[0].fake) == pytest.approx((3 / 14, 4 / 14))


def test_the_recipe_trains_on_the_train_workbook_alone(corpus, run, tmp_path):
    run("train", "lomas2021", "--data", corpus / "fakedes", "--output", tmp_path)
    assert list(read_manifest(tmp_path)["data"]) == ["train"]
    examples = list(read_labelled([corpus / "fakedes" / "test.xlsx"]))
    verdicts = Classifier.load(tmp_path).classify_many((example.text for example in examples), language="es")
    assert np.mean([(v.label == "fake") == e.is_fake for v, e in zip(verdicts, examples, strict=True)]) > 0.85


def test_a_missing_extra_gives_its_install_command(corpus, run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(CopydeskError, match=r"pip install '\.\[papers\]'"):
        reproduce(run, corpus / "fakedes", tmp_path)


def test_the_other_papers_folder_or_option_is_refused(corpus, run, tmp_path):
    with pytest.raises(InputError, match=r"no train\.xlsx in"):
        reproduce(run, corpus / "cmu", tmp_path)
    with pytest.raises(InputError, match="no use for --background"):
        run("reproduce", "lomas2021", "--data", corpus, "--output", tmp_path, "--background", corpus)
