"""The store in PostgreSQL. There is no store-wide lock, so campaigns are written in parallel."""

import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import psycopg
from eventsourcing.persistence import IntegrityError, OperationalError, PersistenceError
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier

from ..errors import Refused
from .store import CACHE, ENTRIES, EVENTS, REPLACING, Conflict, Row, Store, bad_url

_SECONDS_TO_CONNECT = 10
_MOST_CONNECTIONS = 16
_SETUP_LOCK = 0x5C7A_1ED6  # an advisory lock, so that two processes do not create the tables at once


class _Failed(Exception):
    """The database's failure, as something that the library's recorders do not retry for minutes."""


class _Lost(_Failed):
    """The connection broke, and another may work."""


class _Joined(threading.local):
    connection: psycopg.Connection[DictRow] | None = None


class _Datastore(PostgresDatastore):
    """Takes a whole URL, and lets one thread's statements share a transaction."""

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(
            "", "", "", "", "",
            connect_timeout=_SECONDS_TO_CONNECT,
            max_overflow=_MOST_CONNECTIONS - 1,
            originator_id_type="text",
        )  # fmt: skip
        self.pool.kwargs = {**settings, "row_factory": dict_row}
        self.pool.reconnect_timeout = _SECONDS_TO_CONNECT  # or its pauses grow, and outlast the outage
        self.joined = _Joined()

    @contextmanager
    def get_connection(self) -> Generator[psycopg.Connection[DictRow]]:
        joined, broken = self.joined.connection, False
        try:
            with super().get_connection() if joined is None else nullcontext(joined) as connection:
                try:
                    yield connection
                finally:
                    broken = connection.broken
        except (OperationalError, psycopg.OperationalError) as error:
            if broken:
                self.pool.check()  # a restart broke the pool's other connections too
            raise (_Lost if broken else _Failed)(str(error)) from error


class PostgresStore(Store):
    def __init__(self, url: str, *, create: bool) -> None:
        super().__init__()
        try:
            settings: dict[str, Any] = {"connect_timeout": _SECONDS_TO_CONNECT, **conninfo_to_dict(url)}
        except psycopg.Error:  # its message would repeat the URL, password and all
            raise bad_url() from None
        self._datastore = _Datastore(settings)
        try:
            with self._explained(), psycopg.connect(**settings, autocommit=True) as connection:
                self._prepare(connection, create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, connection: psycopg.Connection[Any], create: bool) -> None:
        connection.execute("SELECT pg_advisory_lock(%s)", (_SETUP_LOCK,))
        tables = {
            row[0] for row in connection.execute("SELECT tablename FROM pg_tables WHERE schemaname='public'")
        }
        if ENTRIES not in tables and not create:
            raise Refused("not-found", "That database holds no campaign.", "Start one with `init`.")
        self.recorders = {}
        for table in (EVENTS, CACHE, ENTRIES):
            recorder = self.recorders[table] = PostgresAggregateRecorder(
                self._datastore, events_table_name=table
            )
            if table == CACHE:
                recorder.insert_events_statement += SQL(REPLACING)
            if table not in tables:
                recorder.create_table()
        self.check_format()

    @contextmanager
    def _explained(self) -> Generator[None]:
        try:
            yield
        except (IntegrityError, psycopg.IntegrityError) as error:
            raise Conflict from error
        except (_Failed, PersistenceError, psycopg.Error) as error:
            cause = str(error).strip().partition("\n")[0]
            hint = "Check the database, then send the command again; with a `key` it cannot count twice."
            raise Refused("storage", f"PostgreSQL failed: {cause}", hint) from error

    @contextmanager
    def atomic(self) -> Generator[None]:
        joined = self._datastore.joined
        if joined.connection is not None:
            yield
            return
        with self._explained():
            try:
                with self._datastore.get_connection() as joined.connection, joined.connection.transaction():
                    yield
            except _Lost as error:
                raise Conflict from error  # it may have been committed: the runner looks before it retries
            finally:
                joined.connection = None

    def read(self, table: str, stream: str, **bounds: Any) -> Sequence[Row]:
        if "\0" in stream:  # PostgreSQL's text cannot hold it, so no stream has such an id
            return ()
        if self._datastore.joined.connection is not None:
            return super().read(table, stream, **bounds)  # `atomic` explains its failures
        with self._explained():
            with suppress(_Lost):
                return super().read(table, stream, **bounds)
            return super().read(table, stream, **bounds)

    def delete(self, table: str, prefix: str) -> None:
        statement = SQL("DELETE FROM {} WHERE starts_with(originator_id, %s)").format(
            Identifier("public", table)
        )
        with self._explained(), self._datastore.get_connection() as connection:
            connection.execute(statement, (prefix,))

    def close(self) -> None:
        self._datastore.close()
