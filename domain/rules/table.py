"""The GM's side of the table: loose rolls, morale and reaction, notes, sessions and settings."""

from typing import Annotated, Any, Literal, cast

from pydantic import Field, model_validator

from ..character import Character
from ..commands import Command, action, names
from ..dice.notation import parse
from ..errors import Refused
from ..events.points import PoolRemoved
from ..events.table import PacksChanged, SessionStarted, SettingsChanged
from ..model import Name, Text
from ..names import listed
from ..pack import Ruleset
from ..pack.manifest import Language
from ..pack.values import about
from ..scene import Scene
from .guards import DiceText, Names, OnCharacter, checking, require_alive
from .luck import renew_pool
from .tests import OneOff, roll_bonuses

_REACTIONS = ((3, "attacks"), (6, "angry"), (8, "indifferent"), (10, "nearly-friendly"))


class RollDice(Command):
    """Roll any dice, for the record."""

    action: Literal["roll"] = "roll"
    expression: DiceText = about("The dice, such as 2d6+1, d66 or presence+d4.")
    character: Name | None = names("character", "Who rolls, and whose abilities count.", default=None)


@action(
    "table",
    reads_only=True,
    examples=({"expression": "2d6x10"}, {"character": "urm", "expression": "presence+d4"}),
)
def roll(scene: Scene, command: RollDice) -> None:
    who = scene.peek(command.character) if command.character else None
    if who is None and parse(command.expression).abilities:
        raise Refused("invalid", f"{command.expression} uses an ability, so it needs a `character`.")
    scene.data["total"] = scene.roll("roll", command.expression, who)


class Swayed(Command):
    modifiers: list[OneOff] | None = about("One-off modifiers to the roll.", None, max_length=20)
    unaided: bool = about("Leave out what the party's features and effects add.", False)


def _swayed_roll(scene: Scene, name: str, roller: Character | None, command: Swayed, by: list[str]) -> int:
    """2d6, with what the conscious among `by` add to it."""
    if any(each.to != "roll" for each in command.modifiers or ()):
        raise Refused("invalid", f"A {name} roll has no DR to modify.", "Use `to: roll`.")
    helpers = [] if command.unaided else [who for id in by if (who := scene.peek(id)).hp > 0]
    total = scene.roll(name, "2d6", roller)
    added = [
        *(bonus for who in helpers for bonus in roll_bonuses(scene, who, name)),
        *(command.modifiers or ()),
    ]
    if added:
        scene.data["modifiers"] = [{"value": each.value, "source": each.source} for each in added]
    scene.data["total"] = total + sum(each.value for each in added)
    return scene.data["total"]


def _party_present(scene: Scene) -> list[str]:
    roster, combat = scene.campaign.roster, scene.campaign.combat
    return [id for id in roster if roster[id].kind != "creature" and (not combat or id in combat.present)]


class Morale(Swayed, OnCharacter):
    """Check morale: 2d6 above it fails, and then the creature flees or surrenders."""

    action: Literal["morale"] = "morale"


def _require_morale(scene: Scene, who: Character) -> None:
    if who.kind == "character" and who.morale is None:
        raise Refused("unavailable", f"{who.name} has no morale.", "For a hireling, `edit` can set `morale`.")


@action("combat", check=checking(require_alive, _require_morale), examples=({"character": "goblin"},))
def morale(scene: Scene, command: Morale) -> None:
    who = scene.character(command.character)
    total = _swayed_roll(
        scene, "morale", who, command, _party_present(scene) if who.kind == "creature" else []
    )
    if who.morale is None or total <= who.morale:
        scene.result = "holds"
    else:
        scene.result = "flees" if scene.roll("rout", "d6", who) <= 3 else "surrenders"


class Reaction(Swayed):
    """Roll how strangers take to the party: 2d6, from attacking to helpful."""

    action: Literal["reaction"] = "reaction"
    character: Name | None = names(
        "character", "The creature that reacts, or who alone meets it.", default=None
    )


@action("table", reads_only=True, examples=({},))
def reaction(scene: Scene, command: Reaction) -> None:
    who = scene.peek(command.character) if command.character else None
    meeting = [who.id] if who and who.kind != "creature" else _party_present(scene)
    total = _swayed_roll(scene, "reaction", who, command, meeting)
    scene.result = next((mood for highest, mood in _REACTIONS if total <= highest), "helpful")


class Note(Command):
    """Write something in the log. The words go in `note`, or in `text` to be part of the public record."""

    action: Literal["note"] = "note"
    text: Text | None = about("What to write.", None)
    character: Name | None = names("character", "Whom it is about.", default=None)


