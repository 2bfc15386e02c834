"""What an evaluation measures: a bundle, or any other detector."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from copydesk.bulk.scoring import RunSettings, in_batches
from copydesk.bulk.workers import score_in_order
from copydesk.errors import InputError
from copydesk.files.row import InputRow
from copydesk.model.bundle import bundle_id, read_manifest
from copydesk.model.options import OptionArguments, Options
from copydesk.scoring.rows import PinnedBundle
from copydesk.training.evaluation.results import Score


@dataclass(frozen=True)
class Contender:
    """`score` gives a score or an error for each text. The report states `name` and `options`."""

    name: str
    options: Mapping[str, Any]
    score: Callable[[list[str]], Iterable[Score | InputError]]


def bundle_contender(
    bundle: Path | None, *, workers: int | None, **options: Unpack[OptionArguments]
) -> Contender:
    checked = Options(**options)
    manifest = read_manifest(bundle)
    settings = RunSettings(PinnedBundle(bundle, bundle_id(manifest)), checked)
    stated = {
        "checks": checked.checks or "all",
        "prior": checked.prior or manifest["prior"],
        "language": checked.language or "detected",
    }
    return Contender(settings.bundle.name, stated, partial(_scores, settings, workers))


def _scores(settings: RunSettings, workers: int | None, texts: list[str]) -> Iterator[Score | InputError]:
    # A batch's size is counted from its rows' fields.
    rows = (InputRow(text, {"text": text}, "") for text in texts)
    for scored in score_in_order(settings, in_batches(rows), workers=workers):
        for record in map(json.loads, scored.lines.splitlines()):
            if "error" in record:
                yield InputError(**record["error"])
            else:
                yield Score(record["probability_fake"], record["confidence"], record["language"])
