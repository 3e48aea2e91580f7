"""Sheets filled in by hand or brought from another app. They are taken as they are, and no trigger runs."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Discriminator, Field, StringConstraints, Tag

from ..character import BROKEN, HIGHEST_ABILITY, LOWEST_ABILITY, Character, Pool
from ..commands import Command, Refs, action, names
from ..dice.notation import ABILITIES, Ability, parse
from ..errors import Refused
from ..events.gear import LampLit
from ..events.lives import CompanionLinked
from ..events.points import CounterChanged, FollowUpOffered, UseCounted
from ..events.wounds import BrokenRollOwed, Died, HemorrhageStarted
from ..model import Model, Name, Slug, Text
from ..names import slug
from ..pack import Ruleset
from ..pack.content import WORN, CharacterClass, Item, Limit
from ..pack.steps import Effect
from ..pack.values import LARGEST, SECONDS, Count, Duration, Signed, about, lasting
from ..scene import Scene
from .effects import EffectOrInline, effect_named, put_effect, roll_term, usual_duration
from .guards import Names, NumberOrDice
from .inventory import Goods, ItemOrInline, NameOr, about_copy, goods_named, receive
from .luck import leaning
from .roster import Newcomer, StatLine, claim_ids, create, refs_of, stat_line_named, stats
from .settling import offered_at_death
from .wounds import get_up_after

Foreign = Annotated[dict[Name, Annotated[str, StringConstraints(max_length=1_000_000)]], Field(max_length=10)]
Score = Annotated[int, Field(ge=LOWEST_ABILITY, le=HIGHEST_ABILITY)]
ClassOrInline = NameOr[CharacterClass]


class Gauge(Model):
    current: Signed = about("What is left.")
    max: Count = about("The most that there can be.")


class Carried(Model):
    """An inventory entry."""

    item: ItemOrInline = names("item", "A pack's item, or an inline one.")
    quantity: Count = about("How many.", 1)
    equipped: bool | None = about("Left out: weapons, armor and shields are.", None)
    broken: bool = about("For a weapon or a shield.", False)
    tiers_lost: int = about("For armor.", 0, ge=0, le=3)
    uses: Count | None = about("Its charges. Left out: a new one's.", None)
    hours: Count | None = about("A lamp's hours of light. Left out: a new one's.", None)
    minutes: Count | None = about("A lamp's minutes of light, instead of `hours`.", None)
    lit: bool = about("For a lamp that is burning.", False)
    summoned: bool = about("It is gone after one use, or at dawn.", False)
    expires: Duration | None = about("It leaves the inventory after this long.", None)
    refs: Refs | None = about("Your own ids for it.", None)
    foreign: Foreign | None = about("Other apps' JSON for it, by format.", None)


class Affliction(Model):
    """An effect that is held."""

    effect: EffectOrInline = names("effect", "A pack's effect, or an inline one.")
    duration: Duration | None = about("What is left of it. Left out: its own duration.", None)
    amount: Count | None = about("Its bonus or temporary HP.", None)
    applier: Name | None = about("The id or handle of whoever's turn counts its rounds.", None)
    direct: bool | None = about("The damage that it deals is not a hit.", None)


class Downed(Model):
    rounds: int = about("Rounds until it gets up. Outside a fight it does so at once.", ge=0, le=1000)
    hp: Count = about("What it gets up with.")


class Conditions(Model):
    infected: bool = about("Takes d6 each dawn, and rest heals nothing.", False)
    starving: bool = about("Rest heals nothing.", False)
    hungry_days: Count = about("Days in a row without food.", 0)
    hemorrhage: int = about("Hours left to live; 0 when not bleeding.", 0, ge=0, le=2)
    bleeds_in: int = about("Minutes until the first of those hours is gone.", 60, ge=1, le=60)
    down: Downed | None = about("For someone at 0 HP who is out of a fight.", None)
    cause_of_death: Name = about("For the dead.", "unknown")
    injuries: Names = about("Lasting injuries.", [])
    death_prevented: bool = about("Death has been prevented once already.", False)


def _entry_form(value: Any) -> str:
    if isinstance(value, str):
        return "name"
    return (
        "entry" if isinstance(value, Carried) or (isinstance(value, dict) and "item" in value) else "inline"
    )


Entry = Annotated[
    Annotated[Name, Tag("name")] | Annotated[Carried, Tag("entry")] | Annotated[Item, Tag("inline")],
    Discriminator(_entry_form),
]


class FilledSheet(Model):
    """Everything that can be on a sheet."""

    name: Name = about("The character's name.")
    id: Slug | None = about("Its id. Left out: made from the name.", None)
    class_: Annotated[ClassOrInline | None, Field(alias="class")] = names(
        "class", "A pack's class, or an inline one. Left out: the packs' default.", default=None
    )
    features: Names = about("Its features, by id. They add no items here.", [])
    favors: Name | None = names("pool", "The pool that it leans toward, or `balanced`.", default=None)
    abilities: dict[Ability, Score] = about("Abilities from −3 to +6; 0 where not given.", {})
    hp: Signed | Gauge | None = about("A number for both, or {current, max}. Left out: 1.", None)
    pools: dict[Name, Count | Gauge] = about("Each a number for both, or {current, max}.", {}, max_length=20)
    powers: Count | Gauge = about("Today's power uses: a number for both, or {current, max}.", 0)
    silver: Count = about("Its silver.", 0)
    items: list[Entry] = about(
        "Item names, or entries such as {item, quantity, equipped}.", [], max_length=500
    )
    extra_load: Count = about("Carried things that have no entry.", 0)
    conditions: Conditions | None = about("Infection, hunger, bleeding and injuries.", None)
    effects: list[Affliction] = about("The effects that it is under.", [], max_length=100)
    counters: dict[Name, Count] = about("The values of packs' counters.", {}, max_length=100)
    spent: dict[Name, Count] = about("Uses spent today, by action or by item id.", {}, max_length=100)
    follow_ups: Names = about("Actions called for, such as `broken`, or ACTION:POOL for a spent point.", [])
    links: dict[Slug, Name] = about("Its companions' ids or handles, by slot.", {}, max_length=50)
    notes: Text | None = about("Free text for the sheet.", None)
    foreign: Foreign | None = about("Other apps' JSON for it, by format.", None)


class ImportedSheet(FilledSheet):
    """A character's, a companion's or a creature's sheet."""

    handle: Annotated[str, StringConstraints(max_length=2048)] | None = about(
        "What the other sheets in this command call it.", None
    )
    links: dict[Slug, Annotated[str, StringConstraints(max_length=2048)]] = about(
        "Its companions' ids or handles, by slot.", {}, max_length=50
    )
    kind: Literal["character", "companion", "creature"] = about("What it is.", "character")
    template: StatLine | None = about("A companion's or creature's stat line: a pack's, or inline.", None)
    morale: int | None = about("2d6 above this fails.", None, ge=0, le=100)
    armor: NumberOrDice | None = about("Its own armor die.", None)
    attack: NumberOrDice | Annotated[list[NumberOrDice], Field(max_length=100)] | None = about(
        "Its own damage dice. With several, a die picks among them.", None
    )
    refs: Refs | None = about("Your own ids for it.", None)


