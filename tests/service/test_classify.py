import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

JSON = {"Content-Type": "application/json"}


def post_json(client, path, fields):
    # httpx's own encoder cannot write a lone surrogate.
    return client.post(path, content=json.dumps(fields), headers=JSON)


@pytest.mark.parametrize(
    "options",
    [{}, {"checks": ["ngram"], "prior": 0.5, "threshold": 0.2, "language": "en"}, {"explain": True}],
)
def test_every_route_gives_the_classifiers_verdict(client, classifier, samples, options):
    text = samples["ngram"]
    verdict = classifier.classify(text, **options).to_dict()
    answers = [
        client.post("/classify", json={"text": text, **options}).json(),
        client.post("/classify", json={"text": text}, params=options).json(),
        client.post("/classify", content=text, headers={"Content-Type": "text/plain"}, params=options).json(),
        *client.post("/classify/batch", json={"articles": [{"text": text}] * 2, **options}).json()["results"],
        *client.post("/classify/file", content=text, params={"name": "a.txt", **options}).json()["results"],
    ]
    assert len(answers) == 6
    for answer in answers:
        assert answer.keys() == verdict.keys()
        assert answer["kinds"] == pytest.approx(verdict["kinds"], abs=1e-6)
        assert (answer["label"], answer["words"]) == (verdict["label"], verdict["words"])


@pytest.mark.parametrize("own_id", ["a1", "007", "", 7, 2**70, 1.5, 2.0, None, "\ud83d<b>"])
def test_id_and_title_come_back_unchanged(client, samples, own_id):
    answer = post_json(client, "/classify", {"id": own_id, "title": "Tïtle", "text": samples["real"]}).json()
    assert (answer["id"], type(answer["id"]), answer["title"]) == (own_id, type(own_id), "Tïtle")


def test_null_options_mean_the_defaults(client, samples):
    nulls = dict.fromkeys(["language", "checks", "prior", "threshold", "explain"])
    plain = client.post("/classify", json={"text": samples["real"]}).json()
    assert client.post("/classify", json={"text": samples["real"], **nulls}).json() == plain


def test_a_text_body_takes_id_and_checks_from_the_query(client, samples):
    path = "/classify?id=7&checks=ngram,ngram&threshold=0"
    answer = client.post(path, content=samples["real"], headers={"Content-Type": "TEXT/Plain"}).json()
    assert (answer["id"], list(answer["kinds"]), answer["label"]) == ("7", ["ngram"], "fake")


@pytest.mark.parametrize(
    ("encoding", "parameter"),
    [
        ("utf-8", ""),
        ("utf-8-sig", "; charset=UTF-8"),
        ("utf-16", ""),
        ("cp1252", ""),
        ("cp1252", '; charset="windows-1252"'),
        ("mac_roman", ";charset=macintosh"),
    ],
)
def test_the_charset_does_not_change_the_verdict(client, samples, encoding, parameter):
    text = f"“The café’s naïve owner” spoke. {samples['real']}"
    headers = {"Content-Type": f"text/plain{parameter}"}
    answer = client.post("/classify?explain=true", content=text.encode(encoding), headers=headers)
    assert answer.json() == client.post("/classify", json={"text": text, "explain": True}).json()


@pytest.mark.parametrize(("meta", "parameter"), [("", "; charset=cp1252"), ("<meta charset=cp1252>", "")])
def test_html_is_scored_without_its_furniture(client, samples, meta, parameter):
    page = (
        f"<html><head>{meta}</head><body><nav><a href='/'>Front page</a></nav>"
        f"<article><p>The café shut. {samples['ngram']}</p></article><footer>Imprint</footer></body></html>"
    )
    request = {"content": page.encode("cp1252"), "headers": {"Content-Type": f"text/html{parameter}"}}
    answer = client.post("/classify?explain=true", **request).json()
    text = answer.pop("text")
    assert text.startswith("The café shut.") and "Imprint" not in text
    assert answer == client.post("/classify", json={"text": text, "explain": True}).json()
    assert "text" not in client.post("/classify", **request).json()


