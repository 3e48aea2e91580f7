"""What happens to an inventory and a purse."""

import re
from typing import Literal

from ..character import Character, Copy
from ..pack.values import about
from .base import CharacterEvent

_DIE = re.compile(r"d([0-9]+)")
_ARMOR_DICE = (12, 10, 8, 6, 4, 2)


def worn_down(die: str) -> str | None:
    """A creature's armor die after a crit."""
    found = _DIE.search(die)
    smaller = found and next((sides for sides in _ARMOR_DICE if sides < int(found[1])), None)
    return _DIE.sub(f"d{smaller}", die, count=1) if smaller else None


class ItemGained(CharacterEvent):
    """An item joined the inventory. If its copy's id is already there, that stack grew."""

    type: Literal["ItemGained"] = "ItemGained"
    item: Copy

    def apply(self, who: Character) -> None:
        if stack := who.carried(self.item.id):
            who.change_copy(stack.id, quantity=stack.quantity + self.item.quantity)
        else:
            who.inventory = (*who.inventory, self.item)


class CopyEvent(CharacterEvent):
    """Something that happens to one entry of an inventory."""

    item: str = about("The copy's id.")
    name: str

    def fits(self, who: Character) -> bool:
        copy = who.carried(self.item)
        return copy is not None and self.fits_copy(copy)

    def fits_copy(self, copy: Copy) -> bool:
        return True

    def apply(self, who: Character) -> None:
        if copy := who.carried(self.item):
            self.change(who, copy)

    def change(self, who: Character, copy: Copy) -> None:
        who.inventory = tuple(each for each in who.inventory if each is not copy)


class ItemLost(CopyEvent):
    """An item, or part of a stack, left the inventory."""

    type: Literal["ItemLost"] = "ItemLost"
    reason: Literal["lost", "given", "sold", "used", "expired"]
    quantity: int | None = about("Left out: the whole entry.", None)

    def fits_copy(self, copy: Copy) -> bool:
        return copy.quantity >= (self.quantity or 0)

    def change(self, who: Character, copy: Copy) -> None:
        if self.quantity is not None and self.quantity < copy.quantity:
            who.change_copy(copy.id, quantity=copy.quantity - self.quantity)
        else:
            super().change(who, copy)


def is_parting(lost: object, gained: object) -> bool:
    """Whether two events in a row only move the rest of a stack to an entry of its own."""
    if type(lost) is not ItemLost or type(gained) is not ItemGained:
        return False
    moved = (gained.character, gained.item.name, gained.item.quantity, "lost")
    return moved == (lost.character, lost.name, lost.quantity, lost.reason)


class ItemUsed(CopyEvent):
    """An item was used. An entry that runs out this way stays, at 0."""

    type: Literal["ItemUsed"] = "ItemUsed"
    quantity: int = about("How many were used up.", 0)

    def fits_copy(self, copy: Copy) -> bool:
        return copy.quantity >= self.quantity

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, quantity=max(0, copy.quantity - self.quantity))


class AmmoSpent(CopyEvent):
    """A shot was loosed."""

    type: Literal["AmmoSpent"] = "AmmoSpent"
    left: int

    def fits_copy(self, copy: Copy) -> bool:
        return copy.quantity > 0

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, quantity=max(0, copy.quantity - 1))


class ChargesChanged(CopyEvent):
    """An item's charges were spent or renewed."""

    type: Literal["ChargesChanged"] = "ChargesChanged"
    by: int
    left: int

    def fits_copy(self, copy: Copy) -> bool:
        return (copy.uses or 0) + self.by >= 0

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, uses=max(0, (copy.uses or 0) + self.by))


class ItemEquipped(CopyEvent):
    """A weapon was drawn, or armor or a shield put on."""

    type: Literal["ItemEquipped"] = "ItemEquipped"
    replaces: tuple[str, ...] | None = about("For armor: the other suits carried, which are now off.", None)

    def change(self, who: Character, copy: Copy) -> None:
        for other in self.replaces or ():
            who.change_copy(other, equipped=False)
        who.change_copy(copy.id, equipped=True)


