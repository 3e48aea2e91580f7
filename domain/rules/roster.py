"""Who is in play: creatures coming in, and anyone being renamed, retiring or returning."""

from typing import Any, Literal

from ..character import Character, Kind
from ..commands import Command, Refs, action, names
from ..dice.notation import parse
from ..errors import Refused
from ..events.lives import (
    CharacterCreated,
    CharacterRenamed,
    CharacterRetired,
    CharacterReturned,
)
from ..events.table import RosterJoined, RosterLeft, RosterRenamed
from ..events.time import CombatLeft
from ..events.wounds import Recovered
from ..model import Name, Slug, Text
from ..names import inline_id, slug
from ..pack import Ruleset
from ..pack.content import Creature
from ..pack.values import about, one_or_many
from ..scene import Scene
from .guards import NumberOrDice, OnCharacter, checking, dice_text, require_present
from .inventory import NameOr
from .limits import renew_uses

StatLine = NameOr[Creature]


class Newcomer(Command):
    """The parameters of any action that makes a sheet."""

    id: Slug | None = about("Its id. Left out: made from the name.", None)
    notes: Text | None = about("Free text for the sheet.", None)
    sheet_refs: Refs | None = about("Your own ids for the character. Left out: the command's `refs`.", None)


def refs_of(scene: Scene, command: Newcomer) -> Any:
    if refs := command.sheet_refs or command.refs:
        scene.pin(sheet_refs=refs)
    return refs or None


def claim_ids(scene: Scene, wanted: list[tuple[str | None, str]]) -> list[Character]:
    """A blank sheet for each id, or for a fresh id made from the name where there is none."""
    given = [id for id, _ in wanted if id]
    blanks: list[Character] = []
    for id, name in wanted:
        if id and (given.count(id) > 1 or scene.peek(id).exists):
            raise Refused("invalid", f"The id {id!r} is taken.", "Choose another, or leave it out.")
        while id is None:
            id = scene.new_character_id(name)
            id = None if id in given else id
        blanks.append(scene.character(id))
    return blanks


def enrol(scene: Scene, who: Character) -> None:
    companion = who.template if who.kind == "companion" else None
    secret = who.secret or None
    scene.emit(RosterJoined(member=who.id, name=who.name, kind=who.kind, secret=secret, companion=companion))


def create(scene: Scene, who: Character, **sheet: Any) -> None:
    """Make a sheet and put it on the roster. Whatever is empty is left out of the event."""
    secret = scene.number if scene.secret and sheet.get("kind") == "creature" else None
    given = {field: value for field, value in sheet.items() if value or field in ("hp", "morale")}
    scene.emit(CharacterCreated(character=who.id, secret=secret, **given))
    enrol(scene, who)


def stat_line_named(rules: Ruleset, kind: Kind, named: str | Creature) -> tuple[str | None, Creature]:
    """A stat line with its pack id, which an inline one lacks. A creature's will do for a companion."""
    if not isinstance(named, str):
        rules.check_inline(named)
        return None, named
    from_creatures = kind == "creature" or (
        rules.lookup("creatures", named) and not rules.lookup("companions", named)
    )
    section = "creatures" if from_creatures else "companions"
    id = rules.find(section, named)
    return id, rules.sections[section][id]


def stats(id: str | None, line: Creature | None, **given: Any) -> dict[str, Any]:
    """The sheet fields for a stat line, with any of `morale`, `armor` and `attack` given instead."""
    armor, attack = given.get("armor"), given.get("attack")
    armor = line.armor if armor is None and line else armor
    attacks: Any = (line.attack if line else ()) if attack is None else one_or_many(attack)
    return {
        "template": id,
        "template_definition": None if id else line,
        "morale": line.morale if given.get("morale") is None and line else given.get("morale"),
        "armor_die": parse(dice_text(armor)).text if armor else None,
        "attack": tuple(parse(dice_text(dice)).text for dice in attacks),
    }


