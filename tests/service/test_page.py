import json
import re

import httpx
import pytest

from copydesk.service.page import STATIC


def test_page_has_a_strict_policy(client):
    response = client.get("/")
    policy = response.headers["content-security-policy"]
    assert response.headers["content-type"] == "text/html; charset=utf-8"
    assert "default-src 'none'" in policy
    assert set(re.findall(r" (\S+?)(?:;|$)", policy)) == {"'none'", "'self'", "'script'"}
    assert "unsafe" not in policy


def test_every_static_file_is_served(client):
    for path in STATIC.iterdir():
        assert client.get(f"/static/{path.name}").content == path.read_bytes()


@pytest.mark.parametrize("name", ["missing.js", "..%2Fpage.py", "%00"])
def test_nothing_else_is_served(client, name):
    response = client.get(f"/static/{name}")
    assert (response.status_code, set(response.json())) == (404, {"error"})


def test_the_csv_of_a_list_is_that_of_its_file(client, samples):
    theirs = {"id": 2**63 + 1, "2024": -1e-07, "label": "=1+1", "tags": ["é"], "paid": True, "note": None}
    texts = [samples["generated"], samples["ngram"], "?!", None]
    file = "\n".join(json.dumps(theirs | {"text": text}) for text in texts)
    query = {"name": "desk.jsonl"}
    rows = client.post("/page/rows", params=query, content=file).json()["rows"]
    assert [row["result"] is None for row in rows] == [True, True, True, False]
    batch = {"articles": [{"text": row["text"]} for row in rows[:3]]}
    for row, result in zip(rows, client.post("/classify/batch", json=batch).json()["results"], strict=False):
        row["result"] = result
    whole = client.post("/classify/file", params=query | {"format": "csv"}, content=file)
    assert client.post("/page/csv", json={"rows": rows}).content == whole.content


@pytest.mark.parametrize("body", [[], {"rows": [{"source": "a", "fields": [], "result": {"label": "real"}}]}])
def test_a_list_without_verdicts_is_refused(client, refusal, body):
    assert refusal(client.post("/page/csv", json=body))[0] == 422


@pytest.mark.parametrize("route", ["/page/rows?name=a.txt", "/page/csv"])
def test_the_routes_for_lists_need_the_key(strict_server, refusal, route):
    assert refusal(httpx.post(strict_server + route, content="{}")) == (401, "unauthorized")