@pytest.mark.parametrize(
    ("fields", "code", "named"),
    [
        ({}, "missing_field", "text"),
        ({"text": 5}, "invalid_field", "text"),
        ({"text": "Some news.", "txet": 1}, "unknown_field", "txet"),
        ({"text": "Some news.", "id": [1]}, "invalid_field", "id"),
        ({"text": "Some news.", "id": True}, "invalid_field", "id"),
        ({"text": "Some news.", "prior": 1}, "invalid_option", "prior"),
        ({"text": "Some news.", "prior": "0.5"}, "invalid_option", "prior"),
        ({"text": "Some news.", "explain": "yes"}, "invalid_option", "explain"),
        ({"text": "Some news.", "checks": 5}, "invalid_option", "checks"),
        ({"text": "Some news.", "checks": {"ngram": True}}, "invalid_option", "checks"),
        ({"text": "Some news.", "checks": []}, "invalid_option", "checks"),
        ({"text": "Some news.", "checks": ["spam"]}, "invalid_option", "ngram"),
        ({"text": "Some news.", "language": "fi"}, "unsupported_language", "fi"),
        ({"text": " … "}, "no_words", "word"),
        (["Some news."], "invalid_field", "object"),
    ],
)
def test_a_bad_field_is_named(client, refusal, fields, code, named):
    response = client.post("/classify", json=fields)
    assert refusal(response) == (422, code)
    assert named in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("query", "code"),
    [("prior=nan", "invalid_option"), ("checks=", "invalid_option"), ("explian=1", "unknown_field")],
)
def test_a_bad_query_is_refused(client, refusal, query, code):
    assert refusal(client.post(f"/classify?{query}", json={"text": "Some news."})) == (422, code)


def test_a_batch_keeps_its_order_and_puts_errors_in_place(client, samples):
    words = samples["real"].split()
    articles = [{"id": number, "text": " ".join(words[: 5 + number % 40])} for number in range(1000)]
    articles[3] = {"id": 3, "text": "?!"}
    articles[500] = {"id": 500, "body": "Some news."}
    articles[999] = "Some news."
    results = client.post("/classify/batch", json={"articles": articles}).json()["results"]
    assert [result["id"] for result in results] == [*range(999), None]
    errors = {place: result["error"]["code"] for place, result in enumerate(results) if "error" in result}
    assert errors == {3: "no_words", 500: "missing_field", 999: "invalid_field"}
    assert results[777] == client.post("/classify", json=articles[777]).json()


def test_an_articles_own_option_comes_before_its_batchs(client, samples):
    articles = [{"text": samples["real"]}, {"text": samples["real"], "threshold": 1}]
    results = client.post("/classify/batch", json={"articles": articles, "threshold": 0}).json()["results"]
    assert [result["label"] for result in results] == ["fake", "real"]


def test_an_empty_batch_has_no_results(client):
    assert client.post("/classify/batch", json={"articles": []}).json() == {"results": []}


@pytest.mark.parametrize(
    ("options", "code"), [({"prior": 2}, "invalid_option"), ({"language": "fi"}, "unsupported_language")]
)
def test_a_bad_option_refuses_the_whole_batch(client, refusal, options, code):
    response = client.post("/classify/batch", json={"articles": [{"text": "Some news."}], **options})
    assert refusal(response) == (422, code)


@pytest.fixture
def table(samples):
    output = io.StringIO()
    csv.writer(output).writerows(
        [["label", "Text"], ["=1+1", samples["real"]], ["b", ""], ["c", "?!"], ["d", samples["ngram"]]]
    )
    return output.getvalue().encode()


