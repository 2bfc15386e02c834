import numpy as np
import pytest

from copydesk.features.encoder import spell
from copydesk.features.family import Sample
from copydesk.text.segmenting import segment
from copydesk.training.families import fit_family
from copydesk.training.stages import Stages

WORDS = {
    "": "truck bridge road pier county",
    "one": "tapestry vibrant pivotal delve foster",
    "two": "certainly moreover overall crucial ensure",
    "hoaxes": "shocking secret miracle exposed share",
}


def test_a_transcripts_sentences_end_in_a_bar():
    assert spell(segment("IT'S LATE\nGO HOME", "en")) == " it's late | go home |"


@pytest.mark.torch
def test_each_kinds_head_knows_all_its_sorts_of_fake_after_export_to_int8(tmp_path):
    random = np.random.default_rng(0)

    def write(writer):
        return segment(" ".join(random.choice(WORDS[writer].split(), 12)) + ".", "en")

    lessons = [
        Sample(write(writer), kind, writer != "", 0, head=writer)
        for kind, writers in (("generated", ["", "one", "", "two"]), ("fabricated", ["", "hoaxes"]))
        for writer in writers * 30
    ]
    spec = {"type": "encoder", "examples": {"generated": 2400, "fabricated": 1200}, "learning_rate": 1e-3}
    encoder = fit_family("encoder", spec, [], lessons, Stages(tmp_path)).family
    real, one, two, hoax = map(encoder.transform, map(write, WORDS))
    assert max(real) < 0 < min(one[0], two[0], hoax[1])
    assert list(tmp_path.glob("*.checkpoint"))
