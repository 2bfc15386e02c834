"""Starting and stopping the service."""

import contextlib
import gc
import os
import resource
import signal
import sys

import uvicorn

from copydesk.errors import CopydeskError
from copydesk.scoring.pool import WorkerPool
from copydesk.scoring.rows import PinnedBundle
from copydesk.service.app import create_app
from copydesk.service.listener import Listener
from copydesk.service.logs import event, start_logging
from copydesk.service.settings import Settings
from copydesk.service.state import Service
from copydesk.service.tasks import Tasks

# Longer than the 60 s that proxies keep an idle connection, so that they never reuse one as it closes.
KEEP_ALIVE_SECONDS = 65
MAX_HEADER_BYTES = 64 << 10


def run(settings: Settings) -> None:
    """Serve until SIGTERM or Ctrl+C. Raises CopydeskError if the address or the bundle cannot be used."""
    start_logging()
    # As a container's first process, we would otherwise ignore the signal.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # Workers parse what strangers send, and have no use for the key.
    os.environ.pop("COPYDESK_API_KEY", None)
    # Out of descriptors, often at 1,024, a crowd of clients would get resets in place of 429.
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    bundle = PinnedBundle.at(settings.bundle, max_chars=settings.max_chars)
    tasks = Tasks(bundle, settings.workers, settings.max_batch, settings.max_body_bytes)
    limit = settings.task_seconds
    with _listen(settings) as listener, WorkerPool(tasks.workers, tasks.warm_up, limit, event) as pool:
        details = {"bundle": bundle.name, "workers": settings.workers, "key": bool(settings.api_key)}
        pool.loaded.add_done_callback(lambda _: event("ready", url=listener.url, **details))
        _serve(Service(settings, tasks, pool), listener)
    if pool.failure.done():
        raise pool.failure.result()
    event("stopped")


def _listen(settings: Settings) -> Listener:
    try:
        return Listener(settings.host, settings.port, read_seconds=settings.read_seconds)
    except OSError as error:
        raise CopydeskError(
            "cannot_listen",
            f"Cannot listen on {settings.host} port {settings.port}: {error.strerror}. "
            "Choose another address with --host and --port, or COPYDESK_HOST and COPYDESK_PORT.",
        ) from None


def _serve(service: Service, listener: Listener) -> None:
    app = create_app(service)
    config = uvicorn.Config(
        listener.watching(app),
        # httptools has no limit on headers, and loses the body of a request that offers HTTP/2, as Java's do.
        http="h11",
        h11_max_incomplete_event_size=MAX_HEADER_BYTES,
        # uvloop would bypass the listener's methods.
        loop="asyncio",
        ws="none",
        lifespan="off",
        # uvicorn would read this from WEB_CONCURRENCY.
        workers=1,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_lame_duck=service.settings.drain_seconds,
        timeout_graceful_shutdown=service.settings.shutdown_seconds,
    )
    app.state.server = server = uvicorn.Server(config)

    def stop(*_: object) -> None:
        server.should_exit = True

    # uvicorn raises the signal again once it has stopped, which must not turn a clean stop into a failure.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    service.pool.failure.add_done_callback(stop)
    # A full collection over everything that was imported would hold up the probes.
    gc.freeze()
    server.run([listener])
