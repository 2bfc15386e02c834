import json
import shutil

import pytest

from copydesk import BundleError, Classifier
from copydesk.model.bundle import bundle_folder, read_manifest


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(bundle_folder(None), tmp_path / "bundle")


def refusal(folder):
    with pytest.raises(BundleError) as caught:
        Classifier.load(folder)
    return caught.value.code, caught.value.message


def edit_manifest(bundle, **changes):
    (bundle / "manifest.json").write_text(json.dumps(read_manifest(bundle) | changes))


def test_the_default_bundle_is_plain_files_within_its_size_limits():
    paths = [path for path in bundle_folder(None).rglob("*") if path.is_file()]
    assert {path.suffix for path in paths} <= {".json", ".md", ".npy", ".npz", ".onnx"}
    assert sum(path.stat().st_size for path in paths) < 60e6
    assert max(path.stat().st_size for path in paths) < 45e6


def test_a_missing_bundle(tmp_path):
    code, message = refusal(tmp_path / "nothing")
    assert code == "bundle_missing" and "copydesk train" in message


@pytest.mark.parametrize(
    "damage", [lambda path: path.write_bytes(path.read_bytes()[:-1]), lambda path: path.unlink()]
)
def test_a_damaged_file_is_named(bundle, damage):
    damage(bundle / "en/triggers/pmi.npy")
    code, message = refusal(bundle)
    assert code == "bundle_damaged" and "en/triggers/pmi.npy" in message


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"format": "1"}'])
def test_a_broken_manifest(bundle, content):
    (bundle / "manifest.json").write_text(content)
    assert refusal(bundle)[0] == "bundle_damaged"


def test_an_edited_manifest(bundle):
    edit_manifest(bundle, prior=0.9)
    assert refusal(bundle)[0] == "bundle_damaged"


def test_a_newer_format_asks_for_an_upgrade(bundle):
    edit_manifest(bundle, format=99)
    code, message = refusal(bundle)
    assert code == "bundle_too_new" and "Upgrade" in message
