"""A pack: its manifest and all that it defines. Campaigns store this form, by content hash, for good."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from ..model import Model, Name, Slug
from .content import (
    CharacterClass,
    Counter,
    Creation,
    Creature,
    Feature,
    Item,
    PackAction,
    PoolRules,
    Settings,
    Table,
)
from .steps import Effect, Traits
from .values import Id, Line, Version, about

Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?$")]
SECTIONS = (
    "pools",
    "counters",
    "classes",
    "features",
    "items",
    "effects",
    "creatures",
    "companions",
    "actions",
    "tables",
    "everyone",
)
_MOST = 2000


class Pack(Model):
    """An id that an earlier pack defined changes only in the fields given; null removes it for good."""

    schema_version: Annotated[Literal[1], Field(alias="schema")] = about("The version of this format.", 1)
    id: Id = about("What campaigns and other packs call it.")
    name: Name = about("Its display name.")
    version: Version = about("Its own version.", "0.1.0")
    summary: Line | None = about("What it is, in a line.", None)
    notices: tuple[Line, ...] = about("Credits and licence notices to pass on.", (), max_length=20)
    depends: tuple[Id, ...] = about("The ids of packs that load before it.", (), max_length=50)
    settings: Settings | None = about("Switches between readings of the rules.", None)
    creation: Creation | None = about("What every rolled character starts with.", None)
    pools: dict[Slug, PoolRules | None] = about("Kinds of luck.", {}, max_length=20)
    counters: dict[Slug, Counter | None] = about("Numbers that steps keep.", {}, max_length=_MOST)
    classes: dict[Slug, CharacterClass | None] = about("Classes, in drawing order.", {}, max_length=_MOST)
    features: dict[Slug, Feature | None] = about("Options on feature tables.", {}, max_length=_MOST)
    items: dict[Id, Item | None] = about("Gear, scrolls and decoctions.", {}, max_length=_MOST)
    effects: dict[Slug, Effect | None] = about("Boons, curses and timed states.", {}, max_length=_MOST)
    creatures: dict[Slug, Creature | None] = about("Stat lines of creatures.", {}, max_length=_MOST)
    companions: dict[Slug, Creature | None] = about("Stat lines of companions.", {}, max_length=_MOST)
    actions: dict[Slug, PackAction | None] = about("Actions built from steps.", {}, max_length=_MOST)
    tables: dict[Id, Table | None] = about("Tables to roll on.", {}, max_length=_MOST)
    everyone: dict[Slug, Traits | None] = about("Traits of every player's character.", {}, max_length=50)
    text: dict[Language, dict[Id, Name]] = about(
        "Display names by language, under keys such as items.ID, classes.ID and groups.ID.",
        {},
        max_length=100,
    )
