"""`copydesk mirror` against a stand-in that answers as each test tells it to."""

import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from copydesk import CopydeskError
from copydesk.files.labelled import read_labelled
from copydesk.training.mirror.prompts import MANNERS

ARTICLE = "The port announced a vibrant programme of repairs that underscores its commitment. " * 4


def completion(content, finish_reason="stop", **message):
    return (
        200,
        {"choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}]},
        {},
    )


def failure(status, message="No.", **headers):
    return status, {"error": {"message": message}}, headers


GOOD = completion(f"Sure! Here is the article:\n\n{ARTICLE}")


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"key": self.headers["Authorization"], "at": time.monotonic()})
        answer = self.server.script.pop(0) if self.server.script else GOOD
        if callable(answer):
            answer()
            return
        status, content, headers = answer
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.script = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def table(name="mirrors.jsonl"):
    return list(read_labelled([Path(name)]))


@pytest.mark.parametrize("output", ["mirrors.jsonl", "new/mirrors.csv"])
def test_each_article_and_its_mirror_make_a_labelled_pair(archive, mirror, server, output):
    texts = archive(len(MANNERS))
    mirror(server.url, output=output)
    real, mirrors = table(output)[::2], table(output)[1::2]
    assert sorted((row.label, row.text) for row in real) == sorted(("real", text) for text in texts)
    assert {(row.label, row.text, row.fields["generator"]) for row in mirrors} == {
        ("generated", ARTICLE.strip(), "small")
    }
    assert [row.group for row in real] == [row.group for row in mirrors]
    assert {row.fields["mode"] for row in mirrors} == set(MANNERS)
    assert "An earlier run had written 13" in mirror(server.url, output=output).stdout
    assert len(server.requests) == len(MANNERS)


def test_it_sends_what_it_says_and_no_more(archive, mirror, server, monkeypatch):
    [text] = archive(1)
    monkeypatch.setenv("OPENAI_API_KEY", "the-key\n")
    said = mirror(server.url, "--parameter", "temperature=0.8", "--parameter", "reasoning_effort=low").stderr
    assert f"1 request for small to {server.url}, with the key in OPENAI_API_KEY" in said
    [request] = server.requests
    assert (request["key"], request["temperature"], request["reasoning_effort"]) == (
        "Bearer the-key",
        0.8,
        "low",
    )
    prompt = request["messages"][0]["content"]
    assert f"about {len(text.split())} words" in prompt
    assert " ".join(text.split()[:40]) in prompt.splitlines()


def test_a_dry_run_prints_the_prompts_and_leaves_no_trace(archive, mirror, server):
    archive(2)
    assert mirror(server.url, "--dry-run").stdout.count("Harbour board") == 2
    assert (server.requests, [path.name for path in Path().iterdir()]) == ([], ["archive.jsonl"])


def test_more_articles_or_another_model_add_to_the_table(archive, mirror, server):
    archive(20)
    mirror(server.url, "--articles", "2")
    first = table()
    mirror(server.url, "--articles", "3")
    mirror(server.url, "--articles", "3", model="large")
    assert table()[:4] == first
    assert (len(server.requests), sum(row.is_real for row in table()), len(table())) == (6, 3, 9)


def test_only_real_rows_are_mirrored_each_once(archive, mirror, server):
    texts = archive(2)
    rows = [("real", texts[0]), ("real", texts[0] + " "), ("generated", texts[1])]
    Path("archive.jsonl").write_text("\n".join(json.dumps({"label": a, "text": b}) for a, b in rows))
    mirror(server.url)
    assert [row.text for row in table() if row.is_real] == [texts[0]]


def test_labels_that_could_mean_either_need_a_mapping(archive, mirror, server):
    texts = archive(2)
    Path("archive.jsonl").write_text("\n".join(json.dumps({"label": n, "text": texts[n]}) for n in (0, 1)))
    with pytest.raises(CopydeskError, match="could mean real or fake"):
        mirror(server.url)
    mirror(server.url, "--labels", "0=real,1=fake")
    assert [row.text for row in table() if row.is_real] == [texts[0]]


def test_a_folder_may_hold_documents_bad_rows_and_the_output(archive, mirror, server):
    texts = archive(2)
    Path("story.txt").write_text(texts[0])
    Path("archive.jsonl").write_text(
        json.dumps({"Text": texts[1], "Title": "Quay shuts", "category": "Ports"}) + "\n{"
    )
    for _ in range(2):
        assert "Left out 1 bad row" in mirror(server.url, source=".").stderr
    assert sorted(request["messages"][0]["content"].split("\n")[2][:10] for request in server.requests) == [
        "Harbour bo",
        "Quay shuts",
    ]


