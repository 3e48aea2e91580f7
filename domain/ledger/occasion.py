"""The occasion of one new entry: the moment it follows, who sent it, and how its dice are drawn."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

from ..commands import TypedDice
from ..dice.roll import WantedRoll
from ..world import World
from .history import History
from .journal import Journal, Moment
from .referee import Referee
from .shelf import PackSource
from .supply import Draw, TypedFaces


@dataclass(frozen=True, slots=True)
class Caller:
    player: bool = False  # sees only what is public, and cannot type a hidden roll's faces
    via: str | None = None  # the token's owner, where `by` is someone else
    packs: PackSource | None = None


@dataclass(slots=True)
class Decision:
    """An entry's own fields, and the world after it."""

    fields: dict[str, Any]
    world: World
    new_seed: bytes | None = None


@dataclass(slots=True)
class Occasion:
    journal: Journal
    moment: Moment
    caller: Caller
    draw: Callable[[int, WantedRoll], tuple[int, ...]]  # given the number of the action being ruled
    creating: bool = field(default=False, init=False)  # its dice are for someone who is not here yet
    drew: bool = field(default=False, init=False)
    _history: History | None = field(default=None, init=False)

    @property
    def number(self) -> int:
        return self.moment.head + 1

    @property
    def history(self) -> History:
        self._history = self._history or History(self.journal, self.moment.head)
        return self._history

    def referee(self) -> Referee:
        paused = self.moment.open
        reserved = [id for number in paused for id in self.history.ruling(number).cast] if paused else ()
        return Referee(self.journal, self.moment.head, self.caller.packs, reserved)

    def draw_for(self, action: int) -> Draw:
        def draw(wanted: WantedRoll) -> tuple[int, ...]:
            self.drew = True
            return self.draw(action, wanted)

        return draw

    @property
    def addressees(self) -> World | None:
        """Where the names in the keys of `dice` and `answers` are looked up."""
        return None if self.creating else self.moment.world

    def typed(self, dice: TypedDice | None) -> TypedFaces | None:
        if not dice:
            return None
        return TypedFaces.sent(dice, self.addressees, self.unseen(), players=self.caller.player)

    def unseen(self) -> Container[str]:
        return Unseen(self.journal, self.moment.world, self.moment.head) if self.caller.player else ()


@dataclass(frozen=True, slots=True)
class Unseen:
    """The creatures that were brought in secretly and are not disclosed, by id."""

    journal: Journal
    world: World
    head: int

    def __contains__(self, id: object) -> bool:
        member = self.world.campaign.roster.get(str(id)) or self.world.character(str(id))
        return bool(self.journal.indexes.unseen({str(id): member.secret}, self.head))
