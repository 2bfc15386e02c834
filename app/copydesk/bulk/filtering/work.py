"""Filtering one shard, in whichever process is given it."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from copydesk.bulk.filtering import lines
from copydesk.bulk.filtering.counts import FilterCounts
from copydesk.bulk.filtering.packing import contents_of
from copydesk.bulk.filtering.rejections import Rejection, Rejections
from copydesk.bulk.filtering.shards import STATE, Shard, shard_format, stamp
from copydesk.bulk.saving import output_errors
from copydesk.bulk.scoring import Batch, in_batches
from copydesk.bulk.workers import map_in_order
from copydesk.errors import CopydeskError, InputError
from copydesk.files.columns import text_column_named
from copydesk.files.formats import format_by_name
from copydesk.files.read import Document, InputRow, read_file
from copydesk.files.sniffing import identify
from copydesk.files.streams import as_input_error
from copydesk.files.write import to_record
from copydesk.model.options import Options
from copydesk.scoring.keeping import UNSCORED, KeepingRule, finding_of
from copydesk.scoring.rows import PinnedBundle, score_rows

Copier = Callable[[Path, Rejections, IO[bytes]], None]


@dataclass(frozen=True)
class FilterSettings:
    """Everything but a row itself that decides where it goes."""

    bundle: PinnedBundle
    options: Options
    rule: KeepingRule
    text_column: str | None = None

    @property
    def fingerprint(self) -> str:
        return repr((self.bundle.name, self.options, self.rule, self.text_column))


class JudgedBatch(NamedTuple):
    """Each row's number, with its rejection if it has one."""

    rows: list[tuple[int, Rejection | None]]
    counts: FilterCounts


class _UnreadableError(InputError):
    """The fault is the shard's, so the others can still be filtered."""


def filter_shard(
    settings: FilterSettings,
    shard: Shard,
    *,
    workers: int = 1,
    on_progress: Callable[[FilterCounts], None] = lambda counts: None,
) -> FilterCounts:
    """Scores the whole shard, and only then writes anything, so that a damaged one leaves no output."""
    state = shard.destination.kept / STATE
    if not all((folder / STATE).is_dir() for folder in shard.destination.folders):
        raise CopydeskError(
            "cannot_write",
            f"A worker does not see {state.parent}. Give every machine the same folders, at the same paths.",
        )
    counts, before = FilterCounts(shards=1), stamp(shard.source)
    judge = partial(_judge, settings, with_records=shard.destination.rejected is not None)
    try:
        with output_errors(shard.outputs[0]), tempfile.TemporaryFile(dir=state) as spool:
            rejections = Rejections(spool)
            batches = in_batches(_rows(shard.source, settings.text_column))
            for judged in map_in_order(judge, batches, settings.bundle, workers=workers):
                for number, rejection in judged.rows:
                    rejections.add_row(number, rejection)
                counts.add(judged.counts)
                on_progress(counts)
            _write(shard, rejections, before)
            shard.finish(settings.fingerprint, counts)
    except _UnreadableError as error:
        return FilterCounts(failures=[f"{shard.source}: {error.message}"])
    return counts


def _rows(source: Path, text_column: str | None) -> Iterator[InputRow | Document]:
    try:
        with as_input_error(), contents_of(source) as contents:
            found, _ = identify(source.name, contents, text_column_named(text_column))
        # A binary file is read as what it is, but a shard is copied as what its name says.
        if found != format_by_name(source.name):
            raise InputError("unsupported_format", "It is not in the format that its name says.")
        yield from read_file(source, text_column=text_column)
    except InputError as error:
        # An earlier filter may have left a shard with no rows, but even then Parquet has its schema.
        if error.code != "empty_file" or (shard_format(source) == "parquet" and not source.stat().st_size):
            raise _UnreadableError(error.code, error.message) from None


def _judge(settings: FilterSettings, batch: Batch, *, with_records: bool) -> JudgedBatch:
    judged = JudgedBatch([], FilterCounts())
    for row, result in score_rows(settings.bundle, batch.items, settings.options):
        finding, number = finding_of(result), row.number or 0
        if settings.rule.keeps(result):
            judged.counts.kept[finding] += 1
            judged.rows.append((number, None))
        else:
            judged.counts.rejected[finding] += 1
            judged.rows.append((number, Rejection(number, to_record(row, result) if with_records else None)))
        if row.table and row.table.text_column:
            judged.counts.text_columns.add(row.table.text_column)
        if finding == UNSCORED:
            judged.counts.first_errors.append(f"{row.source}: {result}")
    return judged


def _write(shard: Shard, rejections: Rejections, stamp_when_read: str | None) -> None:
    shard.claim()
    try:
        # Neither file takes its name before both are whole.
        with ExitStack() as files:
            for folder, copy in zip(shard.destination.folders, _copiers(shard.source), strict=False):
                copy(shard.source, rejections, files.enter_context(shard.writing(folder)))
            if stamp(shard.source) != stamp_when_read:
                raise InputError("unreadable_file", "It changed while it was read.")
    except InputError as error:
        raise _UnreadableError(error.code, error.message) from None


def _copiers(source: Path) -> tuple[Copier, Copier]:
    """What writes the kept rows, and what writes the rejected ones. A format's library loads when it is needed."""
    match shard_format(source):
        case "parquet":
            from copydesk.bulk.filtering import parquet

            return parquet.copy_kept, parquet.write_rejected
        case "wet":
            from copydesk.bulk.filtering import wet

            return wet.copy_kept, wet.write_rejected
        case "csv":
            return lines.copy_kept, lines.write_rejected_csv
    return lines.copy_kept_json, lines.write_rejected_json
