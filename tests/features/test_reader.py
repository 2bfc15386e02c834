from dataclasses import replace

import numpy as np
import pytest

from copydesk.features import reader as module
from copydesk.features.family import Sample
from copydesk.features.reader import encode
from copydesk.text.hashing import keys_of
from copydesk.text.segmenting import segment

WORDS = {
    "": "truck bridge road pier county",
    "one": "tapestry vibrant pivotal delve foster",
    "two": "certainly moreover overall crucial ensure",
}


def write(writer, random, words=30):
    return " ".join(random.choice(f"the of and {WORDS[writer]}".split(), words)) + "."


def test_names_are_masked_and_openings_and_repeats_are_marked():
    words, marks = encode(segment("Ada saw the quay. Ada saw the sea", "en"), keys_of(["saw", "the"]))
    assert (words > 0).tolist() == [False, True, True, False, False, False, True, True, False]
    assert marks.tolist() == [1, 0, 0, 0, 0, 3, 2, 4, 0]


@pytest.mark.torch
class TestTrained:
    @pytest.fixture(scope="class")
    @staticmethod
    def lessons():
        random = np.random.default_rng(0)
        writers = ["", "one", "", "two"] * 45
        return [
            Sample(segment(write(writer, random), "en"), "generated", bool(writer), i % 3, head=writer)
            for i, writer in enumerate(writers)
        ]

    SPEC = (("type", "reader"), ("examples", {"generated": 3000}), ("width", 8), ("learning_rate", 0.02))

    def test_it_finds_a_spliced_stretch_however_the_article_is_divided(
        self, lessons, fit_and_hold_out, monkeypatch
    ):
        reader, held_out = fit_and_hold_out(dict(self.SPEC), lessons)
        assert ((held_out[:, -1] > 3) == [sample.fake for sample in lessons]).mean() > 0.95
        random = np.random.default_rng(1)
        article = segment(" ".join(write(writer, random) for writer in ("", "two", "")), "en")
        scores = reader.read(article).trace("generated").scores
        before, inside, after = scores[:, 0].reshape(3, -1).mean(axis=1)
        assert max(before, after) < 0 < inside
        monkeypatch.setattr(module, "_STRETCH", 16)
        assert reader.read(article).trace("generated").scores == pytest.approx(scores, abs=1e-3)

    def test_held_out_scores_cannot_see_their_own_source(self, lessons, fit_and_hold_out):
        # Only fold 0 has the second writer, and calls it real; fold 1 calls it fake.
        samples = [replace(s, fake=False, head="") if (s.head, s.fold) == ("two", 0) else s for s in lessons]
        _, held_out = fit_and_hold_out(dict(self.SPEC), samples)
        relabelled = [new.fake != old.fake for new, old in zip(samples, lessons, strict=True)]
        assert np.median(held_out[relabelled, 0]) > 3
