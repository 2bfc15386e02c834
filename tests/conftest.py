import subprocess
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from copydesk import Classifier
from copydesk.training.families import fit_family, measure
from copydesk.training.stages import Stages

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# As in a worker. On several threads a matrix product differs in its last bits.
threadpool_limits(1, "blas")

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="session")
def classifier():
    return Classifier.load()


@pytest.fixture(scope="session")
def samples():
    """Model-written texts. "real" imitates plain wire copy, and "ngram" imitates word salad."""
    return {path.stem: path.read_text(encoding="utf-8") for path in FIXTURES.glob("*.txt")}


@pytest.fixture(scope="session")
def fit_and_hold_out():
    """Fits a family as training does. Gives it, and each sample's features from the fit that left its fold out."""

    def fit(spec, samples):
        fitted = fit_family("family", spec, [], samples, Stages())
        return fitted.family, measure(fitted, samples, Stages())

    return fit


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """A folder with the docs and the default bundle of release 0.1.0, from git's history."""
    folder = tmp_path_factory.mktemp("release")
    command = ["git", "archive", "5afc0fc", "README.md", "docs", "models"]
    archive = subprocess.run(command, cwd=FIXTURES.parents[1], capture_output=True)
    assert archive.returncode == 0, f"This needs a clone with its whole history: {archive.stderr.decode()}"
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
