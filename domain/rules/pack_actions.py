"""A pack's own actions, each given a command with just the parameters that its steps can use."""

from functools import lru_cache
from typing import Any, Literal

from pydantic import create_model

from ..character import BROKEN, Character
from ..commands import Action, action, names
from ..errors import Refused
from ..events.points import FollowUpClosed
from ..model import Name
from ..names import did_you_mean, folded
from ..pack import Ruleset
from ..pack.checks import reach
from ..pack.content import PackAction
from ..pack.steps import AttackStep, Steps, TestStep, every_step
from ..scene import Scene
from .attacks import ready_weapon
from .guards import (
    Names,
    OnCharacter,
    checking,
    distinct,
    living,
    require_able,
    require_alive,
    require_present,
)
from .limits import count_use, require_use_left
from .steps import Run, trial_tags
from .tests import Testing, attempt_of
from .traits import sources

_PARAMETERS: dict[str, tuple[Any, str, str]] = {
    "target": (Name, "character", "Whom it lands on."),
    "allies": (Names, "character", "The allies that it reaches."),
    "enemies": (Names, "character", "The enemies that it reaches."),
    "weapon": (Name, "item", "The weapon. Left out: the only one that would do."),
}


def _weapon_needed(steps: Steps) -> str | None:
    return next(
        (s.attack.weapon for s in every_step(steps) if isinstance(s, AttackStep) and s.attack.weapon), None
    )


def first_test(steps: Steps) -> TestStep | AttackStep | None:
    return next((step for step in every_step(steps) if isinstance(step, TestStep | AttackStep)), None)


def prepare(run: Run, steps: Steps, command: Testing | None) -> None:
    """Before any die: bring in the party if the steps reach it, and check the first test's options."""
    scene = run.scene
    if any(reach(step) == "party" for step in every_step(steps)):
        roster = scene.campaign.roster
        run.groups["party"] = [scene.character(id) for id in roster if roster[id].kind != "creature"]
    if command is None:
        return
    test = first_test(steps)
    tester = next(iter(run.whom(test.who if isinstance(test, TestStep) else "self")), None)
    if test and tester:
        run.attempt_by = tester
        run.attempt = attempt_of(scene, tester, command, trial_tags(test, *run.tags))
    else:
        require_no_test_options(command, run.cause)
        run.attempt = attempt_of(scene, run.actor, command, frozenset(run.tags))


def require_no_test_options(command: Testing, what: str) -> None:
    if command.omen or command.dr or command.modifiers:
        raise Refused("invalid", f"{what} makes no test here.", "Leave out `omen`, `dr` and `modifiers`.")


def check_pack_action(scene: Scene, who: Character, id: str, weapon: str | None = None) -> None:
    definition = scene.rules.actions[id]
    require_present(scene, who)
    if not any(each.action == id and each.status == "dead" for each in who.follow_ups):
        require_able(scene, who)
    if definition.follow_up:
        if not who.owes(id):
            raise Refused("unavailable", f"Nothing has called for {definition.name} from {who.name}.")
    elif not any(id in source.traits.actions for source in sources(scene.rules, who)):
        hint = "Their sheet lists what they can do."
        raise Refused("unavailable", f"Nothing on {who.name}'s sheet grants {definition.name}.", hint)
    require_use_left(who, id, definition.name)
    if needed := _weapon_needed(definition.steps):
        ready_weapon(scene.rules, who, weapon, light=needed == "light")


def _check(scene: Scene, command: Any) -> None:
    check_pack_action(scene, scene.peek(command.character), command.action, getattr(command, "weapon", None))


def _play(scene: Scene, command: Any) -> None:
    id, who = command.action, scene.character(command.character)
    definition: PackAction = scene.rules.actions[id]
    run = Run(scene, who, definition.name or id, tags=(id,))
    if target := getattr(command, "target", None):
        run.targets = [living(scene, target)]
    elif definition.target == "self":
        run.targets = [who]
    elif definition.target == "required":
        raise Refused("invalid", f"{definition.name} needs a `target`.")
    for group in ("allies", "enemies"):
        run.groups[group] = distinct(scene, getattr(command, group, None) or [])
        for each in run.groups[group]:
            require_alive(scene, each)
    if needed := _weapon_needed(definition.steps):
        run.weapon, _ = ready_weapon(scene.rules, who, command.weapon, light=needed == "light")
        scene.pin(weapon=run.weapon.id)
    prepare(run, definition.steps, command if isinstance(command, Testing) else None)
    scene.data["name"] = definition.name
    if definition.says:
        scene.data["says"] = definition.says
    pools = [each.pool for each in who.follow_ups if each.action == id for _ in range(each.count)]
    if pools:
        scene.emit(FollowUpClosed(character=who.id, action=id))
    for run.pool in pools or [None]:
        run.play(definition.steps)
    count_use(scene, who, id, definition.limit, run.failed)


@lru_cache(maxsize=1024)
def _declared(id: str, summary: str, group: str, tests: bool, parameters: tuple[str, ...]) -> Action:
    fields: dict[str, Any] = {"action": (Literal[id], id)}
    for name in parameters:
        type, kind, description = _PARAMETERS[name]
        fields[name] = type | None, names(kind, description, default=None)
    title = "".join(word.capitalize() for word in id.split("-"))
    command = create_model(title, __base__=Testing if tests else OnCharacter, __doc__=summary, **fields)
    example = {"character": "vatan", **({"target": "urm"} if "target" in parameters else {})}
    return Action(id, command, _play, summary, group, (example,), check=_check)


def pack_action(rules: Ruleset, id: str) -> Action | None:
    if (definition := rules.actions.get(id)) is None:
        return None
    used = {reach(step) for step in every_step(definition.steps)}
    used |= {"weapon"} if _weapon_needed(definition.steps) else set[str]()
    used |= {"target"} if definition.target != "optional" else set[str]()
    parameters = tuple(name for name in _PARAMETERS if name in used)
    summary = definition.summary or f"{definition.name}."
    return _declared(id, summary, definition.group, first_test(definition.steps) is not None, parameters)


class Dismiss(OnCharacter):
    """Pass up a follow-up that the rules offered."""

    action: Literal["dismiss"] = "dismiss"
    follow_up: Name = names("follow-up", "The follow-up action.")


def _optional_follow_ups(scene: Scene, who: Character) -> list[str]:
    if not (offered := [each.action for each in who.follow_ups if each.action != BROKEN]):
        raise Refused("unavailable", f"{who.name} has no follow-up that can be passed up.")
    return offered


@action(
    "tests",
    check=checking(require_present, _optional_follow_ups),
    examples=({"character": "vatan", "follow_up": "second-wind"},),
)
def dismiss(scene: Scene, command: Dismiss) -> None:
    who, id = scene.character(command.character), folded(command.follow_up)
    if id not in (offered := _optional_follow_ups(scene, who)):
        raise Refused(
            "not-found", f"{who.name} has no follow-up {id!r} to pass up.", did_you_mean(id, offered)
        )
    scene.emit(FollowUpClosed(character=who.id, action=id))
