import numpy as np
import pytest

from copydesk.features.papers.backward_bigram import BackwardBigram
from copydesk.text.segmenting import segment


def test_each_word_is_predicted_from_the_one_after_it():
    family = BackwardBigram().fit([segment("Red boat. Blue boat.", "en")], [])
    # Of six events, two are "boat", two end a sentence, and one is "red". Unseen words share a fifth outcome.
    twice, once = 1.25 / 6 + 0.1, 0.25 / 6 + 0.1
    boat, red, start = 0.625 + 0.375 * twice, 0.125 + 0.75 * once, 0.25 + 0.75 * twice
    assert family.transform(segment("RED BOAT", "en")) == pytest.approx([-np.log([boat, red, start]).mean()])


def test_the_background_is_bounded():
    background = [segment(f"Boat {letter}x sails.", "en") for letter in "abcdefgh"]
    assert len(BackwardBigram(words=6).fit(background, []).state["bigram-0-pairs"]) == 5
