import json
import logging

from copydesk.service.logs import JsonFormatter


def test_a_request_is_logged_under_its_id(server, client, wait_until):
    response = client.post("/classify", json={"text": "Some news."}, headers={"X-Request-ID": "desk-42"})
    assert response.headers["x-request-id"] == "desk-42"
    (line,) = wait_until(lambda: [line for line in server.log() if line.get("request_id") == "desk-42"])
    assert {"method": "POST", "route": "/classify", "status": 200, "articles": 1}.items() <= line.items()


def test_an_id_that_is_not_plain_is_replaced(client):
    assert client.get("/health", headers={"X-Request-ID": '"} {'}).headers["x-request-id"].isalnum()


def test_nothing_that_a_caller_wrote_is_logged(server, client, wait_until):
    secret = "Quillfeather"
    client.post("/classify", json={"text": f"{secret} won.", "id": secret, "title": secret})
    client.post("/classify", json={secret: secret})
    client.post(f"/classify/file?name={secret}.pdf", content=f"%PDF-1.7\n{secret}")
    last = client.get(f"/{secret}").headers["x-request-id"]
    wait_until(lambda: any(line.get("request_id") == last for line in server.log()))
    assert secret not in server.log_path.read_text() + client.get("/metrics").text


def test_no_error_quotes_an_article(client):
    text = "Quillfeather won the vote."
    responses = [
        client.post("/classify", json={"text": "News.", text: ""}),
        client.post("/classify", json={"text": [text]}),
        client.post("/classify", json=text),
        client.post("/classify", json={"text": "News."}, params={text: ""}),
        client.post("/classify", content=text, headers={"Content-Type": "application/json"}),
        client.post("/classify/batch", json={"articles": text}),
        client.post("/classify/batch", json={"articles": [text]}),
        client.post("/classify/file?name=a.pdf", content=f"%PDF-1.7\n{text}"),
        client.post("/classify/file?name=a.json", content=f'[{{"text": {text}}}]'),
    ]
    for response in responses:
        assert '"error"' in response.text and "Quill" not in response.text


def test_a_bug_is_described_without_its_message():
    text = "Quillfeather"
    record = logging.makeLogRecord(
        {"msg": "failed", "levelname": "ERROR", "exc_info": (None, KeyError(text), None)}
    )
    assert json.loads(JsonFormatter().format(record))["stack"] == "KeyError"
