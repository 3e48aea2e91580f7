"""Inventories: naming an item, making a copy of one, and putting it away."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import Discriminator, Tag

from ..character import Character, Copy
from ..errors import Refused
from ..events.gear import ItemGained, ItemLost, ItemUnequipped
from ..model import Name
from ..names import did_you_mean, folded, inline_id, listed
from ..pack import Ruleset
from ..pack.content import WORN, Item
from ..pack.ruleset import patched, stem
from ..pack.values import LARGEST, SECONDS
from ..scene import Scene
from .traits import item_of, worn

_PARTED = ".0."  # item@3.0.7 is what entry 7 left of the stack item@3


def _name_or_inline(value: object) -> str:
    return "name" if isinstance(value, str) else "inline"


Inline = TypeVar("Inline")
NameOr = Annotated[
    Annotated[Name, Tag("name")] | Annotated[Inline, Tag("inline")], Discriminator(_name_or_inline)
]
ItemOrInline = NameOr[Item]


class Goods(NamedTuple):
    """A kind of item: a pack's, or one written in a command."""

    id: str
    item: Item
    inline: bool = False


def goods_named(rules: Ruleset, named: str | Item) -> Goods:
    """Something that can be carried."""
    goods = wares_named(rules, named)
    if goods.item.type == "service":
        raise Refused(
            "invalid", f"{goods.item.name} is a service, and cannot be carried.", "`buy` pays for it."
        )
    return goods


def wares_named(rules: Ruleset, named: str | Item) -> Goods:
    if isinstance(named, str):
        id = rules.find("items", named)
        return Goods(id, rules.items[id])
    if named.like:
        like = rules.find("items", named.like)
        item = patched(rules.items[like], named).model_copy(update={"like": like})
    elif "type" in named.model_fields_set:
        item = named
    else:
        item = named.model_copy(
            update={"type": "armor" if named.tier else "weapon" if named.damage else "equipment"}
        )
    if not item.name:
        raise Refused("invalid", "An inline item needs a `name`.", "For example: {name: Rusty key}.")
    rules.check_inline(item)
    return Goods(f"custom.{inline_id(item.name, 'item')}", item, inline=True)


def name_of(rules: Ruleset, copy: Copy) -> str:
    return item_of(rules, copy).name or copy.name


def about_copy(scene: Scene, who: Character, copy: Copy) -> dict[str, Any]:
    """The fields that every event on a copy has."""
    return {"character": who.id, "item": copy.id, "name": name_of(scene.rules, copy)}


def matching_copies(rules: Ruleset, who: Character, name: str) -> list[Copy]:
    if copy := who.carried(name):
        return [copy]
    if (origin := _origin(name)) != name and "@" in name:  # a correction may have left its stack whole
        return [copy for copy in who.inventory if _origin(copy.id) == origin]
    typed = folded(name)
    forms = [(copy, folded(copy.item), folded(name_of(rules, copy))) for copy in who.inventory]
    exact = [copy for copy, id, shown in forms if typed in (id, shown, stem(copy.item))]
    if exact:
        return exact
    if rules.lookup("items", name):  # a pack's "dog" may mean a wild dog, and never a dog whistle
        return [copy for copy, _, shown in forms if shown.endswith(f"-{typed}")]
    return [copy for copy, id, shown in forms if f"-{typed}-" in f"-{id}-" or f"-{typed}-" in f"-{shown}-"]


def find_copy(rules: Ruleset, who: Character, name: str, suits: Callable[[Copy], object] = bool) -> Copy:
    """The copy that a name means. Of several copies of one item, it is the first that suits."""
    matches = matching_copies(rules, who, name)
    if not matches:
        carried = [name_of(rules, copy) for copy in who.inventory]
        hint = did_you_mean(name, carried) or "Their sheet lists what they carry."
        raise Refused("not-found", f"{who.name} carries nothing called {name!r}.", hint)
    return only_copy([copy for copy in matches if suits(copy)] or matches, repr(name))


