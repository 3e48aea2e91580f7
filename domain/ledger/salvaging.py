"""Making a sound ledger from a damaged one, which is only read."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ..errors import Refused
from ..model import Model
from ..progress import Progress
from . import catalog, spares
from .chain import GENESIS, Link
from .copying import Piece, pieces, take_back, write_pieces
from .journal import Journal, seed_row
from .shelf import Shelf
from .store import ENTRIES, Conflict, Damaged, Row, Store, Writes, is_damage
from .stream_audit import Flaw


class Salvaged(Model):
    campaign: str
    head: int  # the last entry before any that is damaged or lost; with none, the campaign is left out
    lost: int  # the entries known to have followed it


def salvage(old: Store, open_new: Callable[[], Store], progress: Progress) -> list[Salvaged]:
    """Copy every campaign as far as its entries are sound, with its seeds, and the tokens."""
    listings, new = catalog.listings(old), open_new()
    if catalog.listings(new):
        raise Refused("conflict", "The ledger to rebuild into already holds a campaign.", "Name a new file.")
    copies = [Journal(new, Shelf(new), catalog.new_storage_id()) for _ in listings]
    results: list[Salvaged] = []
    try:
        published, listed = Writes(), list[Row]()
        for listing, copy in zip(listings, copies, strict=True):
            journal = Journal(old, Shelf(old), listing.storage)
            results.append(result := _copy(listing.id, journal, copy, progress))
            if result.head:
                moved = listing.model_copy(update={"storage": copy.id})
                listed.append(catalog.listing_row(moved, len(listed) + 1))
                published.extend(spares.written(_seeds(journal, copy, result)))
        published.extend(spares.added_to_lists(new, [*listed, *_tokens(old)]))
        new.append(published)
    except BaseException as error:
        for copy in copies:
            take_back(copy)
        if isinstance(error, Conflict):
            raise Refused("conflict", "The ledger to rebuild into is in use.", "Name a new file.") from error
        raise
    return results


def _copy(campaign: str, journal: Journal, copy: Journal, progress: Progress) -> Salvaged:
    entries = _SoundEntries(journal)
    try:
        saved = write_pieces(copy, copy.moment(0), entries, lambda done, _: progress(done, entries.recorded))
    except Flaw as flaw:
        message = f"The campaign {campaign} cannot be rebuilt. {flaw.problem}"
        raise Refused("storage", message, "Go back to a copy or an archive.") from flaw
    return Salvaged(campaign=campaign, head=saved.head, lost=max(entries.recorded - saved.head, 0))


class _SoundEntries:
    """Entries for as long as the chain holds: by the table's index, and then by reading past that."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._marked = journal.marked_end()
        self._head, self._hash = 0, GENESIS
        self.recorded = max(self._marked, 1)  # entries known to have existed
        with suppress(Damaged):  # the last row's number may be what is damaged, so the one before is asked
            for row in journal.store.read(ENTRIES, journal.id, desc=True, limit=2)[1:]:
                self.recorded = max(self.recorded, min(row.originator_version + 1, journal.last_stored()))

    def __iter__(self) -> Iterator[Piece]:
        journal = self._journal
        try:
            yield from filter(self._follows, pieces(journal, 1, journal.last_stored()))
        except Refused as refusal:
            if not is_damage(refusal):
                raise
        if self._marked and self._head >= self.recorded:
            return
        with suppress(Damaged):
            yield from (row.state for row in journal.store.scan(ENTRIES) if row.topic == "Pack")
        with suppress(Damaged):
            own = (row for row in journal.store.scan(ENTRIES) if row.originator_id == journal.id)
            for count, row in enumerate(own, 1):
                self.recorded = max(self.recorded, count)
                with suppress(Refused):
                    if self._follows(link := Link.from_bytes(row.originator_version, row.state)):
                        yield link

    def _follows(self, piece: Piece) -> bool:
        if isinstance(piece, Link):
            if piece.number != self._head + 1 or piece.hash_after(self._hash) != piece.hash:
                return False
            self._head, self._hash = piece.number, piece.hash
        return True


def _seeds(journal: Journal, copy: Journal, result: Salvaged) -> list[Row]:
    """After a loss the last seed stays behind: lost entries may have revealed it, or shown its next dice."""
    seals = [row.state.decode() for row in copy.indexes.seals(result.head)]
    rows: list[Row] = []
    for seal in seals[:-1] if result.lost else seals:
        with suppress(Damaged):
            if copy.seed(seal) is None and (seed := journal.seed(seal)):
                rows.append(seed_row(seed))
    return rows


def _tokens(old: Store) -> list[Row]:
    try:
        return spares.read_list(old, spares.TOKENS)
    except Damaged as damage:
        old.warn(f"{damage.message} Make new ones.")
        return []
