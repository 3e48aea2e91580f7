"""What every request passes first: the Host and Origin checks. And what every response carries."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...domain.errors import Refused
from .problems import problem

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def origin_of(text: str) -> str:
    """An origin as a browser sends it, from one as a person writes it."""
    try:
        url = urlsplit(text.strip().lower())
        whole = url.scheme and url.hostname and (url.port or not url.netloc.endswith(":"))
    except ValueError:
        url, whole = urlsplit(""), False
    if not whole or url.path.strip("/") or url.query or url.fragment or "*" in text or "@" in text:
        hint = "Write it as SCHEME://HOST or SCHEME://HOST:PORT, with no path or wildcard."
        raise Refused("invalid", f"{text!r} is not an origin.", hint)
    return f"{url.scheme}://{url.netloc.removesuffix(_USUAL_PORTS.get(url.scheme, ''))}"


def _name_in(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


class Edge:
    """A name that someone else controls could be pointed at this server, but an address cannot."""

    def __init__(self, app: ASGIApp, host: str, origins: Collection[str]) -> None:
        self._app = app
        self._origins = frozenset(origins)
        given = (host.lower(), *(urlsplit(origin).hostname for origin in origins))
        self._names = frozenset({"localhost", "127.0.0.1", *given})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        refusal = self._refusal(dict(scope["headers"])) if scope["type"] == "http" else None
        await (problem(refusal) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, headers: dict[bytes, bytes]) -> Refused | None:
        host = headers.get(b"host", b"").decode("latin-1").lower()
        if (name := _name_in(host)) not in self._names and not _is_address(name):
            hint = "Use its address, or start it with an --origin that has this name."
            return Refused("forbidden", f"This server does not answer to the name {name[:100]!r}.", hint)
        if (sent := headers.get(b"origin")) is None:
            return None
        origin = sent.decode("latin-1").lower()
        if origin in self._origins or origin.partition("://")[2] == host:
            return None
        hint = "Start the server with that --origin."
        return Refused("forbidden", f"Pages from {origin[:100]!r} may not use this server.", hint)
