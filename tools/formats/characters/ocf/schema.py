"""The shape of an Open Character Format file, and the ids that its MÖRK BORG pack has."""

import re
from typing import Annotated, Any, Literal, cast

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic.alias_generators import to_camel

from .....domain.character import POWERS
from .....domain.model import Model
from ..portable import MAX_CHARACTERS, MAX_EFFECTS, MAX_ITEMS, Identity

SPEC_VERSION = "0.4.0"
PACK, PACK_VERSION = "mork-borg-core", "0.3.0"
CORE, HOMEBREW = f"{PACK}:", "homebrew:"
NAMESPACE = "scvmledger.sheet"
KEPT, KEPT_OF_AN_EXPORT = "ocf", "ocf-export"  # keys in `foreign`

_IDS = {
    ("class", "classes"): """classless esoteric-hermit fanged-deserter gutterborn-scum heretical-priest
        occult-herbmaster wretched-royalty""",
    ("companion", "companions"): "ancient-gore-hound barbarister hamfund hawk poltroon",
    ("weapon", "weapons"): """femur staff shortsword knife warhammer sword bow flail crossbow zweihander
        blade-of-your-ancestors brown-scimitar eurekia old-sigurds-sling shepherds-crook shoe-of-deaths-horse
        snake-skin-dagger""",
    ("armor", "armor"): "light medium heavy",
    ("shield", "shields"): "shield",
    ("ammo", "ammo"): "arrows bolts",
    ("scroll", "scrolls.unclean"): """palms-open-the-southern-gate tongue-of-eris te-le-kin-esis
        lucy-fires-levitation daemon-of-capillaries nine-violet-signs-unknot-the-storm
        metzhuotl-blind-your-eye eyelid-blinds-the-mind death foul-psychopomp""",
    ("scroll", "scrolls.sacred"): """grace-of-a-dead-saint grace-for-a-sinner whispers-pass-the-gate
        aegis-of-sorrow unmet-fate bestial-speech false-dawn-nights-chariot hermetic-step
        roskoes-consuming-glare enochian-syntax""",
    ("decoction", "decoctions"): """red-poison ezumiels-vapor southern-frog-stew elixir-vitalis
        spider-owl-soup fernors-philtre hyphos-enervating-snuff black-poison""",
    ("equipment", "equipment"): """backpack bear-trap bomb chain crowbar dog donkey food grappling-hook
        lantern lard lockpicks magnesium-strip medicine-chest monkey perfume rope sack sharp-needle
        silver-crucifix small-wagon tent toolbox torch waterskin""",
    ("boon", "boons"): "clarity grace horn unseen",
}
TYPES = {f"{CORE}{folder}.{id}": type for (type, folder), ids in _IDS.items() for id in ids.split()}
STATE_KEYS = {
    "weapon": ("broken",),
    "shield": ("broken",),
    "armor": ("damage",),
    "ammo": (),
    "decoction": (),
    "scroll": ("summoned",),
    "equipment": ("uses", "hours"),
}
BOON_STATE = {"grace": "bonus", "unseen": "rounds"}
LARD = "equipment.lard"  # a new one has uses here, and none there

POOLS = ("omens", POWERS)
CONDITION_EFFECTS = ("philtre", "berserk")
DAILY_SWITCHES = {
    "daily.boilingBlood": "boiling-blood",
    "daily.college": "invisible-college",
    "daily.bible": "read-bible",
    "daily.horn": "blow-horn",
    "daily.stones": "cast-stones",
}
SLOTS = {"hound": "ancient-gore-hound", **{id: id for id in ("hawk", "poltroon", "barbarister", "hamfund")}}
FOLLOW_UPS = {"broken": "broken", "dodging-death": "dodge-death", "escaping-fate": "escape-fate"}


def _no_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("this must be a number, and not true or false")
    return value


def _value(value: Any) -> Any:
    parts = cast(list[Any], value) if isinstance(value, list) else [value]
    if not all(isinstance(part, str | int | float) for part in parts):
        raise ValueError("a value is text, a number, true, false, or a flat list of those")
    return cast(Any, value)


def _like(pattern: str, what: str, longest: int) -> AfterValidator:
    def check(text: str) -> str:
        if len(text) > longest or not re.fullmatch(pattern, text):
            raise ValueError(f"{text[:80]!r} is not {what}")
        return text

    return AfterValidator(check)


