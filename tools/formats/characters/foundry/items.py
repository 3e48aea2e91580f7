"""An actor's items as gear. A name is trusted only where the item's numbers agree with it."""

import math
from collections.abc import Sequence

from .....domain.names import slug
from .....domain.pack.content import WORN, Item
from .....domain.validation import validated
from ..documents import Json, given, sparse
from ..portable import Gear, core
from ..report import Report, quoted
from . import names
from .html_text import as_text
from .schema import KEPT, Gauge, Thing

_SUITS = ("armor.light", "armor.medium", "armor.heavy")
_OWN_TYPES = ("weapon", "armor", "shield", "scroll")
_TYPES = (*_OWN_TYPES, "ammo", "misc", "container")
_LONGEST_NOTE = 2000
Owned = tuple[str, Thing, Json]  # its key, what it says, and all of it as it came


def whole(report: Report, what: str, number: float | None, default: int = 0) -> int:
    if number is None:
        return default
    if not number.is_integer():
        report.say(f"{what} is {number:g} in the file, and was rounded down.")
    return math.floor(number)


def core_item(thing: Thing) -> str | None:
    """The core pack's item of this name, if it is that type of thing."""
    if not (id := names.item_called(thing.name)):
        return None
    type = core().items[id].type
    loose = id.startswith("equipment.") and thing.type == "misc"  # a bomb is a weapon in only some compendia
    return id if loose or type == thing.type or not {type, thing.type} & {*_OWN_TYPES} else None


