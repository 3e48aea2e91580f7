"""The parts of a Foundry VTT actor that have rules content, in every shape that they have had.

Numbers arrive as text, or as null where a box was emptied. All other keys are passed over here, and kept.
"""

from typing import Annotated, Any, cast

from pydantic import AfterValidator, AliasChoices, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from .....domain.model import Model
from .....domain.names import folded
from ..documents import Json
from ..portable import MAX_ITEMS

SYSTEM, LATEST_MAJOR = "morkborg", 5
KEPT = "foundry"  # the key in `foreign`
SCOPE = "scvmledger"  # our key in an actor's `flags`
ACTOR_TYPES = {"character": "character", "follower": "companion", "creature": "creature"}  # to our kinds


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("this must be a number, and not true or false")
    return value.strip().replace("−", "-") or None if isinstance(value, str) else value


def _text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _boxed(key: str) -> BeforeValidator:
    """For what is now an object, and was once the bare value under one of its keys."""
    return BeforeValidator(lambda value: cast(Any, value) if isinstance(value, dict) else {key: value})


Number = Annotated[Annotated[float, Field(allow_inf_nan=False)] | None, BeforeValidator(_number)]
Keyword = Annotated[str, AfterValidator(folded)]
Words = Annotated[str, BeforeValidator(_text)]


class Part(Model):
    model_config = ConfigDict(extra="ignore", alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, sent: Any) -> Any:
        if not isinstance(sent, dict):
            return sent
        needed = {name for name, field in cls.model_fields.items() if field.is_required()} - {"system"}
        return {key: value for key, value in cast(Json, sent).items() if value is not None or key in needed}


class Gauge(Part):
    value: Number = Field(default=None, validation_alias=AliasChoices("value", "current", "score"))
    max: Number = None


class Named(Part):
    name: Words = ""


class ActorData(Part):
    abilities: dict[str, Gauge] = {}
    hp: Gauge
    omens: Annotated[Gauge, _boxed("value")] = Field(default_factory=Gauge)
    power_uses: Gauge | None = None
    power_uses_remaining: Number = None
    miseries: Annotated[Gauge, _boxed("value")] = Field(default_factory=Gauge)
    silver: Number = None
    description: Words = ""
    morale: Number = None
    armor: Annotated[Named, _boxed("name")] = Field(default_factory=Named)
    attack: Annotated[Named, _boxed("name")] = Field(default_factory=Named)
    alternate_name: Words = ""
    special: Words = ""
    speciality: Words = ""
    trait: Words = ""
    value: Words = ""


class ItemData(Part):
    quantity: Number = None
    equipped: bool = False
    carried: bool = True
    carry_weight: Number = None
    price: Number = None
    description: Words = ""
    damage_die: Words = ""
    weapon_type: Keyword = ""
    handed: Number = None
    uses_ammo: bool = False
    ammo_id: str = ""
    crit_on: Number = None
    fumble_on: Number = None
    tier: Gauge | None = None
    current_tier: Number = None
    max_tier: Number = None
    scroll_type: str = ""
    items: list[str] = []
    starting_strength: Words = ""
    starting_agility: Words = ""
    starting_presence: Words = ""
    starting_toughness: Words = ""
    starting_hit_points: Words = ""
    omen_die: Words = ""
    starting_silver: Words = ""
    weapon_table_die: Words = ""
    armor_table_die: Words = ""


class Thing(Part):
    """An owned item."""

    id: str = Field(default="", alias="_id")
    name: Words
    type: Keyword
    system: ItemData = Field(default_factory=ItemData, validation_alias=AliasChoices("system", "data"))


class Actor(Part):
    name: Words
    type: Keyword
    system: ActorData = Field(validation_alias=AliasChoices("system", "data"))
    items: list[Thing] = Field(default=[], max_length=2 * MAX_ITEMS)
    effects: list[Any] = []
    flags: dict[str, Any] = {}


def in_current_shape(document: Json) -> Json:
    """An actor or item with its keys under today's names."""
    renamed = {"data": "system", "token": "prototypeToken", "permission": "ownership"}
    return {
        renamed[key] if key in renamed and document.get(renamed[key]) is None else key: value
        for key, value in document.items()
        if value is not None or key not in renamed.values()
    }
