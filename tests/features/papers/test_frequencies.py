from copydesk.features.family import Sample
from copydesk.features.papers.frequencies import Frequencies
from copydesk.text.segmenting import segment

SAMPLES = [
    Sample(segment(text, "es"), "fabricated", False, fold)
    for fold, text in enumerate(["Sol, sol, sol y mar.", "Mar, mar, mar, pan."])
]


def test_the_commonest_words_come_first():
    family = Frequencies(words=2).fit([], SAMPLES)
    assert family.names == ["share of 'mar'", "share of 'sol'"]
    assert family.transform(segment("El sol, el SOL, el mar y pan.", "es")).tolist() == [1 / 8, 2 / 8]


def test_a_column_is_the_same_word_in_every_fold(fit_and_hold_out):
    assert fit_and_hold_out({"type": "frequencies", "words": 2}, SAMPLES)[1].tolist() == [
        [0.2, 0.6],
        [0.75, 0],
    ]
