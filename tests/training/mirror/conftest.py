import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from copydesk.cli import app

# Model-written.
STORY = (
    "Harbour board {} voted on Tuesday to close the east quay for six weeks while divers replace the rotten piles. "
    "Fishing boats will tie up at the old ferry slip, where there is no ice plant, and skippers said that the "
    "change would cost them an hour on every landing. The work is paid for by an unpublished grant."
)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Writes that many real articles to archive.jsonl in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def write(count):
        texts = [STORY.format(number) for number in range(count)]
        Path("archive.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        return texts

    return write


@pytest.fixture
def mirror():
    def run(url, *options, model="small", source="archive.jsonl", output="mirrors.jsonl"):
        arguments = ["mirror", source, "--endpoint", url, "--model", model, "--output", output, *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run