class _Checked(NamedTuple):
    """A sheet with every name resolved, so that entering it cannot be refused."""

    fields: dict[str, Any]
    items: list[tuple[Goods, Carried]]
    effects: list[tuple[str | Effect, Affliction]]
    counters: dict[str, int]
    spent: dict[str, tuple[Limit | None, int]]
    follow_ups: list[tuple[str, str | None]]  # each with its pool
    links: dict[str, str]


def _gauge(given: int | Gauge, what: str, lowest: int = 0) -> Pool:
    current, most = (
        (given, max(given, 1) if lowest else given) if isinstance(given, int) else (given.current, given.max)
    )
    if not lowest <= current <= most or (lowest and most < 1):
        raise Refused("invalid", f"{what} cannot be {current} of {most}.")
    return Pool(current=current, max=most)


def class_fields(rules: Ruleset, named: str | CharacterClass | None) -> dict[str, Any]:
    if isinstance(named, CharacterClass):
        if not named.name:
            raise Refused("invalid", "An inline class needs a `name`.")
        rules.check_inline(named)
        return {"class_id": slug(named.name, "class"), "class_name": named.name, "class_definition": named}
    id = rules.find("classes", named) if named else rules.creation.default_class
    return {"class_id": id, "class_name": id and rules.classes[id].name}


