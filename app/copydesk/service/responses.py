"""The one shape of an error, and the HTTP status of each code."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from copydesk.errors import BundleError, CopydeskError
from copydesk.service.logs import log_if_bug
from copydesk.service.schemas import field_error

# Any other code is a fault in the input's content: 422.
CODES = {
    400: ("invalid_json", "invalid_encoding"),
    401: ("unauthorized",),
    408: ("request_timeout",),
    413: (
        "text_too_long",
        "batch_too_large",
        "body_too_large",
        "file_too_large",
        "too_many_values",
        "too_slow",
    ),
    415: ("unsupported_media_type", "unsupported_charset", "unsupported_format"),
    429: ("queue_full",),
    # nginx's status for a client that has gone. Only the log and the metrics see it.
    499: ("client_gone",),
    500: ("internal_error",),
    503: ("not_ready", "worker_failed", "shutting_down"),
}
STATUS = {code: status for status, codes in CODES.items() for code in codes}
HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    413: {"Connection": "close"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
CLIENT_GONE = CopydeskError("client_gone", "The client closed the connection.")


def error_response(
    error: CopydeskError, *, status: int | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    status = status or STATUS.get(error.code, 503 if isinstance(error, BundleError) else 422)
    content = json.dumps({"error": error.to_dict()})
    return Response(content, status, headers or HEADERS.get(status), media_type="application/json")


def handle_errors(app: FastAPI) -> None:
    """Make `app` give every refusal, its own and the framework's, in the one shape."""

    @app.exception_handler(CopydeskError)
    async def refusal(request: Request, error: CopydeskError) -> Response:
        request.state.notes["error"] = error.code
        log_if_bug(error)
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def bad_query(request: Request, error: RequestValidationError) -> Response:
        return await refusal(request, field_error(error.errors(), skip=1))

    @app.exception_handler(ClientDisconnect)
    async def client_gone(request: Request, error: ClientDisconnect) -> Response:
        return await refusal(request, CLIENT_GONE)

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        message = f"{status.phrase}: {request.method} {request.scope['path']:.80}. /docs lists the routes."
        return error_response(
            CopydeskError(status.name.lower(), message), status=status, headers=error.headers
        )
