"""Closed classes of words for each language, from `words/<language>.toml`."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from copydesk.text.hashing import Keys, among, find, keys_of


class Wordlists:
    """Some of one language's lists. A list that the language lacks is empty."""

    def __init__(self, language: str, names: Sequence[str]) -> None:
        path = files("copydesk.features.tables") / "words" / f"{language}.toml"
        lists = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
        members = [keys_of(lists.get(name, "").split()) for name in names]
        self._keys = np.unique(np.concatenate([*members, keys_of([""])]))
        self._membership = np.array([among(self._keys, keys) for keys in members])

    def mark(self, keys: Keys) -> NDArray[np.bool_]:
        """A row for each list, true where a key is in it."""
        places, known = find(keys, self._keys)
        return self._membership.take(places, axis=1) & known
