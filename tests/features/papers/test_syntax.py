import numpy as np
import pytest

from copydesk.features.papers.spacy_trees import parse
from copydesk.features.papers.syntax import Parse
from copydesk.text.segmenting import segment

pytestmark = pytest.mark.parser

NEWS = "The dog chased a cat. The farmer sold a cow. The judge read a letter. She slept."


@pytest.fixture(scope="module")
def family():
    return Parse().fit([segment(NEWS, "en")] * 3, [])


def sentences(family, text):
    return family.log_probabilities(parse([segment(text, "en")]))


def test_the_grammar_links_a_verb_to_its_object_where_trigrams_cannot(family):
    grammar, trigram, _ = sentences(
        family, "The farmer sold a very old cow. The farmer sold a very old letter."
    )
    assert trigram[0] == pytest.approx(trigram[1])
    assert grammar[0] > grammar[1] + 1


def test_scrambled_words_are_less_likely_under_every_model(family):
    found = sentences(family, "The dog chased a cat. Cat a the chased dog.")
    assert (found[:, 0] > found[:, 1]).all()
    assert np.exp(found[2]) == pytest.approx(np.exp(found[:2]).mean(axis=0))


def test_a_sentence_scores_the_same_among_others_and_all_share_one_probability(family):
    together = sentences(family, NEWS)
    alone = [sentences(family, sentence)[:, 0] for sentence in NEWS.split(". ")]
    assert pytest.approx(np.array(alone)) == together.T
    assert (np.exp(together).sum(axis=1) < 1).all()


def test_the_seven_features_are_the_papers(family):
    text = "She slept. Cow letter the a sold read."
    (best, worst), (best_3, worst_3), (best_mixed, _) = sentences(family, text)
    expected = [best, best_3, best_mixed, worst, worst_3, best / 2, best_3 / 2]
    assert family.transform(segment(text, "en")) == pytest.approx(expected)
    assert len(family.names) == 7
