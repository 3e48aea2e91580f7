"""The Python API's way in: a ledger, which holds campaigns."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, BinaryIO, Self

from ..domain.errors import Refused
from ..domain.ledger import catalog
from ..domain.ledger.catalog import Listing
from ..domain.ledger.drafting import draft_start
from ..domain.ledger.journal import Journal
from ..domain.ledger.runner import Runner, retrying
from ..domain.ledger.shelf import Shelf
from ..domain.ledger.sqlite import SQLiteStore
from ..domain.ledger.sqlite_file import MEMORY
from ..domain.ledger.store import Store, Writes, bad_url
from ..domain.model import Model, Name, Text
from ..domain.validation import validated
from .game import Game, PackFiles

if TYPE_CHECKING:
    from ..domain.ledger.copying import Piece, Restored, StagedProgress
    from ..domain.ledger.salvaging import Salvaged
    from ..domain.progress import Progress
    from .formats import Imported

_POSTGRES = ("postgresql://", "postgres://")
_URL = re.compile(r"[A-Za-z][\w+]+://")


class _NewCampaign(Model):
    name: Name
    by: Name | None
    note: Text | None


class Ledger:
    """A SQLite file, `:memory:`, or a `postgresql://` URL. Reading never makes a file.

    A ledger and its games may be shared between threads, and several processes may use one store.
    """

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.location = os.fspath(location)
        self._lock = threading.RLock()
        self._opened: tuple[Store, Shelf] | None = None
        self._runners: dict[str, Runner] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the store. A SQLite ledger's one file then holds everything."""
        with self._lock:
            opened, runners = self._opened, self._runners
            self._opened, self._runners = None, {}
        if opened:
            with closing(opened[0]):
                for runner in runners.values():
                    runner.finish()

    def store(self) -> Store:
        return self._open(create=False)[0]

    def _open(self, create: bool) -> tuple[Store, Shelf]:
        with self._lock:
            if self._opened is None:
                store = store_at(self.location, create)
                self._opened = store, Shelf(store)
            return self._opened

    def create(
        self,
        name: str,
        packs: Sequence[Any] = (),
        *,
        by: str | None = None,
        note: str | None = None,
        paths: bool = True,
    ) -> Game:
        """Start a campaign on the core pack and `packs`: shipped names, dicts or, with `paths`, files."""
        from ..packs.loader import CORE

        new = validated(_NewCampaign, {"name": name, "by": by, "note": note}, "a new campaign")
        checked = Shelf(None)  # so that a bad pack leaves no file behind
        _, hashes = checked.change((), [CORE, *packs], (), PackFiles(paths))
        store, shelf = self._open(create=True)
        for hash in hashes:
            shelf.offer(checked.content(hash))

        def attempt() -> Listing:
            others = catalog.listings(store)
            catalog.require_new(new.name, others)
            id = catalog.free_id(new.name, others)
            journal = Journal(store, shelf, catalog.new_storage_id())
            start = draft_start(journal, new.name, hashes, {"by": new.by, "note": new.note})
            listing = Listing(id=id, name=new.name, storage=journal.id, origin=start.after.hash)
            writes = catalog.publication(store, listing, others)
            writes.extend(start.writes or Writes())
            store.append(writes)
            return listing

        return self._game(retrying(attempt))

    def campaigns(self) -> list[Listing]:
        return catalog.listings(self.store())

    def campaign(self, name: str | None = None) -> Game:
        """A campaign by id or name, which may be left out if the ledger holds only one."""
        return self._game(catalog.find(self.campaigns(), name))

    def import_file(self, source: "str | os.PathLike[str] | BinaryIO", **options: Any) -> "Imported":
        """Bring in an archive, an OCF file or a Foundry actor. `formats.import_file` lists the options."""
        from .formats import import_file

        return import_file(self, source, **options)

    def restore(
        self,
        pieces: "Iterable[Piece]",
        progress: "StagedProgress | None" = None,
        inspect: Callable[[Journal], None] | None = None,
    ) -> "Restored":
        """Bring in an archive's pieces, once they have verified and `inspect` has not refused them."""
        from ..domain.ledger.copying import restore

        return restore(
            lambda: self._open(create=True), pieces, progress or (lambda stage, done, total: None), inspect
        )

    def rebuild_into(
        self, location: str | os.PathLike[str], progress: "Progress | None" = None
    ) -> "list[Salvaged]":
        """Make a new ledger from all that is sound in this one, which is only read."""
        from .rebuilding import rebuild_into

        return rebuild_into(self, os.fspath(location), progress)

    def _game(self, listing: Listing) -> Game:
        with self._lock:
            if listing.storage not in self._runners:
                self._runners[listing.storage] = Runner(Journal(*self._open(create=False), listing.storage))
            return Game(listing, self._runners[listing.storage])


def is_file(location: str) -> bool:
    return location != MEMORY and not _URL.match(location)


def store_at(location: str, create: bool) -> Store:
    if not _URL.match(location):
        return SQLiteStore(location, create=create)
    if not location.startswith(_POSTGRES):
        raise bad_url()
    try:
        from ..domain.ledger.postgres import PostgresStore
    except ImportError as error:
        hint = "Install scvmledger with its `postgres` extra."
        raise Refused("unavailable", "PostgreSQL support is not installed.", hint) from error
    return PostgresStore(location, create=create)
