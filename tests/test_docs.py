"""Runs the `sh` and `python` blocks of the README and the docs, a page at a time, in an empty folder.

A block that needs Docker, a cluster, the corpus or an install is fenced as `console` or `text` instead.
"""

import importlib
import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNERS = {"sh": "sh", "bash": "sh", "shell": "sh", "python": "python", "py": "python"}
ADDRESS = re.compile(r"(127\.0\.0\.1|localhost):8000\b")

# One process for a page, so that its Python blocks share their names.
DRIVER = """
import json, re, subprocess, sys
names = {"__name__": "__main__"}
for block in json.load(sys.stdin):
    if block["runner"] == "python":
        exec(compile(block["code"], block["place"], "exec"), names)
        continue
    run = subprocess.run(["bash", "-euo", "pipefail", "-c", block["code"]], stdout=subprocess.PIPE)
    # curl exits 0 whatever the status.
    if run.returncode or (re.search(rb'(?m)^{\\s*"error"', run.stdout) and not block["shows_error"]):
        sys.exit(f"{block['place']} exited {run.returncode} and printed {run.stdout[-2000:]!r}")
"""


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    fences = [token for token in tokens(page) if token.type == "fence"]
    return [
        {
            "runner": RUNNERS[fence.info.strip()],
            "code": fence.content,
            "place": f"{page.name}, the block at line {fence.map[0] + 1}",
            "shows_error": any('"error"' in output.content for output in fences[number + 1 : number + 2]),
        }
        for number, fence in enumerate(fences)
        if fence.info.strip() in RUNNERS
    ]


def run_page(page, folder, address):
    steps = [block | {"code": ADDRESS.sub(address, block["code"])} for block in blocks(page)]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, "-c", DRIVER],
        input=json.dumps(steps),
        cwd=folder,
        env=os.environ | {"PATH": path, "no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "benchmarks")
        for name in [name for name in os.environ if name.startswith("COPYDESK_")]:
            patch.delenv(name)
        with importlib.import_module("replica").Replica(workers=1) as server:
            yield f"127.0.0.1:{server.port}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, address):
    run = run_page(page, tmp_path, address)
    assert run.returncode == 0, run.stderr


@pytest.mark.tools
@pytest.mark.parametrize("name", ["README", "bulk", "evaluate", "files", "http", "operations", "python"])
def test_the_examples_of_the_first_release_still_run(name, first_release, tmp_path, address):
    (page,) = [*first_release.glob(f"{name}.md"), *first_release.glob(f"docs/{name}.md")]
    run = run_page(page, tmp_path, address)
    assert blocks(page) and run.returncode == 0, run.stderr


@pytest.mark.parametrize(
    "broken", ["sh\nfalse | true", "python\nassert kept == 2", "sh\ncurl -s 127.0.0.1:8000/missing"]
)
def test_a_broken_example_is_noticed(broken, tmp_path, address):
    page = tmp_path / "page.md"
    page.write_text(f"```python\nkept = 1\n```\n```{broken}\n```\n")
    run = run_page(page, tmp_path, address)
    assert run.returncode == 1
    assert "line 4" in run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    links = (urlsplit(child.attrs.get("href") or child.attrs.get("src") or "") for child in inline)
    local = {unquote(link.path) for link in links if link.path and not link.scheme}
    assert not {path for path in local if not (page.parent / path).exists()}
