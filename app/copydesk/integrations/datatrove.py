"""Copydesk as a filter step of a datatrove pipeline."""

from pathlib import Path
from typing import Unpack

from copydesk.errors import CopydeskError, missing_extra
from copydesk.files.row import InputRow
from copydesk.model.options import OptionArguments, Options
from copydesk.scoring.keeping import Fate, KeepingRule, finding_of
from copydesk.scoring.rows import PinnedBundle, score_rows

try:
    from datatrove.data import Document
    from datatrove.pipeline.filters.base_filter import BaseFilter
    from datatrove.pipeline.writers.disk_base import DiskWriter
except ImportError as error:
    raise missing_extra("datatrove", "The datatrove step") from error


class CopydeskFilter(BaseFilter):
    """Keeps and drops documents as `copydesk filter` does, and counts them by finding.

    A kept document is unchanged. A dropped one has its verdict, or its error, in `metadata["copydesk"]`.
    """

    name = "Copydesk"

    def __init__(
        self,
        exclusion_writer: DiskWriter | None = None,
        *,
        bundle: Path | str | None = None,
        other_languages: Fate = "keep",
        unscored: Fate = "keep",
        **options: Unpack[OptionArguments],
    ) -> None:
        super().__init__(exclusion_writer)
        # The step is copied to every task, so it holds the bundle's name, and each process loads it.
        self.bundle = PinnedBundle.at(bundle)
        self.options = Options(**options)
        self.rule = KeepingRule(other_languages=other_languages, unscored=unscored)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        [(_, result)] = score_rows(self.bundle, [InputRow(doc.text, {}, doc.id)], self.options)
        finding = finding_of(result)
        if self.rule.keeps(result):
            self.stat_update(f"kept_{finding}")
            return True
        is_error = isinstance(result, CopydeskError)
        doc.metadata["copydesk"] = {"error": result.to_dict()} if is_error else result.to_dict()
        return False, finding
