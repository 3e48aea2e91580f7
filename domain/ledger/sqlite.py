"""The store in one SQLite file, committed with a full sync."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder

from ..errors import Refused
from .cache import REBUILD_CACHE
from .sqlite_file import MEMORY, SECONDS_TO_WAIT, LedgerFile, Transaction, code_of, failure
from .store import CACHE, ENTRIES, EVENTS, REPLACING, Damaged, Row, Store

_LAST_VERSION = 2**63 - 1


class _Rows(SQLiteAggregateRecorder):
    def __init__(self, file: LedgerFile, table: str) -> None:
        super().__init__(file, table)
        self._file = file

    def select_events(self, *stream: Any, **bounds: Any) -> Sequence[Any]:
        try:
            return super().select_events(*stream, **bounds)
        except IndexError as error:  # the name of a column is damaged
            raise failure(self._file.location, sqlite3.SQLITE_CORRUPT) from error

    def insert_events(self, stored_events: Sequence[Any], **options: Any) -> None:
        """The store has always begun a transaction, which also explains any failure."""
        self._file.cursor.executemany(self.insert_events_statement, stored_events)


class _LargeRows(_Rows):
    """In the library's table with a rowid, where SQLite packs large rows well. No rowid is read back."""

    def construct_create_table_statements(self) -> list[str]:
        return SQLiteApplicationRecorder(self.datastore, self.events_table_name).create_table_statements


class _Cache(_LargeRows):
    """The table may be dropped at any time, and damage to it is no damage to the ledger."""

    def __init__(self, file: LedgerFile) -> None:
        super().__init__(file, CACHE)
        self.insert_events_statement += REPLACING

    def select_events(self, *stream: Any, **bounds: Any) -> Sequence[Any]:
        try:
            return super().select_events(*stream, **bounds)
        except Damaged as damage:
            if "no such table" in str(damage.__cause__):
                return []
            raise self._damaged() from damage.__cause__

    def insert_events(self, stored_events: Sequence[Any], **options: Any) -> None:
        try:
            with self.datastore.transaction(commit=True):
                try:
                    super().insert_events(stored_events)
                except sqlite3.OperationalError as error:
                    if "no such table" not in str(error):
                        raise
                    self.create_table()
                    super().insert_events(stored_events)
        except Damaged as damage:
            raise self._damaged() from damage.__cause__

    def _damaged(self) -> Damaged:
        return Damaged(f"The cache in {self._file.location} is damaged.", REBUILD_CACHE)


