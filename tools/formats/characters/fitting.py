"""Fitting portable sheets to one campaign: its packs, its bounds and the characters that it already has."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from ....domain.character import BROKEN, HIGHEST_ABILITY, LOWEST_ABILITY, POWERS, Pool
from ....domain.errors import Refused
from ....domain.pack.content import WORN, Creature, Item
from ....domain.pack.ruleset import titled
from ....domain.pack.steps import Traits
from ....domain.pack.values import LARGEST
from ....domain.rules.effects import effect_named
from ....domain.rules.inventory import goods_named
from ....domain.rules.roster import stat_line_named
from ....domain.rules.sheets import ImportedSheet, class_fields
from ....domain.validation import validated
from ....projections.reader import Reader
from .documents import Json, compact, given, sparse
from .portable import OURS, Arrival, Gear, Held, core, plain, whole_hours
from .report import quoted
from .snapshots import Snapshots

MAX_KEPT = 1_000_000  # characters of other apps' JSON on one sheet or item
MAX_KEPT_IN_ALL = 16 * MAX_KEPT
_MOST_OWED = 100
_NEEDS_A_PACK = {"like", "modifiers", "actions", "counters", "triggers", "use", "aura", "pools", "favors"}
_Value = TypeVar("_Value")


def import_command(arrivals: Sequence[Arrival], reader: Reader) -> Json:
    """One `import-characters` command. What had to change goes into each arrival's report."""
    table = _Table(arrivals, reader)
    sheets = [_Fitter(table, arrival).sheet(f"#{n}") for n, arrival in enumerate(arrivals, 1)]
    for sheet in sheets:
        validated(ImportedSheet, sheet, f"the sheet of {sheet['name']}")
    return {"action": "import-characters", "sheets": sheets}


class _Table:
    """What the sheets of one import share."""

    def __init__(self, arrivals: Sequence[Arrival], reader: Reader) -> None:
        self.here = Snapshots(reader)
        self.awaited = self.here.awaited()
        arriving = {each.sheet.identity: f"#{n}" for n, each in enumerate(arrivals, 1)}
        self.handles = {**self.here.holders, **arriving}
        self._ids: set[str] = set()
        self._kept = 0

    def claim(self, id: str | None) -> str | None:
        """The id that a sheet had, if this campaign never used it."""
        if id is None or id in self._ids or self.here.reader.journal.was_used(id):
            return None
        self._ids.add(id)
        return id

    def foreign(self, parts: Mapping[str, Any]) -> dict[str, str]:
        texts = {format: compact(part) for format, part in parts.items() if part}
        self._kept += sum(map(len, texts.values()))
        if self._kept > MAX_KEPT_IN_ALL or any(len(text) > MAX_KEPT for text in texts.values()):
            raise Refused(
                "too-large",
                f"Other apps' data may come to {MAX_KEPT:,} characters for one sheet or item, "
                f"and to {MAX_KEPT_IN_ALL:,} for one import.",
                "Look for an embedded picture.",
            )
        return texts


