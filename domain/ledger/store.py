"""The store: three tables of streams, each behind one of the `eventsourcing` library's recorders.

`entries` holds the large rows (entries and packs), `events` the small ones, and the third is a cache that may
be dropped at any time. A row whose stream and version are taken is a `Conflict`, which is the only lock.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import Refused
from .format import STORE_FORMAT, require_readable

ENTRIES, EVENTS, CACHE = "scvm_entries", "scvm_events", "scvm_snapshots"
REPLACING = (  # how a row goes into the cache
    " ON CONFLICT (originator_id, originator_version)"
    " DO UPDATE SET topic = excluded.topic, state = excluded.state"
)
_MOST_BUFFERED_ROWS = 2000


class Row(NamedTuple):
    """The library's `StoredEvent`, quicker to make. Its recorders take these, and give back their own."""

    originator_id: str
    originator_version: int
    topic: str
    state: bytes


class Conflict(Exception):
    """Another writer got there first, or the reply to a commit was lost."""


class Damaged(Refused):
    """What was read is unsound, though the store works. Another record of it may do."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__("storage", message, hint)

    def __reduce__(self) -> tuple[Any, ...]:
        return Damaged, (self.message, self.hint)


def bad_url() -> Refused:
    """The URL is not repeated, as it may hold a password."""
    return Refused("invalid", "That is not a PostgreSQL URL.", "Write postgresql://USER@HOST/DB.")


def is_damage(refusal: Refused) -> bool:
    """Whether it is about what is stored, and not a failure of the store that may pass."""
    return isinstance(refusal, Damaged) or not refusal.details.keys().isdisjoint({"entry", "pack"})


@dataclass(slots=True)
class Writes:
    entries: list[Row] = field(default_factory=list[Row])
    events: list[Row] = field(default_factory=list[Row])
    cache: list[Row] = field(default_factory=list[Row])

    def extend(self, other: "Writes") -> None:
        self.entries += other.entries
        self.events += other.events
        self.cache += other.cache


class _Unsent(Writes):
    """A transaction's appends that the database does not have yet."""

    def __init__(self) -> None:
        super().__init__()
        self._streams: set[str] = set()
        self._noted = [0, 0, 0]  # how many of each table's rows are among those

    def holds(self, stream: str) -> bool:
        for table, rows in enumerate((self.entries, self.events, self.cache)):
            if len(rows) > self._noted[table]:
                self._streams.update([row.originator_id for row in rows[self._noted[table] :]])
                self._noted[table] = len(rows)
        return stream in self._streams


class _Buffer(threading.local):
    writes: _Unsent | None = None


class Store(ABC):
    """Safe to share between threads. Failures of the database surface as `Refused("storage")`."""

    recorders: dict[str, Any]  # the library's `AggregateRecorder`s

    def __init__(self) -> None:
        self._buffer = _Buffer()
        self._warned: set[str] = set()

    @abstractmethod
    def atomic(self) -> AbstractContextManager[object]:
        """A database transaction that this thread's reads and writes join. It may be nested."""

    @abstractmethod
    def delete(self, table: str, prefix: str) -> None:
        """Remove every stream whose id starts with `prefix`: only the cache, or what was never published."""

    def drop_cached(self, *prefixes: str) -> None:
        for prefix in prefixes:
            self.delete(CACHE, prefix)

    def scan(self, table: str) -> Iterator[Row]:
        """Every row of a table in the order written, where they can be read without its index."""
        return iter(())

    def settle(self) -> None:
        """Have a file hold everything by itself, unless that means waiting for another program."""
        return

    @abstractmethod
    def close(self) -> None: ...

    def warn(self, message: str) -> None:
        """Once for each time that the store is opened."""
        import logging

        if message not in self._warned:
            self._warned.add(message)
            logging.getLogger("scvmledger").warning(message)

    def check_format(self) -> None:
        """Since format 2 a row repeats its number, so that a damaged one does not pass for a newer format."""
        with suppress(Damaged):  # each entry has its format too
            for row in self.read(EVENTS, "format"):
                if row.state == b"%d" % row.originator_version:
                    require_readable(row.originator_version, STORE_FORMAT, "This ledger")

    def format_rows(self) -> list[Row]:
        """What marks the store as holding the current format, unless it says so already."""
        if self.read(EVENTS, "format", gt=STORE_FORMAT - 1, lte=STORE_FORMAT):
            return []
        return [Row("format", STORE_FORMAT, "Format", b"%d" % STORE_FORMAT)]

    def append(self, writes: Writes) -> None:
        """Store all of `writes` or none. Outside a transaction they are durable when this returns."""
        if (buffered := self._buffer.writes) is None:
            with self.atomic():
                self._insert(writes)
            return
        buffered.extend(writes)
        if len(buffered.entries) + len(buffered.events) > _MOST_BUFFERED_ROWS:
            self.flush()

    @contextmanager
    def transaction(self) -> Generator[None]:
        """Make every append inside one commit. Reads inside see them."""
        if self._buffer.writes is not None:
            yield
            return
        with self.atomic():
            self._buffer.writes = _Unsent()
            try:
                yield
                self.flush()
            finally:
                self._buffer.writes = None

    def read(
        self,
        table: str,
        stream: str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        if (unsent := self._buffer.writes) and unsent.holds(stream):
            self.flush()
        return self.recorders[table].select_events(stream, gt=gt, lte=lte, desc=desc, limit=limit)

    def last(self, table: str, stream: str, lte: int | None = None) -> Row | None:
        rows = self.read(table, stream, lte=lte, desc=True, limit=1)
        return rows[0] if rows else None

    def pages(
        self, table: str, stream: str, *, gt: int = -1, lte: int | None = None, size: int = 200
    ) -> Iterator[Sequence[Row]]:
        """A stream in order, in memory that does not grow with it."""
        while rows := self.read(table, stream, gt=gt, lte=lte, limit=size):
            yield rows
            if len(rows) < size:
                return
            gt = rows[-1].originator_version

    def flush(self) -> None:
        """Send this transaction's appends to the database, where they hold their versions."""
        writes = self._buffer.writes
        if writes and (writes.entries or writes.events or writes.cache):
            self._buffer.writes = _Unsent()
            self._insert(writes)

    def _insert(self, writes: Writes) -> None:
        if writes.entries:
            self.recorders[ENTRIES].insert_events(writes.entries)
        if writes.events:
            self.recorders[EVENTS].insert_events(writes.events)
        if writes.cache:
            self.recorders[CACHE].insert_events(writes.cache)
