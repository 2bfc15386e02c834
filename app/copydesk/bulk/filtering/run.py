"""A whole run of `copydesk filter`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Unpack

from copydesk.bulk.filtering.counts import FilterCounts
from copydesk.bulk.filtering.shards import STATE, Destination, Shard, plan
from copydesk.bulk.filtering.work import FilterSettings, filter_shard
from copydesk.bulk.saving import locked, output_errors
from copydesk.bulk.workers import check_place, map_in_order
from copydesk.cpus import available_cpus
from copydesk.model.options import OptionArguments, Options
from copydesk.scoring.keeping import Fate, KeepingRule
from copydesk.scoring.rows import PinnedBundle

# Below this, other processes would gain less than they take to start.
_SMALL_BYTES = 1_000_000


def filter_files(
    paths: Sequence[Path | str],
    output: Path | str,
    *,
    rejected: Path | str | None = None,
    other_languages: Fate = "keep",
    unscored: Fate = "keep",
    text_column: str | None = None,
    bundle: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[str], None] = lambda line: None,
    **options: Unpack[OptionArguments],
) -> FilterCounts:
    """Copies each shard under `paths` into the folder `output`, without the rows that are labelled fake.

    Those go to the folder `rejected`, with their verdicts. Shards that an earlier run finished are left as they
    are. One that cannot be read is named in `failures`, and the others are still filtered.
    """
    check_place(workers, scheduler)
    rule = KeepingRule(other_languages=other_languages, unscored=unscored)
    settings = FilterSettings(PinnedBundle.at(bundle), Options(**options), rule, text_column)
    destination = Destination(Path(output).resolve(), None if rejected is None else Path(rejected).resolve())
    with output_errors(destination.kept):
        shards, passed_over = plan([Path(path) for path in paths], destination)
        total = FilterCounts(passed_over=passed_over)

        def report(under_way: FilterCounts) -> None:
            rows, dropped = total.rows + under_way.rows, total.rejected.total() + under_way.rejected.total()
            on_progress(f"{total.shards:,} of {len(shards):,} shards, {rows:,} rows, {dropped:,} rejected")

        with _working_in(destination):
            waiting = []
            for shard in shards:
                if earlier := shard.earlier_counts(settings.fingerprint):
                    total.add(earlier)
                else:
                    waiting.append(shard)
            for counts in _filter_all(settings, waiting, workers, scheduler, report) if waiting else ():
                total.add(counts)
                report(FilterCounts())
    return total


def _filter_all(
    settings: FilterSettings,
    shards: list[Shard],
    workers: int | None,
    scheduler: str | None,
    report: Callable[[FilterCounts], None],
) -> Iterator[FilterCounts]:
    """Each worker takes whole shards. Too few for that are read here, and the workers share their rows."""
    if scheduler is None:
        is_small = (
            sum(shard.source.stat().st_size for shard in shards if shard.source.exists()) < _SMALL_BYTES
        )
        workers = workers or (1 if is_small else available_cpus())
        if workers == 1 or len(shards) < workers:
            return (filter_shard(settings, shard, workers=workers, on_progress=report) for shard in shards)
    return map_in_order(
        partial(filter_shard, settings), shards, settings.bundle, workers=workers, scheduler=scheduler
    )


@contextmanager
def _working_in(destination: Destination) -> Iterator[None]:
    """Keeps other runs out of the output, and clears the drafts that a killed one left."""
    states = [folder / STATE for folder in destination.folders]
    with locked(states[0], destination.kept):
        for state in states:
            state.mkdir(parents=True, exist_ok=True)
            for draft in state.glob("*.draft"):
                draft.unlink()
        yield
        for state in states[1:]:
            with suppress(OSError):
                state.rmdir()
