"""The page at /, served from the package with no build step and no request to another host."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

STATIC = Path(__file__).with_name("static")
# Not left to `mimetypes`, which follows the host's settings: a browser refuses a module of the wrong type.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # After an upgrade, a browser must not mix old scripts with new ones.
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)
# Read once: a request can then name only these files, and waits for no disk or thread.
_FILES = {path.name: path.read_bytes() for path in STATIC.iterdir() if path.suffix in MEDIA_TYPES}


@router.api_route("/", methods=["GET", "HEAD"])
@router.api_route("/static/{name}", methods=["GET", "HEAD"])
async def static(request: Request) -> Response:
    if (name := request.path_params.get("name", "index.html")) not in _FILES:
        raise HTTPException(404)
    return Response(_FILES[name], media_type=MEDIA_TYPES[Path(name).suffix], headers=HEADERS)
