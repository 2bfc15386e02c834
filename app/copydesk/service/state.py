"""The parts of a running service that its routes share."""

import asyncio
from collections.abc import Sequence
from typing import Any

from prometheus_client import REGISTRY
from starlette.requests import Request

from copydesk.scoring.backlog import Task
from copydesk.scoring.failures import value_of
from copydesk.scoring.pool import WorkerPool
from copydesk.service.admission import Admission
from copydesk.service.metrics import LoadCollector
from copydesk.service.responses import CLIENT_GONE
from copydesk.service.settings import Settings
from copydesk.service.tasks import Tasks


class Service:
    def __init__(self, settings: Settings, tasks: Tasks, pool: WorkerPool) -> None:
        self.settings, self.tasks, self.pool = settings, tasks, pool
        self.admission = Admission(max_requests=settings.queue_requests, max_bytes=settings.queue_bytes)
        REGISTRY.register(LoadCollector(pool, self.admission))

    async def run(self, request: Request, tasks: Sequence[Task]) -> list[Any]:
        """The values of a request's tasks, in order. Those that wait are dropped if the client goes away."""

        async def watch_client() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            for task in tasks:
                task.settle(CLIENT_GONE)

        self.pool.schedule(tasks)
        watching = asyncio.create_task(watch_client())
        try:
            return [value_of(await asyncio.wrap_future(task.outcome)) for task in tasks]
        except BaseException:
            self.pool.abandon(tasks)
            raise
        finally:
            watching.cancel()
