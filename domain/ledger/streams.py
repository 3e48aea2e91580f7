"""The aggregates' streams: events and snapshots as rows, and folding them back into state.

An event's version is its entry's number in the high bits and its order within the entry in the low ones. So
it points to its entry, and the state at any entry is one range of one stream.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from zlib import crc32

from pydantic_core import from_json, to_json

from ..campaign import Campaign
from ..character import Character
from ..errors import Refused
from ..events import event_types
from ..events.base import Event
from ..events.corrections import State, state_codec
from . import cache, format
from .chain import unreadable
from .store import EVENTS, Row, Store

ORDER_BITS = 24
EVENTS_A_SNAPSHOT = 50
_PRIME = 2**31 - 1  # folds a version into the start of a checksum
_SNAPSHOT = "Snapshot/1"  # raise the number when older snapshots would no longer equal the fold


def last_version(entry: int) -> int:
    return ((entry + 1) << ORDER_BITS) - 1


def entry_of(row: Row) -> int:
    return row.originator_version >> ORDER_BITS


def event_row(stream: str, entry: int, order: int, event: Any) -> Row:
    """The topic has the event's name, its format, and a checksum by which a damaged row is noticed."""
    version = (entry << ORDER_BITS) | order
    state = to_json(event, exclude_none=True)
    return Row(stream, version, f"{event.type}/{format.FORMAT}/{crc32(state, version % _PRIME)}", state)


@functools.cache
def _decoder(name_and_format: str, current: int) -> Callable[[bytes], Event]:
    """Only the types that are met have their schemas built."""
    name, _, version = name_and_format.partition("/")
    if int(version) == current:
        event_types()[name].model_rebuild()
        return event_types()[name].__pydantic_validator__.validate_json

    def upcasting(state: bytes) -> Event:
        form = format.upcast_event(from_json(state), int(version))
        return event_types()[form["type"]].model_validate(form)

    return upcasting


def events_in(rows: Sequence[Row]) -> list[Event]:
    """The mapper: checks each row, finds its event by name, and upcasts it if its format is older."""
    events: list[Event] = []
    for row in rows:
        try:
            kind, _, checksum = row.topic.rpartition("/")
            if int(checksum) != crc32(row.state, row.originator_version % _PRIME):
                raise ValueError(checksum)
            events.append(_decoder(kind, format.FORMAT)(row.state))
        except (ValueError, KeyError, TypeError, Refused) as error:  # of a newer format, the entry will tell
            raise unreadable(entry_of(row)) from error
    return events


def snapshot_row(stream: str, entry: int, state: State) -> Row:
    stored = state_codec(type(state)).dump_json(state, exclude_none=True)
    return cache.stamped(Row(stream, last_version(entry), _SNAPSHOT, stored))


def snapshot_is_due(state: State, before: State) -> bool:
    return state.version // EVENTS_A_SNAPSHOT != before.version // EVENTS_A_SNAPSHOT


def is_current_snapshot(row: Row) -> bool:
    return row.topic.startswith(f"{_SNAPSHOT}/")


def state_in(row: Row | None, kind: type[State]) -> State | None:
    """None for a snapshot that is out of date, which is then passed over."""
    try:
        return state_codec(kind).validate_json(row.state) if row and row.topic == _SNAPSHOT else None
    except (ValueError, TypeError):
        return None


def load(store: Store, stream: str, blank: State, at: int, *, snapshots: bool = True) -> State:
    """An aggregate as it stood after entry `at`."""
    state, start, end = blank, -1, last_version(at)
    if snapshots and (row := cache.last(store, stream, end)) and (saved := state_in(row, type(blank))):
        state, start = saved, row.originator_version
    fold(store, stream, state, start, end)
    return state


def fold(store: Store, stream: str, state: Character | Campaign, after: int, through: int) -> None:
    """Apply the events between two versions."""
    for rows in store.pages(EVENTS, stream, gt=after, lte=through):
        events: list[Any] = events_in(rows)
        for event in events:
            event.apply(state)
        state.version += len(events)


def fold_by_entry(store: Store, stream: str, state: State, at: int) -> Iterator[tuple[int, list[Event]]]:
    """Fold a whole stream into `state`, stopping after each entry to give its number and its events."""
    entry = 0
    events: list[Any] = []
    for rows in store.pages(EVENTS, stream, lte=last_version(at)):
        page: list[Any] = events_in(rows)
        for row, event in zip(rows, page, strict=True):
            if events and entry_of(row) != entry:
                yield entry, events
                events = []
            entry = entry_of(row)
            event.apply(state)
            state.version += 1
            events.append(event)
    if events:
        yield entry, events
