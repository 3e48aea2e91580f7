"""An event-sourced character ledger for MÖRK BORG."""

from .domain.commands import Command
from .domain.errors import Refused
from .projections.log import LogLine
from .projections.outcome import Outcome
from .projections.party import Party
from .projections.sheet import Sheet
from .projections.updates import Update
from .tools.game import Game
from .tools.ledger import Ledger

__all__ = ["Command", "Game", "Ledger", "LogLine", "Outcome", "Party", "Refused", "Sheet", "Update"]
