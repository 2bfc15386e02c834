"""What workers do for the front process, which parses no body and writes no verdict itself."""

import importlib
import json
import os
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import NamedTuple

from copydesk.errors import CopydeskError, InputError
from copydesk.files.read import InputRow, read_upload
from copydesk.files.row import TableLayout
from copydesk.files.write import render_csv, to_record
from copydesk.model.options import Options
from copydesk.model.verdict import Verdict
from copydesk.scoring.rows import PinnedBundle, Result, score_rows, score_text
from copydesk.scoring.slices import Slice, cut
from copydesk.service import parsing
from copydesk.service.parsing import JSON, Body, Fields, decode, parse_json

NICENESS = 5
# ASCII output can carry the lone surrogate that a caller's id or title may have.
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Answers(NamedTuple):
    """`results` has JSON objects with commas between them. So has `rows`, unless it is packed for `write_csv`.

    For the metrics, `verdicts` has each verdict's label, kind of fake, language and probability.
    """

    results: bytes
    verdicts: list[tuple[str, str, str, float]]
    errors: list[CopydeskError]
    rows: bytes = b""


@dataclass(frozen=True)
class Tasks:
    """Each public method runs in a worker."""

    bundle: PinnedBundle
    workers: int
    max_batch: int
    max_body_bytes: int

    def warm_up(self) -> Fields:
        """Loads all that a request can need, so that a fault shows before the service is ready."""
        for reader in ("documents", "mail", "pdf", "warc", "word", "workbook"):
            importlib.import_module(f"copydesk.files.{reader}")
        _extract(Body(b"<p>One page warms the extractor.</p>", "text/html", None))
        info = self.bundle.info()
        # When the cores are full, probes and refusals come before scoring.
        os.nice(NICENESS)
        return info

    def score_article(self, body: Body, options: Options, echo: Fields) -> Answers:
        if body.media_type == JSON:
            text, options, own_echo = parsing.read_article(
                parse_json(body, max_batch=self.max_batch), options
            )
            echo |= own_echo
        elif body.media_type == "text/html":
            text = _extract(body)
            echo |= {"text": text} if options.explain else {}
        else:
            text = decode(body)
        return _answers([echo], [self.bundle.classifier().classify_with(text, options)])

    def split_batch(self, body: Body, options: Options) -> list[Slice]:
        options, articles = parsing.read_batch(body, options, max_batch=self.max_batch)
        self.bundle.classifier().check_options(options)
        lengths = [len(text) if isinstance(text, str) else 0 for text, _, _ in articles]
        return list(cut(articles, lengths, workers=self.workers))

    def score_articles(self, packed: bytes) -> Answers:
        classifier, articles = self.bundle.classifier(), pickle.loads(packed)
        results = [
            score_text(classifier, text, own) if isinstance(text, str) else text for text, own, _ in articles
        ]
        return _answers([echo for _, _, echo in articles], results)

    def split_file(self, body: Body, name: str, text_column: str | None) -> tuple[list[Slice], bytes]:
        """The rows in slices, and how each table was read, as JSON objects with commas between them."""
        rows = self.read_file(body, name, text_column)
        slices = cut(rows, [len(row.text or "") for row in rows], workers=self.workers)
        return list(slices), _join(map(asdict, tables_of(rows)))

    def read_file(self, body: Body, name: str, text_column: str | None) -> list[InputRow]:
        """All the rows of a file that is within the limits."""
        rows, size = [], 0
        for row in islice(read_upload(name, body.data, text_column=text_column), self.max_batch + 1):
            rows.append(row)
            size += sum(len(str(value)) for value in row.fields.values() or [row.text])
            if size > self.max_body_bytes:
                raise InputError(
                    "file_too_large",
                    f"This file holds more than the limit of {self.max_body_bytes:,} characters. "
                    "Split it, use `copydesk classify`, or raise COPYDESK_MAX_BODY_BYTES.",
                )
        if len(rows) > self.max_batch:
            raise parsing.batch_too_large(f"This file has at least {len(rows):,} rows", self.max_batch)
        # A row's source has its number after the name. Without one, the file as a whole is at fault.
        if len(rows) == 1 and rows[0].error and rows[0].source == name:
            raise rows[0].error
        return rows

    def score_rows(self, packed: bytes, options: Options, for_csv: bool) -> Answers:
        rows, results = zip(*score_rows(self.bundle, pickle.loads(packed), options), strict=True)
        described = (
            pickle.dumps(list(map(to_record, rows, results))) if for_csv else _join(map(describe_row, rows))
        )
        return _answers([{}] * len(rows), results)._replace(rows=described)

    def write_csv(self, parts: list[bytes]) -> bytes:
        return csv_bytes(record for part in parts for record in pickle.loads(part))


def csv_bytes(records: Iterable[Fields]) -> bytes:
    # Excel reads UTF-8 only after a byte order mark.
    return render_csv(records).encode("utf-8-sig", "replace")


def tables_of(rows: Iterable[InputRow]) -> list[TableLayout]:
    return list(dict.fromkeys(row.table for row in rows if row.table))


def describe_row(row: InputRow) -> Fields:
    sheet = row.table and row.table.sheet
    return {
        "source": row.source,
        "sheet": sheet,
        "number": row.number,
        "text": row.text,
        "fields": row.fields,
    }


def _extract(body: Body) -> str:
    from copydesk.files.html import extract_article

    # With no charset in the header, the page's own <meta> decides.
    return extract_article(decode(body) if body.charset else body.data)


def _answers(echoes: Sequence[Fields], results: Sequence[Result]) -> Answers:
    objects, verdicts, errors = [], [], []
    for echo, result in zip(echoes, results, strict=True):
        if isinstance(result, Verdict):
            objects.append(echo | result.to_dict())
            kind = max(result.kinds, key=result.kinds.__getitem__) if result.label == "fake" else "none"
            verdicts.append((str(result.label), kind, result.language, result.probability_fake))
        else:
            objects.append({"id": None, **echo, "error": result.to_dict()})
            errors.append(result)
    return Answers(_join(objects), verdicts, errors)


def _join(objects: Iterable[Fields]) -> bytes:
    return ",".join(map(_encode, objects)).encode()
