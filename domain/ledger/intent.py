"""What an action in the past stands for now: its command, answers and dice, with every amend in force."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..commands import Action
from ..dice.roll import Roll
from ..ruling import Answer, Boost, Choice, Ruling
from .entry import Standing
from .history import History
from .supply import ChoiceKey, RollKey, keyed_choices, keyed_rolls


@dataclass(slots=True)
class Intent:
    number: int
    first: Ruling
    command: dict[str, Any]
    answers: dict[str, Answer]
    boosts: list[Boost]
    answered_again: set[str]

    @classmethod
    def of(cls, history: History, number: int, standing: Standing) -> "Intent":
        first = history.ruling(number, Standing())
        intent = cls(number, first, first.command, first.answers, [], set())
        for by in standing.amended_by:
            if by <= history.head:
                entry = history.entry(by)
                if entry.boost:
                    intent.spend(entry.boost, entry.request.get("answers", {}))
                else:
                    intent.amend(entry.request["set"])
        return intent

    def spend(self, boost: Boost, answers: Mapping[str, Answer]) -> None:
        """A spend's answers never take back one that was given."""
        self.boosts.append(boost)
        self.answers = {**answers, **self.answers}

    def amend(self, changes: Mapping[str, Any]) -> None:
        parameters = {name: value for name, value in changes.items() if name not in ("answers", "dice")}
        self.command = {
            name: value for name, value in {**self.command, **parameters}.items() if value is not None
        }
        if answers := changes.get("answers"):
            general = {key for key in answers if "." not in key}
            earlier = {
                key: each for key, each in self.answers.items() if key.rpartition(".")[2] not in general
            }
            self.answers = {**earlier, **answers}
            self.answered_again |= answers.keys()

    def choices(self, action: Action, command: Mapping[str, Any]) -> dict[ChoiceKey, Choice]:
        recorded = keyed_choices(self.first.choices, _aliases(action, self.first.command, command))
        return {
            key: choice
            for key, choice in recorded.items()
            if not self.answered_again & {choice.question, f"{key[0]}.{choice.question}"}
        }

    def dice(
        self, history: History, action: Action, command: Mapping[str, Any], in_force: Callable[[int], bool]
    ) -> tuple[dict[RollKey, Roll], dict[RollKey, Roll]]:
        """The action's dice: those of its present ruling, and those that only an earlier ruling used.

        A drawn face counts for good. A face typed with a correction counts while that is in force, and then
        it goes before the others.
        """
        rolls: dict[RollKey, Roll] = {}
        for ruling in history.rulings(self.number):
            for key, roll in keyed_rolls(ruling.rolls, _aliases(action, ruling.command, command)).items():
                if roll.source == "ledger" or roll.entry <= self.number:
                    rolls.setdefault(key, roll)
                elif in_force(roll.entry) and (key not in rolls or rolls[key].entry < roll.entry):
                    rolls[key] = roll
        present = history.ruling(self.number)
        used = keyed_rolls(present.rolls, _aliases(action, present.command, command))
        return {key: roll for key, roll in rolls.items() if key in used}, rolls


def _aliases(action: Action, old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str | None, str]:
    """Who took whose place in an amend, so that the wrong target's dice go to the right one."""
    aliases: dict[str | None, str] = {}
    for field in action.character_fields:
        was, now = old.get(field), new.get(field)
        if not was or not now or was == now:
            continue
        if isinstance(was, str):
            aliases[was] = now
        else:
            aliases.update(
                zip([id for id in was if id not in now], [id for id in now if id not in was], strict=False)
            )
    return aliases
