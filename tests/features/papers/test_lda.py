import pytest

from copydesk.features.papers.lda import Lda
from copydesk.text.segmenting import segment

FARM = "farmer tractor harvest barn orchard cattle meadow fence plough wheat "
COURT = "judge lawyer jury verdict witness trial prison appeal bail gavel "


def test_topic_counts_tokens_and_cover_counts_types():
    family = Lda(topics=2).fit([segment(text * 3, "en") for text in [FARM, COURT] * 5], [])
    topics = [set(words) for words in family.state["spellings"]]
    farm, court = (topics.index(set(text.split())) for text in (FARM, COURT))
    share, cover = family.transform(segment("The barn, the barn and the wheat judge.", "en")).reshape(2, 2)
    assert (share[farm], share[court], cover[farm], cover[court]) == pytest.approx((3 / 8, 1 / 8, 0.2, 0.1))
    assert len(set(family.names)) == 4