def only_copy(copies: list[Copy], what: str) -> Copy:
    kinds = dict.fromkeys(f"custom.{folded(copy.name)}" if copy.definition else copy.item for copy in copies)
    if len(kinds) > 1:
        choices = listed(dict.fromkeys(map(stem, kinds)), "or")
        raise Refused("ambiguous", f"{what} could be {choices}.", "Name the one that you mean.")
    return copies[0]


def new_copy(
    scene: Scene,
    who: Character,
    goods: Goods,
    uses: int | None = None,
    hours: int | None = None,
    minutes: int | None = None,
    **state: Any,
) -> Copy:
    """A fresh copy, with its charges and fuel rolled unless they are given."""
    item = goods.item
    if uses is None and item.uses is not None:
        uses = max(0, scene.roll("uses", str(item.uses), who))
    if hours is None and minutes is None and item.hours is not None:
        hours = max(0, min(LARGEST, scene.roll("hours", str(item.hours), who)))
    if minutes is None and hours is not None:
        minutes = hours * 60
    if item.type not in WORN:
        state.pop("equipped", None)
    return Copy(
        id=scene.new_copy_id(stem(goods.id)),
        item=goods.id,
        name=item.name or "",
        definition=item if goods.inline else None,
        uses=uses,
        fuel=None if minutes is None else minutes * SECONDS["minutes"],
        **state,
    )


def receive(scene: Scene, who: Character, goods: Goods, **state: Any) -> None:
    """Add a new entry to an inventory."""
    copy = new_copy(scene, who, goods, **state)
    if copy.equipped and goods.item.type == "armor":
        for other, _ in worn(scene.rules, who, "armor"):
            scene.emit(ItemUnequipped(**about_copy(scene, who, other)))
    scene.emit(ItemGained(character=who.id, item=copy))


def is_supply(item: Item) -> bool:
    """Whether it is counted by the piece, and used up by the piece."""
    return item.type in ("ammo", "decoction") or "consumable" in item.flags


def stow(scene: Scene, who: Character, copy: Copy) -> None:
    """Add a copy to an inventory. Supplies join a stack of the very same thing, so they add no load."""
    if is_supply(item_of(scene.rules, copy)):
        for stack in who.inventory:
            alike = {"id": copy.id, "quantity": copy.quantity, "foreign": copy.foreign}
            if stack.definition:  # which says what it is, whatever id it was given
                alike["item"] = copy.item
            if stack.model_copy(update=alike) == copy:
                copy = copy.model_copy(update={"id": stack.id})
                break
    scene.emit(ItemGained(character=who.id, item=copy))


def take_away(scene: Scene, who: Character, copy: Copy, reason: Any, quantity: int | None = None) -> None:
    scene.emit(ItemLost(**about_copy(scene, who, copy), reason=reason, quantity=quantity))


def about_one(scene: Scene, who: Character, copy: Copy) -> dict[str, Any]:
    """`about_copy`, for what befalls one piece of a stack."""
    single_out(scene, who, copy.id)
    return about_copy(scene, who, copy)


def single_out(scene: Scene, who: Character, id: str, rest_id: str | None = None) -> None:
    """Leave one piece under this id. The rest of its stack, if any, gets an entry of its own."""
    if not (stack := who.carried(id)) or stack.quantity < 2:
        return
    origin = _origin(id)
    rest_id = rest_id or f"{origin}{_PARTED}{scene.new_copy_id(origin).rpartition('@')[2]}"
    equipped = stack.equipped and item_of(scene.rules, stack).type != "armor"
    rest = {"id": rest_id, "quantity": stack.quantity - 1, "equipped": equipped, "foreign": None}
    take_away(scene, who, stack, "lost", stack.quantity - 1)
    scene.emit(ItemGained(character=who.id, item=stack.model_copy(update=rest)))


def _origin(id: str) -> str:
    """The stack that an entry was parted from, or its own id."""
    kind, at, number = id.rpartition("@")
    return f"{kind}{at}{number.partition(_PARTED)[0]}"


def require_quantity(rules: Ruleset, who: Character, copy: Copy, quantity: int | None) -> None:
    if quantity is not None and copy.quantity < quantity:
        have = f"only {copy.quantity}" if copy.quantity else "no"
        raise Refused("unavailable", f"{who.name} has {have} {name_of(rules, copy)} left.")
