"""The order of a fight: initiative, turns, and the rounds that count down on them."""

from typing import Literal

from ..campaign import Combat
from ..character import Character
from ..commands import Command, action, names
from ..errors import Refused
from ..events.time import CombatEnded, CombatJoined, CombatLeft, CombatStarted, TurnStarted
from ..events.wounds import Recovered, StayedDown
from ..model import Name
from ..pack.values import about
from ..scene import Scene
from .clock import ROUND, clear_dead_creatures, in_play, pass_time
from .effects import count_rounds, end_effect, play_round
from .guards import Names, OnCharacter, checking, distinct, require_alive, require_conscious
from .limits import renew_uses
from .tests import roll_bonuses
from .triggers import fire


def _fight(scene: Scene) -> Combat:
    if scene.campaign.combat is None:
        raise Refused("unavailable", "No fight is on.", "`start-combat` begins one.")
    return scene.campaign.combat


def _roll_initiative(scene: Scene, who: Character) -> int:
    total = scene.roll("initiative", "d6" if who.kind == "creature" else "d6+agility", who)
    return total + sum(bonus.value for bonus in roll_bonuses(scene, who, "initiative"))


def _enemies_go_first(scene: Scene) -> bool:
    first = scene.roll("side", "d6") <= 3
    scene.result = "enemies" if first else "characters"
    return first


def _count_round(scene: Scene, everyone: list[Character], place: str | None) -> None:
    """Count down what belongs to a place in the order, or to the start of a round for those with none."""
    order = _fight(scene).order
    for who, effects in [(who, who.effects) for who in everyone if who.effects or who.down]:
        for held in effects:
            if (held.by if held.by in order else None) != place:
                continue
            if held.rounds is None:
                play_round(scene, who, held)
            else:
                count_rounds(scene, who, held, 1)
        if who.down and (who.id if who.id in order else None) == place:
            if who.down.rounds > 1:
                scene.emit(StayedDown(character=who.id, left=who.down.rounds - 1))
            else:
                scene.emit(Recovered(character=who.id, hp=who.down.hp))


def _next_turn(scene: Scene, everyone: list[Character], place: int, skip_round: bool = False) -> None:
    """Go on from a place in the order to the first who can take a turn, counting every place on the way."""
    combat = _fight(scene)
    order, round, present = combat.order, combat.round, combat.present
    while True:
        if place == len(order):
            if round > combat.round:
                return scene.emit(TurnStarted(round=round))
            place, round = 0, round + 1
            pass_time(scene, ROUND)
            _count_round(scene, everyone, None)
            continue
        id = order[place]
        _count_round(scene, everyone, id)
        if id in present and scene.peek(id).status != "dead" and not (skip_round and round == combat.round):
            return scene.emit(TurnStarted(round=round, member=id))
        place += 1


class StartCombat(Command):
    """Begin a fight, in a given order or by initiative. With nobody named, all the living take part."""

    action: Literal["start-combat"] = "start-combat"
    order: Names | None = names("character", "The fighters, in the order that they act.", default=None)
    combatants: Names | None = names("character", "The fighters, who roll initiative.", default=None)
    sides: bool = about("Roll which side goes first, and order each side by initiative.", False)


@action(
    "combat",
    whole_table=True,
    examples=({"order": ["vatan", "goblin", "urm"]}, {"combatants": ["vatan", "goblin"], "sides": True}),
)
def start_combat(scene: Scene, command: StartCombat) -> None:
    if scene.campaign.combat:
        raise Refused("unavailable", "A fight is already on.", "Use `join-combat`, or `end-combat` first.")
    if command.order and (command.combatants or command.sides):
        raise Refused("invalid", "An `order` is used as given, so it takes no `combatants` or `sides`.")
    everyone = in_play(scene)
    fighters = distinct(scene, command.order or command.combatants or [])
    if not (fighters := fighters or [who for who in everyone if who.status != "dead"]):
        raise Refused("unavailable", "There is nobody to fight.", "Add characters and creatures first.")
    for who in fighters:
        require_alive(scene, who)
    if not command.order:
        leading = _enemies_go_first(scene) if command.sides else None
        fighters.sort(key=lambda who: ((who.kind == "creature") != leading, -_roll_initiative(scene, who)))
    scene.emit(CombatStarted(order=tuple(who.id for who in fighters)))
    _count_round(scene, everyone, None)
    _next_turn(scene, everyone, 0)
    for who in fighters:
        fire(scene, who, "combat")


