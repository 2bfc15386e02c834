import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.errors import InputError
from copydesk.service.parsing import Body, decode, parse_json

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", (400, "invalid_json")),
        (b'{"text": "Some news."', (400, "invalid_json")),
        (b'{"text": "Some news.", "prior": NaN}', (400, "invalid_json")),
        (b'{"text": "Some news.", "id": 1e999}', (422, "invalid_field")),
        (b'{"text": "Some news.", "id": %b}' % (b"9" * 5000), (400, "invalid_json")),
        (b'{"text": "Some news.", "\\ud800": 1}', (422, "invalid_field")),
        (b'{"text": "caf\xe9"}', (400, "invalid_encoding")),
        (b"[" * 100_000 + b"]" * 100_000, (400, "invalid_json")),
        (b"[" + b"[]," * 1_000_000 + b"0]", (413, "too_many_values")),
        (b'"' + b'\\"' * 1_000_000, (400, "invalid_json")),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_bad_json_is_refused(client, refusal, content, expected):
    assert refusal(client.post("/classify", content=content, headers=JSON)) == expected


def test_a_deeply_nested_article_costs_only_its_place(client):
    content = b'{"articles": [{"id": 1e999, "text": %b}, {"text": "Some news."}]}' % (b"[" * 800 + b"]" * 800)
    first, second = client.post("/classify/batch", content=content, headers=JSON).json()["results"]
    assert (first["id"], first["error"]["code"], second["words"]) == (None, "invalid_field", 2)


@pytest.mark.parametrize("charset", ["klingon", "zlib", "rot13"])
def test_an_unknown_charset_is_refused(client, refusal, charset):
    response = client.post(
        "/classify", content="News", headers={"Content-Type": f"text/plain; charset={charset}"}
    )
    assert refusal(response) == (415, "unsupported_charset")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_may_be_in_any_unicode_encoding(encoding):
    body = Body('{"text": "café"}'.encode(encoding), "application/json", None)
    assert parse_json(body, max_batch=1) == {"text": "café"}


def test_a_full_batch_with_every_field_is_within_the_limit_on_values():
    article = {"id": 1, "title": "a", "text": 'Say, "[{:" \\' * 200, "language": "en", "explain": True}
    article |= {"checks": ["ngram", "generated", "fabricated"], "prior": 0.5, "threshold": 0.5}
    batch = {"articles": [article] * 1000}
    assert parse_json(Body(json.dumps(batch).encode(), "application/json", None), max_batch=1000) == batch


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.binary() | st.text('[]{}",:\\u0d81eE-NaItrue ').map(str.encode),
    st.sampled_from([None, "utf-8", "utf-16", "idna", "unicode_escape", "undefined"]) | st.text(),
    st.sampled_from(["application/json", "text/plain"]),
)
@pytest.mark.filterwarnings("ignore:invalid escape sequence")
def test_any_bytes_give_a_value_or_an_input_error(data, charset, media_type):
    body = Body(data, media_type, charset)
    try:
        assert parse_json(body, max_batch=1) == json.loads(decode(body))
    except InputError as error:
        assert error.code in {"invalid_json", "invalid_encoding", "unsupported_charset"}


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(st.characters(categories=["L", "P", "S", "Zs"]), min_size=1))
def test_utf_8_needs_no_declaration(text):
    assert decode(Body(text.encode(), "text/plain", None)) == text
