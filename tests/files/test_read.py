import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from copydesk import InputError
from copydesk.files.read import read_rows

LINES = b"".join(b'{"text": "Story %d."}\n' % number for number in range(3000))


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
def test_compressed_files_are_unpacked_to_their_last_part(read, suffix):
    with xopen(file := io.BytesIO(), "wb", format=suffix, threads=0) as packed:
        packed.write(LINES)
    assert len(read(f"a.jsonl.{suffix}", file.getvalue() * 2)) == 6000
    assert read(f"a.jsonl.{suffix}", file.getvalue()[:-20])[-1].error.code == "unreadable_file"


def test_archives_that_unpack_out_of_proportion_are_refused(read, tmp_path):
    padding = b" " * 40_000_000
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(padding))
    for name, member in (("b.docx", "word/document.xml"), ("c.xlsx", "xl/workbook.xml")):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, padding)
            archive.writestr("_rels/.rels", "<Relationships/>")
    assert [row.error.code for row in read_rows([tmp_path])] == ["file_too_large"] * 3


def test_an_archive_of_empty_lines_is_refused_before_it_is_all_read(read):
    (row,) = read("a.jsonl.gz", gzip.compress(b"\n" * 20_000_000))
    assert "empty rows" in row.error.message


def test_a_folder_is_read_in_sorted_order_and_a_bad_file_stops_nothing(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("c.txt", "b/x.md", "a.pdf", "d.rtf", ".hidden.txt", "~$lock.docx", "photo.jpg"):
        (tmp_path / name).write_text("A story.")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    found = [
        (row.source[len(str(tmp_path)) + 1 :], row.error and row.error.code) for row in read_rows([tmp_path])
    ]
    assert found == [
        ("a.pdf", "unreadable_file"),
        ("b/x.md", None),
        ("c.txt", None),
        ("d.rtf", "unsupported_format"),
    ]


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(InputError, match=r"missing\.csv"):
        read_rows([tmp_path, tmp_path / "missing.csv"])


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        ("id,text\n1,a b\n2,c d\n", ["a b", "c d"]),
        ("text\na b\nc d\n", ["a b", "c d"]),
        ("<html><body><nav>Home</nav><p>It is open.</p></body></html>", ["It is open."]),
        ("Story\nIt is open.", ["Story\nIt is open."]),
        ("Call, text, or write.\nIt is open.", ["Call, text, or write.\nIt is open."]),
        ('["Soon"] she wrote.', ['["Soon"] she wrote.']),
        ("[Updated] It is open.", ["[Updated] It is open."]),
        ("Exported today\n\nid;Body\n1;a b\n", ["a b"]),
        ("From: a@example.org\nMIME-Version: 1.0\n\nIt is open.", ["It is open."]),
        *(
            (article, [article])
            for article in (
                "News|Story|100 words\n\nIt is open.\nBuses run.",
                "Story, by the desk\nIt is open, they said.\nBuses run.",
                "\tIt is open.\n\tBuses run.\n\tTrains too.",
                "From: the desk\nIt is open.",
            )
        ),
    ],
)
def test_a_file_with_no_telling_name_is_known_by_its_content(read, data, texts):
    assert [row.text for row in read("-", data)] == texts


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.xml", "<item>It is open.</item>", "unsupported_format"),
        ("a.log.gz", gzip.compress(b"It is open."), "unsupported_format"),
        ("a.dat", "It is open.", "unsupported_format"),
        ("-", '<?xml version="1.0"?><rss><item>It is open.</item></rss>', "unsupported_format"),
        ("a.txt", "{\\rtf1 It is open.}", "unsupported_format"),
        ("a.txt", "id\tBody\r\n1\tIt is open.\r\n".encode("utf-16"), "unsupported_format"),
        ("a.txt", LINES[:50], "unsupported_format"),
        ("a.xls", "<html><table><tr><td>text</td></tr></table></html>", "unreadable_file"),
        ("-", "id,copy\n1,It is open.\n", "no_text_column"),
        (
            "-",
            "1,The bridge is open again.\n2,The quay is shut again.\n3,The ferry is late again.",
            "no_text_column",
        ),
    ],
)
def test_no_format_is_scored_as_its_own_source(read, name, data, code):
    assert [row.error.code for row in read(name, data)] == [code]


@pytest.mark.parametrize("article", ["Text\nIt is open.", "id, text\nIt is open.", "<p>It is open.</p>"])
def test_a_txt_file_is_one_article(read, article):
    assert [row.text for row in read("a.txt", article)] == [article]


SECRET = "Zebra quartz vexing jumps were kept from the log."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", f'{{"text": "{SECRET[:9]}"{SECRET[9:]}"}}\n{{"text": ["{SECRET}"]}}'),
        ("a.json", f'[{{"text": "{SECRET[:9]}"{SECRET[9:]}"}}]'),
        ("a.json", f'{{"{SECRET}": "real"}}'),
        ("a.csv", f"1,{SECRET}\n2,{SECRET}\n"),
        ("a.csv", f"{SECRET}\n{SECRET * 9}\n"),
        *((f"a.{suffix}", SECRET) for suffix in ("warc", "pdf", "xlsx", "docx", "parquet", "eml", "mhtml")),
    ],
)
def test_an_error_never_quotes_an_article(read, name, data):
    messages = " ".join(row.error.message for row in read(name, data))
    assert not any(word in messages for word in ("Zebra", "quartz", "artz", "vexing"))


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.jsonl", "a.xlsx", "a.parquet", "a.pdf"])
def test_an_empty_file_is_an_error(read, name):
    assert [row.error.code for row in read(name, b"")] == ["empty_file"]


def test_reading_a_table_of_text_imports_nothing_heavy():
    script = (
        "import sys; from copydesk.files.read import read_upload; list(read_upload('a.csv', b'text\\na b'));"
        "print(*{'numpy', 'python_calamine', 'pyarrow', 'pypdf', 'lxml', 'trafilatura'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def assert_sound(rows):
    assert rows
    for row in rows:
        assert (row.text is None) != (row.error is None)
        json.dumps([row.text, row.fields], allow_nan=False, ensure_ascii=False).encode()


PIECES = [
    b"text",
    b'"text"',
    b"<p>",
    b"a b",
    b"\xff\xfe",
    b"\x1f\x8b",
    b"\\ud800",
    *map(str.encode, ',;\t"\n\r{}[]:1\0'),
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(["a.csv", "a.json", "a.jsonl", "a.html", "a.md", "a.txt", "a.eml", "-"]),
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=25).map(b"".join),
)
def test_any_bytes_give_rows_or_errors_and_never_a_bug(read, name, data):
    rows = read(name, data)
    assert_sound(rows)
    # A fault in a reader would otherwise pass for a damaged file.
    for row in rows:
        assert not isinstance(row.error and row.error.__cause__, LookupError | TypeError | AttributeError)


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(0, 500), st.binary(min_size=1, max_size=4))
def test_a_damaged_sheet_gives_rows_or_errors(read, workbook, place, noise):
    source = zipfile.ZipFile(io.BytesIO(workbook(Data=[["text"], ["a b"]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            data = source.read(name)
            copy.writestr(name, data[:place] + noise + data[place:] if "sheet1" in name else data)
    assert_sound(read("a.xlsx", file.getvalue()))
