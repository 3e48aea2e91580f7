"""The referee: runs one action on a world and writes down the ruling.

It enforces that there are no free rolls: once a die is drawn there is a ruling, whatever the rule does next.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from pydantic_core import to_jsonable_python

from ..character import Character
from ..commands import ACTIONS, OPTIONS, Action, Command
from ..errors import Refused
from ..names import did_you_mean, folded
from ..pack import Ruleset
from ..rules import action_named, all_actions, perform
from ..ruling import Ask, Boost, Ruling
from ..scene import Scene
from ..validation import validated
from ..world import World
from . import commands as _history_actions  # noqa: F401  # pyright: ignore[reportUnusedImport]
from .journal import Journal
from .shelf import PackSource
from .supply import LedgerSupply, Paused, not_taken

VOID = "void"  # the result of an action that a rule refused after a die was drawn


@dataclass(slots=True)
class Call:
    """A parsed command: its declaration, its model, and its parameters and options as JSON values."""

    action: Action
    command: Any
    parameters: dict[str, Any]
    options: dict[str, Any]


def as_dict(sent: Command | Mapping[str, Any]) -> Mapping[str, Any]:
    if type(sent) is not dict and isinstance(sent, Command):
        return {**sent.model_dump(exclude_unset=True), "action": sent.action}
    return cast(Mapping[str, Any], sent)


def not_a_command() -> Refused:
    return Refused("invalid", "A command is an object with an `action`.", 'Such as {"action": "new-day"}.')


def parse_call(rules: Ruleset, sent: Command | Mapping[str, Any]) -> Call:
    sent = as_dict(sent)
    name = sent.get("action") if hasattr(sent, "get") else None
    if not isinstance(name, str):
        raise not_a_command()
    if not (action := ACTIONS.get(name)):
        if not (action := action_named(rules, folded(name[:200]))):
            hint = did_you_mean(name, [each.name for each in all_actions(rules)])
            raise Refused("invalid", f"There is no action called {name[:200]!r}.", hint)
        sent = {**sent, "action": action.name}
    command = validated(action.command, sent, action.name)
    try:
        parameters = command.__pydantic_serializer__.to_python(command, mode="json", exclude_unset=True)
    except ValueError as error:
        raise Refused(
            "invalid", f"In {action.name}, a value is not plain JSON, or is nested too deep."
        ) from error
    options: dict[str, Any] = {}
    if not OPTIONS.isdisjoint(parameters):
        options = {option: parameters.pop(option) for option in sorted(OPTIONS.intersection(parameters))}
    return Call(action, command, parameters, options)


def resolve_characters(call: Call, world: World, unseen: Container[str] = (), *, exact: bool = False) -> None:
    """Replace the characters' names in a call by their ids. A replay's are `exact`: they are ids already."""
    find = _existing if exact else World.find

    for field in call.action.character_fields:
        if named := call.parameters.get(field):
            if isinstance(named, str):
                ids = find(world, named, unseen)
            else:
                ids = [find(world, name, unseen) for name in named]
            if ids != named:
                call.parameters[field] = ids
                call.command = call.command.model_copy(update={field: ids})


def _existing(world: World, id: str, unseen: Container[str]) -> str:
    if not world.character(id).exists:
        raise Refused("not-found", f"There is no character called {id!r}.")
    return id


def named_characters(action: Action, parameters: Mapping[str, Any]) -> list[str]:
    ids: list[str] = []
    for field in action.character_fields:
        if named := parameters.get(field):
            ids += [named] if isinstance(named, str) else named
    return ids


def same_ruling(one: Ruling, other: Ruling) -> bool:
    return one == other or to_jsonable_python(one) == to_jsonable_python(other)


@dataclass(slots=True)
class Referee:
    """The stage for every scene of one entry."""

    journal: Journal
    head: int
    packs: PackSource | None = None
    reserved: Collection[str] = ()  # ids of characters whose creation is paused

    def ruleset(self, packs: tuple[str, ...]) -> Ruleset:
        return self.journal.shelf.ruleset(packs)

    def free_id(self, stem: str, taken: Sequence[str]) -> str:
        def numbered(count: int) -> str:
            return stem if count == 1 else f"{stem}-{count}"

        def used(count: int) -> bool:
            id = numbered(count)
            return id in taken or id in self.reserved or self.journal.was_used(id)

        low, high = 0, 1  # the thousandth goblin takes twenty looks
        while used(high):
            low, high = high, high * 2
        return numbered(bisect_left(range(high), True, lo=low + 1, key=lambda count: not used(count)))

    def rule(
        self,
        world: World,
        call: Call,
        supply: LedgerSupply,
        number: int,
        *,
        secret: bool = False,
        ask: tuple[Ask, ...] = (),
        boosts: Sequence[Boost] = (),
        admit: Callable[[Character], None] | None = None,
    ) -> tuple[Ruling, World]:
        """The ruling of a resolved call, and a fork of `world` with its events applied."""
        scene = Scene(world, self, supply, number, secret=secret, boosts=boosts, admit=admit)
        named = named_characters(call.action, call.parameters)
        for id in named:
            scene.peek(id) if call.action.reads_only else scene.character(id)
        pending, finished = None, False
        try:
            perform(scene, call.action, self._with_packs(call, scene))
            finished = True
        except Paused as pause:
            pending = pause.pending
        except Refused as refusal:
            if not supply.drew or refusal.code == "storage":
                raise
            scene.result, scene.data = VOID, {"refusal": refusal.message}
        # Most fields are empty most of the time, and only the others are filled in.
        fields = _cast(scene)
        command = fields["command"] = call.parameters | scene.pinned
        fields["tests"], fields["rolls"] = tuple(scene.tests), tuple(scene.rolls)
        fields["choices"] = tuple(scene.choices)
        if pending:
            fields["pending"] = pending
            if isinstance(created := command.get("id"), str):
                fields["cast"][created] = command.get("name") or created
        else:
            fields["result"], fields["data"] = scene.result, scene.data
        if finished and scene.events:
            fields["events"], fields["hp"] = tuple(scene.events), hp_changes(scene)
        if fields["creatures"]:
            secrets = {id: scene.peek(id).secret for id in fields["creatures"] if secret or id not in named}
            fields["unseen"] = self.journal.unseen(secrets, self.head)
        if answers := supply.answers:
            fields["answers"], fields["ignored"] = (
                answers,
                not_taken(answers, scene.choices) if finished else {},
            )
        if supply.typed or supply.spare:
            fields["unused"] = supply.unused()
        if ask or secret or boosts:
            used = tuple(boost for boost in boosts if boost in scene.used_boosts)
            fields.update(ask=ask, secret=secret, boosts=used)
        return Ruling.trusted(fields), scene.world if finished else world.fork()

    def _with_packs(self, call: Call, scene: Scene) -> Command:
        """For `configure`: the command with the campaign's whole new list of packs, by hash."""
        command = call.command
        if call.action.name != "configure" or not (command.packs or command.drop):
            return command
        present = scene.campaign.packs
        added, packs = self.journal.shelf.change(present, command.packs or (), command.drop or (), self.packs)
        if added:
            call.parameters["packs"] = added
        return command.model_copy(update={"packs": list(packs), "drop": None})


def hp_changes(scene: Scene) -> dict[str, tuple[int, int]]:
    return {
        id: (was.hp, who.hp)
        for id, who in scene.world.drafts.items()
        if (was := scene.before.character(id)).hp != who.hp and was.exists
    }


def _cast(scene: Scene) -> dict[str, Any]:
    """The fields of a ruling that say whom it read."""
    names: dict[str, str] = {}
    watched: list[str] = []
    creatures: list[str] = []
    drafts = scene.world.drafts
    for id, who in scene.world.characters.items():
        if who.exists:
            names[id] = who.name
            if id not in drafts:
                watched.append(id)
            if who.kind == "creature":
                creatures.append(id)
    return {"cast": names, "watched": tuple(watched), "creatures": tuple(creatures)}
