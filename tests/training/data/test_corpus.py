from dataclasses import replace

import pytest

from copydesk.files.example import Example
from copydesk.training.data.corpus import build_corpus, generator_family
from copydesk.training.recipe import Source, load_recipe

TABLE = load_recipe("table")


def example(text, label, group="g", **fields):
    return Example(text, label, "set", group, group, "en", fields)


def test_refusals_polish_and_near_copies_of_a_persons_text_are_no_fakes(samples):
    corpus = build_corpus(
        [
            example(samples["real"].replace("voted", "decided"), "generated"),
            example(samples["real"], "human"),
            example("I cannot fulfil this request.", "generated"),
            example(samples["ngram"], "mixed"),
            example(samples["generated"], "generated"),
        ],
        TABLE,
    )
    assert [row.label for row in corpus.rows["en"]] == ["real", "generated"]
    assert corpus.tally["set"] == {
        "real": 1,
        "generated": 1,
        "near-duplicate": 1,
        "refusal": 1,
        "polished or mixed": 1,
    }


def test_the_human_opening_and_broken_sentences_are_cut():
    text = "A person began and a model ended it. It went on. And on. Then it was cut"
    [row] = build_corpus([example(text, "mixed", human_prefix_chars=14)], TABLE).rows["en"]
    assert (row.label, row.article.folded) == ("generated", b" it went on . and on .")


def test_a_sentence_in_many_stories_is_boilerplate(portuguese):
    rows = [example(portuguese("real", i) + " Follow us for more news.", "real", str(i)) for i in range(6)]
    assert not any(b"follow" in row.article.folded for row in build_corpus(rows, TABLE).rows["en"])


def test_an_outlet_stays_in_one_fold_and_on_one_side_of_the_reserve(portuguese):
    rows = [example(portuguese("real", i), "real", str(i), outlet=f"paper {i % 12}") for i in range(60)]
    rules = Source(split_by="outlet", background=True, omit=["Paper 0"])
    built = build_corpus(rows, TABLE.model_copy(update={"other_sources": rules})).rows["en"]
    assert len({(int(row.group) % 12, row.fold, row.reserved) for row in built}) == 11
    assert {(row.reserved, row.background) for row in built} == {(True, False), (False, True)}


def test_the_default_recipe_ignores_the_test_sets(samples):
    rows = [
        replace(example(samples["real"], "real"), source=name)
        for name in ("real_news", "developmentSet", "test")
    ]
    assert not build_corpus(rows, load_recipe("news")).rows


def test_satire_is_known_by_its_label_or_its_outlet(portuguese):
    labelled = [("satire", "a"), ("fabricated", "The Jest"), ("fabricated", "b"), ("real", "The Jest")]
    rows = [
        example(portuguese("fake", i), label, str(i), outlet=at) for i, (label, at) in enumerate(labelled)
    ]
    recipe = TABLE.model_copy(update={"other_sources": Source(split_by="outlet", satire=["the jest"])})
    assert [row.head for row in build_corpus(rows, recipe).rows["en"]] == ["satire", "satire", "hoaxes", ""]


@pytest.mark.parametrize(
    ("fields", "family"),
    [
        ({"generator": "llama2_13b", "mode": "continue"}, "an older or untuned model"),
        ({"generator": "llama2_13b", "mode": "rewrite"}, "an open chat model"),
        ({"generator": "text-curie-001"}, "a small or early instructed model"),
        ({"generator": "curie"}, "an older or untuned model"),
        ({"generator": "ChatGPT", "attack": "paraphrase (DIPPER)"}, "a paraphrasing tool"),
        ({"attack": "human editing", "mode": "prompt"}, ""),
    ],
)
def test_the_default_recipe_names_a_rows_generator_family(fields, family):
    assert generator_family(example("", "generated", **fields), load_recipe("news")) == family


def test_a_story_and_its_mirror_share_a_fold_whatever_their_sources_are_pinned_to(portuguese):
    recipe = TABLE.model_copy(update={"sources": {"news": Source(fold=1), "bots": Source(fold=2)}})
    rows = [
        Example(portuguese("fake", 1), "generated", "bots", "b1", "story", "pt"),
        Example(portuguese("fake", 2), "generated", "bots", "b2", "b2", "pt", {"mirror_of": "n1"}),
        Example(portuguese("fake", 3), "generated", "bots", "b3", "b3", "pt"),
        Example(portuguese("real", 4), "real", "news", "n1", "story", "pt"),
    ]
    folds = sorted((row.group, row.fold) for row in build_corpus(rows, recipe).rows["pt"])
    assert folds == [("b3", 2), ("story", 1), ("story", 1), ("story", 1)]


def test_a_paraphrased_row_still_belongs_to_its_models_family(samples):
    paraphrased = example(samples["generated"], "generated", generator="Claude-instant", attack="DIPPER")
    [row] = build_corpus([replace(paraphrased, source="detectrl")], load_recipe("news")).rows["en"]
    assert (row.head, row.families) == ("a paraphrasing tool", ("Claude",))
