"""The OpenAPI document, and /docs to try it on.

The routes parse their own queries and workers parse the bodies, so FastAPI is told of both here.
"""

from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from copydesk.service import schemas
from copydesk.service.responses import ERRORS

DESCRIPTION = (
    "A calibrated probability that a news article is fake, which kind of fake it is, and why. Copydesk reads "
    "how a text is written and does not check facts. The example texts are model-written."
)
# The salad was sampled from a smoothed bigram model of model-written news.
_EXAMPLES = Path(__file__).with_name("examples")
STORY, SALAD = ((_EXAMPLES / name).read_text("utf-8").strip() for name in ("story.txt", "salad.txt"))


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": schemas.ErrorResponse, "description": ERRORS[status][0]} for status in statuses}


def _operation(query: type[schemas.OptionFields], bodies: dict[str, Any], **answer: Any) -> dict[str, Any]:
    parameters = [
        {"name": name, "in": "query", "required": query.model_fields[name].is_required(), "schema": field}
        | {"description": field["description"]}
        for name, field in query.model_json_schema()["properties"].items()
    ]
    return {
        "responses": {200: answer, **errors(400, 408, 413, 415, 422, 429, 503)},
        "openapi_extra": {"parameters": parameters, "requestBody": {"required": True, "content": bodies}},
    }


def _body(model: str | None = None, **examples: Any) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{model}"} if model else {"type": "string"}
    return {"schema": schema, "examples": {name: {"value": value} for name, value in examples.items()}}


_EXPLAINED = {"text": SALAD, "checks": ["ngram"], "explain": True}
_ARTICLE = {
    "application/json": _body("Article", story={"id": "a1", "text": STORY}, word_salad=_EXPLAINED),
    "text/plain": _body(story=STORY),
    "text/html": _body(story=f"<html><body><nav>Home</nav><article><p>{STORY}</p></article></body></html>"),
}
_TWO = {"articles": [{"id": 1, "text": STORY}, {"id": 2, "text": SALAD}], "threshold": 0.9}
_BATCH = {"application/json": _body("Batch", two=_TWO)}
_FILE = {
    "text/csv": _body(table=f'desk,text\nlocal,"{STORY}"\nwire,"{SALAD}"\n'),
    "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
}
CLASSIFY = _operation(schemas.ArticleQuery, _ARTICLE, model=schemas.Verdict)
CLASSIFY_BATCH = _operation(schemas.OptionFields, _BATCH, model=schemas.BatchResults)
CLASSIFY_FILE = _operation(schemas.FileQuery, _FILE, model=schemas.FileResults, content={"text/csv": _body()})


def add_docs(app: FastAPI) -> None:
    """Once the routes are in: complete the document, and serve Swagger UI from this host alone."""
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

    models = app.openapi()["components"]["schemas"]
    models["Article"] = schemas.ArticleRequest.model_json_schema()
    models["Batch"] = schemas.BatchRequest.model_json_schema()
    models["Batch"]["properties"]["articles"]["items"] = _body("Article")["schema"]
