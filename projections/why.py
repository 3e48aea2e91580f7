"""Provenance: every entry that changed one field of a sheet, and what differs between two entries.

Values are what the table saw at the time. So an entry that was undone keeps its line, and the correction has
a line of its own.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any, Generic

from pydantic import Field

from ..domain.campaign import Campaign
from ..domain.character import Applied, Character, Copy
from ..domain.errors import Refused
from ..domain.events.corrections import State
from ..domain.ledger.loading import events_by_entry
from ..domain.model import Model
from ..domain.names import folded
from ..domain.world import World, copy_of
from .changes import Change, changes_between
from .outcome import Outcome, outcome_fields
from .reader import Reader
from .sheet_fields import Followed, find_field

_SEEN_OF_A_CREATURE = ("name", "status")
_MOST_COMPANIONS_FOLLOWED = 16


class Cause(Model):
    entry: int
    field: str = Field(description="The sheet's path for what was asked about.")
    before: Any
    value: Any = Field(description="After the entry. An item or effect is its lines, or null without one.")
    text: str = Field(description="The entry, as it read at the time.")
    action: str
    by: str | None
    note: str | None
    undone: bool
    ruled_again: bool


class _Fold(Generic[State]):
    """One aggregate, moved forwards entry by entry. Its state is another object exactly when it changed."""

    def __init__(self, reader: Reader, id: str | None, blank: State) -> None:
        self._state, self._ahead = blank, copy_of(blank)
        self._entries = events_by_entry(reader.journal, id, self._ahead, reader.head)
        self._next = next(self._entries, None)

    def at(self, number: int) -> State:
        while self._next and self._next[0] <= number:
            self._state = copy_of(self._ahead)
            self._next = next(self._entries, None)
        return self._state


def why(
    reader: Reader,
    character: str,
    field: str,
    *,
    after: int | None = None,
    before: int | None = None,
    limit: int,
) -> list[Cause]:
    """A page, oldest first: the latest changes, or with `after` the earliest."""
    id = reader.find(character)
    followed = _followed(reader, id, field)
    last = reader.head if before is None else min(reader.head, before - 1)
    found = (change for change in _changes(reader, id, followed, last) if change[0] > (after or 0))
    page = deque(found, maxlen=limit) if after is None else islice(found, limit)
    return [_cause(reader, followed, *change) for change in page]


def _followed(reader: Reader, id: str, field: str) -> Followed:
    world = reader.world()
    sheet = reader.sheet_in(world, id)
    if not sheet.masked:
        return find_field(reader.rules(world), sheet, field, lambda: _ever_held(reader, id, field))
    if folded(field) not in _SEEN_OF_A_CREATURE:
        message = f"{sheet.name} is a creature, and only the GM sees its numbers."
        raise Refused("forbidden", message, "Its `name` and `status` are public.")
    return Followed(folded(field))


def _ever_held(reader: Reader, id: str, asked: str) -> Character:
    """One copy of each item and effect, and any that is asked for by its own id."""
    journal, who, asked = reader.journal, Character(id), asked.lower()
    items: dict[str, Copy] = {}
    effects: dict[str, Applied] = {}
    seen = None
    for _ in events_by_entry(journal, id, who, reader.head):
        if seen != (seen := (who.inventory, who.effects)):
            items.update((each.id if each.id in asked else each.item, each) for each in who.inventory)
            effects.update((each.id if each.id in asked else each.effect, each) for each in who.effects)
    return replace(who, inventory=tuple(items.values()), effects=tuple(effects.values()))


def _changes(reader: Reader, id: str, followed: Followed, last: int) -> Iterator[tuple[int, Any, Any]]:
    journal = reader.journal
    table, own = _Fold(reader, None, Campaign()), _Fold(reader, id, Character(id))

    @lru_cache(_MOST_COMPANIONS_FOLLOWED)
    def companion(other: str) -> _Fold[Character]:
        return _Fold(reader, other, Character(other))

    def load(other: str) -> Character:
        if other == id:
            return who
        member = campaign.roster.get(other)
        if other in who.links.values() or (member and member.companion):
            return companion(other).at(number)
        return journal.world(number).character(other)

    campaign, who = Campaign(), Character(id)
    inputs = value = None
    for number in range(1, last + 1):
        earlier, campaign, who = (campaign, who), table.at(number), own.at(number)
        unmoved = earlier[0] is campaign and earlier[1] is who
        if unmoved and not (followed.depends_on_others and (who.links or campaign.combat)):
            continue
        was = value
        if who.exists:
            world = World(campaign, load)
            rules = reader.rules(world).in_language(campaign.language)
            now = (campaign.packs, campaign.language, followed.inputs(world, rules, who))
            if now != inputs:
                inputs, value = now, followed.value(now[-1], partial(reader.sheet_in, world, id))
        else:
            inputs = value = None
        if value != was:
            yield number, was, value


def _cause(reader: Reader, followed: Followed, number: int, before: Any, value: Any) -> Cause:
    history = reader.history
    entry = history.entry(number)
    return Cause(
        entry=number,
        field=followed.name,
        before=before,
        value=value,
        text=Outcome(**outcome_fields(reader, entry, None)).text,
        action=entry.action,
        by=entry.by,
        note=entry.note,
        undone=bool(history.undone_by(entry)),
        ruled_again=bool(history.standing(number).ruled_in),
    )


def diff(reader: Reader, start: int, end: int | None = None, character: str | None = None) -> list[Change]:
    """What the table had after `start` against what it had after `end`, which is now if left out."""
    before, after = reader.world(start), reader.world(end)
    if character is None:
        campaigns = (before.campaign, after.campaign)
        everyone = dict.fromkeys(id for each in campaigns for id in (*each.roster, *each.retired))
        return changes_between(reader, before, after, everyone)
    id = _known_in(reader, character, [reader.world(), after, before])
    return [change for change in changes_between(reader, before, after, [id]) if change.character]


def _known_in(reader: Reader, name: str, worlds: list[World]) -> str:
    """They may have been renamed since, or their creation undone."""
    for world in worlds:
        try:
            return reader.find(name, world)
        except Refused as refusal:
            if refusal.code != "not-found":
                raise
    return reader.find(name)
