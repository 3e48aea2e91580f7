"""What remains of the entries in a damaged store: its campaigns, and how far each one's chain holds."""

from collections.abc import Iterator
from contextlib import suppress

from ..campaign import Campaign
from ..character import Character
from ..errors import Refused
from ..world import World
from . import catalog, streams
from .catalog import Listing
from .chain import GENESIS, Link, entry_in
from .copying import Piece, packs_in, pieces
from .journal import Journal
from .shelf import Shelf, hash_of
from .store import ENTRIES, EVENTS, Damaged, Row, Store, is_damage


class Survey:
    """One pass over the table of entries, without its index. `packs` stand in for damaged ones."""

    def __init__(self, store: Store, packs: list[bytes]) -> None:
        self.store = store
        self.packs = [*packs]
        self.ends: dict[str, int] = {}  # by storage id
        self.is_whole = False
        self._starts: dict[str, tuple[str, str]] = {}  # a campaign's name and origin, by storage id
        before: dict[str, int] = {}
        with suppress(Damaged):
            for row in store.scan(ENTRIES):
                storage, number = row.originator_id, row.originator_version
                if row.topic == "Pack":
                    self.packs.append(row.state)
                elif number == before.get(storage, 0) + 1:  # a number out of turn may be a damaged one
                    self.ends[storage] = max(number, self.ends.get(storage, 0))
                if number == 1:
                    self._note_start(row)
                before[storage] = number if type(number) is int else 0
            self.is_whole = True

    def _note_start(self, row: Row) -> None:
        with suppress(Refused):
            link, world = Link.from_bytes(1, row.state).checked(GENESIS), World(Campaign(), Character)
            world.apply_all(entry_in(link).effects)
            self._starts[row.originator_id] = world.campaign.name, link.hash

    def listings(self, listed: list[Listing]) -> list[Listing]:
        """Those listed, put right by their first entries, and then any that the list has lost."""
        by_origin = {origin: storage for storage, (_, origin) in self._starts.items()}
        found: list[Listing] = []
        for each in listed:
            storage = each.storage if each.storage in self.ends else by_origin.get(each.origin, each.storage)
            name, origin = self._starts.get(storage, (each.name, each.origin))
            found.append(Listing(id=each.id, name=name, storage=storage, origin=origin))
        for storage, (name, origin) in self._starts.items():
            if all(each.origin != origin for each in found):
                found.append(
                    Listing(id=catalog.free_id(name, found), name=name, storage=storage, origin=origin)
                )
        return found


class SoundEntries:
    """A campaign's entries for as long as the chain holds: by the table's index, and then past that."""

    def __init__(self, survey: Survey, storage: str) -> None:
        self.journal = journal = Journal(survey.store, Shelf(survey.store), storage)
        self._survey = survey
        self._packs = {*map(journal.shelf.offer, survey.packs)}
        self._head, self._hash = 0, GENESIS
        marked = journal.marked_end()
        self.recorded = max(marked, survey.ends.get(storage, 1))  # entries known to have existed
        self._end_is_known = bool(marked) or survey.is_whole
        with suppress(Damaged):  # the last row's number may be what is damaged, so the one before is asked
            for row in survey.store.read(ENTRIES, storage, desc=True, limit=2)[1:]:
                self.recorded = max(self.recorded, min(row.originator_version + 1, journal.last_stored()))
                self._end_is_known = True

    def __iter__(self) -> Iterator[Piece]:
        journal = self.journal
        yield from self._survey.packs
        try:
            yield from filter(self._follows, pieces(journal, 1, journal.last_stored()))
        except Refused as refusal:
            if not is_damage(refusal):
                raise
        if self._head < self.recorded:
            with suppress(Damaged):
                for row in (row for row in journal.store.scan(ENTRIES) if row.originator_id == journal.id):
                    with suppress(Refused):
                        if self._follows(link := Link.from_bytes(row.originator_version, row.state)):
                            yield link

    def _follows(self, piece: Piece) -> bool:
        if not isinstance(piece, Link):
            self._packs.add(hash_of(piece))
            return True
        is_next = piece.number == self._head + 1 and piece.hash_after(self._hash) == piece.hash
        if follows := is_next and self._packs.issuperset(packs_in(piece)):
            self._head, self._hash = piece.number, piece.hash
        return follows

    def lost(self, saved: Campaign) -> int | None:
        """How many are known to have followed those given. None if the damage hides whether any did."""
        recorded, journal = self.recorded, self.journal
        for id in (None, *saved.roster):
            with suppress(Refused):
                if (row := journal.store.last(EVENTS, journal.stream(id))) and streams.events_in([row]):
                    recorded = max(recorded, streams.entry_of(row))
        return max(recorded - self._head, 0) or (0 if self._end_is_known else None)
