"""The character aggregate: a player's character, a companion or a creature.

Only events change one. Every field holds a value that is replaced and never changed in place (a number, a
tuple, a frozen model, a dict that is copied), so a shallow copy is a whole copy.
"""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["character", "companion", "creature"]
Status = Literal["alive", "broken", "dead"]


@dataclass
class Character:
    id: str
    version: int = field(default=0, compare=False)  # events folded so far
    exists: bool = False  # false before its creation, and once that is undone
    name: str = ""
    kind: Kind = "character"
    secret: int = 0  # the secret entry that brought in this creature
    retired: bool = False
    hp: int = 1
    max_hp: int = 1
    abilities: dict[str, int] = field(default_factory=dict[str, int])

    @property
    def status(self) -> Status:
        if self.hp > 0:
            return "alive"
        return "broken" if self.hp == 0 and self.kind != "creature" else "dead"
