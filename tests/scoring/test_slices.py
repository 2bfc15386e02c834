import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.scoring.slices import SLICE_WEIGHT, cut


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5000) | st.integers(0, 1_000_000)), st.integers(1, 64))
def test_each_article_is_in_one_slice_in_order(lengths, workers):
    slices = list(cut(list(enumerate(lengths)), lengths, workers=workers))
    contents = [pickle.loads(part.articles) for part in slices]
    assert [article for content in contents for article in content] == list(enumerate(lengths))
    assert all(
        part.weight <= SLICE_WEIGHT or len(each) == 1 for part, each in zip(slices, contents, strict=True)
    )


def test_even_a_small_batch_is_shared_among_the_workers():
    assert len(list(cut("abcd", [3000] * 4, workers=4))) == 4
