"""A whole run of `copydesk mirror`: choose real articles, have each mirrored, and write both."""

import asyncio
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from copydesk.bulk.progress import Progress, counted
from copydesk.bulk.saving import output_errors
from copydesk.errors import CopydeskError
from copydesk.files.example import Example
from copydesk.files.formats import check_exist, walk
from copydesk.files.overwriting import protect_inputs
from copydesk.files.read import holds_articles
from copydesk.files.terminal import printable
from copydesk.training.mirror.answers import Dropped
from copydesk.training.mirror.endpoint import Endpoint
from copydesk.training.mirror.originals import choose_originals
from copydesk.training.mirror.prompts import SUBJECT_WORDS, length_of, manner_at, prompt_for
from copydesk.training.mirror.table import MirrorTable, earlier_rows, mirror_table

# A model that has given this many answers and no article is not paid for more.
_PATIENCE = 10

Assignment = tuple[Example, str]


@dataclass
class MirrorCounts:
    """`earlier` mirrors were in the table already. `dropped` counts answers by cause."""

    earlier: int = 0
    written: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    last_detail: str = ""

    def drops(self) -> str:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in self.dropped.most_common())
        return f"Dropped {counted(self.dropped.total(), 'answer')}: {causes}. {self.last_detail}".strip()

    def summary(self, output: Path) -> str:
        lines = [
            f"{output} holds {counted(self.earlier + self.written, 'mirror')} of these articles, and their originals."
        ]
        if self.earlier:
            lines.append(f"An earlier run had written {self.earlier:,} of them.")
        if self.dropped:
            lines += [self.drops(), "The same command asks for those again."]
        return "\n".join(lines)


def mirror_files(
    paths: Sequence[Path],
    output: Path,
    endpoint: Endpoint,
    *,
    articles: int,
    concurrency: int,
    text_column: str | None = None,
    labels: Mapping[Any, str] | None = None,
    dry_run: bool = False,
) -> MirrorCounts:
    """Adds the missing pairs to the table at `output`. With `dry_run`, prints their prompts and sends nothing."""
    check_exist(paths)
    own = protect_inputs(paths, [output], is_own=lambda path: bool(earlier_rows(path)))
    files = walk(paths, lambda path: path not in own and holds_articles(path))
    with output_errors(output), mirror_table(output) as table:
        originals = choose_originals(files, articles, text_column=text_column, labels=labels)
        if originals.unreadable:
            _say(f"Left out {counted(originals.unreadable, 'bad row')}. The first: {originals.first_error}")
        missing = [
            (article, manner_at(place))
            for place, article in enumerate(originals.articles)
            if not table.has(article, endpoint.model)
        ]
        counts = MirrorCounts(earlier=len(originals.articles) - len(missing))
        if missing:
            _say(_notice(missing, endpoint, "Would send" if dry_run else "Sending"))
        if dry_run:
            for assignment in missing:
                print(printable(prompt_for(*assignment)), end="\n\n")
        elif missing:
            asyncio.run(_write_all(missing, endpoint, table, counts, concurrency))
    return counts


def _notice(missing: list[Assignment], endpoint: Endpoint, verb: str) -> str:
    key = (
        f"the key in {endpoint.key_variable}"
        if endpoint.key
        else f"no key ({endpoint.key_variable} is not set)"
    )
    words = sum(length_of(article) for article, _ in missing)
    return (
        f"{verb} {counted(len(missing), 'request')} for {endpoint.model} to {endpoint.url}, with {key}.\n"
        f"Each holds one article's title or its first {SUBJECT_WORDS} words. They ask for {words:,} words in all."
    )


async def _write_all(
    missing: list[Assignment], endpoint: Endpoint, table: MirrorTable, counts: MirrorCounts, concurrency: int
) -> None:
    async def work(queue: Iterator[Assignment]) -> None:
        for article, manner in queue:
            answer = await endpoint.write(client, article, manner)
            if isinstance(answer, Dropped):
                counts.dropped[answer.cause] += 1
                counts.last_detail = answer.detail or counts.last_detail
            else:
                table.add(article, answer, model=endpoint.model, manner=manner)
                counts.written += 1
            if not counts.earlier + counts.written and counts.dropped.total() == min(_PATIENCE, len(missing)):
                raise CopydeskError("no_mirrors", f"{endpoint.model} wrote no article. {counts.drops()}")
            progress.show(
                f"{counts.written:,} of {len(missing):,} written, {counts.dropped.total():,} dropped"
            )

    queue = iter(missing)
    try:
        with Progress() as progress:
            async with endpoint.connected() as client, asyncio.TaskGroup() as workers:
                for _ in range(min(concurrency, len(missing))):
                    workers.create_task(work(queue))
    except ExceptionGroup as failures:
        if counts.written:
            _say(f"Kept {counted(counts.written, 'new mirror')}. The same command goes on from there.")
        raise failures.exceptions[0] from None


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
