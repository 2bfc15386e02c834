"""HAProxy with the compose file's settings, over a replica that answers and one that drops connections."""

import http.client
import importlib
import json
import threading
import time
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from copydesk.service.admission import SMALL_BYTES

pytestmark = pytest.mark.tools


class Answering(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(b"{}")

    def do_POST(self):
        self.answer(json.dumps({"bytes": len(self.body())}).encode())

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def answer(self, content):
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class DroppingAfterTheBody(Answering):
    def do_POST(self):
        self.server.dropped += 1
        self.body()


class DroppingAfterTheHeaders(Answering):
    def do_POST(self):
        self.server.dropped += 1


@pytest.fixture
def proxy(monkeypatch):
    """`proxy(handler)` gives the proxy's address, and the replica that drops connections."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")

    def start(dropping):
        replicas = [ThreadingHTTPServer(("127.0.0.1", 0), handler) for handler in (dropping, Answering)]
        for replica in replicas:
            replica.dropped = 0
            threading.Thread(target=stack.enter_context(replica).serve_forever, args=(0.02,)).start()
            stack.callback(replica.shutdown)
        ports = [replica.server_port for replica in replicas]
        url = stack.enter_context(importlib.import_module("replica").proxy_over(ports))
        return url.removeprefix("http://"), replicas[0]

    with ExitStack() as stack:
        yield start


def post(address, size, *, late):
    with closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        connection.request("POST", "/classify", headers={"Content-Length": str(size)})
        time.sleep(0.1 if late else 0)
        connection.send(b"a" * size)
        response = connection.getresponse()
        return response.status, json.load(response)


@pytest.mark.parametrize("dropping", [DroppingAfterTheBody, DroppingAfterTheHeaders])
@pytest.mark.parametrize(("size", "late"), [(500, True), (40_000, False), (SMALL_BYTES, True)])
def test_a_dropped_article_goes_to_another_replica(proxy, dropping, size, late):
    address, replica = proxy(dropping)
    assert [post(address, size, late=late) for _ in range(4)] == [(200, {"bytes": size})] * 4
    assert replica.dropped


def test_a_dropped_body_past_the_buffer_gets_502_in_the_usual_shape(proxy):
    address, _ = proxy(DroppingAfterTheBody)
    answers = dict(post(address, 2 * SMALL_BYTES, late=False) for _ in range(4))
    assert answers[502]["error"]["code"] == "bad_gateway"
