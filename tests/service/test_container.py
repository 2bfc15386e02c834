"""The service as the image and the manifests run it: on a read-only root, with only serving's libraries."""

import importlib
import os
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
# Docker and Kubernetes mount /dev/shm in every container, and our files mount nothing more.
READ_ONLY = f"""
findmnt --raw --noheadings --output TARGET | while read -r place; do
    mount -o remount,bind,ro "$place" 2>/dev/null || true
done
mount -t tmpfs shm /dev/shm
if "{sys.executable}" -c 'import tempfile; tempfile.gettempdir()' 2>/dev/null; then
    echo 'A temporary folder can still be written.'
    exit 1
fi
exec "$@"
"""


@pytest.fixture
def without_left_out(tmp_path):
    """A PYTHONPATH under which the libraries that the Dockerfile leaves out cannot be imported."""
    names = re.search(r'ARG LEAVE_OUT="(.+)"', (ROOT / "Dockerfile").read_text())[1]
    modules = names.replace("scikit-learn", "sklearn").split("|")
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules.update(dict.fromkeys({modules}))")
    return os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])


@pytest.fixture
def uploads(monkeypatch, tmp_path, samples):
    """One article in each format."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    files, folder = importlib.import_module("sample_files"), tmp_path / "uploads"
    folder.mkdir()
    for writers, content in ((files.DOCUMENTS, samples["real"]), (files.TABLES, [samples["real"]])):
        for suffix, write in writers.items():
            write(folder / f"news.{suffix}", content)
    others = ("submission.eml", "saved-page.mhtml", "crawl.warc.wet.gz", "old.xls")
    return [*sorted(folder.iterdir()), *(ROOT / "tests" / "files" / "cases" / name for name in others)]


def test_the_deployments_give_the_service_no_volume():
    service = (ROOT / "docker-compose.yml").read_text().partition("\n  proxy:")[0]
    pod = (ROOT / "deploy" / "kubernetes" / "deployment.yaml").read_text()
    assert "read_only: true" in service and "readOnlyRootFilesystem: true" in pod
    assert not re.search("volume|tmpfs", service + pod)


@pytest.mark.tools
@pytest.mark.skipif(not shutil.which("unshare"), reason="Only Linux has mount namespaces.")
def test_every_kind_of_request_works_within_500_mb(start_server, without_left_out, uploads, samples):
    namespace = ["unshare", "--map-root-user", "--mount", "sh", "-ec", READ_ONLY, "sh"]
    server = start_server(*namespace, PYTHONPATH=without_left_out)
    # No common word settles the language of the last, so it reaches the language identifier.
    texts = [*samples.values(), "Dredgers unclog silted estuary berths"]
    with httpx.Client(base_url=server, timeout=120, params={"explain": True}) as client:
        answers = [client.post("/classify", json={"text": text}).json() for text in texts]
        page = f"<article><p>{samples['real']}</p></article>"
        answers.append(client.post("/classify", content=page, headers={"Content-Type": "text/html"}).json())
        for path in uploads:
            answer = client.post(
                "/classify/file", params={"name": path.name}, content=path.read_bytes()
            ).json()
            answers += answer.get("results", [answer])
        table = client.post("/classify/file", params={"name": "a.txt", "format": "csv"}, content=texts[0])
    assert [answer for answer in answers if "label" not in answer] == []
    assert "probability_fake" in table.text
    (worker,) = server.workers()
    peak_kib = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1]
    assert int(peak_kib) * 1024 < 500e6
