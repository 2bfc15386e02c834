import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from copydesk.service.openapi import SALAD


def test_every_example_works(client):
    tried = 0
    for path, item in client.get("/openapi.json").json()["paths"].items():
        if operation := item.get("post"):
            query = {
                each["name"]: each["schema"]["example"]
                for each in operation["parameters"]
                if each["required"]
            }
            for media_type, content in operation["requestBody"]["content"].items():
                for example in content.get("examples", {}).values():
                    body = {"json" if media_type == "application/json" else "content": example["value"]}
                    answer = client.post(
                        path, params=query, headers={"Content-Type": media_type}, **body
                    ).json()
                    assert all("label" in result for result in answer.get("results", [answer]))
                    tried += 1
    assert tried == 6


def test_the_example_of_word_salad_is_caught(classifier):
    salad = classifier.classify(SALAD)
    assert (salad.label, max(salad.kinds, key=salad.kinds.get)) == ("fake", "ngram")


def test_every_reference_resolves(client):
    response = client.get("/openapi.json")
    names = set(re.findall(r"#/components/schemas/([\w-]+)", response.text))
    assert names == set(response.json()["components"]["schemas"])


@pytest.mark.browser
def test_docs_send_a_request_with_no_other_host(server):
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        addresses = []
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(f"{server}/docs#/Classify/classify")
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"probability_fake"', timeout=30_000)
    assert all(address.startswith((server, "data:")) for address in addresses)


@pytest.mark.tools
def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
        "unsupported_method",
    ]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server}/openapi.json"]
    command += ["--checks", ",".join(checks), "--generation-deterministic"]
    command += ["--max-examples", os.environ.get("SCHEMATHESIS_EXAMPLES", "25")]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
