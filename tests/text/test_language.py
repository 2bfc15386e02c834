"""The sample texts are model-written."""

import subprocess
import sys

import pytest

from copydesk import InputError
from copydesk.text.identifier import identifier


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "no comment",
        "BREAKING NEWS",
        "Xi visits Laos",
        "OK",
        "Stocks plummet",
        "a",
        "YES HELLO\nGO AHEAD",
    ],
)
def test_short_or_upper_case_english_is_never_refused(classifier, text):
    assert classifier.classify(text).label == "real"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The bridge will close on Friday", "en"),
        ("El puente cierra el viernes", "es"),
        ("¿Qué pasó ayer?", "es"),
        ("EL ALCALDE DIJO QUE NO HABRA MAS OBRAS", "es"),
    ],
)
def test_the_language_is_detected(classifier, text, language):
    assert classifier.classify(text).language == language


@pytest.mark.parametrize(
    "text",
    [
        "Die Brücke wird am Freitag für Lastwagen gesperrt.",
        "这座桥将于星期五对卡车关闭。",
        "Мост закроют для грузовиков в пятницу.",
        "A câmara decidiu na terça-feira fechar a ponte aos camiões, duas semanas depois de os técnicos terem "
        "encontrado fendas num dos pilares. Os carros ainda podem passar, disse o presidente.",
        "Le pont sera fermé aux camions à partir de vendredi, selon la mairie.",
    ],
)
def test_another_language_is_refused_with_the_list_of_ours(classifier, text):
    with pytest.raises(InputError, match=r"reads English and Spanish.*en, es") as caught:
        classifier.classify(text)
    assert caught.value.code == "unsupported_language"


def refusal(classifier, text, **options):
    with pytest.raises(InputError) as caught:
        classifier.classify(text, **options)
    return caught.value


def test_a_refusal_names_the_language_in_words(classifier):
    error = refusal(classifier, "Le pont sera fermé aux camions à partir de vendredi, selon la mairie.")
    assert error.message.startswith("This looks like French ('fr'). This bundle reads English and Spanish. ")
    assert "German ('de')" in refusal(classifier, "Some words", language="de").message


@pytest.mark.parametrize(
    ("sample", "given", "name"), [("real", "es", "English ('en')"), ("spanish", "en-GB", "Spanish ('es')")]
)
def test_a_language_that_is_plainly_wrong_is_refused(classifier, samples, sample, given, name):
    error = refusal(classifier, samples[sample], language=given)
    assert error.code == "wrong_language"
    assert error.message.startswith(f"This looks like {name}.")


def test_a_short_text_is_read_in_the_language_given(classifier, samples):
    assert classifier.classify(" ".join(samples["real"].split()[:35]), language="es").language == "es"


def test_a_foreign_quotation_does_not_overrule_the_language_given(classifier, samples):
    text = f"{samples['real']} «{' '.join(samples['spanish'].split()[:40])}» {samples['generated']}"
    assert classifier.classify(text, language="en").language == "en"


@pytest.mark.parametrize("language", [None, "en"])
def test_random_letters_are_no_language(classifier, case, language):
    error = refusal(classifier, case("keyboard-mash.txt"), language=language)
    assert error.code == "no_language"
    assert "zxx" not in error.message


@pytest.mark.parametrize("language", [None, "en"])
@pytest.mark.parametrize("space", ["", "\u200b"])
def test_words_that_run_together_are_refused(classifier, samples, language, space):
    assert (
        refusal(classifier, samples["real"].replace(" ", space), language=language).code
        == "words_run_together"
    )


def test_one_long_word_is_no_reason_to_refuse(classifier):
    text = "Trains to Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch are late."
    assert classifier.classify(text).language == "en"


def test_the_identifier_is_the_one_that_py3langid_loads():
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    theirs = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    assert identifier().rank("le pont est fermé") == theirs.rank("le pont est fermé")


def test_loading_needs_no_writable_folder_and_a_request_opens_no_file():
    code = """
import sys, tempfile
from copydesk import Classifier, InputError
tempfile.tempdir = "/no/such/folder"
classifier = Classifier.load()
sys.addaudithook(lambda event, details: event == "open" and print("opened", details[0]))
print(classifier.classify("Dredgers unclog silted estuary berths").language)
try:
    classifier.classify("Мост закроют для грузовиков в пятницу.")
except InputError as error:
    print(error.code)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout.split() == ["en", "unsupported_language"], run.stderr
