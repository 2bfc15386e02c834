import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from copydesk import Classifier, CopydeskError, InputError
from copydesk.files.row import InputRow
from copydesk.model.options import Options
from copydesk.scoring.rows import PinnedBundle, score_rows

OPEN = InputRow("The bridge is open.", {}, "a")


@pytest.fixture(scope="module")
def bundle():
    return PinnedBundle.at()


def test_a_fault_on_one_article_spoils_only_its_row_and_is_not_quoted(bundle, monkeypatch):
    classify = Classifier.classify_with
    monkeypatch.setattr(
        Classifier, "classify_with", lambda *call: int(call[1]) if "Quill" in call[1] else classify(*call)
    )
    unread = InputRow(None, {}, "c", InputError("bad_row", "Too many cells."))
    rows = [InputRow("Quillfeather won.", {}, "b"), OPEN, unread, InputRow("?!", {}, "d")]
    bug, verdict, *errors = (result for _, result in score_rows(bundle, rows, Options()))
    assert [error.code for error in (bug, *errors)] == ["internal_error", "bad_row", "no_words"]
    assert bug.stack.endswith("ValueError") and "Quillfeather" not in bug.message + bug.stack
    assert verdict.words == 4


def test_a_language_that_the_bundle_lacks_is_refused_once(bundle):
    with pytest.raises(InputError, match="given as Finnish"):
        score_rows(bundle, [], Options(language="fi"))


def test_a_worker_with_another_bundle_scores_nothing():
    with pytest.raises(CopydeskError, match="same bundle"):
        score_rows(PinnedBundle(None, "other-00000000"), [OPEN], Options())


def test_rows_are_scored_on_one_blas_thread_and_the_callers_setting_is_kept(bundle, monkeypatch):
    def numpys_threads(*_):
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    bundle.classifier()
    monkeypatch.setattr(Classifier, "classify_with", numpys_threads)
    with threadpool_limits(2):
        before = numpys_threads()
        assert score_rows(bundle, [OPEN], Options()) == [(OPEN, {1} if before else set())]
        assert numpys_threads() == before
