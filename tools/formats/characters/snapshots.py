"""A campaign's characters as portable sheets, as far as a reader may see them."""

import json
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from ....domain.character import POWERS, Applied, Character, Copy
from ....domain.errors import Refused
from ....domain.pack.content import Item
from ....domain.pack.steps import Traits
from ....domain.pack.values import LARGEST, SECONDS
from ....domain.rules import traits
from ....projections.reader import Reader
from .documents import given
from .portable import OURS, Gear, Held, Luggage, Portable, core, kept

_Definition = TypeVar("_Definition", bound=Traits)


class Snapshots:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.world = reader.world()
        self.rules = reader.rules(self.world)

    def party(self) -> list[str]:
        return [id for id, member in self.world.campaign.roster.items() if member.kind != "creature"]

    def with_companions(self, ids: Iterable[str]) -> list[str]:
        everyone = list(ids)
        for id in everyone:
            linked = dict.fromkeys(self.world.character(id).links.values())
            everyone += [each for each in linked if each not in everyone and self._may_leave(each)]
        return everyone

    def _may_leave(self, id: str) -> bool:
        who = self.world.character(id)
        return who.exists and not (self.reader.player and who.kind == "creature")

    @cached_property
    def holders(self) -> dict[str, str]:
        """Who has each identity. Of two sheets made from one file, the first has the file's."""
        campaign = self.world.campaign
        holders: dict[str, str] = {}
        for id in filter(self._may_leave, (*campaign.retired, *campaign.roster)):
            brought = _luggage(self.world.character(id)).identity
            holders[brought if brought and brought not in holders else self._made_identity(id)] = id
        return holders

    @cached_property
    def _identities(self) -> dict[str, str]:
        return {id: identity for identity, id in self.holders.items()}

    @cached_property
    def _origin(self) -> uuid.UUID:
        return uuid.UUID(self.reader.history.link(1).hash[:32])

    def _made_identity(self, id: str) -> str:
        return str(uuid.uuid5(self._origin, id))

    def identity(self, id: str) -> str:
        """The same in every export, and unlike that of any other campaign's character."""
        return self._identities.get(id) or self._made_identity(id)

    def awaited(self) -> dict[str, str]:
        """The owners of companions that were linked to, and did not come along, by those identities."""
        everyone = map(self.world.character, self.party())
        return {
            identity: who.id
            for who in everyone
            for slot, identity in _luggage(who).links.items()
            if slot not in who.links
        }

    def of(self, id: str) -> Portable:
        who, rules = self.world.character(id), self.rules
        if not self._may_leave(id):
            raise Refused("forbidden", f"{who.name} is a creature, and only the GM may export its numbers.")
        now = who.clock(self.world.campaign.seconds)
        luggage = _luggage(who)
        pools = {id: who.pool(id) for id in (*rules.pools, POWERS) if who.kind == "character"}
        spent = {id: tally.used for id, tally in who.tallies.items() if tally.per == "day"}
        links = {slot: self.identity(id) for slot, id in who.links.items() if self.world.character(id).exists}
        class_, spare_class = self._named("classes", who.class_id, traits.class_of(rules, who))
        section = "companions" if who.template in rules.companions else "creatures"
        template, spare_template = self._named(section, who.template, traits.stat_line(rules, who))
        return Portable(
            identity=self.identity(id),
            id=id,
            name=who.name,
            kind=who.kind,
            class_=class_,
            spare_class=spare_class,
            template=template,
            spare_template=spare_template,
            features=tuple(dict.fromkeys((*who.features, *luggage.features))),
            favors=who.favors,
            abilities=_held(who.abilities),
            hp=who.hp,
            max_hp=who.max_hp,
            pools={id: pool for id, pool in (luggage.pools | pools).items() if pool.max},
            silver=who.silver,
            extra_load=who.extra_load,
            morale=who.morale,
            armor=who.armor_die,
            attack=who.attack,
            items={f"#{n}": self._gear(copy, now) for n, copy in enumerate(who.inventory, 1)},
            effects={f"#{n}": self._effect(held, now) for n, held in enumerate(who.effects, 1)},
            counters=_held(luggage.counters | who.counters),
            spent=_held(luggage.spent | spent),
            follow_ups=tuple(_follow_ups(who)),
            links=luggage.links | links,
            infected=who.infected,
            starving=who.starving,
            hungry_days=who.hungry_days,
            bleeding=who.hemorrhage and (who.hemorrhage - 1) * 60 + _minutes((who.bleeds_at or now) - now),
            down=who.down,
            injuries=who.injuries,
            death_prevented=who.death_prevented,
            cause_of_death=who.cause_of_death if who.cause_of_death != "unknown" else None,
            notes=who.notes,
            refs=who.refs,
            foreign=_parsed(who.foreign),
        )

    def _named(
        self, section: str, id: str | None, definition: _Definition | None
    ) -> tuple[str | _Definition | None, _Definition | None]:
        """What a sheet calls a definition, and the spare that stands in where its pack is missing."""
        if definition is None:
            return id, None
        if id is None or definition is not self.rules.sections[section].get(id):
            return self._spelled(definition), None
        return id, None if id in core().sections[section] else self._spelled(definition)

    def _spelled(self, definition: _Definition) -> _Definition:
        """A definition with the fewest fields given that still mean the same inline."""
        fields = definition.model_dump(exclude_defaults=True)
        if isinstance(definition, Item):
            like = self.rules.items.get(definition.like or "", definition)
            fields = {name: value for name, value in definition if value != getattr(like, name)} | fields
            fields["type"] = definition.type
        return type(definition).model_validate(fields)

    def _gear(self, copy: Copy, now: int) -> Gear:
        item, spare = self._named("items", copy.item, traits.item_of(self.rules, copy))
        fuel = copy.fuel if copy.lit_until is None else copy.lit_until - now
        until_dawn = copy.summoned and copy.expires_at == self.world.campaign.next_dawn
        return Gear(
            item=item or copy.item,
            spare=spare,
            quantity=copy.quantity,
            equipped=copy.equipped,
            broken=copy.broken,
            tiers_lost=copy.tiers_lost,
            uses=copy.uses,
            minutes=fuel and _minutes(fuel),
            lit=copy.lit_until is not None,
            summoned=copy.summoned,
            expires=None if copy.expires_at is None or until_dawn else _duration(copy.expires_at - now),
            refs=copy.refs,
            foreign=_parsed(copy.foreign or {}),
        )

    def _effect(self, held: Applied, now: int) -> Held:
        effect, spare = self._named("effects", held.effect, traits.effect_of(self.rules, held))
        duration: str | None = held.unit
        if held.rounds is not None:
            duration = f"{held.rounds} rounds"
        elif held.ends_at is not None and held.unit != "dawn":
            duration = _duration(held.ends_at - now, held.unit)
        applier = self.identity(held.by) if held.by and self.reader.sees(self.world, held.by) else None
        state = given(duration=duration, amount=held.amount, applier=applier, direct=held.direct)
        return Held(effect=effect or held.effect, spare=spare, **state)


def _parsed(foreign: Mapping[str, str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for format, text in foreign.items():
        with suppress(ValueError, RecursionError):  # a command can put any text there
            found[format] = json.loads(text)
    return found


def _luggage(who: Character) -> Luggage:
    return kept(_parsed({OURS: who.foreign.get(OURS, "")}), OURS, Luggage) or Luggage()


def _held(numbers: Mapping[Any, int]) -> dict[Any, int]:
    return {id: number for id, number in numbers.items() if number}


def _follow_ups(who: Character) -> Iterable[str]:
    usual_pool = next(iter(who.pools), None)
    for each in who.follow_ups:
        yield from [
            each.action if each.pool in (None, usual_pool) else f"{each.action}:{each.pool}"
        ] * each.count


def _minutes(seconds: int) -> int:
    return max(1, -(-seconds // 60))


def _duration(seconds: int, unit: str | None = None) -> str:
    """In its own unit if that is exact, and otherwise rounded up to minutes, or to days if they are many."""
    if unit not in ("hours", "days") or seconds % SECONDS[unit]:
        unit = "minutes" if _minutes(seconds) <= LARGEST else "days"
    return f"{max(1, -(-seconds // SECONDS[unit]))} {unit}"
