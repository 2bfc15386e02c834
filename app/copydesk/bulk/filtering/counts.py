"""What a filter did, in numbers."""

from collections import Counter
from dataclasses import dataclass, field

from copydesk.bulk.progress import counted
from copydesk.bulk.scoring import SHOWN_ERRORS
from copydesk.files.terminal import printable


@dataclass
class FilterCounts:
    """`kept` and `rejected` count rows by finding, and `first_errors` describes the first few unscored ones.

    `shards` are finished, `resumed` of them by an earlier run. `failures` describes each shard that could not be
    read, and `passed_over` counts a folder's files of other kinds.
    """

    kept: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)
    first_errors: list[str] = field(default_factory=list)
    text_columns: set[str] = field(default_factory=set)
    shards: int = 0
    resumed: int = 0
    failures: list[str] = field(default_factory=list)
    passed_over: int = 0

    @property
    def rows(self) -> int:
        return self.kept.total() + self.rejected.total()

    def add(self, other: "FilterCounts") -> None:
        self.kept.update(other.kept)
        self.rejected.update(other.rejected)
        self.first_errors = (self.first_errors + other.first_errors)[:SHOWN_ERRORS]
        self.text_columns |= other.text_columns
        self.shards += other.shards
        self.resumed += other.resumed
        self.failures += other.failures

    def summary(self) -> str:
        totals = self.kept + self.rejected
        table = [
            ("Finding", "Kept", "Rejected"),
            *((name, f"{self.kept[name]:,}", f"{self.rejected[name]:,}") for name, _ in totals.most_common()),
        ]
        lines = [f"{name:<18}{kept:>13}{rejected:>13}" for name, kept, rejected in table] if totals else []
        lines.append(
            f"{counted(self.rows, 'row')} in {counted(self.shards, 'shard')}: "
            f"{self.kept.total():,} kept, {self.rejected.total():,} rejected."
        )
        if self.text_columns:
            lines.append(f"The text was in the column {' or '.join(map(repr, sorted(self.text_columns)))}.")
        if self.resumed:
            lines.append(f"An earlier run had finished {self.resumed:,} of those shards.")
        if self.passed_over:
            lines.append(f"Passed over {counted(self.passed_over, 'file')} of other kinds.")
        lines += [f"Not scored: {error}" for error in self.first_errors]
        if self.failures:
            lines += [f"Could not filter {counted(len(self.failures), 'shard')}:", *self.failures]
        return printable("\n".join(lines))