def _carried(rules: Ruleset, entry: str | Carried | Item) -> tuple[Goods, Carried]:
    carried = entry if isinstance(entry, Carried) else Carried(item=entry)
    goods = goods_named(rules, carried.item)
    item = goods.item
    if carried.expires and lasting(carried.expires).unit == "fight":
        raise Refused("invalid", f"{item.name} can expire by the clock, but not with a fight.")
    if carried.tiers_lost > item.tier:
        raise Refused("invalid", f"{item.name} does not have {carried.tiers_lost} tier(s) to lose.")
    if (carried.equipped and item.type not in WORN) or (
        carried.broken and item.type not in ("weapon", "shield")
    ):
        raise Refused("invalid", f"{item.name} cannot be {'broken' if carried.broken else 'equipped'}.")
    return goods, carried


def _check(scene: Scene, sheet: FilledSheet, handles: dict[str, str], refs: Any) -> _Checked:
    rules, conditions = scene.rules, sheet.conditions or Conditions()
    fields: dict[str, Any] = {"kind": "character"}
    usual_hp = 1
    if isinstance(sheet, ImportedSheet):
        id, line = stat_line_named(rules, sheet.kind, sheet.template) if sheet.template else (None, None)
        if sheet.kind == "character" and line:
            raise Refused(
                "invalid", f"{sheet.name} has a `template`, so its `kind` must be companion or creature."
            )
        fields = {
            "kind": sheet.kind,
            **stats(id, line, morale=sheet.morale, armor=sheet.armor, attack=sheet.attack),
        }
        usual_hp = max(1, parse(str(line.hp)).maximum()) if line else 1
    if fields["kind"] == "character":
        pools = {rules.find("pools", name): _gauge(given, name) for name, given in sheet.pools.items()}
        fields |= class_fields(rules, sheet.class_)
        fields |= {
            "pools": {id: pools.get(id, Pool()) for id in rules.pools},
            "powers": _gauge(sheet.powers, "Powers"),
        }
    hp = _gauge(usual_hp if sheet.hp is None else sheet.hp, "HP", -LARGEST)
    fields |= {
        "name": sheet.name,
        "hp": hp.current,
        "max_hp": hp.max,
        "features": tuple(dict.fromkeys(rules.find("features", name) for name in sheet.features)),
        "favors": leaning(rules, sheet.favors),
        "abilities": {ability: sheet.abilities.get(ability, 0) for ability in ABILITIES},
        "silver": sheet.silver,
        "extra_load": sheet.extra_load,
        "notes": sheet.notes,
        "foreign": sheet.foreign,
        "refs": refs,
        **conditions.model_dump(exclude={"hemorrhage", "bleeds_in", "down", "cause_of_death"}),
    }
    links = {slot: handles.get(name, name) for slot, name in sheet.links.items()}
    for id in links.values():
        if id not in handles.values() and not (id == slug(id, "") and scene.peek(id).exists):
            raise Refused("not-found", f"{sheet.name} is linked to {id!r}, and nobody has that id.")
    items = [_carried(rules, entry) for entry in sheet.items]
    limits = {goods.id: goods.item.limit for goods, _ in items}
    spent = {name if name in limits else rules.find("actions", name): n for name, n in sheet.spent.items()}
    owed = [name.partition(":") for name in sheet.follow_ups]
    return _Checked(
        fields,
        items,
        [(effect_named(rules, each.effect), each) for each in sheet.effects],
        {rules.find("counters", name): value for name, value in sheet.counters.items()},
        {id: (limits[id] if id in limits else rules.actions[id].limit, n) for id, n in spent.items()},
        [
            (
                name if name == BROKEN else rules.find("actions", name),
                rules.find("pools", pool) if pool else None,
            )
            for name, _, pool in owed
        ],
        links,
    )


