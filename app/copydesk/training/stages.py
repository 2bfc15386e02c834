"""Keeps each finished stage of a run, so that an interrupted or repeated run does only what is left."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from copydesk.features import FAMILIES
from copydesk.features.family import Family, Sample
from copydesk.model.storage import load_family, save_family
from copydesk.text.article import Article

_DONE = "family.json"


def digest(*parts: object, articles: Iterable[Article] = (), samples: Iterable[Sample] = ()) -> str:
    """A name for a stage, which changes when any of its inputs does."""
    checksum = hashlib.sha256(json.dumps(parts, sort_keys=True).encode())
    for article in articles:
        checksum.update(article.folded)
    for sample in samples:
        checksum.update(sample.article.folded)
        checksum.update(
            f"{sample.kind} {sample.fake} {sample.fold} {sample.head} {sample.weight:.4f}".encode()
        )
    return checksum.hexdigest()[:16]


class Stages:
    """Fitted families, their features and model-written rows, under `folder`. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def family(self, key: str, family: Family, fit: Callable[[], object]) -> Family:
        """`family` after `fit`, or as an earlier run left it."""
        if not self._folder:
            fit()
            return family
        folder = self._folder / key
        if (folder / _DONE).exists():
            return load_family(json.loads((folder / _DONE).read_text()) | FAMILIES.describe(family), folder)
        family.checkpoint = self._folder / f"{key}.checkpoint"
        fit()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "partial").write_text(json.dumps(save_family(family, folder)))
        (folder / "partial").replace(folder / _DONE)
        return family

    def matrix(self, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """The result of `compute`, or an earlier run's."""
        if not self._folder:
            return compute()
        path, partial = self._folder / f"{key}.npy", self._folder / f"{key}.partial.npy"
        if not path.exists():
            np.save(partial, compute())
            partial.replace(path)
        return np.load(path)
