"""Gear and silver: gaining, losing, handing over, trading, equipping and mending."""

from typing import Any, Literal

from ..character import Character, Copy
from ..commands import Refs, action, names
from ..dice.notation import parse
from ..errors import Refused
from ..events.gear import ItemEquipped, ItemRepaired, ItemUnequipped, SilverGained, SilverLost
from ..model import Name
from ..pack.content import WORN, Item, Limit
from ..pack.ruleset import stem
from ..pack.values import LARGEST, Count, about
from ..scene import Scene
from .guards import (
    Check,
    NumberOrDice,
    OnCharacter,
    checking,
    dice_text,
    living,
    require_able,
    require_alive,
    require_nothing_owed,
    require_present,
)
from .inventory import (
    Goods,
    ItemOrInline,
    about_copy,
    about_one,
    find_copy,
    goods_named,
    new_copy,
    only_copy,
    require_quantity,
    stow,
    take_away,
    wares_named,
)
from .limits import count_use, require_use_left
from .traits import item_of
from .using import require_gear

_MOST_KEPT_APART = 20


def _require_silver(who: Character, amount: int) -> None:
    if who.silver < amount:
        raise Refused("unavailable", f"{who.name} has {who.silver} silver, and this takes {amount}.")


def _pay(scene: Scene, who: Character, amount: int) -> None:
    _require_silver(who, amount)
    if amount:
        scene.emit(SilverLost(character=who.id, amount=amount))


def _earn(scene: Scene, who: Character, amount: int) -> None:
    if amount > 0:
        scene.emit(SilverGained(character=who.id, amount=amount))


def _require_something(item: object, silver: object) -> None:
    if item is None and silver is None:
        raise Refused("invalid", "Name an `item`, or an amount of `silver`.")


def _carried(scene: Scene, who: Character, name: str, quantity: int | None) -> Copy:
    copy = find_copy(scene.rules, who, name, lambda each: each.quantity >= (quantity or 1))
    require_quantity(scene.rules, who, copy, quantity)
    scene.pin(item=copy.id)
    return copy


def _acquire(scene: Scene, who: Character, goods: Goods, quantity: int, refs: Refs | None = None) -> None:
    """Things with charges of their own get an entry each."""
    apart = goods.item.uses is not None and quantity <= _MOST_KEPT_APART
    for count in [1] * quantity if apart else [quantity]:
        stow(scene, who, new_copy(scene, who, goods, quantity=count, refs=refs))


def _listed_price(item: Item) -> tuple[int, int]:
    """The price, and the most that it buys."""
    if item.price is None:
        raise Refused("invalid", f"{item.name} has no listed price.", "Give one as `silver`.")
    return item.price, max(1, parse(str(item.bundle)).maximum())


class Gain(OnCharacter):
    """Gain an item or silver. The item is a pack's or one invented on the spot, and it is not equipped."""

    action: Literal["gain"] = "gain"
    item: ItemOrInline | None = names(
        "item", "Its name, or inline: {name, like, damage, uses}.", default=None
    )
    quantity: NumberOrDice = about("How many.", 1)
    silver: NumberOrDice | None = about("Silver, as a number or dice.", None)
    item_refs: Refs | None = about("Your own ids for the item. Left out: the command's `refs`.", None)


@action(
    "gear",
    check=checking(require_alive),
    examples=(
        {"character": "vatan", "silver": "2d6x10"},
        {"character": "vatan", "item": {"name": "Widowmaker", "damage": "d8", "uses": 3}},
    ),
)
def gain(scene: Scene, command: Gain) -> None:
    who = scene.character(command.character)
    _require_something(command.item, command.silver)
    quantity, silver = dice_text(command.quantity), dice_text(command.silver or 0)
    if command.item is not None:
        goods = goods_named(scene.rules, command.item)
        if not goods.inline:
            scene.pin(item=goods.id)
        if refs := command.item_refs or command.refs:
            scene.pin(item_refs=refs)
        count = max(0, scene.roll("quantity", quantity, who))
        _acquire(scene, who, goods, count, refs or None)
    _earn(scene, who, scene.roll("silver", silver, who))


