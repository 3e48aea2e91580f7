"""Running the server: the socket, the GM's link, and a clean end."""

import errno
import logging
import os
import signal
import socket
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from ...domain.errors import Refused
from ..ledger import Ledger
from .app import create_app
from .edge import origin_of
from .feeds import Feeds
from .limits import Limits
from .service import Service
from .tokens import Issued, NewToken

_SECONDS_TO_FINISH = 3  # for replies to go out; work on the store is waited for however long it takes
_SECONDS_TO_KEEP_ALIVE = 75  # longer than clients do, so that it is they who close an idle connection
_SECONDS_BETWEEN_SETTLINGS = 2
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            hint = "Stop what is using it, or give another --port."
            raise Refused("unavailable", f"Port {port} is taken.", hint) from None
        cause = os.strerror(number) if number and number > 0 else "No such host"
        hint = "--host is an address of this machine."
        raise Refused("unavailable", f"Cannot listen on {host}, port {port}: {cause}.", hint) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def run(app: ASGIApp, listening: socket.socket, before_stopping: Callable[[], None] = lambda: None) -> None:
    """Serve until SIGINT or SIGTERM. There is no access log, because a stream's URL holds its ticket."""

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            before_stopping()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_SECONDS_TO_KEEP_ALIVE,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    Server(config).run([listening])


@contextmanager
def _settling(ledger: Ledger) -> Generator[None]:
    """Keeps the ledger's one file up to date, for whoever copies it while the server runs."""
    stopped = threading.Event()

    def settle() -> None:
        while not stopped.wait(_SECONDS_BETWEEN_SETTLINGS):
            with suppress(Refused):
                ledger.store().settle()

    thread = threading.Thread(target=settle, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def serve(
    ledger: Ledger,
    campaign: str | None,
    host: str,
    port: int,
    origins: Sequence[str],
    limits: Limits,
    announce: Callable[[str, Issued], None],
) -> None:
    """`announce` is told the URL and a token that lasts as long as the server.

    That is a gm's where one campaign is meant, and otherwise an admin's.
    """
    origins = [origin_of(origin) for origin in origins]
    role = "gm" if campaign or len(ledger.campaigns()) == 1 else "admin"
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises it again once it has stopped
    service = Service(ledger, limits)
    feeds = Feeds(service)
    app = create_app(service, feeds, host, origins)
    with listen(host, port) as listening:
        shown, port = _EVERY_ADDRESS.get(host, host), listening.getsockname()[1]
        url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
        new = NewToken(role=role, name="GM", campaign=campaign)
        issued = service.tokens.create(new, server=f"{socket.gethostname()} {url}")
        try:
            with suppress(KeyboardInterrupt), _settling(ledger):
                announce(url, issued)
                run(app, listening, feeds.close)
        finally:
            service.close()
            service.tokens.revoke(issued.id)
