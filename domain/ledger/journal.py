"""The journal: one campaign's rows in the store. It reads them, and says which rows an entry adds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..campaign import Campaign
from ..character import Character
from ..dice.sealed import seal_of
from ..errors import RESTORE, Refused
from ..world import World, subject
from . import cache, loading, spares, streams
from .census import Census, census_after, tally, tally_row, topic_of, uncounted
from .chain import GENESIS, Link, entry_in, is_withheld, paused_after, unreadable
from .entry import Entry
from .indexes import Indexes
from .shelf import Shelf
from .store import ENTRIES, EVENTS, Row, Store, Writes

_MOST_CACHED_CHARACTERS = 500
_ENTRIES_A_READ = 200


@dataclass(slots=True)
class Moment:
    """A campaign just after one entry. Reads stop there, so nobody sees half of a later one."""

    head: int
    hash: str
    world: World
    census: Census
    open: tuple[int, ...]
    seal: str | None = None  # looked up when first needed


def seed_row(seed: bytes) -> Row:
    return Row(f"seed/{seal_of(seed)}", 1, "Seed", seed)


class Journal:
    def __init__(self, store: Store, shelf: Shelf, storage_id: str) -> None:
        self.store = store
        self.shelf = shelf
        self.id = storage_id
        self.indexes = Indexes(self)
        self._seeds: dict[str, bytes] = {}

    def stream(self, character: str | None) -> str:
        return f"{self.id}/campaign" if character is None else f"{self.id}/character/{character}"

    @cached_property
    def withheld_since(self) -> int:
        """In a copy made without the GM's parts: the first entry that lacks its own. Otherwise 0."""

        def is_true(row: Row) -> bool:
            number = row.originator_version
            return 1 <= number <= self.last_stored() and is_withheld(self.link(number).gm)

        rows = spares.look_up(self.store, f"{self.id}/withheld", is_true, self.marked_end)
        return rows[0].originator_version if rows else 0

    def note_withholding(self, link: Link) -> list[Row]:
        """Given each link in turn: the row that marks the first to lack its GM's part."""
        if not is_withheld(link.gm) or self.withheld_since:
            return []
        self.withheld_since = link.number
        return [Row(f"{self.id}/withheld", link.number, "Withheld", b"")]

    # The end

    def last_stored(self) -> int:
        row = self.store.last(ENTRIES, self.id)
        return row.originator_version if row else 0

    def head(self) -> int:
        """The last entry, unless later ones have been lost."""
        return self.head_reaching(self.marked_end())

    def head_reaching(self, marked: int) -> int:
        """The mark is read first, as others may be writing."""
        if (head := self.last_stored()) < marked:
            message = f"Entry {marked} was recorded, but the entries end at {head}."
            raise Refused("storage", message, RESTORE, entry=head + 1)
        return head

    def marked_end(self) -> int:
        """An entry that the campaign has reached. It is 0 unless the cache has had every entry's rows."""
        row = cache.last(self.store, f"{self.id}/end")
        return int(row.state) if row else 0

    def end_mark(self, number: int) -> Row:
        return cache.stamped(Row(f"{self.id}/end", 1, "End", b"%d" % number))

    def move_end_mark(self, number: int) -> None:
        with self.store.transaction():
            if 0 < self.marked_end() < number:
                self.store.append(Writes(cache=[self.end_mark(number)]))

    # Entries

    def unchecked_links(self, first: int, last: int) -> Iterator[Link]:
        for start in range(first, last + 1, _ENTRIES_A_READ):
            numbers = range(start, min(start + _ENTRIES_A_READ, last + 1))
            rows = self.store.read(ENTRIES, self.id, gt=numbers.start - 1, lte=numbers.stop - 1)
            stored = {row.originator_version: row.state for row in rows}
            for number in numbers:
                if number not in stored:
                    raise unreadable(number)
                yield Link.from_bytes(number, stored[number])

    def links(self, first: int, last: int) -> Iterator[Link]:
        stored = self.unchecked_links(max(first - 1, 1), last)
        previous = next(stored).hash if first > 1 else GENESIS
        for link in stored:
            yield link.checked(previous)
            previous = link.hash

    def link(self, number: int) -> Link:
        return next(self.links(number, number))

    def entry_in(self, link: Link) -> Entry:
        """The entry that the campaign's state was folded from."""
        return entry_in(link, for_gm=not 0 < self.withheld_since <= link.number)

    # State

    def world(self, at: int, *, snapshots: bool = True) -> World:
        return loading.world_at(self, at, snapshots=snapshots)[0]

    def moment(self, at: int) -> Moment:
        if at == 0:
            return Moment(0, GENESIS, World(Campaign(), Character), {}, ())
        link = self.link(at)
        world, census = loading.world_at(self, at)

        def load(id: str) -> Character:
            loading.require_entries_behind(self, id)
            return world.character(id)

        return Moment(at, link.hash, World(world.campaign, load), census, paused_after(link))

    def after(self, moment: Moment, entry: Entry, hash: str, changed: World) -> Moment:
        """The next moment, given a fork of this one's world with the entry's events applied."""
        number, census = entry.entry, census_after(moment.census, moment.world, changed)
        world = loading.world_around(self, changed.campaign, number, census)
        known = world.characters = {**moment.world.characters, **changed.drafts}
        if len(known) > _MOST_CACHED_CHARACTERS + len(world.campaign.roster):
            world.characters = {id: who for id, who in known.items() if id in world.campaign.roster}
        return Moment(number, hash, world, census, entry.open, entry.data.get("seal") or moment.seal)

    def was_used(self, character: str) -> bool:
        stream = self.stream(character)
        return tally(self.store, stream) is not None or bool(self.store.read(EVENTS, stream, limit=1))

    # Dice

    def seal(self, moment: Moment) -> str:
        if moment.seal is None:
            moment.seal = self.indexes.seal(moment.head)
        return moment.seal

    def seed(self, seal: str) -> bytes | None:
        """None where the seed stayed behind in the ledger that this campaign was exported from."""
        if seal not in self._seeds:
            found = spares.look_up(
                self.store, f"seed/{seal}", lambda row: seal_of(row.state) == seal, self.marked_end
            )
            self._seeds.update((seal_of(row.state), row.state) for row in found)
        return self._seeds.get(seal)

    # Writing

    def event_rows(self, entry: Entry) -> list[Row]:
        rows: list[Row] = []
        for event in entry.effects:
            rows.append(streams.event_row(self.stream(subject(event)), entry.entry, len(rows), event))
        return rows

    def snapshots_due(self, number: int, before: World, after: World) -> list[Row]:
        rows: list[Row] = []
        for id, who in after.drafts.items():
            if streams.snapshot_is_due(who, before.character(id)):
                rows.append(streams.snapshot_row(self.stream(id), number, who))
        if after.own_campaign and streams.snapshot_is_due(after.campaign, before.campaign):
            rows.append(streams.snapshot_row(self.stream(None), number, after.campaign))
        return rows

    def tallies(self, number: int, before: World, after: World) -> list[Row]:
        return [tally_row(self.stream(id), number, after.character(id)) for id in uncounted(before, after)]

    def writes(self, link: Link, entry: Entry, before: World, after: World, census: Census) -> Writes:
        number = link.number
        entries = [Row(self.id, number, topic_of(census), link.to_bytes())]
        writes = Writes(entries, self.event_rows(entry), self.snapshots_due(number, before, after))
        if after.own_campaign or not after.drafts.keys() <= census.keys():
            writes.cache += self.tallies(number, before, after)
        if after.own_campaign or entry.reach:
            entries += self.shelf.missing_rows(packs_named(entry))
        if indexed := self.indexes.rows_of(entry):
            writes.extend(spares.written(indexed))
        if number == 1:
            writes.cache.append(self.end_mark(1))
        return writes


def packs_named(entry: Entry) -> list[str]:
    """The packs that an entry brings into play."""
    rulings = [entry.ruling, *entry.new_rulings.values()] if entry.revisions else [entry.ruling]
    events = (event for ruling in rulings if ruling for event in ruling.events)
    return list(
        dict.fromkeys(hash for event in events if event.type == "PacksChanged" for hash in event.packs)
    )
