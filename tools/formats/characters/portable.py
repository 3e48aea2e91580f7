"""A sheet between campaigns: no ids of copies, no clock, and times as what is left of them.

Its numbers may be out of bounds and its names unknown. `fitting` settles that for the campaign it goes into.
"""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from ....domain.character import Down, Kind, Pool
from ....domain.commands import Refs
from ....domain.dice.notation import Ability
from ....domain.model import Model, Name, Slug, Text
from ....domain.pack import Ruleset
from ....domain.pack.content import CharacterClass, Creature, Item
from ....domain.pack.ruleset import titled
from ....domain.pack.steps import Effect
from ....domain.pack.values import Duration
from ....domain.rules.effects import EffectOrInline
from ....domain.rules.inventory import ItemOrInline
from ....domain.rules.roster import StatLine
from ....domain.rules.sheets import ClassOrInline
from .report import Report

MAX_CHARACTERS, MAX_ITEMS, MAX_EFFECTS = 200, 500, 100
OURS = "scvmledger"  # the key in `foreign` for `Luggage`
Identity = Annotated[str, StringConstraints(min_length=1, max_length=2048)]
_Kept = TypeVar("_Kept", bound=BaseModel)


class Gear(Model):
    item: ItemOrInline
    spare: Item | None = None  # what an add-on pack's item is, for a campaign without that pack
    quantity: int = 1
    equipped: bool = False
    broken: bool = False
    tiers_lost: int = 0
    uses: int | None = None
    minutes: int | None = None  # of light
    lit: bool = False
    summoned: bool = False
    expires: Duration | None = None
    refs: Refs | None = None
    foreign: dict[str, Any] = Field(default={}, exclude=True)  # parsed, by format

    def item_in(self, rules: Ruleset) -> Item:
        return rules.items[self.item] if isinstance(self.item, str) else self.item


class Held(Model):
    effect: EffectOrInline
    spare: Effect | None = None
    duration: Duration | None = None
    amount: int | None = None
    applier: Identity | None = None
    direct: bool | None = None


class Portable(Model):
    identity: Identity | None = None  # what links, and other apps, call it
    id: Slug | None = None
    name: Name | None = None
    kind: Kind = "character"
    class_: Annotated[ClassOrInline | None, Field(alias="class")] = None
    spare_class: CharacterClass | None = None
    template: StatLine | None = None
    spare_template: Creature | None = None
    features: tuple[Name, ...] = ()
    favors: Name | None = None
    abilities: dict[Ability, int] = {}
    hp: int = 1
    max_hp: int = 1
    pools: dict[Slug, Pool] = {}  # powers too
    silver: int = 0
    extra_load: int = 0
    morale: int | None = None
    armor: Name | None = None
    attack: tuple[Name, ...] = ()
    items: dict[str, Gear] = {}  # by a key that the file gives
    effects: dict[str, Held] = {}
    counters: dict[Name, int] = {}
    spent: dict[Name, int] = {}  # uses today, by action or item
    follow_ups: tuple[Name, ...] = ()  # once for each time that it is owed
    links: dict[Slug, Identity] = {}
    infected: bool = False
    starving: bool = False
    hungry_days: int = 0
    bleeding: int = 0  # minutes left to live
    down: Down | None = None
    injuries: tuple[Name, ...] = ()
    death_prevented: bool = False
    cause_of_death: Name | None = None
    notes: Text = ""
    refs: Refs | None = None
    foreign: dict[str, Any] = Field(default={}, exclude=True)

    def pool(self, id: str) -> Pool:
        return self.pools.get(id, Pool())

    def class_in(self, rules: Ruleset) -> CharacterClass:
        if isinstance(self.class_, CharacterClass):
            return self.class_
        return rules.classes.get(self.class_ or "") or CharacterClass(name=titled(self.class_ or "classless"))

    def stat_line_in(self, rules: Ruleset) -> Creature:
        if isinstance(self.template, Creature):
            return self.template
        id = self.template or ""
        return rules.companions.get(id) or rules.creatures.get(id) or Creature()


class Luggage(Model):
    """What came with an imported sheet and has no place in its campaign. It leaves with the sheet again."""

    identity: Identity | None = None
    features: tuple[Name, ...] = ()
    pools: dict[Slug, Pool] = {}
    counters: dict[Name, int] = {}
    spent: dict[Name, int] = {}
    links: dict[Slug, Identity] = {}


class Arrival(NamedTuple):
    """A sheet as read from a file. It has a name."""

    sheet: Portable
    report: Report

    def notes(self) -> list[str]:
        return [f"{self.sheet.name}: {sentence}" for sentence in self.report.sentences()]


def core() -> Ruleset:
    """The core pack as shipped, which is what both formats' names refer to."""
    from ....packs.loader import core_rules

    return core_rules()


def kept(foreign: Mapping[str, Any], key: str, model: type[_Kept]) -> _Kept | None:
    """What an import kept. A command can put anything there, so what has another shape is passed over."""
    try:
        return model.model_validate(foreign[key]) if key in foreign else None
    except ValidationError:
        return None


def plain(definition: BaseModel) -> dict[str, Any]:
    """The JSON of just the fields that were given."""
    return definition.model_dump(mode="json", exclude_unset=True, by_alias=True)


def whole_hours(minutes: int | None) -> int:
    return -(-(minutes or 0) // 60)
