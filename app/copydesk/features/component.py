"""What feature families, classifiers and calibrations share: a name, settings, and plain learned state."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from copydesk.errors import InputError

Floats = NDArray[np.floating[Any]]


@dataclass(kw_only=True, eq=False)
class Component:
    """A recipe sets the fields. `fit` fills `state` with arrays, or with bytes under a file's name."""

    state: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def settings(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.init}


P = TypeVar("P", bound=Component)


class Registry(Mapping[str, type[P]]):
    """The parts that a recipe may name, each imported when it is first asked for."""

    def __init__(self, noun: str, package: str, paths: Mapping[str, str]) -> None:
        self._noun, self._package, self._paths = noun, package, paths

    def __getitem__(self, name: str) -> type[P]:
        module, _, attribute = self._paths[name].rpartition(".")
        return getattr(import_module(f"{self._package}.{module}"), attribute)

    def __iter__(self) -> Any:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def create(self, spec: Mapping[str, Any]) -> P:
        """An unfitted part from a table with its `type` and settings."""
        settings = dict(spec)
        name = settings.pop("type", None)
        if name not in self._paths:
            raise InputError("invalid_recipe", f"{name!r} is no {self._noun}. Use one of {', '.join(self)}.")
        known = [item.name for item in fields(self[name]) if item.init]
        if unknown := sorted(set(settings) - set(known)):
            raise InputError(
                "invalid_recipe",
                f"The {self._noun} {name!r} has no setting {unknown[0]!r}. It has: {', '.join(known) or 'none'}.",
            )
        return self[name](**settings)

    def describe(self, part: P) -> dict[str, Any]:
        """The table from which `create` makes this part again."""
        path = f"{type(part).__module__}.{type(part).__name__}".removeprefix(f"{self._package}.")
        return {"type": next(name for name, known in self._paths.items() if known == path), **part.settings}
