import json
import re
import socket
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

from copydesk.files.labelled import read_labelled

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def url(tmp_path):
    """The address of `transformers serve` on loopback."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    program = Path(sysconfig.get_path("scripts"), "transformers")
    command = [
        program,
        "serve",
        MODEL,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--device",
        "cpu",
        "--dtype",
        "float32",
    ]
    with subprocess.Popen(command) as server:
        try:
            while not listens(port):
                assert server.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.torch
def test_a_real_model_writes_on_the_subject(archive, mirror, url):
    archive(3)
    # This server samples only if its own field, JSON inside a string, says so. Greedy answers copy the subject.
    sampling = json.dumps(json.dumps({"do_sample": True}))
    parameters = ["max_tokens=80", "seed=0", "temperature=0.9", f"generation_config={sampling}"]
    result = mirror(url, "--concurrency=1", *(f"--parameter={one}" for one in parameters), model=MODEL)
    rows = list(read_labelled([Path("mirrors.jsonl")]))
    # So small a model sometimes does no more than copy the subject, and that answer is dropped.
    assert {row.label for row in rows[1::2]} == {"generated"}, result.output
    for mirrored in rows[1::2]:
        assert re.search("harbo|quay|boat|board", mirrored.text.lower())
        assert "close the east quay for six weeks while divers replace" not in mirrored.text
