"""The routes that score articles. They only move bytes: workers parse, score and write the answer."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response

from copydesk.scoring.backlog import Task
from copydesk.service import openapi
from copydesk.service.admission import SMALL_BYTES, Ticket
from copydesk.service.body import receive_body
from copydesk.service.logs import log_if_bug
from copydesk.service.metrics import count_articles
from copydesk.service.parsing import JSON, read_query
from copydesk.service.schemas import ArticleQuery, FileQuery, OptionFields
from copydesk.service.state import Service
from copydesk.service.tasks import Answers

# Parsing a byte of JSON costs about this much less than scoring a character.
PARSING_DISCOUNT = 64

router = APIRouter(tags=["Classify"])


@router.post("/classify", **openapi.CLASSIFY)
async def classify(request: Request) -> Response:
    """Score one article: JSON, or a `text/plain` or `text/html` body with the options in the query."""
    service: Service = request.app.state.service
    query, options = read_query(ArticleQuery, request.query_params)
    echo = query.model_dump(include={"id", "title"}, exclude_none=True)
    with Ticket(service.admission, bulk=False) as ticket:
        body = await receive_body(request, ticket, media_types=(JSON, "text/plain", "text/html"))
        (answer,) = await _score(
            request, [_task(len(body.data), service.tasks.score_article, body, options, echo)]
        )
    return Response(answer.results, media_type=JSON)


@router.post("/classify/batch", **openapi.CLASSIFY_BATCH)
async def classify_batch(request: Request) -> Response:
    """Score many articles. Results come in the same order, and a bad article gets an error in its place."""
    service: Service = request.app.state.service
    _, options = read_query(OptionFields, request.query_params)
    tasks = service.tasks
    with Ticket(service.admission, bulk=True) as ticket:
        body = await receive_body(request, ticket, media_types=(JSON,))
        split = _task(len(body.data) // PARSING_DISCOUNT, tasks.split_batch, body, options)
        (slices,) = await service.run(request, [split])
        parts = await _score(
            request, [_task(weight, tasks.score_articles, packed) for weight, packed in slices]
        )
    return Response(b'{"results":[%b]}' % b",".join(part.results for part in parts), media_type=JSON)


@router.post("/classify/file", **openapi.CLASSIFY_FILE)
async def classify_file(request: Request) -> Response:
    """Score a document, or each row of a table. The body is the file itself, not a form."""
    service: Service = request.app.state.service
    query, options = read_query(FileQuery, request.query_params)
    tasks, for_csv = service.tasks, query.format == "csv"
    with Ticket(service.admission, bulk=True) as ticket:
        body = await receive_body(request, ticket, media_types=None)
        # Even a small document can take long to read.
        split = Task(
            tasks.split_file, (body, query.name, query.text_column or None), len(body.data), slow=True
        )
        ((slices, tables),) = await service.run(request, [split])
        ticket.hold(sum(len(packed) for _, packed in slices))
        scoring = [_task(weight, tasks.score_rows, packed, options, for_csv) for weight, packed in slices]
        parts = await _score(request, scoring)
        rows = [part.rows for part in parts]
        if for_csv:
            write = _task(sum(map(len, rows)) // PARSING_DISCOUNT, tasks.write_csv, rows)
            (table,) = await service.run(request, [write])
            return Response(table, media_type="text/csv")
    results = b",".join(part.results for part in parts)
    answer = b'{"results":[%b],"rows":[%b],"tables":[%b]}' % (results, b",".join(rows), tables)
    return Response(answer, media_type=JSON)


def _task(weight: int, function: Callable[..., Any], *arguments: Any) -> Task:
    return Task(function, arguments, weight, slow=weight > SMALL_BYTES)


async def _score(request: Request, tasks: list[Task]) -> list[Answers]:
    parts: list[Answers] = await request.app.state.service.run(request, tasks)
    for part in parts:
        count_articles(part)
        for error in part.errors:
            log_if_bug(error)
    request.state.notes["articles"] = sum(len(part.verdicts) for part in parts)
    return parts
