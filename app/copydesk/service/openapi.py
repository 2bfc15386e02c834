"""The OpenAPI document, and /docs to try it on.

Workers parse the bodies, so FastAPI cannot learn them from the routes' signatures. They are described here.
"""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from copydesk.service.schemas import (
    ArticleRequest,
    BatchRequest,
    BatchResults,
    ErrorResponse,
    FileResults,
    Verdict,
)

DESCRIPTION = (
    "A calibrated probability that a news article is fake, which kind of fake it is, and why. Copydesk reads "
    "how a text is written and does not check facts. The example texts are model-written."
)
MEANINGS = {
    400: "Malformed JSON, or bytes that are not in the declared charset.",
    401: "The bearer key is missing or wrong.",
    408: "The body stopped arriving.",
    413: "Over a limit that /info gives.",
    415: "An unsupported media type, charset or file format.",
    422: "A missing, mistyped or unknown field, text without words, or a language that the bundle lacks.",
    429: "The queue is full. Retry-After tells when to try again.",
    503: "No worker can take it now.",
}

STORY = (
    "The harbour board voted on Tuesday to close the east quay for six weeks while divers repair its "
    "footings. Two fishing crews told the meeting that the closure falls in their busiest month, and asked "
    "for berths at the ferry pier. The harbour master said that she would answer them by Friday, once the "
    "ferry company had sent its summer timetable."
)
SALAD = (
    "The board voted to close the gap between the two countries have been in the first half of the year "
    "before the end of the world is not going to be able to get the job of the police said the man was a "
    "member of the most important thing is that the company has not yet been made in the last week of the "
    "season with a new law that would be the first time."
)


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": ErrorResponse, "description": MEANINGS[status]} for status in statuses}


def _operation(answer: dict[str, Any], content: dict[str, Any]) -> dict[str, Any]:
    return {
        "response_model": None,
        "responses": {200: answer, **errors(400, 408, 413, 415, 422, 429, 503)},
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


def _json(schema: str, **examples: Any) -> dict[str, Any]:
    return {
        "schema": {"$ref": f"#/components/schemas/{schema}"},
        "examples": {name: {"value": value} for name, value in examples.items()},
    }


def _text(example: str) -> dict[str, Any]:
    return {"schema": {"type": "string"}, "examples": {"story": {"value": example}}}


CLASSIFY = _operation(
    {"model": Verdict, "description": "The verdict."},
    {
        "application/json": _json(
            "Article",
            story={"id": "a1", "text": STORY},
            explained={"text": SALAD, "checks": ["ngram"], "prior": 0.5, "explain": True},
        ),
        "text/plain": _text(STORY),
        "text/html": _text(f"<html><body><nav>Home</nav><article><p>{STORY}</p></article></body></html>"),
    },
)
CLASSIFY_BATCH = _operation(
    {"model": BatchResults, "description": "A verdict or an error for each article."},
    {
        "application/json": _json(
            "Batch", two={"articles": [{"id": 1, "text": STORY}, {"id": 2, "text": SALAD}], "threshold": 0.9}
        )
    },
)
CLASSIFY_FILE = _operation(
    {
        "model": FileResults,
        "description": "Each row, and its verdict or error. With format=csv, one table of both.",
        "content": {"text/csv": {"schema": {"type": "string"}}},
    },
    {
        "text/csv": _text(f'desk,text\nlocal,"{STORY}"\nwire,"{SALAD}"\n'),
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    },
)


def add_docs(app: FastAPI) -> None:
    """Complete the document, and serve Swagger UI from this host alone."""
    make_document = app.openapi

    def document() -> dict[str, Any]:
        if app.openapi_schema is None:
            bodies = {
                "Article": ArticleRequest.model_json_schema(),
                "Batch": BatchRequest.model_json_schema(),
            }
            bodies["Batch"]["properties"]["articles"]["items"] = {"$ref": "#/components/schemas/Article"}
            make_document()["components"]["schemas"].update(bodies)
        return make_document()

    app.openapi = document  # type: ignore[method-assign]
    app.mount("/swagger", StaticFiles(packages=[("fastapi_swagger", "resources")]))

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        # Relative addresses also work behind a proxy that adds a prefix.
        return get_swagger_ui_html(
            title="Copydesk API",
            openapi_url="openapi.json",
            swagger_js_url="swagger/swagger-ui-bundle.js",
            swagger_css_url="swagger/swagger-ui.css",
            swagger_favicon_url="swagger/favicon-32x32.png",
            swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        )
