import json

import pytest

ROWS = [{"id": 1, "text": "One story."}, {"id": 2, "text": "Another story."}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "-"])
@pytest.mark.parametrize(
    "data",
    [
        LINES,
        "\ufeff\n" + LINES.replace("\n", "\r\n\r\n"),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"count": 2, "articles": ROWS}),
        json.dumps({"articles": ROWS}, indent=2),
    ],
)
def test_the_content_decides_between_json_and_json_lines(read, name, data):
    assert [row.fields for row in read(name, data)] == ROWS


def test_one_object_or_a_list_of_strings_will_do(read):
    assert [row.text for row in read("a.json", json.dumps(ROWS[0], indent=1))] == ["One story."]
    assert [row.text for row in read("a.json", '["a b", "c d"]')] == ["a b", "c d"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('{"text": "cut', "bad_row"),
        ("17", "bad_row"),
        ('{"text": "a", "x": ' + "[" * 40 + "]" * 40 + "}", "bad_row"),
        ('{"x": ' + "[" * 5000, "bad_row"),
        ('{"text": 17}', "invalid_text"),
        ('{"text": null}', "no_words"),
        ('{"body": "Not the text column."}', "no_words"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_spoils_only_itself(read, line, code):
    bad, *good = read("a.jsonl", f"{line}\n{LINES}")
    assert (bad.source, bad.error.code) == ("a.jsonl:1", code)
    assert [row.fields for row in good] == ROWS


def test_keys_may_differ_in_case_between_rows(read):
    assert [row.text for row in read("a.jsonl", '{"Text": "a"}\n{"text": "b"}')] == ["a", "b"]


def test_fields_are_strict_json_in_utf8(read):
    (row,) = read("a.jsonl", r'{"text": "a \ud83d \ud83d\ude00", "x": [NaN, 1e999]}')
    assert row.fields == {"text": "a \ufffd 😀", "x": [None, None]}


def test_broken_json_is_reported_with_its_place(read):
    (row,) = read("a.json", '[\n{"text": "a"}\n{"text": "b"}]')
    assert "line 3, column 1" in row.error.message


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "table",
    [
        {"id": {"0": 1, "1": 2}, "text": {"0": "One story.", "1": "Another story."}},
        {"0": ROWS[0], "1": ROWS[1]},
        {"columns": ["id", "text"], "index": [0, 1], "data": [[1, "One story."], [2, "Another story."]]},
        {"schema": {"fields": [{"name": "text"}]}, "data": ROWS},
        {"id": [1, 2], "text": ["One story.", "Another story."]},
    ],
)
def test_the_layouts_of_pandas_are_tables(read, table, indent):
    assert [row.fields for row in read("a.json", json.dumps(table, indent=indent))] == ROWS


@pytest.mark.parametrize("column", [None, "content.rendered"])
def test_wordpress_posts_are_read_from_their_rendered_content(read, column):
    post = {"title": {"rendered": "Quay"}, "content": {"rendered": "<p>It is shut.</p>"}}
    for value in (post, [post], {"posts": [post]}):
        (row,) = read("a.json", json.dumps(value), text_column=column)
        assert (row.text, row.fields, row.table.text_column) == (
            "<p>It is shut.</p>",
            post,
            "content.rendered",
        )


def test_an_article_is_not_passed_over_for_its_comments(read):
    article = {"text": "The quay is shut. " * 20, "comments": [{"text": "Good."}]}
    assert [row.text for row in read("a.json", json.dumps(article))] == [article["text"]]
    lines = f"{json.dumps(article | {'text': 'Shut.'})}\n" * 2
    assert [row.text for row in read("a.jsonl", lines)] == ["Shut."] * 2


def test_one_stray_byte_spoils_only_its_row(read):
    data = '[{"text": "El año"}, {"text": "Él'.encode() + b'\x92"}]'
    assert [row.text or row.error.code for row in read("a.json", data)] == ["El año", "bad_row"]
