"""Which rolls and entries the statistics are about."""

from typing import Literal

from pydantic import Field

from ..domain.commands import names
from ..domain.dice.notation import MAX_SIDES
from ..domain.model import Model, Name
from .log import Position


class StatsQuery(Model):
    """The dice against what fair ones give, and the campaign's record."""

    character: Name | None = names("character", "Only this character's dice and record.", default=None)
    by: Name | None = Field(default=None, description="Only entries by this person.")
    session: Position | None = Field(default=None, description="Only this evening of play.")
    sides: int | None = Field(default=None, ge=2, le=MAX_SIDES, description="Only dice of this size.")
    source: Literal["ledger", "table"] | None = Field(default=None, description="Only drawn or typed dice.")
