from copydesk.bulk.scoring import BATCH_CHARS, BATCH_ROWS, Batch, in_batches
from copydesk.files.read import Document, InputRow


def test_a_batch_ends_at_so_many_rows_or_characters():
    short, long = InputRow("a", {"text": "a"}, "a"), Document("b", "text", b"b" * BATCH_CHARS)
    batches = in_batches([short] * (BATCH_ROWS + 1) + [long, short])
    assert [len(batch.items) for batch in batches] == [BATCH_ROWS, 2, 1]


def test_what_dask_would_log_of_a_batch_holds_no_article():
    assert "secret" not in repr(Batch([InputRow("secret", {}, "a")]))
