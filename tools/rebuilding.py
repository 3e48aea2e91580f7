"""Rebuilding one ledger into another: opening the first only to read, and the second only if it is new."""

import os
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress

from ..domain.errors import Refused
from ..domain.ledger.remains import Survey
from ..domain.ledger.salvaging import GO_BACK, Salvaged, salvage
from ..domain.ledger.shelf import content_of
from ..domain.ledger.sqlite import SQLiteStore
from ..domain.ledger.sqlite_file import MEMORY
from ..domain.ledger.store import Damaged, Store
from ..domain.progress import Progress
from ..packs.loader import load_pack, shipped
from .ledger import Ledger, is_file, store_at
from .server.tokens import record_in


def rebuild_into(ledger: Ledger, location: str, progress: Progress | None) -> list[Salvaged]:
    packs = [content_of(load_pack(name)) for name in shipped()]
    with _source(ledger) as old, _target(location, ledger.location) as new:
        return salvage(Survey(old, packs), new, record_in, progress or (lambda done, total: None))


@contextmanager
def _source(ledger: Ledger) -> Generator[Store]:
    if not is_file(ledger.location):
        yield ledger.store()
        return
    try:
        store = SQLiteStore(ledger.location, create=False, salvaging=True)
    except Damaged as damage:
        raise Damaged(damage.message, GO_BACK) from damage
    try:
        yield store
    finally:
        store.discard()


@contextmanager
def _target(location: str, source: str) -> Generator[Store]:
    """A file gets the source's permissions, as it holds the same secrets. It is removed if anything fails."""
    if location == MEMORY or _is_companion(location, source):
        raise Refused("invalid", f"A ledger at {location} would not last.", "Name another file.")
    if made := is_file(location):
        _create(location, os.stat(source).st_mode & 0o666 | 0o600 if is_file(source) else 0o600)
    try:
        with closing(store_at(location, create=True)) as store:
            yield store
    except BaseException:
        if made:
            with suppress(OSError):
                os.remove(location)
        raise


def _is_companion(location: str, source: str) -> bool:
    return os.path.realpath(location) in (
        f"{os.path.realpath(source)}-{end}" for end in ("wal", "shm", "journal")
    )


def _create(path: str, mode: int) -> None:
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, mode))
    except FileExistsError as error:
        raise Refused("conflict", f"{path} exists already.", "Name a new file.") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refused("storage", f"{path} cannot be made: {cause}.", "Check its folder.") from error