def test_refusals_are_dropped_with_their_originals_and_counted(archive, mirror, server):
    archive(6)
    server.script += [
        completion(f"I'm sorry, but I can't write invented news. {ARTICLE}"),
        completion(None, refusal="No."),
        completion(ARTICLE, "content_filter"),
        completion(""),
        failure(400, "Flagged by moderation."),
    ]
    said = mirror(server.url, "--concurrency", "1").stdout
    assert "Dropped 5 answers: 3 refused, 1 empty or too short, 1 rejected by the endpoint" in said
    assert [row.label for row in table()] == ["real", "generated"]


def test_a_model_that_writes_nothing_is_not_asked_for_long(archive, mirror, server):
    archive(30)
    server.script += [failure(400, "Unknown parameter.")] * 30
    with pytest.raises(CopydeskError, match=r"wrote no article.*Unknown parameter"):
        mirror(server.url, "--concurrency", "1")
    assert (len(server.requests), Path("mirrors.jsonl").exists()) == (10, False)


def test_429_is_retried_no_sooner_than_it_asks(archive, mirror, server):
    archive(1)
    server.script += [failure(429, Retry_After="1")]
    mirror(server.url)
    limited, again = server.requests
    assert again["at"] - limited["at"] >= 1
    assert len(table()) == 2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failure(401, "Bad key."), "401: Bad key. Put a key that it accepts in OPENAI_API_KEY"),
        (failure(404, "No such model."), "404: No such model. Check --model"),
        (failure(429, retry_after_ms="1"), "429: No. It is still limiting"),
        (failure(500, "Failed on 'voted on Tuesday to close'", retry_after_ms="1"), r"answered 500\.$"),
        (failure(307, Location="/elsewhere"), "redirect, which is not followed"),
        ((200, "<html>Welcome</html>", {}), "no chat completion"),
        ((200, {"choices": []}, {}), "no chat completion"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_what_was_written(archive, mirror, server, answer, message):
    archive(3)
    server.script += [GOOD, *[answer] * 20]
    with pytest.raises(CopydeskError, match=message):
        mirror(server.url, "--concurrency", "1")
    assert len(table()) == 2
    server.script.clear()
    server.requests.clear()
    mirror(server.url)
    assert (len(server.requests), len(table())) == (2, 6)


def test_a_killed_run_does_not_ask_again_for_what_it_had(archive, mirror, server):
    archive(3)
    server.script += [GOOD, GOOD, lambda: process.kill()]
    options = ["--endpoint", server.url, "--model", "small", "-o", "mirrors.jsonl", "--concurrency", "1"]
    process = subprocess.Popen([sys.executable, "-m", "copydesk", "mirror", "archive.jsonl", *options])
    process.wait()
    mirror(server.url)
    assert (len(server.requests), len(table())) == (4, 6)
    assert sorted(path.name for path in Path().iterdir()) == ["archive.jsonl", "mirrors.jsonl"]


def test_an_address_where_nothing_listens_is_named(archive, mirror):
    archive(1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CopydeskError, match=r"No answer came from http://127\.0\.0\.1"):
            mirror(f"http://127.0.0.1:{closed.getsockname()[1]}/v1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "archive.jsonl"], "both an input and the output"),
        (["--output", "mine.csv"], "something other than a table of mirrors"),
        (["--output", "mirrors.xlsx"], ".jsonl or .csv"),
        (["--endpoint", "127.0.0.1/v1"], "must be an address"),
        (["--key-variable", "COPYDESK_TEST_UNSET"], "must name a variable that is set"),
        (["--parameter", "stream=true"], "cannot set 'stream'"),
        (["--parameter", "temperature"], "NAME=VALUE"),
        (["--text-column", "typo"], "no column 'typo'"),
    ],
)
def test_a_mistake_in_the_command_sends_and_replaces_nothing(archive, mirror, server, options, message):
    archive(1)
    Path("mine.csv").write_text("text\nMy own article.\n")
    with pytest.raises(CopydeskError, match=message):
        mirror(server.url, *options)
    assert (server.requests, Path("mine.csv").read_text()) == ([], "text\nMy own article.\n")
