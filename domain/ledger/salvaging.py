"""Making a sound ledger from a damaged one, which is only read."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ..campaign import Campaign
from ..character import Character
from ..errors import Refused
from ..model import Model
from ..progress import Progress
from ..world import World
from . import catalog, spares
from .catalog import Listing
from .chain import GENESIS, Link, entry_in
from .copying import Piece, packs_in, pieces, take_back, write_pieces
from .journal import Journal, seed_row
from .shelf import Shelf, hash_of
from .store import ENTRIES, Conflict, Damaged, Row, Store, is_damage
from .stream_audit import Flaw

GO_BACK = "Go back to a copy or an archive."


class Salvaged(Model):
    campaign: str
    head: int  # the last entry before any that is damaged or lost; with none, the campaign is left out
    lost: int | None  # how many followed it; None if the damage hides that


def salvage(
    old: Store, open_new: Callable[[], Store], packs: list[bytes], progress: Progress
) -> list[Salvaged]:
    """Copy the tokens, and every campaign as far as it is sound. `packs` stand in for damaged ones."""
    known: list[Listing] = []
    with suppress(Damaged):
        known = catalog.listings(old)
    if not (listings := known or _listings_from_entries(old)):
        raise Damaged("No campaign can be found in this ledger.", GO_BACK)
    new = open_new()
    if catalog.listings(new):
        raise Refused("conflict", "The ledger to rebuild into already holds a campaign.", "Name a new file.")
    copies = [Journal(new, Shelf(new), catalog.new_storage_id()) for _ in listings]
    results: list[Salvaged] = []
    try:
        listed: list[Row] = []
        for listing, copy in zip(listings, copies, strict=True):
            journal = Journal(old, Shelf(old), listing.storage)
            results.append(result := _copy(listing.id, _SoundEntries(journal, packs), copy, progress))
            if result.head:
                moved = listing.model_copy(update={"storage": copy.id})
                listed.append(catalog.listing_row(moved, len(listed) + 1))
                new.append(spares.written(_seeds(journal, copy, result)))
        new.append(spares.added_to_lists(new, [*listed, *_tokens(old, bool(known))]))
    except BaseException as error:
        for copy in copies:
            take_back(copy)
        if isinstance(error, Conflict):
            raise Refused("conflict", "The ledger to rebuild into is in use.", "Name a new file.") from error
        raise
    return results


def _listings_from_entries(old: Store) -> list[Listing]:
    found: list[Listing] = []
    with suppress(Damaged):
        for row in (row for row in old.scan(ENTRIES) if row.originator_version == 1):
            with suppress(Refused):  # as a pack is
                link, world = Link.from_bytes(1, row.state).checked(GENESIS), World(Campaign(), Character)
                world.apply_all(entry_in(link).effects)
                name = world.campaign.name
                id = catalog.free_id(name, found)
                found.append(Listing(id=id, name=name, storage=row.originator_id, origin=link.hash))
    return found


def _copy(campaign: str, entries: "_SoundEntries", copy: Journal, progress: Progress) -> Salvaged:
    try:
        saved = write_pieces(copy, copy.moment(0), entries, lambda done, _: progress(done, entries.recorded))
    except Flaw as flaw:
        message = f"The campaign {campaign} cannot be rebuilt. {flaw.problem}"
        raise Damaged(message, GO_BACK) from flaw
    return Salvaged(campaign=campaign, head=saved.head, lost=entries.lost)


class _SoundEntries:
    """Entries for as long as the chain holds: by the table's index, and then by reading past that."""

    def __init__(self, journal: Journal, packs: list[bytes]) -> None:
        self._journal = journal
        self._given_packs = packs
        self._packs: set[str] = set()
        self._marked = journal.marked_end()
        self._head, self._hash = 0, GENESIS
        self._end_seen = bool(self._marked)
        self.recorded = max(self._marked, 1)  # entries known to have existed
        with suppress(Damaged):  # the last row's number may be what is damaged, so the one before is asked
            for row in journal.store.read(ENTRIES, journal.id, desc=True, limit=2)[1:]:
                self.recorded = max(self.recorded, min(row.originator_version + 1, journal.last_stored()))
                self._end_seen = True

    @property
    def lost(self) -> int | None:
        return max(self.recorded - self._head, 0) if self._end_seen else None

    def __iter__(self) -> Iterator[Piece]:
        journal = self._journal
        for content in self._given_packs:
            self._packs.add(journal.shelf.offer(content))
            yield content
        try:
            yield from filter(self._follows, pieces(journal, 1, journal.last_stored()))
        except Refused as refusal:
            if not is_damage(refusal):
                raise
        if self._marked and self._head >= self.recorded:
            return
        with suppress(Damaged):
            yield from filter(
                self._follows, (row.state for row in journal.store.scan(ENTRIES) if row.topic == "Pack")
            )
        with suppress(Damaged):
            own = (row for row in journal.store.scan(ENTRIES) if row.originator_id == journal.id)
            for count, row in enumerate(own, 1):
                self.recorded = max(self.recorded, count)
                with suppress(Refused):
                    if self._follows(link := Link.from_bytes(row.originator_version, row.state)):
                        yield link
            self._end_seen = True

    def _follows(self, piece: Piece) -> bool:
        if not isinstance(piece, Link):
            self._packs.add(hash_of(piece))
            return True
        is_next = piece.number == self._head + 1 and piece.hash_after(self._hash) == piece.hash
        if follows := is_next and self._packs.issuperset(packs_in(piece)):
            self._head, self._hash = piece.number, piece.hash
        return follows


def _seeds(journal: Journal, copy: Journal, result: Salvaged) -> list[Row]:
    """After a loss the last seed stays behind: lost entries may have revealed it, or shown its next dice."""
    seals = [row.state.decode() for row in copy.indexes.seals(result.head)]
    rows: list[Row] = []
    for seal in seals[:-1] if result.lost != 0 else seals:
        with suppress(Damaged):
            if copy.seed(seal) is None and (seed := journal.seed(seal)):
                rows.append(seed_row(seed))
    return rows


def _tokens(old: Store, same_ids: bool) -> list[Row]:
    """A token names its campaign by id."""
    if same_ids:
        with suppress(Damaged):
            return spares.read_list(old, spares.TOKENS)
    old.warn("If this ledger had tokens, they could not be saved. Make new ones.")
    return []
