import json

from copydesk.bulk.scoring import BATCH_CHARS, BATCH_ROWS, Batch, Job, in_batches, score_batch
from copydesk.files.read import Document, InputRow
from copydesk.model import classifier as classifier_module


def test_a_batch_ends_at_so_many_rows_or_characters():
    short, long = InputRow("a", {"text": "a"}, "a"), Document("b", "text", b"b" * BATCH_CHARS)
    batches = in_batches([short] * (BATCH_ROWS + 1) + [long, short])
    assert [len(batch.items) for batch in batches] == [BATCH_ROWS, 2, 1]


def test_what_dask_would_log_of_a_batch_holds_no_article():
    assert "secret" not in repr(Batch([InputRow("secret", {}, "a")]))


def test_a_fault_on_one_article_spoils_only_its_row(classifier, monkeypatch):
    segment = classifier_module.segment
    monkeypatch.setattr(
        classifier_module, "segment", lambda text, *rest: segment(text, *rest) if "odd" not in text else 1 / 0
    )
    batch = Batch([InputRow("It is odd.", {}, "a"), InputRow("It is open.", {}, "b")])
    bad, good = map(
        json.loads, score_batch(Job(None, classifier.info()["bundle"], {}), batch).lines.splitlines()
    )
    assert bad["error"]["code"] == "internal_error"
    assert "probability_fake" in good
