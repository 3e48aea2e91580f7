"""The feeds behind the open streams: one poller, and one rendering for each campaign and audience.

A stream takes what it lacks from its feed in its own task, so a slow reader holds up nobody. One that falls
behind what the feed still holds reads the store by itself.
"""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from itertools import groupby, islice

from pydantic_core import to_json

from ...domain.errors import Refused
from ...projections.reader import Reader
from ...projections.updates import Update, updates
from ..game import Game
from .chunks import Chunk
from .routes import log
from .service import Service
from .tokens import Grant

_SECONDS_BETWEEN_POLLS = 0.05
_SECONDS_A_STREAM_ADDS = 0.001  # so that a crowd gets fewer and larger writes
_SECONDS_BETWEEN_HEARTBEATS = 15
_ENTRIES_A_PAGE = 500
_BYTES_HELD = 8 * 2**20
HEARTBEAT = Chunk(b":\n\n")


def frames(game: Game, after: int, limit: int, alike: dict[int, bytes]) -> list[bytes]:
    """The entries that follow `after`, as Server-Sent Events.

    A player's rendering leaves in `alike` those that hide nothing, and a GM's then takes them from there.
    """
    reader, page = game.reader(), list[bytes]()
    for rendered, run in groupby(range(after + 1, min(after + limit, reader.head) + 1), alike.__contains__):
        numbers = list(run)
        if rendered:
            page += [alike[number] for number in numbers]
            continue
        for update in updates(reader, numbers[0] - 1, len(numbers)):
            page.append(b"id: %d\ndata: %b\n\n" % (update.entry, to_json(update)))
            if reader.player and _hides_nothing(reader, update):
                alike[update.entry] = page[-1]
    return page


def _hides_nothing(reader: Reader, update: Update) -> bool:
    history, number = reader.history, update.entry
    corrected = history.entry(number).reach or history.changes(number)
    masked = update.party or any(sheet.masked for sheet in update.sheets)
    return not (history.link(number).gm or corrected or masked)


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
        self._joined = (head, Chunk(b""))  # what most listeners will ask for

    def add(self, new: list[bytes]) -> None:
        self._joined = self.head, Chunk(b"".join(new))
        self.head += len(new)
        self._frames += new
        self._size += sum(map(len, new))
        while self._size > _BYTES_HELD:
            self._size -= len(self._frames.popleft())

    def since(self, seen: int) -> Chunk | None:
        """Everything after `seen`, or None if that is no longer held."""
        if seen == self._joined[0]:
            return self._joined[1]
        start = len(self._frames) - (self.head - seen)
        return None if start < 0 else Chunk(b"".join(islice(self._frames, start, None)))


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
        alike: dict[str, dict[int, bytes]] = {feed.game.id: {} for feed in feeds}
        for feed in feeds:
            try:
                pages.append(frames(feed.game, feed.head, _ENTRIES_A_PAGE, alike[feed.game.id]))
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
        while self._feeds and not self._closed:
            feeds = [self._feeds[key] for key in sorted(self._feeds, reverse=True)]  # players' first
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
