import numpy as np
import pytest

from copydesk.errors import CopydeskError, InputError
from copydesk.features.papers import spacy_trees
from copydesk.features.papers.pos import Pos
from copydesk.text.segmenting import segment


def parse(text):
    return spacy_trees.parse([segment(text, "en")])


@pytest.mark.parser
def test_case_and_punctuation_change_no_tree():
    prose = parse("The dog chased a cat. “We didn't see it,” she said.")
    transcript = parse("THE DOG CHASED A CAT\nWE DIDN'T SEE IT SHE SAID")
    assert prose.heads[:5].tolist() == [1, 2, 2, 4, 2]
    for name, values in vars(prose).items():
        assert np.array_equal(values, getattr(transcript, name))


@pytest.mark.parser
def test_an_endless_sentence_is_parsed_in_stretches_of_one_root_each():
    trees = parse("the dog ran home and we saw it " * 30)
    assert trees.lengths.tolist() == [100, 100, 40]
    assert trees.sentence_of_word[trees.heads == np.arange(240)].tolist() == [0, 1, 2]


@pytest.mark.parser
def test_new_words_are_not_kept():
    before = len(spacy_trees.load_parser().vocab.strings)
    parse("The zorblat quexed a flumph.")
    assert len(spacy_trees.load_parser().vocab.strings) == before


@pytest.mark.parser
def test_a_batch_on_several_cores_agrees_with_single_articles(monkeypatch):
    articles = [
        segment(f"The {noun} sank. We liked that old {noun}.", "en") for noun in ("ship", "raft", "barge")
    ]
    monkeypatch.setattr(spacy_trees, "_CACHED_SENTENCES", 0)
    monkeypatch.setattr(spacy_trees, "_SENTENCES_PER_TASK", 2)
    batch = list(Pos().transform_many(articles))
    np.testing.assert_array_equal(batch, [Pos().transform(article) for article in articles])


def test_a_missing_model_gives_its_install_command(monkeypatch):
    monkeypatch.setattr(spacy_trees, "MODEL", "en_absent_sm")
    with pytest.raises(CopydeskError, match="python -m spacy download en_absent_sm"):
        spacy_trees.load_parser.__wrapped__()


def test_another_language_is_refused():
    with pytest.raises(InputError, match="read English"):
        spacy_trees.parse([segment("El perro corre.", "es")])