class JoinCombat(OnCharacter):
    """Give someone a place in the fight's order."""

    action: Literal["join-combat"] = "join-combat"
    after: Name | None = names(
        "character", "Whom they follow. Left out: last, or their old place.", default=None
    )


def _require_outside(scene: Scene, who: Character) -> None:
    if who.id in _fight(scene).present:
        raise Refused("unavailable", f"{who.name} is already in the fight.")


@action(
    "combat",
    whole_table=True,
    check=checking(require_alive, _require_outside),
    examples=({"character": "grit", "after": "vatan"},),
)
def join_combat(scene: Scene, command: JoinCombat) -> None:
    who, order = scene.character(command.character), _fight(scene).order
    if command.after and command.after not in order:
        raise Refused("unavailable", f"{scene.peek(command.after).name} has no place in the order.")
    scene.emit(CombatJoined(member=who.id, after=command.after))
    if who.id not in order:
        fire(scene, who, "combat")


class LeaveCombat(OnCharacter):
    """Take someone out of the fight. Effects that they applied still count down at their place."""

    action: Literal["leave-combat"] = "leave-combat"


def _require_inside(scene: Scene, who: Character) -> None:
    if who.id not in _fight(scene).present:
        raise Refused("unavailable", f"{who.name} is not in the fight.")


@action("combat", whole_table=True, check=checking(_require_inside), examples=({"character": "goblin"},))
def leave_combat(scene: Scene, command: LeaveCombat) -> None:
    scene.emit(CombatLeft(member=command.character))


class TurnBoundary(Command):
    """Pass the turn to the next in the order. A full round moves the clock 6 seconds."""

    action: Literal["turn-boundary"] = "turn-boundary"
    round: bool = about("Go on to the start of the next round.", False)


@action("combat", whole_table=True, examples=({}, {"round": True}))
def turn_boundary(scene: Scene, command: TurnBoundary) -> None:
    combat = _fight(scene)
    place = combat.order.index(combat.turn) + 1 if combat.turn in combat.order else len(combat.order)
    _next_turn(scene, in_play(scene), place, command.round)


class EndCombat(Command):
    """End the fight. Those who are down get up, and whatever lasted for the fight is over."""

    action: Literal["end-combat"] = "end-combat"


@action("combat", whole_table=True, examples=({},))
def end_combat(scene: Scene, command: EndCombat) -> None:
    scene.emit(CombatEnded(rounds=_fight(scene).round))
    for who in in_play(scene):
        if who.down:
            scene.emit(Recovered(character=who.id, hp=who.down.hp))
        for held in who.effects:
            if held.unit == "fight":
                end_effect(scene, who, held, "expired")
        renew_uses(scene, who, "fight")
    clear_dead_creatures(scene)


class Initiative(OnCharacter):
    """Roll one character's initiative: d6 plus Agility."""

    action: Literal["initiative"] = "initiative"


@action("combat", check=checking(require_conscious), examples=({"character": "vatan"},))
def initiative(scene: Scene, command: Initiative) -> None:
    scene.data["total"] = _roll_initiative(scene, scene.character(command.character))


class SideInitiative(Command):
    """Roll which side acts first: the enemies on 1–3, the characters on 4–6."""

    action: Literal["side-initiative"] = "side-initiative"


@action("combat", examples=({},))
def side_initiative(scene: Scene, command: SideInitiative) -> None:
    _enemies_go_first(scene)
