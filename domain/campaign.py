"""The campaign aggregate's state: what belongs to the whole table and to no one character.

As with a character, only events change it, and its fields are replaced and never changed in place.
"""

from dataclasses import dataclass, field
from typing import Literal

from .character import Kind
from .model import Model

SECONDS_A_DAY = 24 * 60 * 60


class Member(Model):
    """A character's line in the roster, so that a name is found without loading every sheet."""

    name: str
    kind: Kind = "character"
    secret: int = 0


@dataclass
class Campaign:
    version: int = field(default=0, compare=False)  # events folded so far
    name: str = ""
    packs: tuple[str, ...] = ()  # content hashes, in load order
    dice: Literal["ledger", "table"] = "ledger"
    players_roll: bool = False
    roster: dict[str, Member] = field(default_factory=dict[str, Member])  # who is in play
    retired: dict[str, str] = field(default_factory=dict[str, str])  # id to name; creatures are not kept
    seconds: int = 0  # since dawn of day 1
    session: int = 0  # the evening of play; 0 before the first `start-session`