_PACK, _DOTTED = r"[a-z0-9]+(?:[-.][a-z0-9]+)*", r"[a-z][a-zA-Z0-9_]*(?:\.[a-z][a-zA-Z0-9_]*)*"
VERSION = r"(0|[1-9][0-9]{0,8})\.(0|[1-9][0-9]{0,8})\.(?:0|[1-9][0-9]*)(?:-[0-9A-Za-z.-]+)?"
Whole = Annotated[int, BeforeValidator(_no_switch)]
Value = Annotated[Any, AfterValidator(_value)]
Version = Annotated[str, _like(VERSION, "a version, such as 0.3.0", 100)]
PackId = Annotated[str, _like(_PACK, "a pack's id", 64)]
LocalId = Annotated[str, _like(_PACK, "an item's own id, such as weapons.mace", 128)]
ItemId = Annotated[str, _like(f"{_PACK}:{_PACK}", f"an item's id, such as {CORE}weapons.bow", 193)]
FieldId = Annotated[str, _like(f"{_PACK}:{_DOTTED}", f"a pack's id and a name, such as {CORE}hp.max", 193)]
InstanceId = Annotated[str, _like(r"[A-Za-z0-9][A-Za-z0-9_-]*", "an id of letters, digits and hyphens", 193)]
Namespace = Annotated[str, _like(r"@?[a-z0-9-]+(?:[./][a-z0-9-]+)+", "a namespace, such as org.example", 999)]


class Part(Model):
    model_config = ConfigDict(alias_generator=to_camel)


class Pin(Part):
    id: PackId
    version: Version


class Pick(Part):
    option: Annotated[str, StringConstraints(min_length=1)] | int | float
    choices: dict[str, Any] = {}
    state: dict[str, Value] = {}
    grants: dict[str, Any] = {}
    entry: InstanceId = ""


class Entry(Part):
    id: InstanceId
    item: ItemId
    equipped: bool = False
    quantity: Annotated[Whole, Field(ge=0)] = 1
    state: dict[str, Value] = {}
    choices: dict[str, list[Pick]] = {}
    templates: list[ItemId] = []
    fields: dict[str, Value] = {}
    grants: dict[ItemId, dict[str, Any]] = {}


class State(Part):
    """The state keys of the core types."""

    broken: bool = False
    damage: Whole = 0
    summoned: bool = False
    uses: Whole = 0
    hours: Whole = 0
    bonus: Whole = 1
    rounds: Whole = 1


class Applied(Part):
    id: InstanceId
    source: ItemId
    active: bool = True
    state: dict[str, Value] = {}
    aura: str = ""
    applied_by: Identity = ""


class FollowUp(Part):
    id: InstanceId
    follow_up: str
    params: dict[str, Any] = {}
    cause: dict[str, Any] = {}
    source: Any = None
    to: Any = None
    character: str = ""


class Content(Part):
    """A homebrew item. It may have much more, all of which is kept."""

    model_config = ConfigDict(extra="allow")
    id: LocalId
    type: str
    fields: dict[str, Any] = {}


Texts = Annotated[dict[str, dict[str, Any]], Field(max_length=200)]  # by language and key


class Homebrew(Part):
    default_language: str = ""
    content: list[Content] = Field(default=[], max_length=2 * MAX_ITEMS)
    rules: dict[str, Any] = {}
    i18n: Texts = Field(default={}, alias="i18n")


class Character(Part):
    spec_version: Version
    id: Identity
    creating: bool = False
    values: dict[FieldId, Value] = {}
    features: list[Entry] = Field(default=[], max_length=MAX_ITEMS)
    inventory: list[Entry] = Field(default=[], max_length=MAX_ITEMS)
    applied: list[Applied] = Field(default=[], max_length=MAX_EFFECTS)
    follow_ups: list[FollowUp] = Field(default=[], max_length=MAX_ITEMS)
    choices: dict[str, list[Pick]] = {}
    links: dict[FieldId, Identity] = {}
    homebrew: Homebrew = Field(default_factory=Homebrew)
    extensions: dict[Namespace, Any] = {}
    packs: list[Pin] = Field(min_length=1, max_length=200)


class Envelope(Part):
    """What an export of several characters has besides them."""

    extensions: dict[Namespace, Any] = {}
    packs: list[dict[Literal["id", "version", "url", "integrity", "release"], Any]]


class Export(Envelope):
    spec_version: Version
    characters: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_CHARACTERS)


class KeptEntry(Part):
    """An inventory entry as it came, with all that another owner's file would need for it."""

    entry: Entry
    pin: Pin | None = None
    content: Content | None = None
    texts: Texts = {}