class _Fitter:
    def __init__(self, table: _Table, arrival: Arrival) -> None:
        self.table = table
        self.rules = table.here.rules
        self.portable, self.report = arrival
        self.luggage: Json = sparse(identity=self.portable.identity)
        self.carried: set[str] = set()  # the ids of its kinds of item

    def sheet(self, handle: str) -> Json:
        sheet, within = self.portable, self.report.within
        self.mention_relations()
        max_hp = within("Maximum HP", sheet.max_hp, 1)
        hp = within("HP", sheet.hp, -LARGEST, max_hp)
        pools = self.pools()
        features = self.known("features", "feature", dict.fromkeys(sheet.features), self.rules.features)
        items = list(self.inventory())
        counters = self.known("counters", "counter", sheet.counters, self.rules.counters)
        spent = self.known("spent", "daily use", sheet.spent, {*self.rules.actions, *self.carried})
        fields = sparse(
            id=self.table.claim(sheet.id),
            features=list(features),
            abilities={
                ability: within(ability.capitalize(), score, LOWEST_ABILITY, HIGHEST_ABILITY)
                for ability, score in sheet.abilities.items()
            },
            hp={"current": hp, "max": max_hp},
            powers=pools.pop(POWERS, None),
            pools=pools,
            silver=within("Silver", sheet.silver),
            extra_load=within("The extra load", sheet.extra_load),
            items=items,
            conditions=self.conditions(hp),
            effects=[effect for held in sheet.effects.values() if (effect := self.effect(held))],
            counters={
                id: within(titled(id), value, 0, self.rules.counters[id].max)
                for id, value in counters.items()
            },
            spent={id: within(f"Uses of {titled(id)}", used) for id, used in spent.items()},
            follow_ups=self.follow_ups(),
            links=self.links(),
            notes=sheet.notes,
            refs=sheet.refs,
        )
        nature = self.of_a_character(len(features)) if sheet.kind == "character" else self.of_a_creature()
        foreign = self.table.foreign({**sheet.foreign, OURS: to_jsonable_python(self.luggage)})
        return {
            "name": sheet.name,
            "handle": handle,
            "kind": sheet.kind,
            **nature,
            **fields,
            "foreign": foreign,
        }

    def mention_relations(self) -> None:
        identity = self.portable.identity or ""
        if twin := self.table.here.holders.get(identity):
            self.report.say(f"The campaign already has this character as {twin}, so this is a second sheet.")
        elif owner := self.table.awaited.get(identity):
            self.report.say(
                f"This is the companion that {owner} came without. `create-companion` links them."
            )

    def known(
        self, part: str, noun: str, values: Mapping[str, _Value], among: Container[str]
    ) -> dict[str, _Value]:
        """The values whose ids have a place here. The rest go into the luggage."""
        if rest := {id: value for id, value in values.items() if id not in among}:
            self.luggage[part] = list(rest) if part == "features" else rest
        for id in rest:
            self.report.keep(f"the {noun} {quoted(id)}")
        return {id: value for id, value in values.items() if id in among}

    def pools(self) -> dict[str, Json]:
        sheet = self.portable
        bounded: dict[str, Pool] = {}
        for id, pool in sheet.pools.items():
            most = self.report.within(f"The total of {id}", pool.max)
            bounded[id] = Pool(
                current=self.report.within(f"What is left of {id}", pool.current, 0, most), max=most
            )
        here = (*self.rules.pools, POWERS) if sheet.kind == "character" else ()
        return {id: pool.model_dump() for id, pool in self.known("pools", "pool", bounded, here).items()}

    def usable(
        self, section: str, named: str | Traits, spare: Traits | None, check: Callable[[Any], object]
    ) -> Any:
        """A name or definition that `check` takes, with as little lost as may be. None if there is none."""
        if _passes(check, named):
            return named
        shipped: Mapping[str, Traits] = core().sections[section]
        definition = spare or shipped.get(named) if isinstance(named, str) else named
        if definition is None:
            self.report.say(
                f"The campaign's packs have no {quoted(named)}, and the file does not describe it."
            )
            return None
        fields = {name: value for name, value in plain(definition).items() if name not in _NEEDS_A_PACK}
        what = quoted(definition.name or section)
        if isinstance(named, str) and _passes(check, definition):
            self.report.say(f"{what} is in none of the campaign's packs, so it is as the file describes it.")
            return definition
        if _passes(check, numbers := definition.model_validate(fields)):
            self.report.say(f"{what} keeps its numbers, but its special rules need a pack that is not here.")
            return numbers
        self.report.say(f"{what} makes no sense beside the campaign's packs, and does nothing here.")
        return None

    def of_a_character(self, features: int) -> Json:
        sheet, rules = self.portable, self.rules
        named = sheet.class_ and self.usable(
            "classes", sheet.class_, sheet.spare_class, lambda each: class_fields(rules, each)
        )
        if isinstance(named, str):
            id = rules.find("classes", named)
            if rules.features_of(id) and features < rules.classes[id].picks:
                self.report.say("A class feature is not picked in the file. `edit` sets `features`.")
        favors = sheet.favors if sheet.favors in (*rules.pools, "balanced") else None
        if sheet.favors != favors:
            self.report.say(f"It favors {quoted(sheet.favors)}, and the campaign has no such pool.")
        return {**sparse(favors=favors, **{"class": _sent(named)}), **self.own_numbers(None)}

    def of_a_creature(self) -> Json:
        sheet = self.portable
        named = sheet.template and self.usable(
            "companions" if sheet.template in tuple(core().companions) else "creatures",
            sheet.template,
            sheet.spare_template,
            lambda each: stat_line_named(self.rules, sheet.kind, each),
        )
        line = stat_line_named(self.rules, sheet.kind, named)[1] if named else None
        return {**given(template=_sent(named)), **self.own_numbers(line)}

    def own_numbers(self, line: Creature | None) -> Json:
        """Morale, armor and attack. Where they are left out, a stat line's would count."""
        sheet = self.portable
        return given(
            morale=sheet.morale and self.report.within("Morale", sheet.morale, 0, 100),
            armor=sheet.armor or (0 if line and line.armor else None),
            attack=list(sheet.attack) if line or sheet.attack else None,
        )

    def inventory(self) -> Iterator[Json]:
        worn = None
        for gear in self.portable.items.values():
            named = self.usable("items", gear.item, gear.spare, lambda each: goods_named(self.rules, each))
            name = titled(gear.item) if isinstance(gear.item, str) else gear.item.name
            goods = goods_named(self.rules, named := named or Item(name=name or "Item", type="equipment"))
            self.carried.add(goods.id)
            if gear.equipped and goods.item.type == "armor":
                if worn:
                    self.report.say(f"Only one suit can be worn, so {quoted(goods.item.name)} is carried.")
                    gear = gear.model_copy(update={"equipped": False})
                worn = gear
            yield self.gear(gear, named, goods.item)

    def gear(self, gear: Gear, named: str | Item, item: Item) -> Json:
        within, what = self.report.within, quoted(item.name)
        return {
            "item": _sent(named),
            "equipped": gear.equipped and item.type in WORN,
            "quantity": within(f"The quantity of {what}", gear.quantity),
            **given(
                uses=gear.uses and within(f"The number of uses of {what}", gear.uses),
                minutes=gear.minutes and within(f"The light in {what}, in minutes,", gear.minutes),
            ),
            **sparse(
                broken=gear.broken and item.type in ("weapon", "shield"),
                tiers_lost=within(f"The damage to {what}", gear.tiers_lost, 0, item.tier),
                lit=gear.lit,
                summoned=gear.summoned,
                expires=gear.expires,
                refs=gear.refs,
                foreign=self.table.foreign(gear.foreign),
            ),
        }

    def effect(self, held: Held) -> Json | None:
        named = self.usable("effects", held.effect, held.spare, lambda each: effect_named(self.rules, each))
        if named is None:
            return None
        what = quoted(named if isinstance(named, str) else named.name)
        applier = self.table.handles.get(held.applier) if held.applier else None
        if held.applier and not applier and (held.duration or "").endswith("rounds"):
            self.report.say(f"Whoever applied {what} is not here, so it counts down as each round starts.")
        amount = held.amount and self.report.within(f"The amount of {what}", held.amount)
        return given(
            effect=_sent(named), duration=held.duration, amount=amount, applier=applier, direct=held.direct
        )

    def conditions(self, hp: int) -> Json:
        sheet = self.portable
        bleeding = self.report.within("The time left to bleed, in minutes,", sheet.bleeding, 0, 120)
        down = sheet.down if hp == 0 else None
        if down and not self.table.here.world.campaign.combat:
            self.report.say("It was down in a fight, and gets up, as there is none here.")
        return sparse(
            infected=sheet.infected,
            starving=sheet.starving,
            hungry_days=self.report.within("The number of hungry days", sheet.hungry_days),
            hemorrhage=whole_hours(bleeding),
            bleeds_in=bleeding % 60,
            down=down and down.model_dump(),
            injuries=list(sheet.injuries),
            death_prevented=sheet.death_prevented,
            cause_of_death=hp <= 0 and sheet.cause_of_death,
        )

    def follow_ups(self) -> list[str]:
        owed: list[str] = []
        for name in self.portable.follow_ups:
            action, _, pool = name.partition(":")
            if action == BROKEN or action in self.rules.actions:
                owed.append(name if pool in self.rules.pools else action)
            else:
                self.report.say(
                    f"The campaign's packs have no follow-up {quoted(action)}, so it is left out."
                )
        return owed[: self.report.within("The number of rolls owed", len(owed), 0, _MOST_OWED)]

    def links(self) -> dict[str, str]:
        links: dict[str, str] = {}
        for slot, identity in self.portable.links.items():
            if identity == self.portable.identity:
                self.report.say(f"It is linked to itself as {quoted(slot)}, which is left out.")
            elif handle := self.table.handles.get(identity):
                links[slot] = handle
            else:
                self.luggage.setdefault("links", {})[slot] = identity
                self.report.say(
                    f"Its companion {quoted(slot)} is not in the file or the campaign. "
                    "`create-companion` makes a sheet for it, or links one."
                )
        return links


def _passes(check: Callable[[Any], object], named: object) -> bool:
    try:
        check(named)
    except Refused:
        return False
    return True


def _sent(named: Any) -> Any:
    return plain(named) if isinstance(named, Traits) else named
