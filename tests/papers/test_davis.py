import json
import shutil

import pytest

from copydesk import Classifier
from copydesk.errors import InputError
from copydesk.features import FAMILIES
from copydesk.files.labelled import read_labelled
from copydesk.model.bundle import read_manifest
from copydesk.papers import davis_experiments
from copydesk.training.evaluation.metrics import accuracy, log_posterior

pytestmark = pytest.mark.parser

NAMES = """backward-bigram lda triggers-mean triggers-by-distance uniqueness-p-value em-topics pos parse
grammar tf-idf logistic svm-linear svm-rbf svm-poly svm-sigmoid platt pav final median-balanced"""


@pytest.fixture(scope="module")
def reproduced(corpus, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("davis")
    printed = run("reproduce", "davis2007", "--data", corpus / "cmu", "--output", folder)
    results = json.loads((folder / "results.json").read_text())
    return {row["name"]: row for row in results["experiments"]}, results, folder, printed


def test_every_experiment_has_a_figure_and_an_interval(reproduced):
    experiments, _, _, printed = reproduced
    assert list(experiments) == NAMES.split()
    for name, row in experiments.items():
        assert 0 <= row["interval"][0] <= row["ours"] <= row["interval"][1] <= 1
        assert name in printed
    assert [experiments[name]["paper"] for name in ("lda", "pos", "final")] == [0.67, None, 0.865]
    assert [experiments[name]["features"] for name in ("lda", "triggers-mean", "parse")] == [200, 2, 7]


def test_the_topic_features_find_the_salad(reproduced):
    experiments = reproduced[0]
    for name in (
        "triggers-mean",
        "triggers-by-distance",
        "em-topics",
        "logistic",
        "pav",
        "final",
        "median-balanced",
    ):
        assert experiments[name]["ours"] > 0.75, name


def test_the_final_model_is_set_beside_all_four_of_the_papers_figures(reproduced):
    experiments, results, _, printed = reproduced
    assert [row["paper"] for row in experiments["final"]["comparisons"]] == [0.865, -0.37649, 0.854, -0.33663]
    assert "-0.376" in printed
    assert f"{results['pieces']['ours']} pieces (the paper has 8,897)" in printed


def test_the_report_holds_its_plots(reproduced):
    folder = reproduced[2]
    assert sorted(path.name for path in folder.iterdir()) == ["report.html", "results.json"]
    assert (folder / "report.html").read_text().count("data:image/png") == 10


def test_the_trained_bundle_is_the_final_model(reproduced, corpus, run, tmp_path):
    run("train", "davis2007", "--data", corpus / "cmu", "--output", tmp_path)
    assert set(read_manifest(tmp_path)["data"]) == {"trainingSet", "bbc"}
    examples = list(read_labelled([corpus / "cmu" / "developmentSet.dat"]))
    verdicts = list(Classifier.load(tmp_path).classify_many(example.text for example in examples))
    scored = [example.is_fake for example in examples], [verdict.probability_fake for verdict in verdicts]
    assert accuracy(*scored) == reproduced[0]["final"]["ours"]
    assert log_posterior(*scored) == pytest.approx(reproduced[0]["final"]["log_posterior"], abs=1e-3)
    assert {verdict.model for verdict in verdicts} == {"short", "long"}


def test_a_recipe_can_name_every_part_and_its_bundle_loads(corpus, run, tmp_path):
    families = [name for name in davis_experiments.FAMILIES if name in FAMILIES] + ["frequencies"]
    (tmp_path / "all.toml").write_text(
        f"""name = "all"
        scrub = false
        families.lda = {{ topics = 8, passes = 3 }}
        sources.trainingSet.balance = true
        sources.bbc = {{ use = {{}}, background = true }}
        [kinds.ngram]
        short = {{ families = {families}, classifiers = [{{ type = "forest", trees = 20 }}] }}
        long = {{ families = {families}, classifiers = [{{ type = "knn" }}] }}
        """
    )
    data = corpus / "cmu" / "trainingSet.dat", corpus / "train"
    run("train", tmp_path / "all.toml", "--data", *data, "--output", tmp_path / "bundle")
    classifier = Classifier.load(tmp_path / "bundle")
    *_, fake, real = read_labelled([corpus / "cmu" / "developmentSet.dat"])
    for words in (100, 1000):
        texts = [" ".join(example.text.split(" ")[:words]) for example in (fake, real)]
        assert [v.label for v in classifier.classify_many(texts, prior=0.5)] == ["fake", "real"]
    assert classifier.classify("Hello", language="en", explain=True).features


def test_a_background_without_english_is_refused(corpus, run, tmp_path):
    shutil.copytree(corpus / "cmu", tmp_path / "cmu")
    arguments = "--data", tmp_path / "cmu", "--output", tmp_path / "out"
    with pytest.raises(InputError, match="--background"):
        run("reproduce", "davis2007", *arguments)
    (tmp_path / "news.csv").write_text("text,label,lang\nEl gobierno informó.,real,es\n")
    with pytest.raises(InputError, match="no real article in English"):
        run("reproduce", "davis2007", *arguments, "--background", tmp_path / "news.csv")