class AddCreature(Newcomer):
    """Bring in creatures, from a pack or from their numbers. Players never see those numbers."""

    action: Literal["add-creature"] = "add-creature"
    name: Name | None = about("Its name. Left out: the pack's.", None)
    creature: StatLine | None = names("creature", "A pack's creature, or an inline stat line.", default=None)
    count: int = about("How many.", 1, ge=1, le=100)
    hp: NumberOrDice | None = about("Its HP, as a number or dice.", None)
    morale: int | None = about("2d6 above this fails.", None, ge=0, le=100)
    armor: NumberOrDice | None = about("Its armor die.", None)
    attack: NumberOrDice | None = about("Its damage dice.", None)
    ids: list[Slug] | None = about("An id for each. Left out: made from the name.", None, max_length=100)


@action(
    "characters",
    examples=(
        {"creature": "goblin", "count": 3},
        {"name": "Bog thing", "hp": 9, "morale": 8, "attack": "d6"},
    ),
)
def add_creature(scene: Scene, command: AddCreature) -> None:
    rules, named = scene.rules, command.creature
    if named is None and command.hp is None:
        if not (command.name and rules.lookup("creatures", command.name)):
            raise Refused("invalid", "A creature needs `hp`, or a pack's `creature`.")
        named = command.name
    id, line = (None, None) if named is None else stat_line_named(rules, "creature", named)
    if not (name := command.name or (line and line.name)):
        raise Refused("invalid", "A creature needs a `name`.")
    if command.ids and len(command.ids) != command.count:
        raise Refused("invalid", f"`ids` must have one id for each of the {command.count} creature(s).")
    if command.hp == 0:
        raise Refused("invalid", "A creature needs at least 1 HP.")
    hp = dice_text(command.hp or (line.hp if line else 1))
    numbers = stats(id, line, morale=command.morale, armor=command.armor, attack=command.attack)
    ids = command.ids or [command.id, *[None] * (command.count - 1)]
    kind = slug(inline_id(name, "creature"), "")
    blanks = claim_ids(scene, [(each, command.id or kind) for each in ids])
    scene.pin(**({"id": blanks[0].id} if len(blanks) == 1 else {"ids": [who.id for who in blanks]}))
    if id:
        scene.pin(creature=id)
    refs = refs_of(scene, command)
    for who in blanks:
        total = max(1, scene.roll("hp", hp, who, hidden=True))
        stem, _, number = who.id.rpartition("-")
        numbered = number.isdigit() and (len(blanks) > 1 or stem in (kind, slug(name, "character")))
        shown = f"{name} {number}" if numbered else name
        create(
            scene,
            who,
            name=shown,
            kind="creature",
            hp=total,
            max_hp=total,
            notes=command.notes,
            refs=refs,
            **numbers,
        )


class Rename(OnCharacter):
    """Give a character another name. The id stays the same."""

    action: Literal["rename"] = "rename"
    name: Name = about("The new name.")


@action("characters", check=checking(), examples=({"character": "vatan", "name": "Vatan One-Eye"},))
def rename(scene: Scene, command: Rename) -> None:
    who = scene.character(command.character)
    scene.emit(CharacterRenamed(character=who.id, name=command.name, was=who.name))
    scene.emit(RosterRenamed(member=who.id, name=command.name))


class Retire(OnCharacter):
    """Take a character out of the party and off the clock. Their history stays."""

    action: Literal["retire"] = "retire"


@action("characters", check=checking(require_present), examples=({"character": "vatan"},))
def retire(scene: Scene, command: Retire) -> None:
    id, campaign = command.character, scene.campaign
    if campaign.combat and id in campaign.combat.present:
        scene.emit(CombatLeft(member=id))
    scene.emit(CharacterRetired(character=id, at=campaign.seconds))
    if id in campaign.roster:
        scene.emit(RosterLeft(member=id))


class Return(OnCharacter):
    """Bring a retired character back. Their timers go on from where they stopped."""

    action: Literal["return"] = "return"


def _require_retired(scene: Scene, who: Character) -> None:
    if not who.retired:
        raise Refused("unavailable", f"{who.name} has not retired.")


@action("characters", check=checking(_require_retired), examples=({"character": "vatan"},))
def come_back(scene: Scene, command: Return) -> None:
    who = scene.character(command.character)
    scene.emit(CharacterReturned(character=who.id, at=scene.campaign.seconds))
    enrol(scene, who)
    if who.down and not scene.campaign.combat:
        scene.emit(Recovered(character=who.id, hp=who.down.hp))
    if not scene.campaign.combat:
        renew_uses(scene, who, "fight")
