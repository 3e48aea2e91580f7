"""A route is declared once. Its endpoint and its part of the OpenAPI document both come from that."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from tempfile import TemporaryFile
from typing import Any, BinaryIO, TypeVar, cast, get_args

from pydantic_core import from_json, to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ...domain.commands import summary_of
from ...domain.errors import Refused
from ...domain.model import Model
from ...domain.names import listed
from ...domain.validation import validated
from .problems import Rejected, problem
from .seat import Seat
from .service import Service
from .tokens import Grant, Role

EVERYONE: tuple[Role, ...] = get_args(Role)
SENDERS: tuple[Role, ...] = ("admin", "gm", "player")
KEEPERS: tuple[Role, ...] = ("admin", "gm")
ADMINS: tuple[Role, ...] = ("admin",)
CAMPAIGN = "/campaigns/{campaign}"
JSON = "application/json"
Handler = TypeVar("Handler", bound=Callable[["Visit"], Any])
log = logging.getLogger("scvmledger.server")


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    name: str  # the operation's id
    summary: str
    handle: Callable[["Visit"], Any]  # gives the reply, or a whole `Response`; it runs in a thread
    roles: tuple[Role, ...] = EVERYONE
    parameters: type[Model] | None = None  # of the query string, and of the path after the campaign
    body: Any = None  # the type of a JSON body
    upload: bool = False  # the body is a file
    reply: Any = None
    status: int = 200
    media_types: tuple[str, ...] = (JSON,)
    headers: tuple[str, ...] = ()
    tickets: bool = False
    long: bool = False  # it reads the whole campaign

    @cached_property
    def parameter_kinds(self) -> dict[str, str | None]:
        """Which parameters are an `array`, given by repeating them, and which an `object`, given as JSON."""
        properties: Any = (self.parameters or Model).model_json_schema()["properties"]
        return {name: schema.get("anyOf", [schema])[0].get("type") for name, schema in properties.items()}


ROUTES: list[Route] = []


def route(method: str, path: str, **traits: Any) -> Callable[[Handler], Handler]:
    """Declare a handler as a route. Its docstring is the summary."""

    def register(handle: Handler) -> Handler:
        ROUTES.append(Route(method, path, handle.__name__, summary_of(handle), handle, **traits))
        return handle

    return register


@dataclass(slots=True)
class Visit:
    """A request whose token has been let in."""

    service: Service
    route: Route
    request: Request
    grant: Grant
    _seat: Seat | None
    content: bytes = b""
    file: BinaryIO | None = None

    @property
    def seat(self) -> Seat:
        return cast(Seat, self._seat)

    def json(self) -> Any:
        return _parsed(self.content.removeprefix(b"\xef\xbb\xbf"), "The body")

    def body(self) -> Any:
        if not isinstance(sent := self.json(), dict):
            raise Refused("invalid", "The body must be a JSON object.")
        return validated(self.route.body, cast(dict[str, Any], sent), "the body")

    def sent_parameters(self) -> dict[str, Any]:
        query, sent = self.request.query_params, dict[str, Any]()
        for name in query:
            kind, values = self.route.parameter_kinds.get(name), query.getlist(name)
            if kind != "array" and len(values) > 1:
                raise Refused("invalid", f"`{name[:100]}` is given more than once.")
            one = _parsed(values[0], f"`{name}`") if kind == "object" else values[0]
            sent[name] = values if kind == "array" else one
        return sent | {name: value for name, value in self.request.path_params.items() if name != "campaign"}

    def parameters(self) -> Any:
        return validated(cast(type[Model], self.route.parameters), self.sent_parameters(), "the query")


def _parsed(text: bytes | str, what: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise Refused("too-large", f"{what} is nested too deep.") from None
        raise Rejected("invalid", f"{what} is not JSON: {error}.", status=400) from None


async def _receive(request: Request, limit: int, keep: Callable[[bytes], object]) -> None:
    size = int(request.headers.get("content-length", 0))
    if size <= limit:
        size = 0
        async for chunk in request.stream():
            if (size := size + len(chunk)) > limit:
                break
            keep(chunk)
    if size > limit:
        hint = "The server's `--limit` option raises that."
        raise Refused("too-large", f"The body may have {limit:,} bytes at most.", hint)


def endpoint(service: Service, route: Route) -> Callable[[Request], Awaitable[Response]]:
    """All that touches the store happens in one trip to a thread, because each trip has its price."""

    def admit(request: Request) -> Visit:
        grant = service.grant(request, tickets=route.tickets)
        if grant.role not in route.roles:
            raise Refused("forbidden", f"This needs the role {listed(route.roles, 'or')}, not {grant.role}.")
        campaign = request.path_params.get("campaign")
        return Visit(service, route, request, grant, service.seat(grant, campaign) if campaign else None)

    def reply(visit: Visit) -> Response:
        result = route.handle(visit)
        if isinstance(result, Response):
            return result
        if route.reply is None:
            return Response(status_code=route.status)
        return Response(to_json(result), route.status, media_type=JSON)

    def admit_and_reply(request: Request, content: bytes) -> Response:
        visit = admit(request)
        visit.content = content
        return reply(visit)

    async def respond(request: Request) -> Response:
        if route.upload:
            visit = await service.in_thread(admit, request)  # before a stranger can fill the disk
            with TemporaryFile() as visit.file:
                await _receive(request, service.limits.upload, visit.file.write)
                visit.file.seek(0)
                return await service.in_thread(reply, visit)
        if route.long:
            return await service.in_turn(reply, await service.in_thread(admit, request))
        chunks: list[bytes] = []
        if route.body:
            await _receive(request, service.limits.body, chunks.append)
        return await service.in_thread(admit_and_reply, request, b"".join(chunks))

    async def guarded(request: Request) -> Response:
        try:
            return await respond(request)
        except (Refused, Rejected) as error:
            if error.code == "storage":  # its message names the server's files
                log.error("%s", error.message)
                error.message = error.message.replace(service.ledger.location, "The ledger")
            return problem(error)
        except ClientDisconnect:
            return problem(Rejected("invalid", "The body was cut short.", status=400))
        except Exception:
            log.exception("%s %s failed", route.method, route.path)  # not the URL, which may hold a ticket
            hint = "Its log says why. With a `key`, a command can be sent again safely."
            return problem(Rejected("internal", "The server failed.", hint))

    return guarded
