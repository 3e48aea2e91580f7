"""The application: the routes, the OpenAPI document and the table's files, behind the edge."""

from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from ...domain.errors import Refused
from . import openapi, playing, streaming, upkeep  # noqa: F401  # pyright: ignore[reportUnusedImport]
from .edge import Edge
from .feeds import Feeds
from .problems import Rejected, problem
from .routes import ROUTES, endpoint
from .service import Service

Endpoint = Callable[[Request], Awaitable[Response]]
_WEB = Path(__file__).parent.parent / "web"
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(service: Service, feeds: Feeds, host: str, origins: Collection[str]) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)  # and so no docs page, which would use a CDN
    app.state.feeds = feeds
    paths: dict[str, dict[str, Endpoint]] = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method] = endpoint(service, route)
    paths["/openapi.json"] = {"GET": lambda _: service.in_thread(openapi.document)}
    for path, by_method in sorted(paths.items(), key=lambda item: not item[0].endswith("/commands")):
        app.router.add_route(path, _by_method(by_method), list(by_method))
    for file in _WEB.rglob("*"):
        if file.suffix in _MEDIA_TYPES:
            path = f"/{file.relative_to(_WEB).as_posix()}"
            for each in (path, "/") if path == "/index.html" else (path,):
                app.router.add_route(each, _serving(file), ["GET"])
    app.add_exception_handler(HTTPException, _no_route)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    app.add_middleware(Edge, host, origins)
    return app


def _by_method(endpoints: dict[str, Endpoint]) -> Endpoint:
    """One route for a path, so that a 405 lists all of its methods."""

    async def dispatch(request: Request) -> Response:
        return await endpoints["GET" if request.method == "HEAD" else request.method](request)

    return dispatch


def _serving(file: Path) -> Endpoint:
    async def serve(request: Request) -> Response:
        return FileResponse(file, media_type=_MEDIA_TYPES[file.suffix])

    return serve


async def _no_route(request: Request, error: Exception) -> Response:
    hint = "/openapi.json lists the routes."
    if isinstance(error, HTTPException) and error.status_code == 405:
        message = f"This route does not take {request.method}."
        return problem(Rejected("invalid", message, hint, status=405, headers=error.headers))
    return problem(Refused("not-found", "There is no such route.", hint))
