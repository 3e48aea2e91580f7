"""The store in one SQLite file, committed with a full sync."""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder, SQLiteDatastore

from ..errors import Refused
from .store import ENTRIES, EVENTS, SNAPSHOTS, Conflict, Store

MEMORY = ":memory:"
_SECONDS_TO_WAIT_FOR_A_WRITER = 30
_RESTORE = "Restore the file from a copy, or import an archive into a new ledger."
_FAILURES = {
    sqlite3.SQLITE_NOTADB: ("is not a ledger", "Check the path. An archive is read with `import`."),
    sqlite3.SQLITE_CORRUPT: ("is damaged", _RESTORE),
    sqlite3.SQLITE_FULL: ("cannot grow, because the disk is full", "Free some space and try again."),
    sqlite3.SQLITE_READONLY: ("is read-only", "Make it and its folder writable, or work on a copy."),
    sqlite3.SQLITE_CANTOPEN: (
        "cannot be opened",
        "Check that its folder exists and that you may write there.",
    ),
    sqlite3.SQLITE_BUSY: ("is locked by another program", "Try again when that has finished."),
    sqlite3.SQLITE_IOERR: ("could not be read or written", "Check the disk and its free space."),
}


class _Transaction:
    """Holds the one connection for a thread, from `BEGIN` to `COMMIT` if it is the outermost writer."""

    __slots__ = ("began", "datastore", "writes")

    def __init__(self, datastore: "_Datastore", writes: bool) -> None:
        self.datastore = datastore
        self.writes = writes
        self.began = False

    def __enter__(self) -> sqlite3.Cursor:
        datastore = self.datastore
        datastore.lock.acquire()
        try:
            if self.writes and not datastore.connection.in_transaction:
                datastore.cursor.execute("BEGIN IMMEDIATE")
                self.began = True
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return datastore.cursor

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        datastore = self.datastore
        try:
            if self.began and error is None:
                datastore.cursor.execute("COMMIT")
        except sqlite3.Error as failed_commit:
            error = failed_commit
        finally:
            if self.began and datastore.connection.in_transaction:
                with suppress(sqlite3.Error):
                    datastore.connection.rollback()
            datastore.lock.release()
        if isinstance(error, sqlite3.Error):
            raise _explained(error, datastore.location) from error


def _explained(error: sqlite3.Error, location: str) -> Exception:
    if isinstance(error, sqlite3.IntegrityError):
        return Conflict()
    if f"no such table: {SNAPSHOTS}" in str(error):
        return Refused("storage", f"The snapshots of {location} were dropped.", "Open the ledger again.")
    cause, hint = _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, (f"failed: {error}", None))
    return Refused("storage", f"{location} {cause}.", hint)


class _Datastore(SQLiteDatastore):
    """One connection in place of the library's pool, so that transactions nest and the sync mode is ours."""

    def __init__(self, location: str, create: bool) -> None:
        super().__init__(MEMORY, originator_id_type="text")  # its pool is never asked for a connection
        self.location = location
        self.lock = threading.RLock()
        address = (
            MEMORY if location == MEMORY else f"{Path(location).absolute().as_uri()}?mode=rw{'c' * create}"
        )
        try:
            self.connection = sqlite3.connect(
                address,
                _SECONDS_TO_WAIT_FOR_A_WRITER,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
            )
        except sqlite3.Error as error:
            raise _explained(error, location) from error
        self.connection.row_factory = sqlite3.Row
        self.cursor = self.connection.cursor()

    def transaction(self, *, commit: bool) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return _Transaction(self, commit)


class SQLiteStore(Store):
    def __init__(self, location: str, *, create: bool) -> None:
        super().__init__()
        if location != MEMORY and not create and not Path(location).is_file():
            raise Refused("not-found", f"There is no ledger at {location}.", "Check the path, or `init` one.")
        self._datastore = _Datastore(location, create)
        # Large rows go into tables with a rowid, where SQLite packs them well.
        snapshots = SQLiteApplicationRecorder(self._datastore, SNAPSHOTS)
        snapshots.insert_events_statement = f"INSERT OR REPLACE INTO {SNAPSHOTS} VALUES (?,?,?,?)"
        self._tables = {
            ENTRIES: SQLiteApplicationRecorder(self._datastore, ENTRIES),
            EVENTS: SQLiteAggregateRecorder(self._datastore, EVENTS),
            SNAPSHOTS: snapshots,
        }
        self.recorders = dict(self._tables)
        try:
            self._prepare(location, create)
        except BaseException:
            self._datastore.connection.close()
            raise

    def _prepare(self, location: str, create: bool) -> None:
        with _Transaction(self._datastore, writes=False) as cursor:
            tables = {
                row["name"] for row in cursor.execute("SELECT name FROM sqlite_master WHERE type='table'")
            }
            if tables and not {ENTRIES, EVENTS} <= tables:
                raise Refused("storage", f"{location} is a database, but not a ledger.", "Check the path.")
            if not tables and not create:
                raise Refused("not-found", f"{location} holds no campaign.", "Start one with `init`.")
            cursor.execute("PRAGMA synchronous=FULL")
            cursor.execute("PRAGMA fullfsync=ON")
            if tables:
                self.check_format()
            else:
                cursor.execute("PRAGMA journal_mode=WAL").fetchall()
        if not self._tables.keys() <= tables:
            with self.atomic():
                for recorder in self._tables.values():
                    recorder.create_table()

    def atomic(self) -> _Transaction:
        return _Transaction(self._datastore, writes=True)

    def drop_snapshots(self, prefix: str) -> None:
        with self.atomic() as cursor:
            cursor.execute(f"DELETE FROM {SNAPSHOTS} WHERE originator_id GLOB ?", (f"{prefix}*",))

    def checkpoint(self) -> None:
        with _Transaction(self._datastore, writes=False) as cursor:
            cursor.execute("PRAGMA wal_checkpoint(FULL)").fetchall()

    def close(self) -> None:
        with suppress(Refused):  # on a full or read-only disk the entries stay safe in SQLite's log
            self.checkpoint()
        with self._datastore.lock:
            self._datastore.connection.close()