def _enter(
    scene: Scene, who: Character, sheet: FilledSheet, checked: _Checked, handles: dict[str, str]
) -> None:
    rules, conditions = scene.rules, sheet.conditions or Conditions()
    create(scene, who, **checked.fields)
    for goods, entry in checked.items:
        term = roll_term(scene, who, entry.expires or ("dawn" if entry.summoned else None), {})
        state = entry.model_dump(exclude={"item", "equipped", "expires", "lit"})
        receive(
            scene,
            who,
            goods,
            equipped=entry.equipped is not False,
            expires_at=term and term.ends_at(scene),
            **state,
        )
        if entry.lit and (lamp := who.inventory[-1]).fuel:
            scene.emit(LampLit(**about_copy(scene, who, lamp), at=scene.campaign.seconds))
    for effect, held in checked.effects:
        term = roll_term(scene, who, held.duration or usual_duration(rules, effect), {})
        applier = handles.get(held.applier or "", held.applier)
        put_effect(scene, who, effect, term, by=applier, amount=held.amount, direct=held.direct)
    for id, value in checked.counters.items():
        counter = rules.counters[id]
        if value:
            scene.emit(
                CounterChanged(
                    character=who.id, counter=id, name=counter.name or id, change=value, max=counter.max
                )
            )
    for id, (limit, spent) in checked.spent.items():
        if limit and limit.per == "day":
            allowed = max(1, parse(str(limit.uses)).maximum(who.abilities))
            for used in range(1, min(spent, allowed, 100) + 1):
                scene.emit(UseCounted(character=who.id, limit=id, used=used, of=allowed, per="day"))
    for slot, id in checked.links.items():
        scene.emit(CompanionLinked(character=who.id, slot=slot, companion=id))
    if who.status == "dead":
        scene.emit(Died(character=who.id, cause=conditions.cause_of_death))
    elif conditions.hemorrhage:
        began = scene.campaign.seconds - (60 - conditions.bleeds_in) * SECONDS["minutes"]
        scene.emit(HemorrhageStarted(character=who.id, hours=conditions.hemorrhage, at=began))
    if conditions.down and who.status == "broken":
        get_up_after(scene, who, conditions.down.rounds, conditions.down.hp)
    for id, pool in checked.follow_ups:
        _owe(scene, who, id, pool)


def _owe(scene: Scene, who: Character, id: str, pool: str | None) -> None:
    """List a follow-up, unless it would have lapsed."""
    if id == BROKEN:
        if who.status == "broken":
            scene.emit(BrokenRollOwed(character=who.id))
    elif id not in offered_at_death(scene.rules, who):
        scene.emit(FollowUpOffered(character=who.id, action=id, pool=pool or next(iter(who.pools), None)))
    elif who.status == "dead":
        scene.emit(FollowUpOffered(character=who.id, action=id, status="dead"))


class AddCharacter(FilledSheet, Newcomer):
    """Enter a character whose sheet is already filled in."""

    action: Literal["add-character"] = "add-character"


@action(
    "characters",
    examples=({"name": "Vatan", "hp": 9, "abilities": {"strength": 1}, "silver": 40, "items": ["rope"]},),
)
def add_character(scene: Scene, command: AddCharacter) -> None:
    [who] = claim_ids(scene, [(command.id, command.name)])
    scene.pin(id=who.id)
    _enter(scene, who, command, _check(scene, command, {}, refs_of(scene, command)), {})
    if not ("follow_ups" in command.model_fields_set or who.hemorrhage or who.down):
        _owe(scene, who, BROKEN, None)


class ImportCharacters(Command):
    """Enter several whole sheets at once, with their conditions, effects, follow-ups and links."""

    action: Literal["import-characters"] = "import-characters"
    sheets: list[ImportedSheet] = about("The sheets.", min_length=1, max_length=200)
    ids: list[Slug] | None = about(
        "An id for each. Left out: its own, or made from its name.", None, max_length=200
    )


@action("characters", examples=({"sheets": [{"name": "Vatan", "hp": 9}, {"name": "Urm", "hp": 4}]},))
def import_characters(scene: Scene, command: ImportCharacters) -> None:
    sheets = command.sheets
    ids = command.ids or [sheet.id for sheet in sheets]
    if len(ids) != len(sheets):
        raise Refused("invalid", f"`ids` must have one id for each of the {len(sheets)} sheet(s).")
    blanks = claim_ids(scene, [(id, sheet.name) for id, sheet in zip(ids, sheets, strict=True)])
    scene.pin(ids=[who.id for who in blanks])
    pairs = list(zip(blanks, sheets, strict=True))
    handles = {sheet.handle or sheet.id or who.id: who.id for who, sheet in pairs}
    checked = [_check(scene, sheet, handles, sheet.refs) for sheet in sheets]
    for (who, sheet), each in zip(pairs, checked, strict=True):
        _enter(scene, who, sheet, each, handles)
