"""A character's comings, goings and growth."""

from typing import Any, Literal

from ..character import Character, Kind, Pool, RefValues
from ..pack.content import CharacterClass, Creature
from ..pack.values import about
from .base import CharacterEvent


class CharacterCreated(CharacterEvent):
    """A sheet was made. Its gear and conditions follow as events of their own."""

    type: Literal["CharacterCreated"] = "CharacterCreated"
    name: str
    kind: Kind = "character"
    hp: int
    max_hp: int
    secret: int | None = about("The secret entry that brought in this creature.", None)
    class_id: str | None = None
    class_name: str | None = None
    class_definition: CharacterClass | None = about("A class that no pack has.", None)
    features: tuple[str, ...] | None = None
    favors: str | None = None
    template: str | None = about("The pack's creature or companion that it is.", None)
    template_definition: Creature | None = about("A stat line that no pack has.", None)
    morale: int | None = None
    armor_die: str | None = None
    attack: tuple[str, ...] | None = None
    abilities: dict[str, int] | None = None
    pools: dict[str, Pool] | None = None
    powers: Pool | None = None
    silver: int | None = None
    extra_load: int | None = None
    infected: bool | None = None
    starving: bool | None = None
    hungry_days: int | None = None
    injuries: tuple[str, ...] | None = None
    death_prevented: bool | None = None
    notes: str | None = None
    refs: RefValues | None = None
    foreign: dict[str, str] | None = about("Other apps' JSON, by format.", None)

    def apply(self, who: Character) -> None:
        sheet = vars(Character(who.id, who.version, exists=True))
        given = {name: value for name, value in vars(self).items() if value is not None and name in sheet}
        vars(who).update(sheet, **given)

    def fits(self, who: Character) -> bool:
        return not who.exists

    def masked(self) -> "CharacterCreated":
        return CharacterCreated(character=self.character, name=self.name, kind=self.kind, hp=1, max_hp=1)


class CharacterRenamed(CharacterEvent):
    """A character took another name. The id stays."""

    type: Literal["CharacterRenamed"] = "CharacterRenamed"
    name: str
    was: str

    def apply(self, who: Character) -> None:
        who.name = self.name

    def masked(self) -> "CharacterRenamed":
        return self


class CharacterRetired(CharacterEvent):
    """A character left play, and their timers stopped."""

    type: Literal["CharacterRetired"] = "CharacterRetired"
    at: int = about("Campaign seconds.")

    def apply(self, who: Character) -> None:
        who.retired, who.retired_at = True, self.at

    def fits(self, who: Character) -> bool:
        return who.exists and not who.retired

    def masked(self) -> "CharacterRetired":
        return self


class CharacterReturned(CharacterEvent):
    """A retired character came back, and their timers went on from where they stopped."""

    type: Literal["CharacterReturned"] = "CharacterReturned"
    at: int = about("Campaign seconds.")

    def apply(self, who: Character) -> None:
        def later(moment: int | None) -> int | None:
            return None if moment is None else moment + self.at - who.retired_at

        who.bleeds_at = later(who.bleeds_at)
        for effect in who.effects:
            who.change_effect(effect.id, ends_at=later(effect.ends_at))
        for copy in who.inventory:
            who.change_copy(copy.id, expires_at=later(copy.expires_at), lit_until=later(copy.lit_until))
        who.retired, who.retired_at = False, 0

    def fits(self, who: Character) -> bool:
        return who.retired

    def masked(self) -> "CharacterReturned":
        return self


class CompanionLinked(CharacterEvent):
    """Another sheet became this character's companion or hireling."""

    type: Literal["CompanionLinked"] = "CompanionLinked"
    slot: str = about("The pack's id for the companion, or a hireling's own id.")
    companion: str

    def apply(self, who: Character) -> None:
        who.links = {**who.links, self.slot: self.companion}


class FeatureGained(CharacterEvent):
    """A character gained a class feature."""

    type: Literal["FeatureGained"] = "FeatureGained"
    feature: str
    name: str

    def apply(self, who: Character) -> None:
        if self.feature not in who.features:
            who.features = (*who.features, self.feature)


class AbilityChanged(CharacterEvent):
    """An ability rose or fell."""

    type: Literal["AbilityChanged"] = "AbilityChanged"
    ability: str
    change: int

    def apply(self, who: Character) -> None:
        who.set_ability(self.ability, who.abilities.get(self.ability, 0) + self.change)


class MaxHpChanged(CharacterEvent):
    """Maximum HP rose or fell. Current HP does not rise with it."""

    type: Literal["MaxHpChanged"] = "MaxHpChanged"
    change: int

    def apply(self, who: Character) -> None:
        who.max_hp = max(1, who.max_hp + self.change)
        who.set_hp(who.hp)


_EDITED_FIELDS = {"class": "class_id", "load.extra": "extra_load", "armor.die": "armor_die"}


class SheetEdited(CharacterEvent):
    """The GM set values on a sheet by hand."""

    type: Literal["SheetEdited"] = "SheetEdited"
    changes: dict[str, Any] = about("Sheet paths and their new values, in the order applied.")
    at: int = about("Campaign seconds.", 0)

    def apply(self, who: Character) -> None:
        for path, value in self.changes.items():
            self._set(who, path, value)

    def _set(self, who: Character, path: str, value: Any) -> None:
        match path.split("."):
            case ["hp", "current"]:
                who.set_hp(value)
            case ["alive"]:  # all that players are told of a creature's HP
                who.set_hp(int(value))
            case ["hp", "max"]:
                who.max_hp = value
                who.set_hp(who.hp)
            case ["abilities", ability]:
                who.set_ability(ability, value)
            case ["pools", pool, part] | ["powers" as pool, part]:
                was = who.pool(pool)
                who.set_pool(pool, *((was.current, value) if part == "max" else (value, was.max)))
            case ["conditions", "hemorrhage"]:
                who.hemorrhage, who.bleeds_at = value, self.at + 60 * 60 if value else None
            case ["conditions", condition]:
                setattr(who, condition, tuple(value) if condition == "injuries" else value)
            case ["counters", counter]:
                who.counters = {**who.counters, counter: value}
            case ["inventory", *id, "hours"]:
                who.change_copy(".".join(id), fuel=value * 60 * 60, lit_until=None)
            case ["inventory", *id, field]:
                who.change_copy(".".join(id), **{field: value})
            case ["features" | "attack" as field]:
                setattr(who, field, tuple(value))
            case _:
                setattr(who, _EDITED_FIELDS.get(path, path), value)
                if path == "class":
                    who.class_definition = None

    def masked(self) -> "SheetEdited | None":
        if "hp.current" not in self.changes:
            return None
        return SheetEdited(character=self.character, changes={"alive": self.changes["hp.current"] > 0})