class ItemUnequipped(CopyEvent):
    """A weapon was put away, or armor or a shield taken off."""

    type: Literal["ItemUnequipped"] = "ItemUnequipped"

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, equipped=False)


class Breakage(CopyEvent):
    def fits_copy(self, copy: Copy) -> bool:
        return not copy.broken

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, broken=True)


class WeaponBroken(Breakage):
    """A fumbled attack broke the weapon."""

    type: Literal["WeaponBroken"] = "WeaponBroken"


class ShieldSacrificed(Breakage):
    """A shield was broken on purpose, to stop a whole blow."""

    type: Literal["ShieldSacrificed"] = "ShieldSacrificed"
    damage: int


class ArmorTierLost(CharacterEvent):
    """A crit or a fumbled defense damaged worn armor, or stepped a creature's armor die down."""

    type: Literal["ArmorTierLost"] = "ArmorTierLost"
    item: str | None = about("The copy's id; left out for a creature's own armor.", None)
    name: str | None = None
    tier: int | None = about("The tier that it dropped to.", None)
    base_tier: int | None = None

    def apply(self, who: Character) -> None:
        if self.item is None:
            who.armor_die = who.armor_die and worn_down(who.armor_die)
        elif copy := who.carried(self.item):
            who.change_copy(copy.id, tiers_lost=min(copy.tiers_lost + 1, self.base_tier or 0))

    def fits(self, who: Character) -> bool:
        if self.item is None:
            return who.armor_die is not None
        copy = who.carried(self.item)
        return copy is not None and copy.tiers_lost < (self.base_tier or 0)


class ItemRepaired(CopyEvent):
    """Armor regained a tier, or a weapon or shield was mended."""

    type: Literal["ItemRepaired"] = "ItemRepaired"

    def fits_copy(self, copy: Copy) -> bool:
        return copy.damaged

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, broken=False, tiers_lost=max(0, copy.tiers_lost - 1))


class LampLit(CopyEvent):
    """A lamp began to burn its fuel."""

    type: Literal["LampLit"] = "LampLit"
    at: int = about("Campaign seconds.")

    def fits_copy(self, copy: Copy) -> bool:
        return bool(copy.fuel)

    def change(self, who: Character, copy: Copy) -> None:
        who.change_copy(copy.id, fuel=None, lit_until=copy.lit_until or self.at + (copy.fuel or 0))


class LampWentOut(CopyEvent):
    """A lamp was put out, or burnt the last of its fuel."""

    type: Literal["LampWentOut"] = "LampWentOut"
    at: int = about("Campaign seconds.")

    def fits_copy(self, copy: Copy) -> bool:
        return copy.lit_until is not None

    def change(self, who: Character, copy: Copy) -> None:
        if copy.lit_until is not None:
            who.change_copy(copy.id, fuel=max(0, copy.lit_until - self.at), lit_until=None)


class LampFilled(CopyEvent):
    """Fuel was added to a lamp."""

    type: Literal["LampFilled"] = "LampFilled"
    seconds: int

    def change(self, who: Character, copy: Copy) -> None:
        if copy.lit_until is None:
            who.change_copy(copy.id, fuel=(copy.fuel or 0) + self.seconds)
        else:
            who.change_copy(copy.id, lit_until=copy.lit_until + self.seconds)


class SilverGained(CharacterEvent):
    """Silver came in."""

    type: Literal["SilverGained"] = "SilverGained"
    amount: int

    def apply(self, who: Character) -> None:
        who.silver += self.amount


class SilverLost(CharacterEvent):
    """Silver was spent, given away or lost."""

    type: Literal["SilverLost"] = "SilverLost"
    amount: int

    def apply(self, who: Character) -> None:
        who.silver = max(0, who.silver - self.amount)

    def fits(self, who: Character) -> bool:
        return who.exists and who.silver >= self.amount
