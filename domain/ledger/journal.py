"""The journal: one campaign's rows in the store. It reads them, and says which rows an entry adds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from pydantic_core import to_json

from ..campaign import Campaign
from ..character import Character
from ..dice.sealed import seal_of
from ..world import World, subject
from . import loading, streams
from .census import Census, census_after, topic_of
from .chain import GENESIS, Link, entry_in, paused_after, unreadable
from .entry import DISCLOSE, Entry, Standing
from .shelf import Shelf
from .store import ENTRIES, EVENTS, Row, Store, Writes

NUMBER_BITS = 31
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
        self.standings_stream = f"{storage_id}/standings"
        self.seals_stream = f"{storage_id}/seals"
        self.disclosed_stream = f"{storage_id}/disclosed"
        self._seeds: dict[str, bytes] = {}

    def stream(self, character: str | None) -> str:
        return f"{self.id}/campaign" if character is None else f"{self.id}/character/{character}"

    def key_stream(self, actor: str | None, key: str) -> str:
        return f"{self.id}/key/{sha256(to_json((actor, key))).hexdigest()[:32]}"

    @cached_property
    def withheld_since(self) -> int:
        """In a copy made without the GM's parts: the first entry that lacks its own. Otherwise 0."""
        row = self.store.last(EVENTS, f"{self.id}/withheld")
        return row.originator_version if row else 0

    # Entries

    def head(self) -> int:
        row = self.store.last(ENTRIES, self.id)
        return row.originator_version if row else 0

    def links(self, first: int, last: int) -> Iterator[Link]:
        for start in range(first, last + 1, _ENTRIES_A_READ):
            numbers = range(start, min(start + _ENTRIES_A_READ, last + 1))
            rows = self.store.read(ENTRIES, self.id, gt=numbers.start - 1, lte=numbers.stop - 1)
            stored = {row.originator_version: row.state for row in rows}
            for number in numbers:
                if number not in stored:
                    raise unreadable(number)
                yield Link.from_bytes(number, stored[number])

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
        return bool(self.store.read(EVENTS, self.stream(character), limit=1))

    # Indexes, which are streams too

    def standings(self, first: int, last: int, at: int) -> dict[int, list[tuple[int, Standing]]]:
        """Every change up to entry `at` in the standing of entries `first` to `last`, with who made it."""
        changes: dict[int, list[tuple[int, Standing]]] = {}
        low, high = first << NUMBER_BITS, ((last + 1) << NUMBER_BITS) - 1
        for row in self.store.read(EVENTS, self.standings_stream, gt=low, lte=high):
            number, by = divmod(row.originator_version, 1 << NUMBER_BITS)
            if by <= at:
                try:
                    changes.setdefault(number, []).append((by, Standing.model_validate_json(row.state)))
                except ValueError as error:
                    raise unreadable(by) from error
        return changes

    def seals(self, at: int) -> Sequence[Row]:
        return self.store.read(EVENTS, self.seals_stream, lte=at)

    def seal(self, moment: Moment) -> str:
        if moment.seal is None:
            row = self.store.last(EVENTS, self.seals_stream, moment.head)
            moment.seal = row.state.decode() if row else ""
        return moment.seal

    def seed(self, seal: str) -> bytes | None:
        """None where the seed stayed behind in the ledger that this campaign was exported from."""
        if seal not in self._seeds and (row := self.store.last(EVENTS, f"seed/{seal}")):
            if seal_of(row.state) != seal:
                return None
            self._seeds[seal] = row.state
        return self._seeds.get(seal)

    def is_disclosed(self, number: int, at: int) -> bool:
        rows = self.store.read(EVENTS, self.disclosed_stream, gt=number - 1, lte=number)
        return any(int(row.state) <= at for row in rows)

    def unseen(self, secrets: dict[str, int], at: int) -> tuple[str, ...]:
        """Of creatures and the secret entries that brought them in, those not disclosed yet."""
        return tuple(id for id, entry in secrets.items() if entry and not self.is_disclosed(entry, at))

    def entry_with_key(self, actor: str | None, key: str) -> int | None:
        row = self.store.last(EVENTS, self.key_stream(actor, key))
        return row.originator_version if row else None

    # Writing

    def derived_rows(self, entry: Entry) -> list[Row]:
        """The rows that follow from an entry: its events in their aggregates' streams, and its index rows."""
        number = entry.entry
        rows: list[Row] = []
        for event in entry.effects:
            rows.append(streams.event_row(self.stream(subject(event)), number, len(rows), event))
        for revision in entry.revisions:
            standing = revision.standing.model_dump_json(exclude_defaults=True).encode()
            rows.append(
                Row(self.standings_stream, (revision.entry << NUMBER_BITS) | number, "Standing", standing)
            )
        if entry.key:
            rows.append(Row(self.key_stream(entry.via or entry.by, entry.key), number, "Key", b""))
        if "seal" in entry.data:
            rows.append(Row(self.seals_stream, number, entry.action, str(entry.data["seal"]).encode()))
        if entry.action == DISCLOSE:
            rows.append(Row(self.disclosed_stream, entry.request["entry"], "Disclosed", b"%d" % number))
        return rows

    def snapshots_due(self, number: int, before: World, after: World) -> list[Row]:
        rows: list[Row] = []
        for id, who in after.drafts.items():
            if streams.snapshot_is_due(who, before.character(id)):
                rows.append(streams.snapshot_row(self.stream(id), number, who))
        if after.own_campaign and streams.snapshot_is_due(after.campaign, before.campaign):
            rows.append(streams.snapshot_row(self.stream(None), number, after.campaign))
        return rows

    def writes(self, link: Link, entry: Entry, before: World, after: World, census: Census) -> Writes:
        entries = [Row(self.id, link.number, topic_of(census), link.to_bytes())]
        if after.own_campaign or entry.reach:
            entries += self.shelf.missing_rows(packs_named(entry))
        return Writes(entries, self.derived_rows(entry), self.snapshots_due(link.number, before, after))


def packs_named(entry: Entry) -> list[str]:
    """The packs that an entry brings into play."""
    rulings = [entry.ruling, *entry.new_rulings.values()] if entry.revisions else [entry.ruling]
    events = (event for ruling in rulings if ruling for event in ruling.events)
    return list(
        dict.fromkeys(hash for event in events if event.type == "PacksChanged" for hash in event.packs)
    )
