"""Bundles of release 0.1.0 load, and give the verdicts that the release gave. `record.py` made the fixtures."""

import json
import math
from pathlib import Path

import pytest

from copydesk import Classifier

FIXTURES = Path(__file__).with_name("0.1.0")
RECORDS = json.loads((FIXTURES / "verdicts.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def tiny():
    return Classifier.load(FIXTURES / "tiny")


@pytest.fixture(scope="module")
def default(first_release):
    return Classifier.load(first_release / "models")


def check(classifier, text, recorded, *, tolerance):
    """`tolerance` is on the logarithm of each kind's probability."""
    verdict = classifier.classify(text).to_dict()
    for field in ("label", "confidence", "language", "words", "model", "bundle"):
        assert verdict[field] == recorded[field]
    logs = [{kind: math.log(share) for kind, share in each["kinds"].items()} for each in (verdict, recorded)]
    assert logs[0] == pytest.approx(logs[1], abs=tolerance)
    assert classifier.classify(text, explain=True).kinds == verdict["kinds"]


@pytest.mark.parametrize("name", [name for name in RECORDS if "tiny" in RECORDS[name]])
def test_a_bundle_that_the_release_trained(tiny, name):
    check(tiny, RECORDS[name]["text"], RECORDS[name]["tiny"], tolerance=1e-3)


@pytest.mark.tools
@pytest.mark.parametrize("name", RECORDS)
def test_the_releases_default_bundle(default, name):
    recorded = RECORDS[name]["default"]
    # English goes through an int8 encoder, whose arithmetic differs between processors.
    check(default, RECORDS[name]["text"], recorded, tolerance=0.5 if recorded["language"] == "en" else 1e-3)
