import json
from pathlib import Path

import pytest

from copydesk.bulk.filtering.run import filter_files

# Model-written.
GERMAN = (
    "Der Stadtrat hat am Dienstag beschlossen, die alte Brücke für sechs Wochen zu sperren, weil die Pfeiler "
    "erneuert werden müssen. Die Busse fahren während dieser Zeit über den Hafen."
)


@pytest.fixture
def texts(samples):
    """One text for each fate. Only "fake" is rejected by default."""
    return {"real": samples["real"], "fake": samples["ngram"], "german": GERMAN, "blank": "?!"}


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    return Path("corpus")


@pytest.fixture
def shard(corpus, texts):
    """Writes a shard of JSON Lines with a row for each name."""

    def write(name, *kinds):
        (path := corpus / name).parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps({"id": kind, "text": texts[kind]}) + "\n" for kind in kinds))
        return path

    return write


@pytest.fixture
def run(corpus):
    def invoke(*paths, output="kept", **options):
        return filter_files(
            paths or [corpus], output, **{"rejected": "rejected", "checks": ["ngram"]} | options
        )

    return invoke


@pytest.fixture
def ids():
    return lambda path: [json.loads(line)["id"] for line in Path(path).read_bytes().splitlines()]
