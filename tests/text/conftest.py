from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def case():
    """Reads a file in cases/. They are model-written, but for a passage from Lincoln's second inaugural address."""
    return lambda name: (Path(__file__).parent / "cases" / name).read_text(encoding="utf-8")
