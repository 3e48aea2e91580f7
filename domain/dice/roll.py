"""The record of a roll, and of one that is still wanted."""

from dataclasses import dataclass
from typing import Literal

from ..model import Model


class Roll(Model):
    """Every face of one named roll, dropped ones too."""

    name: str
    character: str | None = None
    expression: str
    sides: tuple[int, ...]
    faces: tuple[int, ...]
    total: int
    source: Literal["ledger", "table"]
    entry: int  # the entry that first recorded these faces
    hidden: bool = False  # a creature's number or a secret roll: only the GM sees it
    replaces: str | None = None  # the roll that a `spend` had made again


@dataclass(slots=True)
class WantedRoll:
    """What a rule asks the dice supply for."""

    name: str
    character: str | None
    expression: str
    sides: tuple[int, ...]
    hidden: bool
    replaces: str | None
    position: int  # earlier faces of this ruling with the same character, name and visibility
