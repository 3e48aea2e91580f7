"""The feeds behind the open streams: one poller, and one rendering for each campaign and audience.

A stream takes what it lacks from its feed in its own task, so a slow reader holds up nobody. One that falls
behind what the feed still holds reads the store by itself.
"""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from pydantic_core import to_json

from ...domain.errors import Refused
from ..game import Game
from .routes import log
from .service import Service
from .tokens import Grant

_SECONDS_BETWEEN_POLLS = 0.05
_SECONDS_A_STREAM_ADDS = 0.001  # so that a crowd gets fewer and larger writes
_SECONDS_BETWEEN_HEARTBEATS = 15
_ENTRIES_A_PAGE = 500
_BYTES_HELD = 8 * 2**20
HEARTBEAT = b":\n\n"


def frames(game: Game, after: int, limit: int = _ENTRIES_A_PAGE) -> list[bytes]:
    """The entries that follow `after`, as Server-Sent Events."""
    updates = game.updates(after, limit) if game.head > after else []
    return [b"id: %d\ndata: %b\n\n" % (update.entry, to_json(update)) for update in updates]


@dataclass(eq=False)
class Listener:
    grant: Grant
    seen: int
    news: asyncio.Event = field(default_factory=asyncio.Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    def __init__(self, game: Game, head: int) -> None:
        self.game = game
        self.head = head
        self.listeners: set[Listener] = set()
        self._frames: deque[bytes] = deque()  # the latest, up to `head`
        self._size = 0
        self._joined = (head, b"")  # what most listeners will ask for

    def add(self, new: list[bytes]) -> None:
        self._joined = self.head, b"".join(new)
        self.head += len(new)
        self._frames += new
        self._size += len(self._joined[1])
        while self._size > _BYTES_HELD:
            self._size -= len(self._frames.popleft())

    def since(self, seen: int) -> bytes | None:
        """Everything after `seen`, or None if that is no longer held."""
        if seen == self._joined[0]:
            return self._joined[1]
        start = len(self._frames) - (self.head - seen)
        return None if start < 0 else b"".join(islice(self._frames, start, None))


class Feeds:
    """All of this runs on the event loop, but for `_read`."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._feeds: dict[tuple[str, bool], Feed] = {}
        self._poller: asyncio.Task[None] | None = None
        self._closed = False

    def listeners(self) -> list[Listener]:
        return [listener for feed in self._feeds.values() for listener in feed.listeners]

    def join(self, game: Game, head: int, listener: Listener) -> Feed:
        feed = self._feeds.setdefault((game.id, listener.grant.limited), Feed(game, head))
        feed.listeners.add(listener)
        if self._closed:
            listener.ended.set()
        elif self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        return feed

    def leave(self, feed: Feed, listener: Listener) -> None:
        feed.listeners.remove(listener)
        if not feed.listeners:
            del self._feeds[feed.game.id, listener.grant.limited]

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        for listener in self.listeners():
            listener.ended.set()

    def _read(self, feeds: list[Feed]) -> list[list[bytes] | None]:
        """Tokens are read last, so that nothing written after a revocation gets out."""
        pages: list[list[bytes] | None] = []
        for feed in feeds:
            try:
                pages.append(frames(feed.game, feed.head))
            except Exception as error:  # one campaign's trouble must not stop the others' streams
                log.error("The stream of %s failed: %s", feed.game.id, error)
                pages.append(None)
        try:
            self._service.tokens.grants()
        except Refused:
            return [None] * len(feeds)
        return pages

    async def _poll(self) -> None:
        beat = time.monotonic()
        while (feeds := list(self._feeds.values())) and not self._closed:
            pages = await self._service.in_thread(self._read, feeds)
            if beating := time.monotonic() > beat + _SECONDS_BETWEEN_HEARTBEATS:
                beat = time.monotonic()
            for feed, page in zip(feeds, pages, strict=True):
                if page:
                    feed.add(page)
                for listener in feed.listeners:
                    if page is None or not self._service.tokens.is_live(listener.grant.id):
                        listener.ended.set()
                    elif page or beating:
                        listener.news.set()
            if not any(page and len(page) == _ENTRIES_A_PAGE for page in pages):
                busy = sum(len(feed.listeners) for feed, page in zip(feeds, pages, strict=True) if page)
                await asyncio.sleep(max(_SECONDS_BETWEEN_POLLS, busy * _SECONDS_A_STREAM_ADDS))
