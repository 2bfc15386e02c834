"""The routes that tell how the service is."""

from importlib.metadata import version

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from copydesk.errors import CopydeskError
from copydesk.model.options import FEW_WORDS
from copydesk.scoring.backlog import Task
from copydesk.service.openapi import errors
from copydesk.service.schemas import Info, Status
from copydesk.service.state import Service

VERSION = version("copydesk")

probes = APIRouter(tags=["Status"])
router = APIRouter(tags=["Status"])


@probes.head("/health", include_in_schema=False)
@probes.get("/health")
async def health() -> Status:
    """The process is alive."""
    return Status(status="alive")


@probes.head("/ready", include_in_schema=False)
@probes.get("/ready", responses=errors(503))
async def ready(request: Request) -> Status:
    """A worker has the bundle loaded and warm, and the service is not stopping."""
    if request.app.state.server.should_exit:
        raise CopydeskError("shutting_down", "The service is stopping.")
    if not request.app.state.service.pool.ready:
        raise CopydeskError("not_ready", "The bundle is loading.")
    return Status(status="ready")


@router.get("/info")
async def info(request: Request) -> Info:
    """The bundle, its languages and kinds, the defaults and the limits."""
    service: Service = request.app.state.service
    # During start-up, wait for the first worker like any other request.
    if not service.pool.loaded.done():
        await service.run(request, [Task(service.tasks.bundle.info)])
    return Info(
        **service.pool.loaded.result(),
        version=VERSION,
        few_words=FEW_WORDS,
        workers=service.settings.workers,
        limits=service.settings.model_dump(include={"max_chars", "max_batch", "max_body_bytes"}),
    )


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics() -> Response:
    """Prometheus metrics."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
