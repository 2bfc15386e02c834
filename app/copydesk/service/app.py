"""The FastAPI application of the front process."""

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from copydesk.service import classify, openapi, page, status
from copydesk.service.auth import require_key
from copydesk.service.middleware import Linger, Observe, shed
from copydesk.service.responses import handle_errors
from copydesk.service.state import Service


def create_app(service: Service) -> FastAPI:
    settings = service.settings
    app = FastAPI(
        title="Copydesk",
        version=status.VERSION,
        description=openapi.DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        # Behind a proxy, a redirect would name the wrong scheme.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own telemetry would export the input of requests that fail.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = service
    handle_errors(app)

    key = settings.api_key
    for router in (classify.router, status.router, page.list_routes):
        app.include_router(
            router,
            dependencies=[require_key(key.get_secret_value())] if key else None,
            responses=openapi.errors(401) if key else None,
        )
    app.include_router(status.probes)
    app.include_router(page.router)
    openapi.add_docs(app)

    # The last one added is the outermost.
    app.add_middleware(shed, admission=service.admission)
    app.add_middleware(Observe)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    app.add_middleware(Linger)
    return app
