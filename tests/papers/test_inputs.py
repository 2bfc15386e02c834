import pytest

from copydesk.errors import InputError
from copydesk.papers.inputs import read_background, with_background
from copydesk.training.recipe import load_recipe


@pytest.fixture
def folders(tmp_path):
    for name in ("cmu", "train"):
        (tmp_path / name).mkdir()
    (tmp_path / "train" / "essays.csv").touch()
    return tmp_path / "cmu", tmp_path / "train"


def test_the_recipes_own_news_is_found_beside_the_data(folders):
    cmu, train = folders
    (train / "bbc.jsonl.xz").touch()
    recipe, paths = with_background(load_recipe("davis2007"), [cmu])
    assert paths == [cmu, train / "bbc.jsonl.xz"]
    assert not recipe.source("essays").background
    assert with_background(recipe, [cmu, train])[1] == [cmu, train]


def test_other_tables_serve_where_the_recipes_own_are_missing(folders):
    cmu, train = folders
    for data in ([cmu], [cmu, train / "essays.csv"]):
        recipe, paths = with_background(load_recipe("davis2007"), data)
        assert paths == [cmu, train / "essays.csv"]
        assert recipe.source("essays").background
        assert not (recipe.source("developmentSet").use or recipe.source("developmentSet").background)


def test_without_any_news_the_error_says_what_to_add(folders):
    cmu, train = folders
    (train / "essays.csv").unlink()
    with pytest.raises(InputError, match="after --data"):
        with_background(load_recipe("davis2007"), [cmu])
    assert with_background(load_recipe("table"), [cmu])[1] == [cmu]


def test_a_background_needs_no_labels_but_never_takes_fakes(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nThe ferry sailed.,real\nThe moon fell.,fake\n")
    (tmp_path / "b.csv").write_text("id,text\n1,The bank closed.\n")
    (tmp_path / "c.txt").write_text("The jury left.")
    texts = [example.text for example in read_background([tmp_path])]
    assert texts == ["The ferry sailed.", "The bank closed.", "The jury left."]
