"""The stream of Server-Sent Events, and the tickets with which a browser opens it."""

import asyncio
from contextlib import suppress

from pydantic import Field
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from ...domain.errors import Refused
from ...domain.model import Model
from ...domain.validation import validated
from ...projections.log import Position
from ...projections.updates import Update
from .chunks import Chunk, encoding_for
from .feeds import HEARTBEAT, Feed, Feeds, Listener, frames
from .problems import Rejected, problem
from .routes import CAMPAIGN, Visit, log, route

LAST_EVENT_ID = "Last-Event-ID"
_ENTRIES_TO_CATCH_UP_BY = 100
_SECONDS_TO_SAY_GOODBYE = 1
_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no")]


class Ticket(Model):
    ticket: str
    expires_in: int = Field(description="For how many seconds it can open, or reopen, a stream.")


class Following(Model):
    after: Position | None = Field(default=None, description="The last entry seen. Left out: from now on.")
    ticket: str | None = Field(default=None, description="In place of the Authorization header.")


@route("POST", f"{CAMPAIGN}/tickets", reply=Ticket, status=201)
def create_ticket(visit: Visit) -> Ticket:
    """A ticket for the stream, because a browser's EventSource cannot send a header."""
    seconds = visit.service.limits.ticket_seconds
    ticket = visit.service.tokens.ticket(visit.grant, visit.seat.game.id, seconds)
    return Ticket(ticket=ticket, expires_in=seconds)


@route(
    "GET",
    f"{CAMPAIGN}/stream",
    parameters=Following,
    reply=Update,
    media_types=("text/event-stream",),
    headers=(LAST_EVENT_ID,),
    tickets=True,
)
def stream(visit: Visit) -> Response:
    """Each entry with the sheets that it changed, as an event whose id is the entry's number."""
    after, head = visit.parameters().after, visit.seat.game.head
    if last := visit.request.headers.get(LAST_EVENT_ID):
        after = validated(Following, {"after": last}, LAST_EVENT_ID).after
    if after is not None and after > head:
        hint = "The ledger may have been put back to an older copy. Load the campaign afresh."
        raise Refused("conflict", f"There is no entry {after} to resume from.", hint, head=head)
    if visit.request.method == "HEAD":
        return Response(media_type="text/event-stream")
    return _Stream(visit, head, head if after is None else after)


class _Stream(Response):
    def __init__(self, visit: Visit, head: int, after: int) -> None:
        super().__init__()
        self.service, self.game, self.grant = visit.service, visit.seat.game, visit.grant
        self.head, self.after = head, after
        self.encoding = encoding_for(visit.request.headers.get("accept-encoding", ""))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        feeds: Feeds = scope["app"].state.feeds
        if refusal := self._crowded(feeds.listeners()):
            return await problem(refusal)(scope, receive, send)
        encoded = [(b"content-encoding", self.encoding.name)] if self.encoding.name else []
        listener = Listener(self.grant, self.after)
        feed = feeds.join(self.game, self.head, listener)
        tasks: list[asyncio.Task[object]] = []
        try:
            await send({"type": "http.response.start", "status": 200, "headers": [*_HEADERS, *encoded]})
            work = (self._pour(feed, listener, send), _hung_up(receive), listener.ended.wait())
            tasks += map(asyncio.create_task, work)
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            feeds.leave(feed, listener)
            for task in tasks:
                task.cancel()
        with suppress(TimeoutError):  # a reader that has stalled is cut off instead
            ending = {"type": "http.response.body", "body": self.encoding.ending()}
            await asyncio.wait_for(send(ending), _SECONDS_TO_SAY_GOODBYE)
        return None

    def _crowded(self, listeners: list[Listener]) -> Rejected | None:
        limits = self.service.limits
        if len(listeners) >= limits.streams:
            message = f"This server holds {limits.streams} streams open at most."
        elif sum(each.grant.id == self.grant.id for each in listeners) >= limits.token_streams:
            message = f"One token may hold {limits.token_streams} streams open at most."
        else:
            return None
        return Rejected("rate-limited", message, "Close one first.", headers={"Retry-After": "5"})

    async def _pour(self, feed: Feed, listener: Listener, send: Send) -> None:
        # The id tells an EventSource where to resume, even if it is cut off before the first entry.
        chunk = Chunk(b"retry: 1000\nid: %d\n\n" % listener.seen)
        while self.service.tokens.is_live(self.grant.id):
            await send(
                {"type": "http.response.body", "body": self.encoding.encoded(chunk), "more_body": True}
            )
            self.encoding.sent(chunk)
            if listener.seen >= feed.head:
                listener.news.clear()
                await listener.news.wait()
            if listener.seen >= feed.head:
                chunk = HEARTBEAT
            elif held := feed.since(listener.seen):
                chunk, listener.seen = held, feed.head
            else:
                limit = min(_ENTRIES_TO_CATCH_UP_BY, feed.head - listener.seen)
                try:
                    page = await self.service.in_thread(frames, self.game, listener.seen, limit, {})
                except Exception as error:
                    return log.error("The stream of %s failed: %s", self.game.id, error)
                chunk, listener.seen = Chunk(b"".join(page)), listener.seen + len(page)
        return None


async def _hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
