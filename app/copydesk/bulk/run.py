"""A whole run: read, score and write."""

import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Unpack

from copydesk.bulk.parts import parts_folder, parts_for
from copydesk.bulk.saving import output_errors
from copydesk.bulk.scoring import Batch, RowCounts, RunSettings, Scored, in_batches
from copydesk.bulk.workers import check_place, score_in_order
from copydesk.errors import InputError
from copydesk.files.output import OutputFormat, choose_format, write_output
from copydesk.files.overwriting import protect_inputs
from copydesk.files.read import Document, InputRow, holds_articles, read_file, read_items
from copydesk.files.row import TableLayout
from copydesk.model.options import OptionArguments, Options
from copydesk.scoring.rows import PinnedBundle

_TABLE_HEADER = re.compile(rb"Label +P\(fake\) ")
_SHEET_AND_ROW = re.compile(r"(\[[^][]*\])?:\d+$")


def classify_files(
    paths: Sequence[Path | str],
    output: Path | str | None = None,
    *,
    format: str | None = None,
    text_column: str | None = None,
    bundle: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[RowCounts], None] = lambda tally: None,
    on_table: Callable[[TableLayout], None] = lambda table: None,
    **options: Unpack[OptionArguments],
) -> RowCounts:
    """Scores every article under `paths`, and writes a line for each to `output` or to standard output.

    A bad row gets an error in its place and is counted in the tally. With `output`, a run that was
    stopped goes on from its last finished part. `on_table` hears how each table was read.
    """
    inputs = [Path(path) for path in paths]
    target = None if output is None else Path(output)
    form = choose_format(format, target)
    check_place(workers, scheduler)
    settings = RunSettings(PinnedBundle.at(bundle), Options(**options), for_table=form.name == "table")
    total = RowCounts()

    def count(tally: RowCounts) -> None:
        total.add(tally)
        on_progress(total)

    batches = _read(inputs, target, text_column, total, on_table)
    score = partial(score_in_order, settings, workers=workers, scheduler=scheduler)
    with output_errors(target):
        # A device or a pipe, such as /dev/null, must be written to and not replaced.
        if target is not None and (target.is_file() or not target.exists()):
            with parts_for(target.resolve()) as parts:
                parts.fill(settings, batches, score, count)
                with parts.replacing(target.resolve()) as file:
                    write_output(form, parts.__iter__, file, is_saved=True)
        else:
            with _stream(target) as file:
                _write_as_scored(form, score(batches), file, count)
    return total


def _read(
    inputs: list[Path],
    output: Path | None,
    text_column: str | None,
    total: RowCounts,
    on_table: Callable[[TableLayout], None],
) -> Iterator[Batch]:
    own = protect_inputs(inputs, [output] if output else [], is_own=partial(_holds_verdicts_on, inputs))
    parts = output and parts_folder(output.resolve())

    def wanted(path: Path) -> bool:
        if path in own or (parts and path.parent.name == parts.name and path.parent.resolve() == parts):
            return False
        total.passed_over += not holds_articles(path)
        return holds_articles(path)

    batches = in_batches(read_items(inputs, text_column=text_column, wanted=wanted, on_table=on_table))
    if (first := next(batches, None)) is None:
        raise InputError(
            "no_articles", f"No file of a kind that Copydesk reads is in {', '.join(map(str, inputs))}."
        )
    only = first.items[0]
    if len(inputs) == 1 and isinstance(only, InputRow) and only.error and only.source == str(inputs[0]):
        # There is nothing to score, so earlier results are not replaced by one error.
        raise InputError(only.error.code, f"{only.source}: {only.error.message}")
    return chain([first], batches)


def _holds_verdicts_on(inputs: list[Path], path: Path) -> bool:
    """Whether an earlier run on these inputs wrote `path`. Verdicts on other articles may be their only copy."""
    try:
        first = next(read_file(path, text_column="source"))
    except InputError:
        return False
    if isinstance(first, Document):
        return _TABLE_HEADER.match(first.data) is not None
    if not first.text or not first.fields.keys() & {"probability_fake", "error"}:
        return False
    source = Path(_SHEET_AND_ROW.sub("", first.text))
    # One of the folders above the source, since the source itself may be a link that leads elsewhere.
    places = {place.resolve() for place in (source, *source.absolute().parents)}
    return any(named.resolve() in places for named in inputs)


def _stream(device: Path | None) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdout.buffer) if device is None else device.open("wb")


def _write_as_scored(
    form: OutputFormat, results: Iterable[Scored], file: IO[bytes], count: Callable[[RowCounts], None]
) -> None:
    def lines() -> Iterator[bytes]:
        for scored in results:
            count(scored.tally)
            yield from io.BytesIO(scored.lines)
            file.flush()

    if not form.needs_every_row:
        write_output(form, lines, file, is_saved=False)
        return
    with tempfile.TemporaryFile() as spool:
        spool.writelines(lines())

        def spooled() -> Iterator[bytes]:
            spool.seek(0)
            yield from spool

        write_output(form, spooled, file, is_saved=False)
