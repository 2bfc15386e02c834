"""Assigns each article of a source to a fold, and decides whether it is reserved."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from copydesk.files.example import Example
from copydesk.training.data.row import Row
from copydesk.training.recipe import Source

# A reserve may pass its share by this factor, so that it can take whole outlets.
_OVERSHOOT = 1.3


def unit_of(example: Example, split_by: str) -> str:
    """What the article may not be parted from: its group, or all that share its value in a column."""
    return str(example.fields.get(split_by) or example.group).casefold()


def split(examples: Sequence[Example], source: Source, folds: int, seed: int) -> list[tuple[int, bool]]:
    """Each example's fold, and whether it is reserved."""
    units = [unit_of(example, source.split_by) for example in examples]
    if isinstance(source.reserve, list):
        named = {name.casefold() for name in source.reserve}
        reserved = [unit in named for unit in units]
    elif source.split_by == "group":
        # By hash, since one story can stand in several sources.
        reserved = [_chance(example.group, "reserve", seed) < source.reserve for example in examples]
    else:
        chosen = _whole_units(Counter(units), source.reserve, seed)
        reserved = [unit in chosen for unit in units]
    if isinstance(source.fold, int):
        return [(source.fold % folds, flag) for flag in reserved]
    placed = {name.casefold(): fold % folds for name, fold in source.fold.items()}
    return [
        (placed.get(unit, int(_chance(unit, "fold", seed) * folds)), flag)
        for unit, flag in zip(units, reserved, strict=True)
    ]


def join_stories(rows: Sequence[Row]) -> list[Row]:
    """The rows, each in the fold of its story's first row. A story outranks a pinned fold and an outlet."""
    folds: dict[str, int] = {}
    return [replace(row, fold=folds.setdefault(row.group, row.fold)) for row in rows]


def _whole_units(sizes: Counter[str], share: float, seed: int) -> set[str]:
    wanted, taken, chosen = share * sizes.total(), 0, set()
    for unit in sorted(sizes, key=lambda unit: _chance(unit, "reserve", seed)):
        if taken < wanted and taken + sizes[unit] <= _OVERSHOOT * wanted:
            chosen.add(unit)
            taken += sizes[unit]
    return chosen


def _chance(unit: str, purpose: str, seed: int) -> float:
    digest = hashlib.blake2b(f"{seed} {purpose} {unit}".encode(errors="replace"), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48
