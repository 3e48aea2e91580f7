"""Copying a campaign between stores, as the bytes that were hashed."""

from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from ..errors import Refused
from ..progress import Progress
from . import catalog, spares
from .catalog import Listing
from .chain import Link, entry_in
from .journal import Journal, Moment, packs_named, seed_row
from .runner import retrying
from .shelf import Shelf
from .sqlite import SQLiteStore
from .store import CACHE, ENTRIES, EVENTS, Conflict, Store, Writes
from .stream_audit import Flaw
from .verify import Verification, seeds_revealed, verify

Piece = Link | bytes  # an entry, or the content of a pack, which comes before the first entry that needs it
StagedProgress = Callable[[str, int, int], None]  # the stage, entries done, and entries in all (0 if unknown)
_ENTRIES_A_CHUNK = 500


class Restored(NamedTuple):
    listing: Listing
    change: Literal["created", "appended", "unchanged"]
    added: int
    verification: Verification


def pieces(journal: Journal, first: int, last: int) -> Iterator[Piece]:
    """No live seed and no token is among them: those are never part of an entry."""
    sent: set[str] = set()
    for link in journal.links(first, last):
        for hash in packs_in(link):
            if hash not in sent:
                sent.add(hash)
                yield journal.shelf.content(hash)
        yield link


def packs_in(link: Link) -> list[str]:
    changes_packs = b'"PacksChanged"' in link.public or b'"PacksChanged"' in link.gm
    return packs_named(entry_in(link)) if changes_packs else []


def restore(
    open_target: Callable[[], tuple[Store, Shelf]],
    source: Iterable[Piece],
    progress: StagedProgress,
    inspect: Callable[[Journal], None] | None = None,
) -> Restored:
    """Verify a copy in a scratch file, and only then open the target and bring it in, whole or not at all."""
    with _scratch_store() as scratch:
        staged = Journal(scratch, Shelf(scratch), catalog.new_storage_id())
        try:
            write_pieces(staged, staged.moment(0), source, lambda done, _: progress("reading", done, 0))
        except Flaw as flaw:
            raise _does_not_verify(flaw.entry, flaw.problem) from flaw
        except (Conflict, OverflowError) as error:
            problem = "Its entries contradict each other, or name an entry that cannot exist."
            raise _does_not_verify(staged.head() + 1, problem) from error
        checked = verify(staged, progress=lambda done, total: progress("verifying", done, total))
        if not checked.valid:
            raise _does_not_verify(checked.entry or 1, checked.problem or "")
        if inspect:
            inspect(staged)
        store, shelf = open_target()
        return retrying(lambda: _bring_in(store, shelf, staged, checked, progress))


@contextmanager
def _scratch_store() -> Generator[Store]:
    with TemporaryDirectory() as folder:
        try:
            scratch = SQLiteStore(str(Path(folder, "copy")), create=True)
            try:
                yield scratch
            finally:
                scratch.discard()
        except Refused as refusal:
            if refusal.code != "storage" or folder not in refusal.message:
                raise
            message = f"The archive could not be checked in the temporary folder: {refusal.message}"
            raise Refused("storage", message, "Free some space there, or set TMPDIR.") from refusal


def _does_not_verify(entry: int, problem: str) -> Refused:
    return Refused("invalid", f"The archive does not verify. {problem}", "Nothing was imported.", entry=entry)


def _bring_in(
    store: Store, shelf: Shelf, staged: Journal, checked: Verification, progress: StagedProgress
) -> Restored:
    def report(done: int, _: int) -> None:
        progress("storing", done, checked.head)

    origin, last = staged.link(1).hash, checked.head
    if listing := next((each for each in catalog.listings(store) if each.origin == origin), None):
        journal = Journal(store, shelf, listing.storage)
        with store.transaction():
            head = journal.head()
            _require_same_past(journal, staged, min(head, last))
            if head >= last:
                return Restored(listing, "unchanged", 0, checked)
            if staged.withheld_since and not journal.withheld_since:
                message = "This archive lacks the GM's parts, which the campaign here has."
                raise Refused("unavailable", message, "Import it into another ledger.")
            store.append(Writes(events=store.format_rows()))
            write_pieces(journal, journal.moment(head), pieces(staged, head + 1, last), report)
        return Restored(listing, "appended", last - head, checked)
    journal = Journal(store, shelf, catalog.new_storage_id())
    try:
        name = write_pieces(journal, journal.moment(0), pieces(staged, 1, last), report).world.campaign.name
    except BaseException:
        take_back(journal)
        raise
    others = catalog.listings(store)
    if any(each.origin == origin for each in others):  # another process imported it meanwhile
        take_back(journal)
        return _bring_in(store, shelf, staged, checked, progress)
    listing = Listing(id=catalog.free_id(name, others), name=name, storage=journal.id, origin=origin)
    store.append(catalog.publication(store, listing, others))
    return Restored(listing, "created", last, checked)


def take_back(unpublished: Journal) -> None:
    """Free the space of an import that failed, if the store is well enough."""
    with suppress(Refused):
        for table in (ENTRIES, EVENTS, CACHE):
            unpublished.store.delete(table, unpublished.id)


def _require_same_past(ours: Journal, theirs: Journal, last: int) -> None:
    def differ(number: int) -> bool:
        return ours.link(number).hash != theirs.link(number).hash

    if not differ(last):
        return
    different = bisect_left(range(last), True, lo=1, key=differ)
    message = f"The archive and the campaign here went separate ways at entry {different}."
    raise Refused("conflict", message, "Import it into another ledger to keep both.", entry=different)


def write_pieces(journal: Journal, moment: Moment, source: Iterable[Piece], progress: Progress) -> Moment:
    remaining = iter(source)
    while chunk := list(islice(remaining, _ENTRIES_A_CHUNK)):
        with journal.store.transaction():
            for piece in chunk:
                if isinstance(piece, Link):
                    moment = _write_link(journal, moment, piece)
                else:
                    journal.shelf.offer(piece)
            journal.move_end_mark(moment.head)
        progress(moment.head, 0)
    return moment


def _write_link(journal: Journal, moment: Moment, link: Link) -> Moment:
    number = moment.head + 1
    if link.number != number:
        raise Flaw(number, f"Entry {number} is missing: the next one is {link.number}.")
    if link.hash_after(moment.hash) != link.hash or link.to_bytes().count(b"\n") != 3:
        raise Flaw(number, f"Entry {number} does not match its hash, or does not follow the one before it.")
    marks = journal.note_withholding(link)
    try:
        entry, world = journal.entry_in(link), moment.world.fork()
        if entry.entry != number:
            raise Flaw(number, f"Entry {number} is out of its place.")
        world.apply_all(entry.effects)
        after = journal.after(moment, entry, link.hash, world)
        writes = journal.writes(link, entry, moment.world, world, after.census)
    except (ValueError, KeyError, TypeError, OverflowError) as error:
        raise Flaw(number, f"The events of entry {number} cannot be applied.") from error
    except Refused as refusal:
        if refusal.code != "storage" or not refusal.details:  # a fault of the disk, not of the archive
            raise
        raise Flaw(number, refusal.message) from refusal
    seeds = [seed_row(seed) for seed in dict.fromkeys(seeds_revealed(entry))]
    marks += (row for row in seeds if not journal.store.last(EVENTS, row.originator_id))
    writes.extend(spares.written(marks))
    journal.store.append(writes)
    return after
