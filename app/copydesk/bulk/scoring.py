"""What a worker does: score a batch, and give back its finished lines."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from copydesk.errors import BundleError, CopydeskError, InputError
from copydesk.files.read import Document, InputRow, as_row
from copydesk.files.terminal import to_table_record
from copydesk.files.write import to_json_line, to_record
from copydesk.model.options import OptionArguments
from copydesk.model.verdict import Verdict

if TYPE_CHECKING:
    from copydesk.model.classifier import Classifier

# About a fifth of a second of work: enough to hide the cost of sending it, and little to wait for at the end.
BATCH_ROWS = 128
BATCH_CHARS = 256_000
SHOWN_ERRORS = 5

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Job:
    """Everything but the article that decides a line of output."""

    bundle: Path | None
    bundle_name: str
    options: OptionArguments
    for_table: bool = False


# Dask logs the arguments of a task that fails, so the articles stay out of the repr.
@dataclass(frozen=True, repr=False)
class Batch:
    items: list[InputRow | Document]


@dataclass
class Tally:
    """Counts of rows. `resumed` ones were scored by an earlier run.

    `passed_over` counts a folder's files of other kinds. `first_errors` describes the first few bad rows.
    """

    rows: int = 0
    fakes: int = 0
    errors: int = 0
    resumed: int = 0
    passed_over: int = 0
    first_errors: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.rows += other.rows
        self.fakes += other.fakes
        self.errors += other.errors
        self.resumed += other.resumed
        self.first_errors = (self.first_errors + other.first_errors)[:SHOWN_ERRORS]


@dataclass(frozen=True, repr=False)
class Scored:
    """One line of JSON for each item of a batch."""

    lines: bytes
    tally: Tally


def in_batches(items: Iterable[InputRow | Document]) -> Iterator[Batch]:
    batch, size = list[InputRow | Document](), 0
    for item in items:
        batch.append(item)
        size += len(item.data) if isinstance(item, Document) else _size(item)
        if len(batch) == BATCH_ROWS or size >= BATCH_CHARS:
            yield Batch(batch)
            batch, size = [], 0
    if batch:
        yield Batch(batch)


def _size(row: InputRow) -> int:
    return sum(len(value) for value in row.fields.values() if isinstance(value, str))


def score_batch(job: Job, batch: Batch) -> Scored:
    # A Dask worker's threads start together, and would each load the bundle.
    with _LOADING:
        classifier = _load(job.bundle, job.bundle_name)
    if job.options.get("language"):
        # A language that the bundle lacks stops the run, instead of failing in every row.
        classifier.classify("word", **job.options)
    record_of = to_table_record if job.for_table else to_record
    lines, tally = [], Tally(rows=len(batch.items))
    for row in map(as_row, batch.items):
        result = row.error or _verdict(classifier, row.text or "", job.options)
        if isinstance(result, CopydeskError):
            tally.add(Tally(errors=1, first_errors=[f"{row.source}: {result.message}"]))
        else:
            tally.fakes += result.label == "fake"
        lines.append(to_json_line(record_of(row, result)))
    return Scored(b"".join(lines), tally)


def _verdict(classifier: "Classifier", text: str, options: OptionArguments) -> Verdict | CopydeskError:
    try:
        return classifier.classify(text, **options)
    except InputError as error:
        return error
    except MemoryError:
        raise
    except Exception as error:
        # Otherwise one odd article would stop every attempt at a long run in the same place.
        cause = type(error).__name__
        return CopydeskError(
            "internal_error", f"Copydesk failed on this article ({cause}). Please report it."
        )


@lru_cache(maxsize=2)
def _load(bundle: Path | None, name: str) -> "Classifier":
    from copydesk.model.classifier import Classifier

    classifier = Classifier.load(bundle)
    if (found := classifier.info()["bundle"]) != name:
        raise BundleError(
            "bundle_mismatch",
            f"A worker has the bundle {found}, but this run uses {name}. Give every machine the same bundle.",
        )
    return classifier
