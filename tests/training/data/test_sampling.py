import numpy as np
import pytest

from copydesk.text.segmenting import segment
from copydesk.training.data.roundups import FORMS
from copydesk.training.data.row import Row
from copydesk.training.data.sampling import Pieces
from copydesk.training.data.scrambling import SCRAMBLERS
from copydesk.training.recipe import Sampling, load_recipe


def rows(count, sentences, label, source, **more):
    article = segment("One two three four five six seven eight nine ten. " * sentences, "en")
    return [Row(article, label, source, str(index), index % 4, **more) for index in range(count)]


def pool(*parts):
    return Pieces([row for part in parts for row in part], "generated", Sampling(), load_recipe("table"))


def test_length_does_not_tell_the_classes_apart():
    samples = pool(rows(300, 90, "real", "a"), rows(300, 15, "generated", "b")).for_svms
    real, fake = ([s for s in samples if s.fake == side] for side in (False, True))
    means = [
        np.average([s.article.word_count for s in side], weights=[s.weight for s in side])
        for side in (real, fake)
    ]
    assert means[0] == pytest.approx(means[1], rel=0.05)
    assert sum(s.weight for s in real) == pytest.approx(sum(s.weight for s in fake))


def test_a_source_weighs_as_the_square_root_of_its_size():
    samples = pool(
        rows(900, 5, "real", "big"), rows(100, 5, "real", "small"), rows(500, 5, "generated", "b")
    ).for_svms
    big, small = (sum(s.weight for s in samples if s.source == name) for name in ("big", "small"))
    assert big / small == pytest.approx(3, rel=0.1)


def test_the_text_behind_the_tables_never_reaches_an_svm():
    mixed = pool(
        rows(50, 5, "real", "behind", background=True),
        rows(50, 5, "real", "a"),
        rows(50, 5, "generated", "b"),
    )
    assert {sample.source for sample in mixed.for_svms} == {"a", "b"}
    assert "behind" in {sample.source for sample in mixed.for_families}


def test_a_left_out_family_teaches_no_fit_of_its_fold_and_is_unseen_there():
    recipe = load_recipe("table").model_copy(update={"left_out": {"one": "1", "two": "2"}})
    fakes = rows(40, 5, "generated", "b", families=("two",), head="a paraphrasing tool")
    samples = Pieces(rows(40, 5, "real", "a") + fakes, "generated", Sampling(), recipe).for_families
    assert not any(sample.teaches(1) for sample in samples if sample.fake)
    assert any(sample.teaches(0) for sample in samples if sample.fake)
    assert {(sample.fold, sample.unseen) for sample in samples if sample.unseen} == {(1, "two")}


def test_roundups_are_real_and_scrambled_words_are_salad():
    plan = Sampling(roundups=30, scrambled=30)
    samples = Pieces(rows(40, 9, "real", "a", reserved=True), "ngram", plan, load_recipe("table")).for_svms
    assert {s.source for s in samples if s.fake} == set(SCRAMBLERS)
    assert {s.source for s in samples if not s.fake} == {"a", *FORMS}