class SQLiteStore(Store):
    def __init__(self, location: str, *, create: bool, salvaging: bool = False) -> None:
        super().__init__()
        if location != MEMORY:
            _require_possible(location, create)
        self._file = LedgerFile(location, create, salvaging)
        self._tables = {
            ENTRIES: _LargeRows(self._file, ENTRIES),
            EVENTS: _Rows(self._file, EVENTS),
            CACHE: _Cache(self._file),
        }
        self.recorders = dict(self._tables)
        try:
            self._prepare(location, create)
        except BaseException:
            self._file.disconnect()
            raise

    def _prepare(self, location: str, create: bool) -> None:
        names = {row["name"] for row in self._ask("SELECT name FROM sqlite_master")}
        if {ENTRIES, EVENTS} <= names:
            return self.check_format()
        if names & self._tables.keys():
            raise failure(location, sqlite3.SQLITE_CORRUPT)
        if names:
            raise Refused("storage", f"{location} is a database, but not a ledger.", "Check the path.")
        if not create:
            raise Refused("not-found", f"{location} holds no campaign.", "Start one with `init`.")
        self._insist(lambda: self._ask("PRAGMA journal_mode=WAL"))
        with self.atomic():
            for recorder in self._tables.values():
                recorder.create_table()
        return None

    def _ask(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with Transaction(self._file, writes=False) as cursor:
            return cursor.execute(statement, values).fetchall()

    def _insist(self, succeeds: Callable[[], object]) -> None:
        """Repeat what SQLite gives up on at once if another program is doing the same."""
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while time.monotonic() < deadline:
            try:
                if succeeds():
                    return
            except Refused as refusal:
                if code_of(refusal.__cause__) != sqlite3.SQLITE_BUSY:
                    raise
            time.sleep(0.005)
        raise failure(self._file.location, sqlite3.SQLITE_BUSY)

    def atomic(self) -> Transaction:
        return Transaction(self._file, writes=True)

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
        """SQLite trusts a page to hold its rows in order, and gives whatever a damaged one has there."""
        rows = super().read(table, stream, gt=gt, lte=lte, desc=desc, limit=limit)
        low, high, well_typed = -1 if gt is None else gt, _LAST_VERSION if lte is None else lte, True
        for row in reversed(rows) if desc else rows:
            version = row.originator_version
            if type(version) is not int or not low < version <= high or row.originator_id != stream:
                raise failure(self._file.location, sqlite3.SQLITE_CORRUPT)
            low = version
            if type(row.state) is not bytes or type(row.topic) is not str:
                well_typed = False
        return rows if well_typed else [_well_typed(row) for row in rows]

    def scan(self, table: str) -> Iterator[Row]:
        """One at a time, so that a damaged page costs none of the rows before it."""
        after = 0
        while found := self._ask(f"SELECT rowid, * FROM {table} WHERE rowid > ? LIMIT 1", after):
            yield _well_typed(Row(*found[0][1:5]))
            after = max(found[0][0], after + 1)

    def delete(self, table: str, prefix: str) -> None:
        with self.atomic() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE originator_id GLOB ?", (f"{prefix}*",))

    def drop_cached(self, *prefixes: str) -> None:
        self._tables[CACHE].create_table()
        if self._cache_is_sound():
            super().drop_cached(*prefixes)
        else:
            self._abandon_cache()

    def _cache_is_sound(self) -> bool:
        try:
            self._ask(f"SELECT {', '.join(Row._fields)} FROM {CACHE} LIMIT 0")
            return self._ask(f"PRAGMA integrity_check({CACHE})")[0][0] == "ok"
        except Damaged:
            return False

    def _abandon_cache(self) -> None:
        """A damaged table cannot be emptied or dropped. So it is struck from the schema, and left behind."""
        with self.atomic() as cursor:
            (version,) = cursor.execute("PRAGMA schema_version").fetchall()[0]
            cursor.execute("PRAGMA writable_schema=ON")
            try:
                cursor.execute("DELETE FROM sqlite_master WHERE tbl_name=?", (CACHE,))
                cursor.execute(f"PRAGMA schema_version={version + 1}")
            finally:
                cursor.execute("PRAGMA writable_schema=RESET")
        self._ask("VACUUM")

    def checkpoint(self) -> None:
        """Make sure that a copy of the ledger's one file would hold everything."""

        def copied(mode: str) -> bool:
            busy, logged, done = self._ask(f"PRAGMA wal_checkpoint({mode})")[0]
            return logged == done and (not busy or logged >= 0)

        if not self._file.frozen_by and not copied("PASSIVE"):  # which waits for no writer
            self._insist(lambda: copied("FULL"))

    def settle(self) -> None:
        with self._file.lock:
            if not self._file.frozen_by:
                self._ask("PRAGMA busy_timeout=0")
                try:
                    self._ask("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    self._ask(f"PRAGMA busy_timeout={SECONDS_TO_WAIT * 1000:.0f}")

    def discard(self) -> None:
        """Close without a checkpoint, as no copy of the file is wanted."""
        self._file.disconnect()

    def close(self) -> None:
        try:
            self.checkpoint()
        except Refused as refusal:  # the entries are safe in SQLite's log, but a copy would lack them
            advice = "Its latest entries are in the -wal file beside it, so keep or copy the two together."
            self.warn(f"{refusal.message} {advice}")
        finally:
            self._file.disconnect()


def _well_typed(row: Row) -> Row:
    """A flipped bit or an edit by hand can change a value's type. Its content is judged later."""
    state = row.state if type(row.state) is bytes else str(row.state).encode()
    return Row(row.originator_id, row.originator_version, str(row.topic), state)


def _require_possible(location: str, create: bool) -> None:
    if os.path.isfile(location):
        if os.path.getsize(location) == 1:  # SQLite would take it for an empty database, and overwrite it
            raise failure(location, sqlite3.SQLITE_NOTADB)
    elif os.path.exists(location):
        raise Refused("storage", f"{location} is a folder or a device, not a ledger.", "Name a file.")
    elif not create or "\0" in location:
        raise Refused("not-found", f"There is no ledger at {location}.", "Check the path, or `init` one.")
