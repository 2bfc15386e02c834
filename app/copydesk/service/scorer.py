"""What a worker does for the front: each public method is a task."""

import json
import math
import pickle
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from copydesk.errors import CopydeskError, InputError
from copydesk.files.read import read_upload
from copydesk.files.row import InputRow
from copydesk.files.write import render_csv, to_record
from copydesk.model.classifier import Classifier
from copydesk.model.verdict import Verdict
from copydesk.service.bugs import describe_bug, internal_error
from copydesk.service.messages import Body, Outcome, Scored, Setup, Slice
from copydesk.service.parsing import decode, parse_json, validate
from copydesk.service.schemas import Article, Batch
from copydesk.service.slices import cut

Fields = dict[str, Any]

# ASCII output can carry the lone surrogate that a caller's id or title may have.
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Job(NamedTuple):
    """An article to score, or the `error` that it already has. `echo` goes back with the result."""

    text: str
    options: Fields
    echo: Fields
    error: InputError | None = None


class Scorer:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._classifier = Classifier.load(setup.bundle, max_chars=setup.max_chars)

    def info(self) -> Fields:
        return self._classifier.info()

    def score_article(self, body: Body, query: Fields) -> Scored:
        if body.media_type == "application/json":
            fields = parse_json(body, max_batch=self._setup.max_batch)
        else:
            fields = {"text": _extract(body) if body.media_type == "text/html" else decode(body)}
        job = _job(fields, query)
        verdict = self._classifier.classify(job.text, **job.options)
        result = job.echo | verdict.to_dict()
        if body.media_type == "text/html" and job.options.get("explain"):
            result["text"] = job.text
        return Scored(_join([result]), [_outcome(verdict)], [], [])

    def split_batch(self, body: Body, query: Fields) -> list[Slice]:
        batch = validate(Batch, parse_json(body, max_batch=self._setup.max_batch))
        self._limit_count(len(batch.articles), f"This batch has {len(batch.articles):,} articles")
        options = self._checked(query | batch.given())
        jobs = [_job_or_error(fields, options) for fields in batch.articles]
        return list(cut(jobs, [len(job.text) for job in jobs], workers=self._setup.workers))

    def score_articles(self, packed: bytes) -> Scored:
        return self._score(pickle.loads(packed))[0]

    def split_file(self, body: Body, name: str, text_column: str | None, options: Fields) -> list[Slice]:
        self._checked(options)
        rows: list[InputRow] = []
        size = 0
        for row in islice(read_upload(name, body.read(), text_column=text_column), self._setup.max_batch + 1):
            rows.append(row)
            size += sum(len(str(value)) for value in row.fields.values() or [row.text])
            self._limit_unpacked(size)
        self._limit_count(len(rows), f"This file has at least {len(rows):,} rows")
        # A row's source has its number after the name. Without one, the file as a whole is at fault.
        if len(rows) == 1 and rows[0].error and rows[0].source == name:
            raise rows[0].error
        return list(cut(rows, [len(row.text or "") for row in rows], workers=self._setup.workers))

    def score_rows(self, packed: bytes, options: Fields, for_csv: bool) -> Scored:
        rows: list[InputRow] = pickle.loads(packed)
        scored, results = self._score([Job(row.text or "", options, {}, row.error) for row in rows])
        if for_csv:
            return scored._replace(rows=pickle.dumps(list(map(to_record, rows, results))))
        described = ({"source": row.source, "text": row.text, "fields": row.fields} for row in rows)
        return scored._replace(rows=_join(described))

    def write_csv(self, parts: list[bytes]) -> bytes:
        # Excel reads UTF-8 only after a byte order mark.
        return render_csv(record for part in parts for record in pickle.loads(part)).encode("utf-8-sig")

    def _score(self, jobs: list[Job]) -> tuple[Scored, list[Verdict | CopydeskError]]:
        bugs: list[str] = []
        results = [job.error or self._verdict_or_error(job, bugs) for job in jobs]
        answers = (
            job.echo | result.to_dict()
            if isinstance(result, Verdict)
            else {"id": None, **job.echo, "error": result.to_dict()}
            for job, result in zip(jobs, results, strict=True)
        )
        outcomes = [_outcome(result) for result in results if isinstance(result, Verdict)]
        codes = [result.code for result in results if isinstance(result, CopydeskError)]
        return Scored(_join(answers), outcomes, codes, bugs), results

    def _verdict_or_error(self, job: Job, bugs: list[str]) -> Verdict | CopydeskError:
        try:
            return self._classifier.classify(job.text, **job.options)
        except InputError as error:
            return error
        except Exception as error:
            bugs.append(describe_bug(error))
            return internal_error()

    def _checked(self, options: Fields) -> Fields:
        """Options that no article could be scored with are refused once, not in every place."""
        if "language" in options:
            self._classifier.classify("a", **options)
        return options

    def _limit_count(self, count: int, finding: str) -> None:
        if count > (limit := self._setup.max_batch):
            raise InputError(
                "batch_too_large",
                f"{finding} and the limit is {limit:,}. "
                "Split it, use `copydesk classify`, or raise COPYDESK_MAX_BATCH.",
            )

    def _limit_unpacked(self, size: int) -> None:
        if size > (limit := self._setup.max_body_bytes):
            raise InputError(
                "file_too_large",
                f"This file holds more than the limit of {limit:,} characters. "
                "Split it, use `copydesk classify`, or raise COPYDESK_MAX_BODY_BYTES.",
            )


def _job(fields: Any, defaults: Fields) -> Job:
    """An article's own fields come before `defaults`, which are from its batch or the query."""
    article = validate(Article, fields)
    given = defaults | fields
    echo = {name: given[name] for name in ("id", "title") if name in given}
    options = {name: value for name, value in defaults.items() if name not in echo}
    return Job(article.text, options | article.given(), echo)


def _job_or_error(fields: Any, options: Fields) -> Job:
    try:
        return _job(fields, options)
    except InputError as error:
        own_id = fields.get("id") if isinstance(fields, dict) else None
        usable = isinstance(own_id, str | int) or (isinstance(own_id, float) and math.isfinite(own_id))
        return Job("", {}, {"id": own_id if usable else None}, error)


def _extract(body: Body) -> str:
    # trafilatura takes half a second to import, which start-up should not pay.
    from copydesk.files.html import extract_article

    # With no charset in the header, the page's own <meta> decides.
    return extract_article(decode(body) if body.charset else body.read())


def _outcome(verdict: Verdict) -> Outcome:
    kind = max(verdict.kinds, key=verdict.kinds.__getitem__) if verdict.label == "fake" else "none"
    return Outcome(verdict.label, kind, verdict.language, verdict.probability_fake)


def _join(objects: Iterable[Fields]) -> bytes:
    return ",".join(map(_encode, objects)).encode()
