"""The public names, which the root package hands out."""

from ..domain.commands import Command
from ..domain.errors import Refused
from ..domain.ledger.commands import Amend, Answer, Disclose, Redo, Reveal, Rewind, Undo
from ..domain.rules.attacks import Attack, Defend
from ..domain.rules.clock import Advance, NewDay
from ..domain.rules.combat import (
    EndCombat,
    Initiative,
    JoinCombat,
    LeaveCombat,
    SideInitiative,
    StartCombat,
    TurnBoundary,
)
from ..domain.rules.companions import CreateCompanion
from ..domain.rules.configuring import Configure
from ..domain.rules.creation import CreateCharacter, GetBetter
from ..domain.rules.edits import Edit
from ..domain.rules.effects import Apply, Dispel
from ..domain.rules.gear import Buy, Equip, Gain, Give, Lose, Repair, Sell, Unequip
from ..domain.rules.lookups import Lookup
from ..domain.rules.luck import Restore, Spend
from ..domain.rules.pack_actions import Dismiss
from ..domain.rules.roster import AddCreature, Rename, Retire, Return
from ..domain.rules.sheets import AddCharacter, ImportCharacters
from ..domain.rules.table import Morale, Note, Reaction, RollDice, StartSession
from ..domain.rules.tests import AbilityTest
from ..domain.rules.using import Treat, Use, UseDecoction, UsePower
from ..domain.rules.wounds import Broken, Heal, Rest, TakeDamage
from ..projections.log import LogLine
from ..projections.outcome import Outcome
from ..projections.party import Party
from ..projections.sheet import Sheet
from ..projections.updates import Update
from .game import Game
from .ledger import Ledger

__all__ = [
    "AbilityTest",
    "AddCharacter",
    "AddCreature",
    "Advance",
    "Amend",
    "Answer",
    "Apply",
    "Attack",
    "Broken",
    "Buy",
    "Command",
    "Configure",
    "CreateCharacter",
    "CreateCompanion",
    "Defend",
    "Disclose",
    "Dismiss",
    "Dispel",
    "Edit",
    "EndCombat",
    "Equip",
    "Gain",
    "Game",
    "GetBetter",
    "Give",
    "Heal",
    "ImportCharacters",
    "Initiative",
    "JoinCombat",
    "LeaveCombat",
    "Ledger",
    "LogLine",
    "Lookup",
    "Lose",
    "Morale",
    "NewDay",
    "Note",
    "Outcome",
    "Party",
    "Reaction",
    "Redo",
    "Refused",
    "Rename",
    "Repair",
    "Rest",
    "Restore",
    "Retire",
    "Return",
    "Reveal",
    "Rewind",
    "RollDice",
    "Sell",
    "Sheet",
    "SideInitiative",
    "Spend",
    "StartCombat",
    "StartSession",
    "TakeDamage",
    "Treat",
    "TurnBoundary",
    "Undo",
    "Unequip",
    "Update",
    "Use",
    "UseDecoction",
    "UsePower",
]
