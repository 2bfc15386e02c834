import lzma

import pytest

from copydesk import InputError
from copydesk.files.example import Example
from copydesk.files.labelled import read_labelled
from copydesk.files.labels import parse_labels


@pytest.fixture
def labels(tmp_path):
    def read(column, *values, **options):
        (path := tmp_path / "a.csv").write_text(
            f"text,{column}\n" + "".join(f"a b,{value}\n" for value in values)
        )
        return [example.label for example in read_labelled([path], **options)]

    return read


def test_a_folder_gives_its_tables_with_their_ids_groups_and_languages(tmp_path):
    (tmp_path / "README.md").write_text("Not data.")
    (tmp_path / "LICENSE.txt").write_text("Not data.")
    lines = b'{"ID": 7, "Label": "Satire", "lang": "ES-mx", "group": "g", "Text": "a b", "Outlet": "x"}\n'
    (tmp_path / "set.jsonl.xz").write_bytes(lzma.compress(lines))
    assert list(read_labelled([tmp_path])) == [
        Example("a b", "satire", "set", "7", "g", "es", {"outlet": "x"})
    ]


def test_a_spreadsheet_that_cannot_be_read_is_not_left_out_silently(tmp_path):
    (tmp_path / "more.numbers").write_text("rows")
    with pytest.raises(InputError, match=r"more\.numbers: .*Save it as \.xlsx"):
        list(read_labelled([tmp_path]))


def test_rows_without_a_group_never_share_one(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("id,text,label\n1,a b,real\n1,c d,fake\n")
    assert len({example.group for example in read_labelled([tmp_path])}) == 4


def test_cmu_transcripts_take_their_labels_from_the_file_beside_them(tmp_path):
    (tmp_path / "set.dat").write_text("~~~~~ \n<s> A <UNK> </s> \n<s> B </s> \n~~~~~\n<s> C </s>\n")
    (tmp_path / "setLabels.dat").write_text("0\n1\n")
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        found = [(e.text, e.label, e.language, e.source) for e in read_labelled(paths)]
        assert found == [("A <UNK>\nB", "ngram", "en", "set"), ("C", "real", "en", "set")]
    (tmp_path / "setLabels.dat").write_text("0\n")
    with pytest.raises(InputError, match="more articles than its 1 labels"):
        list(read_labelled([tmp_path]))


def test_a_workbook_may_label_real_news_true(tmp_path, workbook):
    rows = [["CATEGORY", "TOPICS", "TEXT"], [True, "Sport", "a b"], [False, "Art", "c d"]]
    (tmp_path / "a.xlsx").write_bytes(workbook(Data=rows))
    found = [(example.label, example.fields) for example in read_labelled([tmp_path])]
    assert found == [("real", {"topics": "Sport"}), ("fake", {"topics": "Art"})]


def test_labels_are_read_in_any_case_and_in_spanish(labels):
    assert labels("label", "REAL", " True", "Verdadero.", "Fake", "falso") == ["real"] * 3 + ["fake"] * 2


def test_a_column_that_asks_a_question_settles_yes_and_no(labels):
    assert labels("Is Fake", 1, "0.0", "TRUE", "no") == ["fake", "real", "fake", "real"]
    assert labels("real", 1, 0) == ["real", "fake"]


def test_true_in_a_column_of_unknown_sense_is_not_guessed(labels):
    with pytest.raises(InputError, match="'is_fake' or 'is_real'"):
        labels("hoax", "True", label_column="hoax")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1", "'1' could mean real or fake.*is_fake"),
        ("maybe", "'maybe'"),
        ("", "missing"),
        ("real,x", "3 cells"),
    ],
)
def test_a_bad_row_is_named_with_its_value(labels, value, message):
    with pytest.raises(InputError, match=rf"a\.csv:3: .*{message}"):
        labels("label", "real", value)


def test_a_missing_label_column_lists_the_columns(labels):
    with pytest.raises(InputError, match=r"a\.csv: .*'text', 'rating'.*--label-column"):
        labels("rating", "real")
    assert labels("rating", "real", label_column="Rating") == ["real"]


def test_ai_and_machine_mean_generated(labels):
    assert labels("label", "AI", "machine", "human") == ["generated", "generated", "human"]


def test_a_mapping_comes_before_the_usual_words(labels):
    mapping = parse_labels("0=real, 1=AI,-1=mixed,Fake=ngram")
    found = labels("label", 0, "1.0", -1, "FAKE", "satire", labels=mapping)
    assert found == ["real", "generated", "mixed", "ngram", "satire"]
    assert labels("hoax", "True", label_column="hoax", labels={True: "fake", False: "real"}) == ["fake"]


@pytest.mark.parametrize("pairs", ["0", "0=real,", "0=real,0=fake", "real=0", "0="])
def test_a_wrong_mapping_is_refused(labels, pairs):
    with pytest.raises(InputError, match="--labels"):
        labels("label", "real", labels=parse_labels(pairs))


def test_empty_rows_and_a_sheet_of_notes_are_skipped_and_counted(tmp_path, workbook, caplog):
    rows = [["id", "text", "label"], [1, None, "real"], [2, "a b", "real"], [3, " ", None]]
    (tmp_path / "a.xlsx").write_bytes(workbook(Notes=[["Read me"]], Data=rows))
    assert [example.id for example in read_labelled([tmp_path])] == ["2"]
    assert "the sheet 'Notes'" in caplog.text
    assert "Skipped 2 rows" in caplog.text


def test_a_labelled_sheet_with_no_text_column_is_not_skipped(tmp_path, workbook):
    sheets = {"May": [["text", "label"], ["a b", "real"]], "June": [["copy", "label"], ["c d", "real"]]}
    (tmp_path / "a.xlsx").write_bytes(workbook(**sheets))
    with pytest.raises(InputError, match="Sheet 'June'"):
        list(read_labelled([tmp_path]))


def test_an_article_in_the_label_column_is_not_quoted(labels):
    with pytest.raises(InputError, match="is a text of 24 characters"):
        labels("label", "The quay closes in June.", text_column="text")
