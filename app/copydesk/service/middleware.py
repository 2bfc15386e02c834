"""What happens around every request."""

import asyncio
import contextlib
import re
import secrets
import time
from types import SimpleNamespace
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from copydesk.errors import CopydeskError
from copydesk.scoring.failures import as_bug
from copydesk.service.admission import Admission, queue_full
from copydesk.service.logs import event, request_id
from copydesk.service.metrics import REQUESTS, SECONDS
from copydesk.service.responses import error_response

# A caller's own id goes into the log and a header, so it must be plain.
REQUEST_ID = re.compile(r"[\w.:=-]{1,128}", re.ASCII)
# These are asked for every few seconds, and would drown the log.
QUIET_ROUTES = ("/health", "/ready", "/metrics")
LINGER_SECONDS = 5
_SINGLE = ("POST", "/classify")


class Observe:
    """Gives each request an id, a log line and its metrics, and answers a bug in the usual error shape."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        offered = Headers(scope=scope).get("x-request-id", "")
        own_id = offered if REQUEST_ID.fullmatch(offered) else secrets.token_hex(8)
        token = request_id.set(own_id)
        # Routes and error handlers add to the log line here.
        notes: dict[str, Any] = scope["state"].setdefault("notes", {})
        status = 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", own_id.encode())]
            await send(message)

        try:
            await self.app(scope, receive, send_with_id)
        except asyncio.CancelledError:
            # uvicorn cancels what outlasts the time for stopping, and would answer in plain text.
            if not status:
                refusal = CopydeskError("shutting_down", "The service stopped before it finished. Try again.")
                await error_response(refusal)(scope, receive, send_with_id)
        except Exception as error:
            failure = error_response(as_bug(error))
            if not status:
                await failure(scope, receive, send_with_id)
        finally:
            seconds = time.perf_counter() - started
            # The route's pattern, since a caller's own path and query could hold anything.
            route = getattr(scope.get("route"), "path", "other")
            REQUESTS.labels(route, status).inc()
            SECONDS.labels(route).observe(seconds)
            if route not in QUIET_ROUTES or status != 200:
                ms = round(seconds * 1000, 1)
                event("request", method=scope["method"], route=route, status=status, ms=ms, **notes)
            request_id.reset(token)


def shed(app: ASGIApp, admission: Admission) -> ASGIApp:
    """Refuses single articles while their queue is full, before the cost of routing. They come fastest."""

    async def shedding(scope: Scope, receive: Receive, send: Send) -> None:
        if admission.requests >= admission.max_requests and (scope["method"], scope["path"]) == _SINGLE:
            scope["route"], scope["state"]["notes"]["error"] = SimpleNamespace(path="/classify"), "queue_full"
            await error_response(queue_full())(scope, receive, send)
        else:
            await app(scope, receive, send)

    return shedding


class Linger:
    """After a refusal, discards the rest of the body for a moment before the connection can close.

    Closing on unread data resets the connection, and a client that is still sending loses the answer.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = True

        async def receive_and_note() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def send_and_linger(message: Message) -> None:
            if unread and message["type"] == "http.response.body" and not message.get("more_body"):
                await send({**message, "more_body": True})
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LINGER_SECONDS):
                        while unread:
                            await receive_and_note()
                message = {"type": "http.response.body"}
            await send(message)

        if scope["method"] == "POST":
            await self.app(scope, receive_and_note, send_and_linger)
        else:
            await self.app(scope, receive, send)