def test_a_table_gives_a_result_and_a_row_for_each_row(client, samples, table):
    answer = client.post("/classify/file?name=news.csv&text_column=", content=table).json()
    assert ["error" in result for result in answer["results"]] == [False, True, True, False]
    assert [row["text"] for row in answer["rows"]] == [samples["real"], None, "?!", samples["ngram"]]
    assert [row["fields"]["label"] for row in answer["rows"]] == ["=1+1", "b", "c", "d"]


def test_csv_is_what_the_command_line_writes(client, table, tmp_path):
    (tmp_path / "news.csv").write_bytes(table)
    command = [sys.executable, "-m", "copydesk", "classify", "news.csv", "--output", "verdicts.csv"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    response = client.post("/classify/file?name=news.csv&format=csv", content=table)
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    assert response.content == (tmp_path / "verdicts.csv").read_bytes()


def test_the_text_column_can_be_named(client, refusal):
    table = b"left,right\nThe board met on Monday.,The quay closes in June.\n"
    assert refusal(client.post("/classify/file?name=a.csv", content=table)) == (422, "no_text_column")
    answer = client.post("/classify/file?name=a.csv&text_column=right", content=table).json()
    assert answer["rows"][0]["text"] == "The quay closes in June."


def test_the_answer_says_how_each_sheet_was_read(client):
    cases = Path(__file__).parents[1] / "files" / "cases"
    answer = client.post(
        "/classify/file?name=a.xlsx", content=(cases / "two-sheets.xlsx").read_bytes()
    ).json()
    assert answer["tables"] == [
        {"source": "a.xlsx[Staff]", "sheet": "Staff", "columns": ["Ref", "Text"], "text_column": "Text"},
        {
            "source": "a.xlsx[Freelance]",
            "sheet": "Freelance",
            "columns": ["Ref", "Copy"],
            "text_column": None,
        },
    ]
    assert [(row["sheet"], row["number"]) for row in answer["rows"]] == [("Staff", 2), ("Freelance", None)]
    refused = client.post("/classify/file?name=a.xlsx", content=(cases / "slug-column.xlsx").read_bytes())
    assert refused.json()["error"]["columns"] == ["Story", "Reporter", "Copy"]


@pytest.mark.parametrize(
    ("query", "data", "expected"),
    [
        ("", b"Some news.", (422, "missing_field")),
        ("name=a.pdf", b"%PDF-1.7 and no more", (422, "unreadable_file")),
        ("name=a.doc", b"\xd0\xcf\x11\xe0", (415, "unsupported_format")),
        ("name=a.csv", b"text\n" + b"Some news.\n" * 4, (413, "batch_too_large")),
        ("name=a.txt.gz", gzip.compress(b"Some news. " * 20_000), (413, "file_too_large")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_whole(strict_client, refusal, query, data, expected):
    assert refusal(strict_client.post(f"/classify/file?{query}", content=data)) == expected


def test_limits_of_text_and_batch(strict_client, refusal):
    longest = {"text": "News " * 1000}
    too_long = {"text": longest["text"] + "."}
    assert refusal(strict_client.post("/classify", json=too_long)) == (413, "text_too_long")
    results = strict_client.post("/classify/batch", json={"articles": [longest, too_long, longest]}).json()
    assert [each.get("error", {}).get("code") for each in results["results"]] == [None, "text_too_long", None]
    response = strict_client.post("/classify/batch", json={"articles": [longest] * 4})
    assert refusal(response) == (413, "batch_too_large")


@pytest.mark.parametrize(
    "text",
    [
        "The board \ud83d met on Monday.",
        "The board\0 met on Monday.",
        "the board met and the quay closed " * 6_000,
    ],
    ids=["lone surrogate", "NUL", "no full stop"],
)
def test_odd_text_is_scored(client, text):
    response = post_json(client, "/classify", {"text": text, "language": "en", "explain": True})
    assert 0 <= response.json()["probability_fake"] <= 1


def test_one_endless_word_gets_no_verdict(client, refusal):
    response = post_json(client, "/classify", {"text": "The word is " + "a" * 900_000, "language": "en"})
    assert refusal(response) == (422, "words_run_together")