class Outfit:
    def __init__(self, owned: Sequence[Owned], report: Report) -> None:
        self.owned, self.report = owned, report
        self.by_id = {thing.id: thing for _, thing, _ in owned if thing.id}

    def gear(self) -> dict[str, Gear]:
        oil_of = self.filled_lamps()
        poured = {oil[0] for oil in oil_of.values()}
        return {
            key: self.one(thing, raw, oil_of.get(key)) for key, thing, raw in self.owned if key not in poured
        }

    def filled_lamps(self) -> dict[str, Owned]:
        """The oil in each lamp: what is listed right after it, or else the first that no other lamp has."""
        ids = [core_item(thing) for _, thing, _ in self.owned]
        lamps = [place for place, id in enumerate(ids) if id == names.LAMP]
        pairs = {lamp: lamp + 1 for lamp in lamps if ids[lamp + 1 : lamp + 2] == [names.OIL]}
        spare = [place for place, id in enumerate(ids) if id == names.OIL and place - 1 not in pairs]
        pairs |= dict(zip([lamp for lamp in lamps if lamp not in pairs], spare, strict=False))
        return {self.owned[lamp][0]: self.owned[oil] for lamp, oil in pairs.items()}

    def quantity(self, thing: Thing) -> int:
        return whole(self.report, f"The quantity of {quoted(thing.name)}", thing.system.quantity, 1)

    def one(self, thing: Thing, raw: Json, oil: Owned | None) -> Gear:
        self.mention_unplayed(thing)
        named, quantity = self.item(thing), self.quantity(thing)
        item = core().items[named] if isinstance(named, str) else named
        state: Json = {"quantity": quantity}
        if named in names.COUNTED_BY_USES:
            state = {"uses": quantity}
        elif named == names.OIL:
            state = {"minutes": quantity * 60}
        elif named == names.WATERSKIN:
            state = {}
        elif named == names.LAMP:
            state["minutes"] = self.quantity(oil[1]) * 60 if oil else 0
        elif item.type == "armor":
            left = whole(self.report, f"The tier of {quoted(thing.name)}", _tiers(thing).value, item.tier)
            state["tiers_lost"] = max(0, item.tier - left)
        foreign = {KEPT: sparse(item=raw, oil=oil and oil[2])}
        return Gear(
            item=named, equipped=thing.system.equipped and item.type in WORN, foreign=foreign, **state
        )

    def mention_unplayed(self, thing: Thing) -> None:
        data, what = thing.system, quoted(thing.name)
        if thing.type not in _TYPES:
            self.report.say(f"{what} is of the type {quoted(thing.type)}, and is carried as plain equipment.")
        if not data.carried:
            self.report.say(
                f"{what} was put down in Foundry. Here it is carried, and so is all that it held."
            )
        if data.items:
            self.report.keep(f"what is packed in {what}")
        if data.crit_on not in (None, 20) or data.fumble_on not in (None, 1):
            self.report.keep(f"the crit and fumble range of {what}")

    def item(self, thing: Thing) -> str | Item:
        id, data = core_item(thing), thing.system
        if thing.type == "weapon":
            return self.weapon(thing, id)
        if thing.type == "armor":
            return self.armor(thing, id)
        if id:
            return id
        if thing.type == "scroll":
            self.report.say(f"What the scroll {quoted(thing.name)} does is left to the GM.")
            return self.custom(thing, type="scroll", kind=slug(data.scroll_type, "unclean"))
        if thing.type == "ammo":
            return self.custom(thing, type="ammo", kind=slug(thing.name, "shot"))
        return self.custom(thing, type="shield" if thing.type == "shield" else "equipment")

    def weapon(self, thing: Thing, id: str | None) -> str | Item:
        data, what = thing.system, quoted(thing.name)
        damage = self.report.dice(f"The damage of {what}", data.damage_die)
        ranged, two_handed = data.weapon_type == "ranged", data.handed == 2
        if id:
            usual = core().items[id]
            # The compendia class some special weapons differently, and that is no edit of a player's.
            ordinary = id.startswith("weapons.") and usual.price is not None and data.weapon_type
            edits = given(
                damage=None if damage in (None, usual.damage) else damage,
                ranged=ranged if ordinary and ranged != usual.ranged else None,
            )
            if edits and data.handed is not None:
                edits["two_handed"] = two_handed
            elif data.handed is not None and two_handed != usual.two_handed:
                self.report.keep(f"how many hands {what} takes")
            return self.custom(thing, type="weapon", like=id, **edits) if edits else id
        if damage is None:
            self.report.say(f"{what} has no damage that can be rolled, and deals 1.")
        numbers = sparse(ranged=ranged, two_handed=two_handed, ammo=self.ammo(thing))
        return self.custom(thing, type="weapon", damage=damage or "d1", **numbers)

    def ammo(self, weapon: Thing) -> str | None:
        if not weapon.system.uses_ammo:
            return None
        shots = self.by_id.get(weapon.system.ammo_id)
        id = shots and core_item(shots)
        if id and core().items[id].type == "ammo":
            return core().items[id].kind
        if shots and not id and shots.type == "ammo":
            return slug(shots.name, "shot")
        self.report.say(f"{quoted(weapon.name)} names no ammunition that is carried, so it needs none here.")
        return None

    def armor(self, thing: Thing, id: str | None) -> str | Item:
        what, tiers = f"The tier of {quoted(thing.name)}", _tiers(thing)
        usual = core().items[id].tier if id else 1
        tier = whole(self.report, what, tiers.value if tiers.max is None else tiers.max, usual)
        if tier <= 0:
            self.report.say(f"{quoted(thing.name)} stops no damage, and is carried as plain equipment.")
            return self.custom(thing, type="equipment")
        tier = self.report.within(what, tier, 1, len(_SUITS))
        return _SUITS[tier - 1] if id else self.custom(thing, type="armor", like=_SUITS[tier - 1], tier=tier)

    def custom(self, thing: Thing, **fields: object) -> Item:
        data, report, what = thing.system, self.report, quoted(thing.name)
        price = report.within(f"The price of {what}", whole(report, f"The price of {what}", data.price))
        own = sparse(
            name=report.fitting(f"The name of {what}", thing.name) or "Item",
            price=price,
            notes=report.fitting(f"The description of {what}", as_text(data.description), _LONGEST_NOTE),
        )
        weightless = {"load": False} if data.carry_weight == 0 else {}
        return validated(Item, {**own, **weightless, **fields}, f"the item {what}")


def _tiers(armor: Thing) -> Gauge:
    data = armor.system
    return data.tier or Gauge(value=data.current_tier, max=data.max_tier)
