"""The ledger's own actions: answering a pause, correcting the past, and publishing what was sealed."""

from typing import Any, Literal

from pydantic import Field

from ..commands import Command, EntryNumber, declare, names
from ..model import Name


class Answer(Command):
    """Carry on a paused action with `answers` or `dice`. With neither, take the recommendation or draw."""

    action: Literal["answer"] = "answer"
    character: Name | None = names("character", "Whose paused action.", default=None)
    entry: EntryNumber | None = Field(default=None, description="Any entry of the paused action.")


class Undo(Command):
    """Take back an entry: the latest, a character's latest, or any by number."""

    action: Literal["undo"] = "undo"
    character: Name | None = names("character", "Take back this character's latest entry.", default=None)
    entry: EntryNumber | None = Field(default=None, description="The entry to take back.")


class Redo(Command):
    """Reverse the latest undo or rewind, if nothing has been played since."""

    action: Literal["redo"] = "redo"


class Rewind(Command):
    """Take back everything after an entry."""

    action: Literal["rewind"] = "rewind"
    to: EntryNumber = Field(description="The last entry to keep.")


class Amend(Command):
    """Change an entry in its place. Dice that are not changed are kept."""

    action: Literal["amend"] = "amend"
    entry: EntryNumber = Field(description="The entry to change.")
    set: dict[Name, Any] = Field(
        default={}, max_length=50, description="The character, parameters, answers or dice to change."
    )


class Reveal(Command):
    """Publish the seed behind the dice drawn so far, so that anyone can check them, and seal a new one."""

    action: Literal["reveal"] = "reveal"


class Disclose(Command):
    """Let everyone see a secret entry, or the creature's numbers in an entry."""

    action: Literal["disclose"] = "disclose"
    entry: EntryNumber = Field(description="The entry to publish.")


declare(Answer, "history", examples=({"character": "vatan", "answers": {"fate": "reroll"}},))
declare(Undo, "history", examples=({}, {"entry": 12, "preview": True}, {"entry": 12, "later": "keep"}))
declare(Redo, "history", examples=({},))
declare(Rewind, "history", examples=({"to": 12},))
declare(Amend, "history", examples=({"entry": 12, "set": {"dr": 14}},))
declare(Reveal, "history", examples=({},))
declare(Disclose, "history", examples=({"entry": 12},))
