"""Keeps each finished stage of a run, so that an interrupted or repeated run does only what is left."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from copydesk.features import FAMILIES
from copydesk.features.family import Family, Sample
from copydesk.model.storage import load_family, save_family
from copydesk.text.article import Article

_DONE = "family.json"
_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^\s*from copydesk\.([\w.]+) import (\w*)", re.MULTILINE)


def digest(*parts: object, articles: Iterable[Article] = (), samples: Iterable[Sample] = ()) -> str:
    """A name for a stage, which changes when any of its inputs does."""
    checksum = hashlib.sha256(json.dumps(parts, sort_keys=True).encode())
    for article in articles:
        checksum.update(_content(article))
    for s in samples:
        checksum.update(_content(s.article))
        checksum.update(f"{s.kind} {s.fake} {s.fold} {s.hidden_from} {s.head} {s.weight:.4f}".encode())
    return checksum.hexdigest()[:16]


def _content(article: Article) -> bytes:
    return article.folded + article.flags.tobytes() + article.sentences.tobytes()


@cache
def code_digest(*modules: str, package: Path = _PACKAGE) -> str:
    """A checksum of these modules of ours, of all of ours that they import, and of the word lists."""
    sources = {
        str(path.relative_to(package)): path.read_text("utf-8") for path in package.rglob("words/*.toml")
    }
    waiting = [module.removeprefix("copydesk.") for module in modules]
    while waiting:
        name = waiting.pop().replace(".", "/") + ".py"
        if name not in sources and (package / name).is_file():
            sources[name] = (package / name).read_text("utf-8")
            for module, first in _IMPORT.findall(sources[name]):
                waiting += [module, f"{module}.{first}"]
    return digest(sources)


class Stages:
    """Fitted families, their features and model-written rows, under `folder`. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def checkpoint(self, key: str) -> Path | None:
        """Where a long fit may save its progress, and take it up again."""
        return self._folder and self._folder / f"{key}.checkpoint"

    def has_family(self, key: str) -> bool:
        return bool(self._folder and (self._folder / key / _DONE).exists())

    def family(self, key: str, unfitted: Family, fit: Callable[[], Family]) -> Family:
        """The result of `fit`, or an earlier run's."""
        if not self._folder:
            return fit()
        folder = self._folder / key
        if not self.has_family(key):
            family = fit()
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            (folder / "partial").write_text(json.dumps(save_family(family, folder)))
            (folder / "partial").replace(folder / _DONE)
        return load_family(json.loads((folder / _DONE).read_text()) | FAMILIES.describe(unfitted), folder)

    def rows(
        self, key: str, samples: Sequence[Sample], compute: Callable[[Sequence[Sample]], np.ndarray]
    ) -> np.ndarray:
        """A row for each sample. `compute` gets those that no earlier run has measured."""
        if not self._folder:
            return compute(samples)
        path, partial = self._folder / f"{key}.npz", self._folder / f"{key}.partial.npz"
        known = {}
        if path.exists():
            with np.load(path) as saved:
                known = dict(zip(saved["names"].tolist(), saved["rows"], strict=True))
        names = [digest(sample.fold, articles=[sample.article]) for sample in samples]
        if new := {name: sample for name, sample in zip(names, samples, strict=True) if name not in known}:
            known.update(zip(new, compute(list(new.values())), strict=True))
            np.savez(partial, names=list(known), rows=list(known.values()))
            partial.replace(path)
        return np.array([known[name] for name in names])

    def matrix(self, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """The result of `compute`, or an earlier run's."""
        if not self._folder:
            return compute()
        path, partial = self._folder / f"{key}.npy", self._folder / f"{key}.partial.npy"
        if not path.exists():
            np.save(partial, compute())
            partial.replace(path)
        return np.load(path)