@action("table", reads_only=True, examples=({"text": "The bridge is out."},))
def note(scene: Scene, command: Note) -> None:
    """The entry itself is the whole effect."""


class StartSession(Command):
    """Begin an evening of play, by which the log and the chronicle are grouped."""

    action: Literal["start-session"] = "start-session"
    title: Name | None = about("What to call it.", None)


@action("table", examples=({"title": "Into the catacombs"},))
def start_session(scene: Scene, command: StartSession) -> None:
    scene.emit(SessionStarted(number=scene.campaign.session + 1, title=command.title))


class Configure(Command):
    """Change the campaign's packs or settings. The past stays as it was played."""

    action: Literal["configure"] = "configure"
    packs: Annotated[list[str | dict[str, Any]], Field(max_length=100)] | None = about(
        "Packs to add or update: shipped names, paths, or packs written inline.", None
    )
    drop: Names | None = about("The ids of packs to stop playing with.", None)
    misery_die: Literal["d100", "d20", "d10", "d6", "d2", "off"] | None = about("Rolled each dawn.", None)
    dice_source: Literal["ledger", "table"] | None = about(
        "With `table`, dice are always asked for and never drawn. It may also be given as `dice`.", None
    )
    players_roll: bool | None = about("Players may send their own faces.", None)
    language: Language | None = about("The language of names. English fills the gaps.", None)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = dict(cast(dict[str, Any], given))
        if isinstance(fields.get("dice"), str):
            fields["dice_source"] = fields.pop("dice").lower()
        if isinstance(die := fields.get("misery_die"), int | str):
            text = str(die).lower()
            fields["misery_die"] = (
                "off" if text in ("0", "false", "none") else f"d{text}" if text.isdigit() else text
            )
        return fields


@action("table", whole_table=True, examples=({"misery_die": "d20"}, {"packs": ["by-the-book"]}))
def configure(scene: Scene, command: Configure) -> None:
    packs = scene.campaign.packs if command.packs is None else tuple(map(str, command.packs))
    rules = scene.stage.ruleset(packs)
    if command.language and command.language not in rules.languages:
        hint = f"They have {listed(rules.languages)}."
        raise Refused("not-found", f"No pack in this campaign has text in {command.language!r}.", hint)
    settings = SettingsChanged(
        dice=command.dice_source,
        players_roll=command.players_roll,
        language=command.language,
        misery_die=command.misery_die and (0 if command.misery_die == "off" else int(command.misery_die[1:])),
    )
    if settings != SettingsChanged():
        scene.emit(settings)
    elif command.packs is None:
        raise Refused("invalid", "There is nothing to change.", "Give `packs`, `drop` or a setting.")
    if packs != scene.campaign.packs:
        _change_packs(scene, packs, rules.in_language(scene.campaign.language))


def _change_packs(scene: Scene, packs: tuple[str, ...], rules: Ruleset) -> None:
    everyone = [scene.character(id) for id in (*scene.campaign.roster, *scene.campaign.retired)]
    for who in everyone:
        if who.status != "dead" and (lost := _missing(scene.rules, rules, who)):
            hint = "Take it off their sheet first, or keep the pack."
            raise Refused("unavailable", f"{who.name} has {lost}, which these packs do not define.", hint)
    scene.emit(PacksChanged(packs=packs, names=tuple(pack.name for pack in rules.packs)))
    scene.rules = rules
    for who in everyone:
        for id in who.pools:
            if id not in rules.pools:
                scene.emit(PoolRemoved(character=who.id, pool=id))
        for id in rules.pools:
            if who.kind == "character" and who.status != "dead" and id not in who.pools:
                renew_pool(scene, who, id)


def _missing(before: Ruleset, after: Ruleset, who: Character) -> str | None:
    """The name of something on a sheet that a change of packs would leave undefined."""
    held = [
        ("classes", None if who.class_definition else who.class_id),
        ("companions" if who.template in before.companions else "creatures", who.template),
        *(("features", id) for id in who.features),
        *(("items", copy.item) for copy in who.inventory if not copy.definition),
        *(("effects", each.effect) for each in who.effects if not each.definition),
        *(("actions", each.action) for each in who.follow_ups),
    ]
    for section, id in held:
        if id in before.sections[section] and id not in after.sections[section]:
            return before.text(f"{section}.{id}")
    inline = [
        who.class_definition,
        who.template_definition,
        *(each.definition for each in (*who.inventory, *who.effects)),
    ]
    for definition in filter(None, inline):
        try:
            after.check_inline(definition)
        except Refused:
            return f"a part of {definition.name}"
    return None
