"""What a worker does in a bulk run: score a batch, and give back its finished lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from copydesk.errors import CopydeskError
from copydesk.files.read import Document, InputRow
from copydesk.files.terminal import to_table_record
from copydesk.files.write import to_json_line, to_record
from copydesk.model.options import Options
from copydesk.scoring.rows import PinnedBundle, Result, score_rows

# About a fifth of a second of work: enough to hide the cost of sending it, and little to wait for at the end.
BATCH_ROWS = 128
BATCH_CHARS = 256_000
SHOWN_ERRORS = 5


@dataclass(frozen=True)
class RunSettings:
    """Everything but the article that decides a line of output."""

    bundle: PinnedBundle
    options: Options = field(default_factory=Options)
    for_table: bool = False


# Dask logs the arguments of a task that fails, so the articles stay out of the repr.
@dataclass(frozen=True, repr=False)
class Batch:
    items: list[InputRow | Document]


@dataclass
class RowCounts:
    """`resumed` rows were scored by an earlier run.

    `passed_over` counts a folder's files of other kinds. `first_errors` describes the first few bad rows.
    """

    rows: int = 0
    fakes: int = 0
    errors: int = 0
    resumed: int = 0
    passed_over: int = 0
    first_errors: list[str] = field(default_factory=list)

    def count(self, row: InputRow, result: Result) -> None:
        if isinstance(result, CopydeskError):
            self.add(RowCounts(rows=1, errors=1, first_errors=[f"{row.source}: {result.message}"]))
        else:
            self.rows += 1
            self.fakes += result.label == "fake"

    def add(self, other: "RowCounts") -> None:
        self.rows += other.rows
        self.fakes += other.fakes
        self.errors += other.errors
        self.resumed += other.resumed
        self.first_errors = (self.first_errors + other.first_errors)[:SHOWN_ERRORS]


@dataclass(frozen=True, repr=False)
class Scored:
    """One line of JSON for each item of a batch."""

    lines: bytes
    tally: RowCounts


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


def score_batch(settings: RunSettings, batch: Batch) -> Scored:
    record_of = to_table_record if settings.for_table else to_record
    lines, tally = [], RowCounts()
    for row, result in score_rows(settings.bundle, batch.items, settings.options):
        tally.count(row, result)
        lines.append(to_json_line(record_of(row, result)))
    return Scored(b"".join(lines), tally)