class Parting(OnCharacter):
    item: Name | None = names("item", "The item.", default=None)
    quantity: int | None = about("How many. Left out: the whole entry.", None, ge=1, le=LARGEST)
    silver: Count | None = about("An amount of silver.", None)


class Lose(Parting):
    """Lose or drop an item, or pay out silver."""

    action: Literal["lose"] = "lose"


@action("gear", check=checking(require_present), examples=({"character": "vatan", "silver": 5},))
def lose(scene: Scene, command: Lose) -> None:
    who = scene.character(command.character)
    _require_something(command.item, command.silver)
    if command.item:
        take_away(scene, who, _carried(scene, who, command.item, command.quantity), "lost", command.quantity)
    _pay(scene, who, command.silver or 0)


class Give(Parting):
    """Hand an item or silver to someone. This is also how the gear of the dead is taken."""

    action: Literal["give"] = "give"
    target: Name = names("character", "Who gets it.")
    all: bool = about("Everything that the character has, silver too.", False)


@action(
    "gear",
    check=checking(require_present, require_nothing_owed),
    examples=(
        {"character": "vatan", "target": "urm", "item": "rope"},
        {"character": "grit", "target": "urm", "all": True},
    ),
)
def give(scene: Scene, command: Give) -> None:
    who, target = scene.character(command.character), living(scene, command.target)
    if who is target:
        raise Refused("invalid", f"{who.name} is both the giver and the `target`.")
    if command.all:
        if command.item or command.quantity or command.silver:
            raise Refused("invalid", "`all` takes no `item`, `quantity` or `silver`.")
        copies, silver = who.inventory, who.silver
    else:
        _require_something(command.item, command.silver)
        copies = (_carried(scene, who, command.item, command.quantity),) if command.item else ()
        silver = command.silver or 0
    for copy in copies:
        take_away(scene, who, copy, "given", command.quantity)
        handed = {"id": scene.new_copy_id(stem(copy.item)), "quantity": command.quantity or copy.quantity}
        stow(scene, target, copy.model_copy(update={**handed, "equipped": False}))
    _pay(scene, who, silver)
    _earn(scene, target, silver)


class Buy(OnCharacter):
    """Buy an item at its listed price, or at one that you name."""

    action: Literal["buy"] = "buy"
    item: ItemOrInline = names("item", "Its name, or an inline item.")
    quantity: int | None = about(
        "How many pieces. Left out: what the listed price buys.", None, ge=1, le=LARGEST
    )
    silver: Count | None = about("The whole price, instead of the listed one.", None)


