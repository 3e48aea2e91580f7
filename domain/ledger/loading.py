"""Loading aggregates from their streams or, where those prove damaged, from the entries themselves."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..campaign import Campaign
from ..character import Character
from ..errors import REBUILD_INTO, RESTORE, Refused
from ..events.base import Event
from ..events.corrections import State
from ..world import World, copy_of, subject
from . import streams
from .census import MODULUS, Census, census_of, counts_in, tally
from .store import ENTRIES, EVENTS, Damaged, is_damage

if TYPE_CHECKING:
    from .journal import Journal


def counts_at(journal: "Journal", at: int) -> bytes:
    row = journal.store.last(ENTRIES, journal.id, at)
    return counts_in(row.topic) if row and row.originator_version == at else b""


def world_at(journal: "Journal", at: int, *, snapshots: bool = True) -> tuple[World, Census]:
    counts = counts_at(journal, at)
    campaign = _load(journal, None, Campaign(), at, counts[0] if counts else None, snapshots)
    census = census_of(campaign, counts)
    return world_around(journal, campaign, at, census, snapshots), census


def world_around(
    journal: "Journal", campaign: Campaign, at: int, census: Census, snapshots: bool = True
) -> World:
    def load(id: str) -> Character:
        who = _load(journal, id, Character(id), at, census.get(id), snapshots)
        in_play = who.exists and not who.retired and who.status != "dead"
        if in_play and id not in campaign.roster and not journal.withheld_since:  # their leaving may be lost
            return _from_entries(journal, id, Character(id), at, who)
        return who

    return World(campaign, load)


def _load(
    journal: "Journal", id: str | None, blank: State, at: int, count: int | None, snapshots: bool
) -> State:
    state, stream = None, journal.stream(id)
    if count is None:
        count = tally(journal.store, stream, at)
    try:
        state = streams.load(journal.store, stream, copy_of(blank), at, snapshots=snapshots)
        if count in (None, state.version % MODULUS):
            return state
    except Refused as refusal:
        if not is_damage(refusal):
            raise
    return _from_entries(journal, id, blank, at, state)


def _from_entries(journal: "Journal", id: str | None, state: State, at: int, doubted: State | None) -> State:
    for link in journal.links(1, at):
        events: list[Any] = [event for event in journal.entry_in(link).effects if subject(event) == id]
        for event in events:
            event.apply(state)
        state.version += len(events)
    if not (doubted and doubted.version == state.version and doubted == state):  # or it was the census
        journal.store.warn(f"{_damage(id)} The entries were read instead. {REBUILD_INTO}")
    return state


def events_by_entry(
    journal: "Journal", id: str | None, state: State, at: int
) -> Iterator[tuple[int, list[Event]]]:
    """`streams.fold_by_entry`, once it is known that no row is missing."""
    world, stream = journal.world(at), journal.stream(id)
    stored = sum(map(len, journal.store.pages(EVENTS, stream, lte=streams.last_version(at))))
    if stored != (world.campaign if id is None else world.character(id)).version:
        raise Refused("storage", _damage(id), REBUILD_INTO)
    return streams.fold_by_entry(journal.store, stream, state, at)


def require_entries_behind(journal: "Journal", id: str | None) -> None:
    """Refuse if a stream goes on past the last entry, because then the campaign's end has been lost."""
    row = None
    with suppress(Damaged):  # loading the stream will meet that too
        row = journal.store.last(EVENTS, journal.stream(id))
    if row and (number := streams.entry_of(row)) > (head := journal.head()):
        message = f"Events of entry {number} are stored, but the entries end at {head}."
        raise Refused("storage", message, RESTORE)


def _damage(id: str | None) -> str:
    return f"The stored events of {'the campaign' if id is None else 'a character'} are damaged."
