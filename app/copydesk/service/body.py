"""Receiving a request's body, within the limits on its size, its pace and the queue."""

import asyncio
import io
from collections.abc import Collection
from email.message import Message

from starlette.requests import Request

from copydesk.errors import InputError
from copydesk.service.admission import Ticket
from copydesk.service.parsing import Body
from copydesk.service.settings import Settings

# A client must send this much, or the rest, in each COPYDESK_READ_SECONDS.
PROGRESS_BYTES = 64 << 10


async def receive_body(request: Request, ticket: Ticket, *, media_types: Collection[str] | None) -> Body:
    """The whole body, with its place in the queue. None for `media_types` accepts any."""
    settings: Settings = request.app.state.service.settings
    header = Message()
    header["content-type"] = content_type = request.headers.get("content-type", "")
    media_type = content_type.partition(";")[0].strip().lower()
    if remedy := _remedy(media_type, media_types, request.headers.get("content-encoding", "identity")):
        raise InputError("unsupported_media_type", remedy)
    declared = int(request.headers.get("content-length", 0))
    _limit_size(declared, settings)
    ticket.expect(declared)
    try:
        body = Body(await _read(request, ticket, settings), media_type, header.get_content_charset())
    except TimeoutError:
        raise InputError("request_timeout", f"The body stalled for {settings.read_seconds:g} s.") from None
    ticket.accept(len(body.data))
    return body


async def _read(request: Request, ticket: Ticket, settings: Settings) -> bytes:
    body, next_mark = io.BytesIO(), PROGRESS_BYTES
    async with asyncio.timeout(settings.read_seconds) as timeout:
        async for data in request.stream():
            size = body.tell() + len(data)
            _limit_size(size, settings)
            ticket.hold(size)
            body.write(data)
            if size >= next_mark:
                next_mark = size + PROGRESS_BYTES
                timeout.reschedule(asyncio.get_running_loop().time() + settings.read_seconds)
    return body.getvalue()


def _limit_size(size: int, settings: Settings) -> None:
    if size > settings.max_body_bytes:
        raise InputError(
            "body_too_large",
            f"This body has at least {size:,} bytes and the limit is {settings.max_body_bytes:,}. "
            "Split it, or raise COPYDESK_MAX_BODY_BYTES.",
        )


def _remedy(media_type: str, accepted: Collection[str] | None, encoding: str) -> str | None:
    if accepted is not None and media_type not in accepted:
        return (
            f"The Content-Type is {media_type!r:.80} but must be {' or '.join(accepted)}. "
            "With curl, add -H 'Content-Type: application/json'. Files go to /classify/file."
        )
    if media_type == "multipart/form-data":
        return "Send the file itself, not a form. With curl, use --data-binary @FILE."
    return None if encoding.lower() == "identity" else "Send the body as it is, without a Content-Encoding."
