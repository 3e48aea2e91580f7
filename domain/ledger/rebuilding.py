"""Filling a campaign's part of the cache from its entries."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..progress import Progress
from ..world import World
from . import cache, spares
from .census import tally_row
from .journal import Journal, seed_row
from .loading import counts_at
from .store import Conflict, Damaged, Row, Store, Writes

_ENTRIES_A_COMMIT = 500


def rebuild(journal: Journal, progress: Progress | None = None) -> int:
    """Drop a campaign's snapshots and fill its cache anew. Gives how many snapshots there are."""
    journal.store.drop_cached(journal.stream(None), journal.stream(""))
    return fill(journal, progress)


def fill(journal: Journal, progress: Progress | None = None) -> int:
    """It reads no index, so a ledger whose indexes are damaged gets its spares too."""
    journal = Journal(journal.store, journal.shelf, journal.id)
    journal.withheld_since = 0
    store, head, count = journal.store, journal.head(), 0
    with suppress(Conflict, Damaged):
        store.append(Writes(events=store.format_rows()))  # an older version would write without spares
    moment, links = journal.moment(0), journal.links(1, head)
    while chunk := list(islice(links, _ENTRIES_A_COMMIT)):
        rows: list[Row] = []
        for link in chunk:
            number, before = link.number, moment.world
            rows += map(cache.stamped, journal.note_withholding(link))
            entry, world = journal.entry_in(link), before.fork()
            world.apply_all(entry.effects)
            snapshots = journal.snapshots_due(number, before, world)
            tallies = journal.tallies(number, before, world)
            if not counts_at(journal, number):
                tallies += _tallies_of_all(journal, number, world)
            rows += (*snapshots, *tallies, *map(cache.stamped, journal.indexes.rows_of(entry)))
            count += len(snapshots)
            moment = journal.after(moment, entry, link.hash, world)
            if "seal" in entry.data:
                with suppress(Damaged):  # its rolls are orphaned, and a new seed is sealed
                    seed = journal.seed(entry.data["seal"])
                    rows += [cache.stamped(seed_row(seed))] if seed else []
        store.append(Writes(cache=rows))
        if progress:
            progress(moment.head, head)
    with store.transaction():
        mark = journal.end_mark(max(head, journal.marked_end()))
        store.append(Writes(cache=[*map(cache.stamped, _lists(store)), mark]))
    return count


def _tallies_of_all(journal: Journal, number: int, world: World) -> list[Row]:
    """For an entry that has no census."""
    changed = {**world.drafts, **({None: world.campaign} if world.own_campaign else {})}
    return [tally_row(journal.stream(id), number, state) for id, state in changed.items()]


def _lists(store: Store) -> Iterator[Row]:
    for stream in (spares.CAMPAIGNS, spares.TOKENS):
        with suppress(Damaged):  # whatever needs that list is refused
            yield from spares.read_list(store, stream)
