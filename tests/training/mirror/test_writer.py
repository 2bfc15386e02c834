import numpy as np
import pytest

from copydesk import InputError
from copydesk.files.example import Example
from copydesk.training.mirror.prompts import MANNERS, prompt_for
from copydesk.training.mirror.writer import with_mirrors
from copydesk.training.recipe import Source, Writer, load_recipe
from copydesk.training.stages import Stages

WRITER = Writer(model="google/flan-t5-small", rows=3, subjects=["archive", "absent"], tokens=16)
RECIPE = load_recipe("table").model_copy(update={"sources": {"small": Source(writer=WRITER)}})
REAL = Example("The harbour board voted to repair the pier.", "real", "archive", "1", "pier", "en")


def test_a_recipe_without_writers_adds_nothing():
    assert list(with_mirrors([REAL], load_recipe("table"), Stages())) == [REAL]


def test_a_writer_without_subjects_names_the_files_that_it_needs():
    with pytest.raises(InputError, match="real articles in archive, absent"):
        list(with_mirrors([], RECIPE, Stages()))


@pytest.mark.torch
def test_a_model_writes_rows_in_the_group_of_their_subject_and_a_run_keeps_them(tmp_path):
    first, *written = with_mirrors([REAL], RECIPE, Stages(tmp_path))
    assert first == REAL
    assert {(row.label, row.source, row.group) for row in written} == {("generated", "small", "pier")}
    assert all(row.text not in ("", REAL.text) for row in written)
    [kept] = tmp_path.iterdir()
    written_at = kept.stat().st_mtime_ns
    assert list(with_mirrors([REAL], RECIPE, Stages(tmp_path)))[1:] == written
    assert kept.stat().st_mtime_ns == written_at


def test_a_writer_asks_and_cleans_as_the_mirror_command_does(monkeypatch):
    asked = []

    def answers(writer, prompts, temperature, seed):
        asked.extend(prompts)
        return np.array(
            [f"Sure! Here is the article:\n{REAL.text} The pier will be mended in June. It was"]
            * len(prompts)
        )

    monkeypatch.setattr("copydesk.training.mirror.writer._answers", answers)
    _, *written = with_mirrors([REAL], RECIPE, Stages())
    assert asked == [prompt_for(REAL, manner) for manner in list(MANNERS)[:3]]
    assert {row.text for row in written} == {"The pier will be mended in June."}
