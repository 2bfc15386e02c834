import math
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk import Classifier, InputError

DISGUISES = {
    "look-alikes": lambda text: text.translate(str.maketrans("aeop", "аеор")),
    "zero width": lambda text: "\u200b".join(text),
    "odd spaces": lambda text: text.replace(" ", "\u2009"),
    "wrapped": lambda text: textwrap.fill(text, 40),
    "quotes": lambda text: text.replace(' "', " “").replace('"', "”").replace("'", "’"),
    "markdown": lambda text: "# " + text.replace("county", "**county**").replace("\n\n", "\n\n- "),
}


@pytest.mark.parametrize("change", [str, str.upper, str.lower])
def test_salad_is_caught_and_prose_is_not(classifier, samples, change):
    salad, prose = (
        classifier.classify(change(samples[name]), checks=["ngram"]) for name in ("ngram", "real")
    )
    assert (salad.label, prose.label) == ("fake", "real")


def test_kinds_sum_to_the_probability_and_name_the_fake(classifier, samples):
    for kind in ("ngram", "generated"):
        verdict = classifier.classify(samples[kind])
        assert sum(verdict.kinds.values()) == pytest.approx(verdict.probability_fake)
        assert verdict.kinds[kind] > 0.5


@pytest.mark.parametrize("prior", [0.01, 0.5])
def test_five_words_come_back_near_the_prior(classifier, prior):
    verdict = classifier.classify("The bridge closed on Friday.", prior=prior)
    assert verdict.probability_fake == pytest.approx(prior, rel=0.15)
    assert (verdict.confidence, verdict.model, verdict.words) == ("low", "short", 5)


def test_the_label_turns_where_the_probability_reaches_the_threshold(classifier, samples):
    probability = classifier.classify(samples["real"]).probability_fake
    assert classifier.classify(samples["real"], threshold=probability).label == "fake"
    assert classifier.classify(samples["real"], threshold=probability + 1e-9).label == "real"


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguise_changes_nothing(classifier, samples, disguise):
    plain = classifier.classify(samples["real"])
    assert classifier.classify(DISGUISES[disguise](samples["real"])).kinds == pytest.approx(
        plain.kinds, abs=0.001
    )


def test_swapping_who_is_in_a_story_does_not_make_it_fabricated(classifier, samples):
    actors = ["the Republicans", "the Democrats", "Russia", "the United States", "Israel", "Mexico"]
    story = samples["real"] + " The money was blocked by {0} last year, and talks with {0} resume in May."
    verdicts = [
        classifier.classify(story.format(actor), checks=["fabricated"], prior=0.5) for actor in actors
    ]
    probabilities = [verdict.probability_fake for verdict in verdicts]
    assert {verdict.label for verdict in verdicts} == {"real"}
    assert max(probabilities) - min(probabilities) < 0.05


def test_spanish_keeps_its_verdict_without_accents(classifier, samples):
    bare = samples["spanish"].translate(str.maketrans("áéíóúñ", "aeioun"))
    assert classifier.classify(bare) == classifier.classify(samples["spanish"])
    assert classifier.classify(bare).language == "es"


def test_explain_adds_reasons_and_leaves_the_verdict(classifier, samples):
    text = samples["generated"]
    explained = classifier.classify(text, explain=True)
    assert replace(
        explained, passages=None, features=None, phrases=None, reasons=None
    ) == classifier.classify(text)
    assert sum(passage.end - passage.start for passage in explained.passages) > 0.6 * len(text)
    assert {feature.kind for feature in explained.features} == set(explained.kinds)


def test_contributions_account_for_the_difference_between_two_verdicts(classifier, samples):
    def unexplained(text):
        verdict = classifier.classify(text, checks=["ngram"], prior=0.5, explain=True)
        odds = verdict.probability_fake / (1 - verdict.probability_fake)
        return math.log(odds) - sum(feature.contribution for feature in verdict.features)

    # The same words in another order: one length, so one baseline.
    reordered = "\n\n".join(reversed(samples["real"].strip().split("\n\n")))
    assert unexplained(reordered) == pytest.approx(unexplained(samples["real"]), abs=1e-3)


def test_threads_and_batches_give_the_same_answers(classifier, samples):
    texts = list(samples.values()) * 5
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(classifier.classify, texts)) == list(classifier.classify_many(texts))


def test_classify_many_streams(classifier):
    assert len(list(islice(classifier.classify_many(repeat("An endless feed.")), 3))) == 3


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("", {}, "no_words"),
        ("... 123 😀", {}, "no_words"),
        (None, {}, "invalid_text"),
        ("a" * 1_000_001, {}, "text_too_long"),
        ("Some words", {"language": "de"}, "unsupported_language"),
        ("Some words", {"checks": []}, "invalid_option"),
        ("Some words", {"checks": "ngram"}, "invalid_option"),
        ("Some words", {"prior": float("nan")}, "invalid_option"),
        ("Some words", {"threshold": 2}, "invalid_option"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_under_its_code(classifier, text, options, code):
    with pytest.raises(InputError) as caught:
        classifier.classify(text, **options)
    assert caught.value.code == code


@given(
    st.lists(
        st.text(st.characters(), max_size=8) | st.sampled_from(["the", "News.", "\n", "! " * 200]),
        max_size=60,
    )
)
def test_any_text_gets_a_probability_or_a_refusal(classifier, chunks):
    text = " ".join(chunks)
    try:
        verdict = classifier.classify(text, language="en", explain=True, threshold=0)
    except InputError as error:
        assert error.code in ("no_words", "no_language", "wrong_language", "words_run_together")
    else:
        assert 0 <= verdict.probability_fake <= 1
        assert all(0 <= passage.start < passage.end <= len(text) for passage in verdict.passages)


def test_scoring_loads_no_training_library():
    heavy = "{'sklearn', 'pandas', 'matplotlib', 'dask', 'transformers', 'copydesk.training'}"
    code = f"import sys, copydesk; copydesk.Classifier.load().classify('Words.'); print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_scoring_starts_no_telemetry_and_leaves_no_file(tmp_path):
    code = "import copydesk; copydesk.Classifier.load().classify('Words.')"
    # A bare environment, so that the setting is not inherited from this process.
    subprocess.run([sys.executable, "-c", code], env={"HOME": os.fspath(tmp_path)}, cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


def test_the_size_limit_is_a_setting():
    with pytest.raises(InputError, match="11 characters and the limit is 10"):
        Classifier.load(max_chars=10).classify("Eleven long")
