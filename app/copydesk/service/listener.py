"""The listening socket. It drops clients whose headers stall or that read no answer, which uvicorn does not."""

import asyncio
import contextlib
import socket
from typing import Any
from weakref import WeakValueDictionary

from starlette.types import ASGIApp, Receive, Scope, Send


class ClientSocket(socket.socket):
    read_seconds: float
    requests = 0
    stall: asyncio.TimerHandle | None = None

    def recv(self, size: int, flags: int = 0) -> bytes:
        self.expect_headers()
        return super().recv(size, flags)

    def close(self) -> None:
        self.stop_the_clock()
        super().close()

    def expect_headers(self) -> None:
        if not self.requests and not self.stall:
            self.stall = asyncio.get_running_loop().call_later(self.read_seconds, self._drop)

    def stop_the_clock(self) -> None:
        if self.stall:
            self.stall.cancel()
            self.stall = None

    def _drop(self) -> None:
        with contextlib.suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)


class Listener(socket.socket):
    def __init__(self, host: str, port: int, *, read_seconds: float) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__(fileno=socket.create_server((host, port), family=family).detach())
        host, port = self.getsockname()[:2]
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._read_seconds = read_seconds
        self._clients: WeakValueDictionary[Any, ClientSocket] = WeakValueDictionary()

    def accept(self) -> tuple[socket.socket, Any]:
        plain, address = super().accept()
        client = ClientSocket(fileno=plain.detach())
        self._clients[address[:2], client.getsockname()[:2]] = client
        # Without it, an answer waits 40 ms.
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(self._read_seconds * 1000))
        client.read_seconds = self._read_seconds
        client.expect_headers()
        return client, address

    def watching(self, app: ASGIApp) -> ASGIApp:
        """`app`, wrapped so that a client's clock stands still from the end of its headers to its answer."""

        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            if client := self._clients.get((scope["client"], scope["server"])):
                client.stop_the_clock()
                client.requests += 1
            try:
                await app(scope, receive, send)
            finally:
                if client:
                    client.requests -= 1

        return watched
