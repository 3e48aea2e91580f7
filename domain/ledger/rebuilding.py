"""Making a campaign's snapshots anew from its entries."""

from itertools import islice

from ..progress import Progress
from .journal import Journal
from .store import Row, Writes

_ENTRIES_A_COMMIT = 500


def rebuild(journal: Journal, progress: Progress | None = None) -> int:
    """Drop a campaign's snapshots and make them anew from its entries. Gives how many there are."""
    store, head, count = journal.store, journal.head(), 0
    store.drop_snapshots(f"{journal.id}/")
    moment, links = journal.moment(0), journal.links(1, head)
    while chunk := list(islice(links, _ENTRIES_A_COMMIT)):
        snapshots: list[Row] = []
        for link in chunk:
            entry, world = journal.entry_in(link), moment.world.fork()
            world.apply_all(entry.effects)
            snapshots += journal.snapshots_due(link.number, moment.world, world)
            moment = journal.after(moment, entry, link.hash, world)
        store.append(Writes(snapshots=snapshots))
        count += len(snapshots)
        if progress:
            progress(moment.head, head)
    return count
