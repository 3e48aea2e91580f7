"""The referee: runs one action on a world and writes down the ruling.

It enforces that there are no free rolls: once a die is drawn there is a ruling, whatever the rule does next.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from ..character import Character
from ..commands import Command
from ..errors import Refused
from ..pack import Ruleset
from ..rules import perform
from ..ruling import Ask, Boost, Ruling
from ..scene import Scene
from ..world import World
from .calls import Call, named_characters
from .journal import Journal
from .shelf import PackSource
from .supply import LedgerSupply, Paused, not_taken

VOID = "void"  # the result of an action that a rule refused after a die was drawn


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
            fields["unseen"] = self.journal.indexes.unseen(secrets, self.head)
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
