"""The campaign aggregate's state: what belongs to the whole table and to no one character.

As with a character, only events change it, and its fields are replaced and never changed in place.
"""

from dataclasses import dataclass, field
from typing import Literal

from .character import Kind
from .model import Model

SECONDS_A_DAY = 24 * 60 * 60
LAST_MISERY = 7


def day_of(seconds: int) -> int:
    return seconds // SECONDS_A_DAY + 1


class Member(Model):
    """A character's line in the roster, so that a name is found without loading every sheet."""

    name: str
    kind: Kind = "character"
    secret: int = 0
    companion: str | None = None  # the pack's companion that it is


class Combat(Model):
    order: tuple[str, ...]
    departed: tuple[str, ...] = ()  # they keep their place, where their effects still count down
    round: int = 1
    turn: str | None = None

    @property
    def present(self) -> list[str]:
        return [id for id in self.order if id not in self.departed]


@dataclass
class Campaign:
    version: int = field(default=0, compare=False)  # events folded so far
    name: str = ""
    packs: tuple[str, ...] = ()  # content hashes, in load order
    dice: Literal["ledger", "table"] = "ledger"
    players_roll: bool = False
    language: str = "en"
    misery_die: int = 0  # its sides; 0 while the calendar is off
    miseries: tuple[tuple[int, int], ...] = ()  # psalm and verse
    roster: dict[str, Member] = field(default_factory=dict[str, Member])  # who is in play
    retired: dict[str, str] = field(default_factory=dict[str, str])  # id to name; creatures are not kept
    seconds: int = 0  # since dawn of day 1
    combat: Combat | None = None
    session: int = 0  # the evening of play; 0 before the first `start-session`

    @property
    def day(self) -> int:
        return day_of(self.seconds)

    @property
    def next_dawn(self) -> int:
        return self.day * SECONDS_A_DAY
