"""What the routes share: the ledger, its tokens and limits, and the threads that wait on the store."""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.requests import Request

from ...domain.errors import Refused
from ...domain.names import folded
from ..game import Game
from ..ledger import Ledger
from .limits import Limits, Meter
from .problems import Rejected
from .seat import Seat
from .tokens import Grant, Tokens

Result = TypeVar("Result")
_THREADS, _THREADS_FOR_LONG_READS = 32, 2


class Service:
    def __init__(self, ledger: Ledger, limits: Limits) -> None:
        self.ledger = ledger
        self.limits = limits
        self.tokens = Tokens(ledger)
        self._meter = Meter(limits.rate)
        self._games: dict[str, Game] = {}  # a campaign keeps its id for good
        self._threads = ThreadPoolExecutor(_THREADS, "scvm")
        self._long_reads = ThreadPoolExecutor(_THREADS_FOR_LONG_READS, "scvm-long")

    def in_thread(self, work: Callable[..., Result], *arguments: Any) -> "asyncio.Future[Result]":
        return asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    def in_turn(self, work: Callable[..., Result], *arguments: Any) -> "asyncio.Future[Result]":
        """For what reads a whole campaign, so that a queue of those holds up no command."""
        return asyncio.get_running_loop().run_in_executor(self._long_reads, work, *arguments)

    def close(self) -> None:
        """Wait for the commands that are under way."""
        self._long_reads.shutdown(wait=False, cancel_futures=True)
        self._threads.shutdown(cancel_futures=True)

    def grant(self, request: Request, *, tickets: bool = False) -> Grant:
        """Whose request this is, counted against their rate. Strangers are counted by address."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        hint = "Send `Authorization: Bearer TOKEN`. `scvm token create` makes one."
        if scheme.lower() == "bearer":
            grant, cause = self.tokens.grant_of(token.strip()), "That token is unknown, or was revoked."
        elif tickets and (ticket := request.query_params.get("ticket")):
            grant = self.tokens.grant_of_ticket(ticket, folded(request.path_params["campaign"]))
            cause, hint = "That ticket has expired, or is not for this campaign.", "Ask for a new one."
        else:
            grant, cause = None, "This needs a token."
        if seconds := self._meter.wait(grant.id if grant else f"@{request.client and request.client.host}"):
            message = f"That is more than {self.limits.rate} requests a second."
            wait = {"Retry-After": str(math.ceil(seconds))}
            raise Rejected("rate-limited", message, "Wait a moment, or send a batch.", headers=wait)
        if grant is None:
            raise Rejected("unauthorized", cause, hint, headers={"WWW-Authenticate": "Bearer"})
        return grant

    def seat(self, grant: Grant, campaign: str) -> Seat:
        id = folded(campaign)
        if grant.campaign not in (None, id):
            raise Refused("forbidden", f"This token is for the campaign {grant.campaign}.")
        if (game := self._games.get(id)) is None:
            game = self.ledger.campaign(id)
            self._games[game.id] = game
        return Seat(game, grant)
