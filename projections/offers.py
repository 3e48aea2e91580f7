"""What a character can do now. Each action is put to the very check that would refuse it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from ..domain.character import Character
from ..domain.commands import ACTIONS
from ..domain.errors import Refused
from ..domain.model import Model
from ..domain.pack import Ruleset
from ..domain.rules.pack_actions import check_pack_action
from ..domain.rules.traits import sources
from ..domain.scene import Scene
from ..domain.world import World


class Offer(Model):
    """An action that would not be refused outright."""

    action: str
    name: str
    group: str
    uses_left: int | None = None  # of a limit by the day or the fight


class _Backstage:
    """The stage and the dice of a scene that only looks."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules

    def ruleset(self, packs: tuple[str, ...]) -> Ruleset:
        return self.rules

    def free_id(self, stem: str, taken: Sequence[str]) -> NoReturn:
        raise RuntimeError("A check makes no character.")

    def faces(self, wanted: object) -> NoReturn:
        raise RuntimeError("A check rolls no die.")

    def answer(self, question: object, character: object, options: object, prompt: object) -> NoReturn:
        raise RuntimeError("A check asks no question.")


class _Bare:
    """A command with a character, and every other parameter left out."""

    def __init__(self, character: str) -> None:
        self.character = character

    def __getattr__(self, parameter: str) -> Any:
        return None


def looking_at(world: World, rules: Ruleset) -> Scene:
    """A scene in which rules can be asked how things stand."""
    backstage = _Backstage(rules)
    return Scene(world, backstage, backstage, 0)


def _passes(check: Callable[[], None]) -> bool:
    try:
        check()
    except Refused as refusal:
        return refusal.code == "ambiguous"  # it only needs a parameter
    return True


def offers_of(scene: Scene, who: Character) -> tuple[Offer, ...]:
    rules, bare = scene.rules, _Bare(who.id)
    offers = [
        Offer(action=name, name=rules.text(f"actions.{name}"), group=action.group)
        for name, action in ACTIONS.items()
        if action.check and _passes(partial(action.check, scene, bare))
    ]
    granted = [id for source in sources(rules, who) for id in source.traits.actions]
    for id in dict.fromkeys((*granted, *(each.action for each in who.follow_ups))):
        if (own := rules.actions.get(id)) and _passes(partial(check_pack_action, scene, who, id)):
            left = own.limit.uses if own.limit and isinstance(own.limit.uses, int) else None
            left = tally.of - tally.used if (tally := who.tallies.get(id)) else left
            offers.append(Offer(action=id, name=own.name or id, group=own.group, uses_left=left))
    return tuple(offers)