@action(
    "gear", check=checking(require_able), examples=({"character": "vatan", "item": "torch", "quantity": 3},)
)
def buy(scene: Scene, command: Buy) -> None:
    who, goods = scene.character(command.character), wares_named(scene.rules, command.item)
    if not goods.inline:
        scene.pin(item=goods.id)
    cost = command.silver
    if cost is None:
        price, bundle = _listed_price(goods.item)
        cost = -(-price * (command.quantity or bundle) // bundle)
    _pay(scene, who, cost)
    scene.data["name"] = goods.item.name
    if goods.item.type != "service":
        quantity = command.quantity or max(1, scene.roll("quantity", str(goods.item.bundle), who))
        _acquire(scene, who, goods, quantity)


class Sell(OnCharacter):
    """Sell an item at its listed price, or at one that you name."""

    action: Literal["sell"] = "sell"
    item: Name = names("item", "The item.")
    quantity: int | None = about("How many. Left out: the whole entry.", None, ge=1, le=LARGEST)
    silver: Count | None = about("The whole price, instead of the listed one.", None)


@action(
    "gear",
    check=checking(require_able, require_gear),
    examples=({"character": "vatan", "item": "rope", "silver": 2},),
)
def sell(scene: Scene, command: Sell) -> None:
    who = scene.character(command.character)
    copy = _carried(scene, who, command.item, command.quantity)
    proceeds = command.silver
    if proceeds is None:
        price, bundle = _listed_price(item_of(scene.rules, copy))
        proceeds = price * (command.quantity or copy.quantity) // bundle
    take_away(scene, who, copy, "sold", command.quantity)
    _earn(scene, who, proceeds)


class Equip(OnCharacter):
    """Draw a weapon, or put on armor or a shield. Putting on one armor takes off the other."""

    action: Literal["equip"] = "equip"
    item: Name = names("item", "The item.")


def _could_change_to(equipped: bool) -> Check:
    """A named item gets its own, more exact refusal from the rule."""

    def check(scene: Scene, command: Any) -> None:
        who = scene.peek(command.character)
        require_able(scene, who)
        others = (copy for copy in who.inventory if copy.equipped != equipped)
        if command.item is None and not any(item_of(scene.rules, copy).type in WORN for copy in others):
            raise Refused("unavailable", f"{who.name} has nothing to {'put on' if equipped else 'take off'}.")

    return check


@action("gear", check=_could_change_to(True), examples=({"character": "vatan", "item": "shield"},))
def equip(scene: Scene, command: Equip) -> None:
    who, rules = scene.character(command.character), scene.rules
    copy = find_copy(rules, who, command.item, lambda each: not each.equipped and not each.broken)
    item = item_of(rules, copy)
    scene.pin(item=copy.id)
    if item.type not in WORN:
        raise Refused("invalid", f"{item.name} cannot be equipped.", "Only weapons, armor and shields are.")
    if copy.equipped:
        raise Refused("unavailable", f"{who.name}'s {item.name} is already equipped.")
    if "drawn-once-a-fight" in item.flags:
        require_use_left(who, f"{copy.item}.drawn", item.name)
    suits = [c.id for c in who.inventory if item.type == item_of(rules, c).type == "armor" and c is not copy]
    scene.emit(ItemEquipped(**about_copy(scene, who, copy), replaces=tuple(suits) or None))
    if "drawn-once-a-fight" in item.flags:
        count_use(scene, who, f"{copy.item}.drawn", Limit(per="fight"))


class Unequip(OnCharacter):
    """Put a weapon away, or take off armor or a shield."""

    action: Literal["unequip"] = "unequip"
    item: Name = names("item", "The item.")


@action("gear", check=_could_change_to(False), examples=({"character": "vatan", "item": "shield"},))
def unequip(scene: Scene, command: Unequip) -> None:
    who = scene.character(command.character)
    copy = find_copy(scene.rules, who, command.item, lambda each: each.equipped)
    item = item_of(scene.rules, copy)
    scene.pin(item=copy.id)
    if not copy.equipped:
        raise Refused("unavailable", f"{who.name}'s {item.name} is not equipped.")
    scene.emit(ItemUnequipped(**about_copy(scene, who, copy)))


class Repair(OnCharacter):
    """Mend one tier of armor at the listed price, or a broken weapon or shield at a price that you name."""

    action: Literal["repair"] = "repair"
    item: Name | None = names("item", "The item. Left out: the only one that is damaged.", default=None)
    silver: Count | None = about("The price, instead of the listed one.", None)


def _damaged(scene: Scene, who: Character) -> list[Copy]:
    if not (damaged := [copy for copy in who.inventory if copy.damaged]):
        raise Refused("unavailable", f"{who.name} has nothing that needs mending.")
    return damaged


@action("gear", check=checking(require_able, _damaged), examples=({"character": "vatan", "item": "armor"},))
def repair(scene: Scene, command: Repair) -> None:
    who, rules = scene.character(command.character), scene.rules
    if command.item:
        copy = find_copy(rules, who, command.item, lambda each: each.damaged)
    else:
        copy = only_copy(_damaged(scene, who), "The item")
    item, price = item_of(rules, copy), 0
    scene.pin(item=copy.id)
    if not copy.damaged:
        raise Refused("unavailable", f"{who.name}'s {item.name} is not damaged.")
    if copy.tiers_lost:
        if (tier := item.tier - copy.tiers_lost) <= 0:
            raise Refused("unavailable", f"{who.name}'s {item.name} is at tier 0, and past mending.")
        price = rules.settings.repair_prices[tier - 1]
    _pay(scene, who, price if command.silver is None else command.silver)
    scene.emit(ItemRepaired(**about_one(scene, who, copy)))
