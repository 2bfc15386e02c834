"""The one shape of an error, and the HTTP status of each code."""

import json
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from copydesk.errors import BundleError, CopydeskError
from copydesk.service.logs import log_if_bug

# What each status means, and its codes. Any other code is a fault in the input's content.
ERRORS = {
    400: ("Malformed JSON, or bytes that are not in the declared charset.", "invalid_json invalid_encoding"),
    401: ("The bearer key is missing or wrong.", "unauthorized"),
    408: ("The body stopped arriving.", "request_timeout"),
    413: (
        "Over a limit.",
        "text_too_long batch_too_large body_too_large file_too_large too_many_values too_slow",
    ),
    415: ("Of a kind that is not read.", "unsupported_media_type unsupported_charset unsupported_format"),
    422: ("A missing, mistyped or unknown field, or a text that the bundle cannot judge.", ""),
    429: ("The queue is full. Retry-After tells when to try again.", "queue_full"),
    499: ("The client has gone. Only the log and the metrics see this.", "client_gone"),
    500: ("A bug.", "internal_error"),
    503: ("No worker can take it now.", "not_ready worker_failed shutting_down"),
}
STATUS = {code: status for status, (_, codes) in ERRORS.items() for code in codes.split()}
_CLOSE, _RETRY = {"Connection": "close"}, {"Retry-After": "1"}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: _CLOSE, 413: _CLOSE, 429: _RETRY, 503: _RETRY}
CLIENT_GONE = CopydeskError("client_gone", "The client closed the connection.")


def error_response(error: CopydeskError, status: int | None = None) -> Response:
    log_if_bug(error)
    status = status or STATUS.get(error.code, 503 if isinstance(error, BundleError) else 422)
    return Response(json.dumps({"error": error.to_dict()}), status, HEADERS.get(status), "application/json")


def handle_errors(app: FastAPI) -> None:
    """Make `app` give every refusal, its own and the framework's, in the one shape."""

    @app.exception_handler(ClientDisconnect)
    @app.exception_handler(CopydeskError)
    async def refusal(request: Request, cause: Exception) -> Response:
        error = cause if isinstance(cause, CopydeskError) else CLIENT_GONE
        request.state.notes["error"] = error.code
        return error_response(error)

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        message = f"{status.phrase}: {request.method} {request.scope['path']:.80}. /docs lists the routes."
        response = error_response(CopydeskError(status.name.lower(), message), status)
        response.headers.update(error.headers or {})
        return response
