import numpy as np
import pytest
from spacy.strings import get_string_id

from copydesk.features.papers.pos import TAGS, Pos
from copydesk.features.papers.spacy_trees import Trees, load_parser
from copydesk.text.segmenting import segment


def measure(*sentences):
    tags = np.array([get_string_id(tag) for sentence in sentences for tag in sentence.split()], np.uint64)
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    return dict(zip(Pos().names, Pos().measure(Trees(tags, tags, tags, tags, lengths)), strict=True))


def test_frequencies_positions_and_ratios():
    found = measure("DT NN VBD IN NNP", "NNP VBD")
    assert found["words tagged VBD"] == pytest.approx(2 / 7)
    assert found["sentences whose first word is tagged DT"] == 0.5
    assert found["sentences whose third word is tagged VBD"] == 1
    assert found["sentences whose last word is tagged NNP"] == 0.5
    assert found["function words for each content word"] == pytest.approx((2 / 3 + 0) / 2)
    assert found["proper nouns for each other word"] == pytest.approx((1 / 4 + 1) / 2)


def test_a_position_that_no_sentence_reaches_is_missing():
    assert np.isnan(measure("UH")["sentences whose second word is tagged NN"])


@pytest.mark.parser
def test_the_tagger_knows_every_tag():
    possessive = Pos().transform(segment("THE FARMER'S DOG RAN", "en"))[TAGS.index("POS")]
    assert possessive == pytest.approx(1 / 5)
    assert set(TAGS) <= set(load_parser().get_pipe("tagger").labels)
