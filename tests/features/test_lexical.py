import numpy as np
import pytest

from copydesk.features.family import Sample
from copydesk.features.lexical import Lexical
from copydesk.text.segmenting import segment

SHARED = "the council met and voted on a road plan after talks"
HABITS = {"": "said told", "one": "delve tapestry", "two": "pivotal underscores"}


def write(head, random):
    words = random.choice(f"{SHARED} {HABITS[head]}".split(), 40)
    return segment("Then " + " ".join(words) + ".", "en")


@pytest.fixture(scope="module")
def lessons():
    random = np.random.default_rng(0)
    heads = ["", "one", "", "two"] * 30
    return [
        Sample(write(head, random), "generated", bool(head), i % 3, head=head) for i, head in enumerate(heads)
    ]


def test_each_head_knows_its_own_generator(lessons):
    family = Lexical(bits=14, heads=True).fit([], lessons)
    random = np.random.default_rng(1)
    human, one, two = (family.transform(write(head, random)) for head in HABITS)
    assert human[0] < 0 < min(one[0], two[0])
    assert one[1] > one[2] and two[2] > two[1]
    assert one[3] == one[1]


def test_held_out_scores_cannot_see_their_own_labels(lessons, fit_and_hold_out):
    fake = np.random.default_rng(2).random(len(lessons)) < 0.5
    noise = [
        Sample(sample.article, "generated", flag, sample.fold)
        for sample, flag in zip(lessons, fake, strict=True)
    ]
    family, held_out = fit_and_hold_out({"type": "lexical", "bits": 14, "cost": 10}, noise)
    seen = np.array([family.transform(sample.article)[0] for sample in noise])
    assert ((seen > 0) == fake).mean() > 0.95
    assert ((held_out[:, 0] > 0) == fake).mean() < 0.65


def test_names_and_numbers_do_not_move_the_score(lessons):
    family = Lexical(bits=14).fit([], lessons)
    scores = [
        family.transform(segment(f"Then the council told {who} of {number} talks.", "en")).tolist()
        for who, number in (("France", 3), ("New Zealand", "1,200"))
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize("punctuation", [True, False])
def test_lost_commas_and_quote_marks_move_the_score_only_where_punctuation_is_read(lessons, punctuation):
    family = Lexical(bits=14, punctuation=punctuation).fit([], lessons)
    texts = (
        'Then the council met, and told of "a road plan".',
        "Then the council met and told of a road plan.",
    )
    whole, scraped = (family.transform(segment(text, "en")).tolist() for text in texts)
    assert (whole != scraped) == punctuation


def test_scaled_heads_are_on_the_scale_of_real_text(lessons):
    family = Lexical(bits=14, heads=True, scaled=True).fit([], lessons)
    scores = np.array([family.transform(sample.article) for sample in lessons])
    fake = np.array([sample.fake for sample in lessons])
    assert scores.shape[1] == len(family.names) == 4
    assert abs(np.median(scores[~fake, 0])) < 2 and scores[fake][:, [0, -1]].min() > 2


def test_without_case_title_case_does_not_move_the_score(lessons):
    family, text = Lexical(bits=14, cased=False).fit([], lessons), "Then the council told of a pivotal road."
    assert family.transform(segment(text, "en")) == family.transform(segment(text.title(), "en"))


def test_the_scores_of_the_tokens_average_to_the_heads(lessons):
    family = Lexical(bits=14, heads=True).fit([], lessons)
    article = segment("The council said, and said again, that Ada would delve into a tapestry.", "en")
    trace = family.read(article).trace("generated")
    assert trace.scores.mean(axis=0)[trace.heads] * trace.scales == pytest.approx(
        family.transform(article), abs=1e-4
    )
    assert article.forms()[trace.scores[:, 1].argmax()] in ("delve", "tapestry")
