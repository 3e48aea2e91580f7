"""The one connection to a ledger's SQLite file: its transactions, and its failures in a user's words.

SQLite keeps a log and an index beside the file even to read it. Where it cannot (a read-only file or folder,
a full disk) and there is no log to miss, the file is *frozen*: read alone, and opened again if it changes.
"""

import os
import sqlite3
import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

from eventsourcing.sqlite import SQLiteDatastore

from ..errors import RESTORE, Refused
from .store import Conflict, Damaged

MEMORY = ":memory:"
SECONDS_TO_WAIT = 30  # for another program's lock
_SECONDS_BETWEEN_LOOKS = 0.01  # at the file's path, so that a run of commits does not pay for one each
_FAILURES = {
    sqlite3.SQLITE_NOTADB: (
        "is not a ledger",
        "Check the path. An archive is read with `import`. If it was a ledger, restore it from a copy.",
    ),
    sqlite3.SQLITE_CORRUPT: ("is damaged", RESTORE),
    sqlite3.SQLITE_FULL: ("cannot grow, because the disk is full", "Free some space and try again."),
    sqlite3.SQLITE_READONLY: (
        "is read-only",
        "Make it, its folder and any -wal or -shm file beside it writable, or work on a copy.",
    ),
    sqlite3.SQLITE_CANTOPEN: (
        "cannot be opened",
        "Check that its folder exists and that you may write there. A copy needs any -wal file too.",
    ),
    sqlite3.SQLITE_BUSY: ("is locked by another program", "Try again when that has finished."),
    sqlite3.SQLITE_IOERR: (
        "could not be read or written",
        "Check the disk and its free space, and try again.",
    ),
}
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_ERRORS = (sqlite3.Error, UnicodeDecodeError)  # SQLite's message may quote damaged bytes


def code_of(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def failure(location: str, code: int) -> Refused:
    cause, hint = _FAILURES[code]
    message = f"{location} {cause}."
    return Damaged(message, hint) if code == sqlite3.SQLITE_CORRUPT else Refused("storage", message, hint)


def _identity(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        found = os.stat(path)
        return found.st_dev, found.st_ino
    return None


def _is_writable(path: str) -> bool:
    return all(os.access(each, os.W_OK) for each in (path, os.path.dirname(path)))


def _explained(error: Exception, location: str) -> Exception:
    if isinstance(error, sqlite3.IntegrityError):
        return Conflict()
    if (code := code_of(error)) in _FAILURES:
        return failure(location, code)
    if isinstance(error, sqlite3.ProgrammingError) or code > sqlite3.SQLITE_ERROR:
        return Refused("storage", f"{location} failed: {error}.")
    return failure(location, sqlite3.SQLITE_CORRUPT)  # our statements fit every sound ledger


class Transaction:
    """Holds the one connection for a thread, from `BEGIN` to `COMMIT` if it is the outermost writer."""

    __slots__ = ("began", "file", "writes")

    def __init__(self, file: "LedgerFile", writes: bool) -> None:
        self.file = file
        self.writes = writes
        self.began = False

    def __enter__(self) -> sqlite3.Cursor:
        file = self.file
        file.lock.acquire()
        try:
            if file.frozen_by:
                file.thaw(self.writes)
            if self.writes and not file.connection.in_transaction:
                if monotonic() > file.next_look:
                    file.require_in_place()
                self.began = True
                file.cursor.execute("BEGIN IMMEDIATE")
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return file.cursor

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        file = self.file
        try:
            if self.began and error is None:
                file.cursor.execute("COMMIT")
        except sqlite3.Error as failed_commit:
            error = failed_commit
        finally:
            if self.began and file.connection.in_transaction:
                with suppress(sqlite3.Error):
                    file.connection.rollback()
            file.lock.release()
        if isinstance(error, _ERRORS):
            raise _explained(error, file.location) from error


class LedgerFile(SQLiteDatastore):
    """One connection in place of the library's pool, so that transactions nest and the sync mode is ours."""

    def __init__(self, location: str, create: bool, salvaging: bool) -> None:
        super().__init__(MEMORY, originator_id_type="text")  # its pool is never asked for a connection
        self.location = location
        self._salvaging = salvaging
        self.lock = threading.RLock()
        self.frozen_by = 0  # the SQLite error that writing would meet
        self._path = None if location == MEMORY else os.path.realpath(location)
        self.next_look = 0.0
        self._stamp: object = None
        try:
            self._connect(create)
        except _ERRORS as error:
            raise _explained(error, location) from error

    def transaction(self, *, commit: bool) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return Transaction(self, commit)

    def thaw(self, writes: bool) -> None:
        """Open a frozen file again if it has changed, or is to be written."""
        if writes or self._stamp != self._look():
            stale = self.connection
            self._connect(create=False)
            stale.close()
        if writes and self.frozen_by:
            raise failure(self.location, self.frozen_by)

    def require_in_place(self) -> None:
        """SQLite would go on committing to a file that was deleted or replaced, and those entries be lost."""
        if self._path and _identity(self._path) != self._identity:
            message = f"{self.location} was deleted, moved or replaced while it was open."
            raise Refused("storage", message, "Close the ledger, or restart the server.")
        self.next_look = monotonic() + _SECONDS_BETWEEN_LOOKS

    def disconnect(self) -> None:
        with self.lock:
            self.frozen_by = 0
            self.connection.close()

    def _look(self) -> tuple[int, int, int] | None:
        """What tells one state of the file from another, or None unless it holds everything by itself."""
        with suppress(OSError):
            if os.path.getsize(f"{self._path}-wal"):
                return None
        with suppress(OSError):
            found = os.stat(self._path or "")
            return found.st_ino, found.st_size, found.st_mtime_ns
        return None

    def _connect(self, create: bool) -> None:
        path, stamp, obstacle = self._path, self._look(), 0
        address = f"{Path(path).as_uri()}?mode=" if path else ""
        if path and stamp and (self._salvaging or not _is_writable(path)):
            obstacle = sqlite3.SQLITE_READONLY
        elif self._salvaging:
            self._open(f"{address}ro")  # which leaves the log beside it as it is
        else:
            try:
                self._open(f"{address}rw{'c' * create}" if path else MEMORY)
            except sqlite3.Error as error:
                if not stamp or (obstacle := code_of(error)) not in _NO_ROOM:
                    raise
        if obstacle:
            self._open(f"{address}ro&immutable=1")
        self.frozen_by, self._stamp, self._identity = obstacle, stamp, path and _identity(path)

    def _open(self, address: str) -> None:
        connection = sqlite3.connect(
            address, SECONDS_TO_WAIT, uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            if self._salvaging:
                connection.execute("PRAGMA writable_schema=ON")  # or a file that was cut short does not open
            connection.execute("PRAGMA synchronous=FULL")  # which is also the first read of the file
            connection.execute("PRAGMA fullfsync=ON")
            connection.execute("PRAGMA cell_size_check=ON")
        except BaseException:
            connection.close()
            raise
        connection.row_factory = sqlite3.Row
        self.connection, self.cursor = connection, connection.cursor()
