"""The GM's side of the table: loose rolls, morale and reaction, notes and sessions."""

from typing import Literal

from ..character import Character
from ..commands import Command, action, names
from ..dice.notation import parse
from ..errors import Refused
from ..events.table import SessionStarted
from ..model import Name, Text
from ..pack.values import about
from ..scene import Scene
from .guards import DiceText, OnCharacter, checking, require_alive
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
