"""A corpus's shards, where the rows of each go, and the record that lets a run resume.

The output folder has a receipt for each shard, in a hidden folder. A shard is done if its receipt has the present
settings, and if neither the shard nor what was written from it has changed since.
"""

import hashlib
import json
import os
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from copydesk.bulk.filtering.counts import FilterCounts
from copydesk.bulk.saving import replacing
from copydesk.errors import InputError
from copydesk.files import formats
from copydesk.files.overwriting import protect_inputs

STATE = ".copydesk"
_FORMATS = {"jsonl": "jsonl", "json": "jsonl", "csv": "csv", "parquet": "parquet"}


def shard_format(path: Path) -> str | None:
    """Many corpora call their JSON Lines .json. Unlike a WARC file's records, a WET file's stand alone."""
    is_wet = formats.split_name(path.name)[1] == ".wet"
    return "wet" if is_wet else _FORMATS.get(formats.format_by_name(path.name) or "")


@dataclass(frozen=True)
class Destination:
    """The folders for the kept rows and the rejected ones. Both are absolute, so that any worker finds them."""

    kept: Path
    rejected: Path | None

    @property
    def folders(self) -> list[Path]:
        return [self.kept, self.rejected] if self.rejected else [self.kept]

    def receipt_path(self, name: Path) -> Path:
        return self.kept / STATE / f"{hashlib.sha256(os.fsencode(name)).hexdigest()[:24]}.done"

    def receipt(self, name: Path) -> dict[str, Any]:
        try:
            return json.loads(self.receipt_path(name).read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return {}

    def wrote(self, path: Path) -> bool:
        """Whether an earlier run wrote that file."""
        place = path.parent.resolve() / path.name
        names = (place.relative_to(folder) for folder in self.folders if place.is_relative_to(folder))
        return any(str(place) in self.receipt(name).get("outputs", ()) for name in names)


@dataclass(frozen=True)
class Shard:
    """`name` is the shard's path inside each folder of `destination`."""

    source: Path
    name: Path
    destination: Destination

    @property
    def outputs(self) -> list[Path]:
        return [folder / self.name for folder in self.destination.folders]

    def writing(self, folder: Path) -> AbstractContextManager[IO[bytes]]:
        """The shard's file in that folder, which appears only when it is whole."""
        (folder / self.name).parent.mkdir(parents=True, exist_ok=True)
        return _drafted(folder / self.name, folder)

    def claim(self) -> None:
        """Records that the outputs are ours and are not finished."""
        self._write_receipt({})

    def finish(self, settings: str, counts: FilterCounts) -> None:
        rows = {"kept": counts.kept, "rejected": counts.rejected, "first_errors": counts.first_errors}
        rows["text_columns"] = sorted(counts.text_columns)
        self._write_receipt({"settings": settings, "stamps": self._stamps(), **rows})

    def earlier_counts(self, settings: str) -> FilterCounts | None:
        """None if the shard is still to do."""
        receipt = self.destination.receipt(self.name)
        if receipt.get("settings") != settings or receipt["stamps"] != self._stamps():
            return None
        kept, rejected = Counter(receipt["kept"]), Counter(receipt["rejected"])
        return FilterCounts(
            kept, rejected, receipt["first_errors"], set(receipt["text_columns"]), shards=1, resumed=1
        )

    def _stamps(self) -> list[str | None]:
        return [stamp(path) for path in (self.source, *self.outputs)]

    def _write_receipt(self, fields: dict[str, Any]) -> None:
        # Outputs of earlier runs stay ours, though this one may have another --rejected or none.
        outputs = {*self.destination.receipt(self.name).get("outputs", ()), *map(str, self.outputs)}
        with _drafted(self.destination.receipt_path(self.name), self.destination.kept) as file:
            file.write(
                json.dumps({"source": str(self.source), "outputs": sorted(outputs), **fields}).encode()
            )


def stamp(path: Path) -> str | None:
    """It changes when the file does."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"


def plan(inputs: Sequence[Path], destination: Destination) -> tuple[list[Shard], int]:
    """The shards under `inputs`, and how many other files are there. Raises InputError if rows would be lost."""
    formats.check_exist(inputs)
    for path in inputs:
        if not path.is_dir() and not (path.is_file() and shard_format(path)):
            raise InputError(
                "unsupported_format",
                f"{path} is no shard that can be filtered: a file of JSON Lines, CSV, Parquet or WET. "
                "Use copydesk classify for others.",
            )
    roots = [_absolute(path) for path in inputs]
    top = Path(os.path.commonpath([root if root.is_dir() else root.parent for root in roots]))
    files = list(dict.fromkeys(formats.walk(roots, lambda path: not destination.wrote(path))))
    shards = [Shard(path, path.relative_to(top), destination) for path in files if shard_format(path)]
    if not shards:
        raise InputError(
            "no_articles",
            f"No JSON Lines, CSV, Parquet or WET file to filter is in {', '.join(map(str, inputs))}.",
        )
    outputs = [path for shard in shards for path in shard.outputs]
    protect_inputs([shard.source for shard in shards], outputs)
    if len(set(outputs)) < len(outputs):
        raise InputError("invalid_option", "--output and --rejected must be two separate folders.")
    for shard, other in _taken(shards):
        raise InputError(
            "invalid_option",
            f"{shard.outputs[0]} holds the rows of {other}, and those of {shard.source} would replace them. "
            "Choose another output, or remove that file.",
        )
    return shards, len(files) - len(shards)


def _taken(shards: list[Shard]) -> Iterator[tuple[Shard, str]]:
    """Each shard whose place was filled from another file, and that file. Corpora name their shards alike."""
    for shard in shards:
        other = shard.destination.receipt(shard.name).get("source")
        if other and Path(other).resolve() != shard.source.resolve() and shard.outputs[0].exists():
            yield shard, other


def _absolute(path: Path) -> Path:
    # A shard that is a link keeps its own name.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _drafted(path: Path, folder: Path) -> AbstractContextManager[IO[bytes]]:
    # Dask may give a shard to a second worker while the first, which it takes for dead, still writes.
    return replacing(path, folder / STATE / f"{uuid.uuid4().hex}.draft")
