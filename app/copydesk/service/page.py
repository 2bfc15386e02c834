"""The page at /, served from the package with no build step and no request to another host."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from copydesk.scoring.backlog import Task
from copydesk.service.admission import Ticket
from copydesk.service.body import receive_body
from copydesk.service.lists import read_list, write_list
from copydesk.service.parsing import JSON, read_query
from copydesk.service.schemas import FileQuery
from copydesk.service.state import Service

STATIC = Path(__file__).with_name("static")
# Not left to `mimetypes`, which follows the host's settings: a browser refuses a module of the wrong type.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # After an upgrade, a browser must not mix old scripts with new ones.
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)
# For the page alone, and behind the key.
list_routes = APIRouter(include_in_schema=False)
# Read once: a request can then name only these files, and waits for no disk or thread.
_FILES = {path.name: path.read_bytes() for path in STATIC.iterdir() if path.suffix in MEDIA_TYPES}


@router.api_route("/", methods=["GET", "HEAD"])
@router.api_route("/static/{name}", methods=["GET", "HEAD"])
async def static(request: Request) -> Response:
    if (name := request.path_params.get("name", "index.html")) not in _FILES:
        raise HTTPException(404)
    return Response(_FILES[name], media_type=MEDIA_TYPES[Path(name).suffix], headers=HEADERS)


@list_routes.post("/page/rows")
async def rows(request: Request) -> Response:
    query, _ = read_query(FileQuery, request.query_params)
    return Response(
        await _in_worker(request, read_list, query.name, query.text_column or None), media_type=JSON
    )


@list_routes.post("/page/csv")
async def csv(request: Request) -> Response:
    return Response(await _in_worker(request, write_list), media_type="text/csv")


async def _in_worker(request: Request, function: Callable[..., bytes], *arguments: str | None) -> bytes:
    service: Service = request.app.state.service
    with Ticket(service.admission, bulk=True) as ticket:
        body = await receive_body(request, ticket, media_types=None)
        task = Task(function, (service.tasks, body, *arguments), len(body.data), slow=True)
        (answer,) = await service.run(request, [task])
    return answer
