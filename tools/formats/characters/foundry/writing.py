"""Writing a Foundry VTT actor in today's shape, over whatever was kept of the one that a sheet came from."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import Any, cast

from pydantic.alias_generators import to_camel

from .....domain.character import POWERS
from .....domain.dice.notation import ABILITIES
from .....domain.names import folded
from .....domain.pack import Ruleset
from .....domain.pack.content import WORN, Item
from .....domain.validation import validated
from .. import extension
from ..dice import as_formula, in_tens
from ..documents import Json
from ..portable import Gear, Portable, core, kept, whole_hours
from ..report import Report
from . import names
from .html_text import as_html
from .reading import dice_in, notes_of, said_by
from .schema import ACTOR_TYPES, KEPT, SCOPE, Actor, Thing, in_current_shape

_WATER_DAYS = 4


def document(sheet: Portable, rules: Ruleset) -> Json:
    writer = _Writer(sheet, rules)
    actor = writer.actor()
    said = said_by(validated(Actor, actor, f"the export of {sheet.name}"), actor, Report())
    return _merged(actor, {"flags": {SCOPE: extension.written(sheet, {"items": writer.keys}, said)}})


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    before, changes = cast(Json, old), cast(Json, new)
    return before | {key: _merged(before.get(key), value) for key, value in changes.items()}


def _thing(name: str, type: str, **system: Any) -> Json:
    goods: Json = {
        "quantity": 1,
        "equipped": False,
        "carried": True,
        "carryWeight": 0,
        "containerSpace": 1,
        "price": 0,
    }
    shared = {} if type in ("class", "feat") else goods
    return {"_id": None, "name": name, "type": type, "system": {"description": "", **shared, **system}}


def _weapon(damage: int | str, *, ranged: bool = False, two_handed: bool = False, ammo: bool = False) -> Json:
    return {
        "damageDie": as_formula(damage),
        "weaponType": "ranged" if ranged else "melee",
        "handed": "2" if two_handed else "1",
        "usesAmmo": ammo,
        "critOn": 20,
        "fumbleOn": 1,
    }


class _Writer:
    def __init__(self, sheet: Portable, rules: Ruleset) -> None:
        self.sheet, self.rules = sheet, rules
        self.came_as = kept(sheet.foreign, KEPT, Actor)
        self.old: Json = in_current_shape(sheet.foreign[KEPT]) if self.came_as else {}
        things = self.came_as.items if self.came_as else []
        self.others = list(zip(things, map(in_current_shape, self.old.get("items") or ()), strict=True))
        self.keys: dict[str, str] = {}
        self.ids: set[str] = set()

    def actor(self) -> Json:
        sheet = self.sheet
        type = next(type for type, kind in ACTOR_TYPES.items() if kind == sheet.kind)
        innate = self.of_the_class() if sheet.kind == "character" else self.of_the_stat_line()
        items = [*map(self.identified, innate), *self.gear()]
        for item in items:
            if isinstance(packed := item.get("system", {}).get("items"), list):
                item["system"] = item["system"] | {
                    "items": [id for id in cast(list[str], packed) if id in self.ids]
                }
        return _merged(self.old, {"name": sheet.name, "type": type, "system": self.system(), "items": items})

    def system(self) -> Json:
        sheet, old = self.sheet, self.came_as and self.came_as.system
        system: Json = {
            "abilities": {ability: {"value": sheet.abilities.get(ability, 0)} for ability in ABILITIES},
            "hp": {"max": sheet.max_hp, "value": sheet.hp},
        }
        if not old or notes_of(old.description, Report()) != sheet.notes:
            system["description"] = as_html(sheet.notes)
        if sheet.kind != "creature" or sheet.silver or (old and old.silver):
            system["silver"] = sheet.silver
        if sheet.kind == "character":
            pools = {"omens": sheet.pool("omens"), "powerUses": sheet.pool(POWERS)}
            return system | {key: {"max": pool.max, "value": pool.current} for key, pool in pools.items()}
        if not old or (old.morale or None) != sheet.morale:
            system["morale"] = sheet.morale or 0
        if sheet.kind == "creature":
            if not old:
                system["special"] = as_html(sheet.stat_line_in(self.rules).notes or "")
            attack = next(iter(sheet.attack), None)
            for key, die, sign in (("attack", attack, ""), ("armor", sheet.armor, "-")):
                was = next(iter(dice_in(getattr(old, key).name)), None) if old else None
                if not old or Report().dice(key, was) != die:
                    system[key] = {"name": sign + as_formula(die) if die else ""}
        return system

    def identified(self, item: Json) -> Json:
        """The item with an id of its own: the one that it came with, if that is free."""
        made = (
            sha256(f"{self.sheet.identity} {len(self.ids)} {n}".encode()).hexdigest()[:16] for n in count()
        )
        id = item.get("_id")
        if not (id and id.isalnum()) or id in self.ids:
            id = next(each for each in made if each not in self.ids)
        self.ids.add(id)
        return item | {"_id": id}

    def of_the_class(self) -> Iterator[Json]:
        """The class, what it implies, and its features. Those that came along stay while they hold."""
        sheet, definition = self.sheet, self.sheet.class_in(self.rules)
        id = sheet.class_ if isinstance(sheet.class_, str) else None
        name = names.CLASSLESS if id == "classless" else definition.name or ""
        was = next(
            (thing.name for thing, _ in reversed(self.others) if thing.type == "class"), names.CLASSLESS
        )
        old_id = names.class_called(was)
        same = self.came_as is not None and (old_id == id if old_id else folded(was) == folded(name))
        written: set[str | None] = set()
        for thing, raw in self.others:
            feature = names.feature_called(thing.name, old_id)
            outdated = not same and (thing.type == "class" or names.is_implied(thing.name, old_id))
            if not outdated and (feature is None or feature in sheet.features):
                written.add(feature)
                yield raw
        if not same:
            dice = {
                **{f"starting_{ability}": definition.abilities.get(ability, "3d6") for ability in ABILITIES},
                **{theirs: getattr(definition, ours) for theirs, ours in names.CLASS_DICE.items()},
                "omen_die": definition.pools.get("omens", "d2"),
            }
            formulas = {to_camel(field): as_formula(amount) for field, amount in dice.items()}
            yield _thing(
                name, "class", startingSilver=f"{_bracketed(in_tens(definition.silver))}*10", **formulas
            )
            for implied, type in names.IMPLIED.get(id or "", {}).items():
                yield _thing(implied, type, **(_weapon("d6") if type == "weapon" else {}))
        for feature in sheet.features:
            if (
                feature in names.FEATURE_ITEMS
                and feature in core().features_of(id)
                and feature not in written
            ):
                yield _thing(*names.FEATURE_ITEMS[feature])

    def of_the_stat_line(self) -> Iterator[Json]:
        """Foundry's followers attack only with items, so a follower's own attack becomes a weapon."""
        sheet = self.sheet
        natural = [pair for pair in self.others if pair[0].type == "weapon"]
        same = tuple(Report().dice("", thing.system.damage_die) for thing, _ in natural) == sheet.attack
        yield from (raw for thing, raw in self.others if same or thing.type != "weapon")
        if sheet.kind == "companion" and not same:
            id = sheet.template if isinstance(sheet.template, str) else None
            name = names.NATURAL_WEAPONS.get(id, names.NATURAL_WEAPONS[None])
            yield from (_thing(name, "weapon", equipped=True, **_weapon(dice)) for dice in sheet.attack)

    def gear(self) -> list[Json]:
        items: list[Json] = []
        shots: dict[str | None, str] = {}
        shooters: list[tuple[Json, str]] = []
        spare_oil = any(gear.item == names.OIL for gear in self.sheet.items.values())
        for key, gear in self.sheet.items.items():
            item, came_as = gear.item_in(self.rules), _as_it_came(gear, "item")
            thing = self.identified(
                _merged(came_as or self.new(gear.item, item), {"system": _state(gear, item)})
            )
            self.keys[key] = thing["_id"]
            items.append(thing)
            if item.type == "ammo":
                shots.setdefault(item.kind, thing["_id"])
            elif item.type == "weapon" and item.ammo and not came_as:
                shooters.append((thing, item.ammo))
            oil = _as_it_came(gear, "oil")
            if gear.item == names.LAMP and (oil or gear.minutes or spare_oil):
                hours = {"system": {"quantity": whole_hours(gear.minutes)}}
                items.append(
                    self.identified(_merged(oil or self.new(names.OIL, core().items[names.OIL]), hours))
                )
        for thing, kind in shooters:
            if kind in shots:
                thing["system"]["ammoId"] = shots[kind]
        return items

    def new(self, named: str | Item, item: Item) -> Json:
        id = named if isinstance(named, str) else ""
        type, own = item.type, Json()
        if item.type == "weapon":
            own = _weapon(
                item.damage or 1, ranged=item.ranged, two_handed=item.two_handed, ammo=bool(item.ammo)
            )
        elif item.type == "scroll":
            own = {"scrollType": item.kind if item.kind in ("unclean", "sacred") else "tablet"}
        elif id in names.CAPACITIES:
            type, own = "container", {"capacity": names.CAPACITIES[id], "items": list[str]()}
        elif item.type in ("equipment", "decoction"):
            type = "misc"
        return _thing(
            names.item_name(id) or item.name or "",
            type,
            description="" if id else as_html(item.notes or ""),
            quantity=_WATER_DAYS if id == names.WATERSKIN else 1,
            carryWeight=names.WEIGHTS.get(id, names.WEIGHTS.get(item.type, 1)) if item.load else 0,
            price=item.price or 0,
            **own,
        )


def _bracketed(formula: str) -> str:
    return formula if formula.isalnum() else f"({formula})"


def _as_it_came(gear: Gear, part: str) -> Json | None:
    parts = cast(Json, held) if isinstance(held := gear.foreign.get(KEPT), dict) else {}
    return in_current_shape(parts[part]) if kept(parts, part, Thing) else None


def _state(gear: Gear, item: Item) -> Json:
    """What play changes about an item."""
    state: Json = {"equipped": gear.equipped} if item.type in WORN else {}
    if gear.item in names.COUNTED_BY_USES:
        state["quantity"] = gear.uses or 0
    elif gear.item == names.OIL:
        state["quantity"] = whole_hours(gear.minutes)
    elif gear.item != names.WATERSKIN:
        state["quantity"] = gear.quantity
    if item.type == "armor":
        state["tier"] = {"max": item.tier, "value": item.tier - gear.tiers_lost}
    return state
