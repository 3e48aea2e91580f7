"""Boons, curses and other timed states."""

from typing import Literal

from ..character import Applied, Character
from ..pack.values import about
from .base import CharacterEvent


class EffectApplied(CharacterEvent):
    """An effect was put on a character."""

    type: Literal["EffectApplied"] = "EffectApplied"
    effect: Applied
    lasts: int | None = about("How many of the effect's `unit`.", None)

    def apply(self, who: Character) -> None:
        who.effects = (*who.effects, self.effect)

    def without(self, unseen: frozenset[str]) -> "EffectApplied":
        if self.effect.by not in unseen:
            return self
        return self.model_copy(update={"effect": self.effect.model_copy(update={"by": None})})


class AppliedEvent(CharacterEvent):
    """Something that happens to an effect that is held."""

    effect: str = about("The id of this application of it.")
    name: str

    def fits(self, who: Character) -> bool:
        return who.applied(self.effect) is not None


class EffectTicked(AppliedEvent):
    """Some of an effect's rounds went by."""

    type: Literal["EffectTicked"] = "EffectTicked"
    rounds: int
    left: int

    def apply(self, who: Character) -> None:
        if (held := who.applied(self.effect)) and held.rounds:
            who.change_effect(held.id, rounds=max(1, held.rounds - self.rounds))


class TemporaryHpLost(AppliedEvent):
    """An effect's temporary HP took damage in its holder's place."""

    type: Literal["TemporaryHpLost"] = "TemporaryHpLost"
    amount: int

    def apply(self, who: Character) -> None:
        if held := who.applied(self.effect):
            who.change_effect(held.id, amount=max(0, (held.amount or 0) - self.amount))


class EffectEnded(AppliedEvent):
    """An effect ran out, was used up or was dispelled."""

    type: Literal["EffectEnded"] = "EffectEnded"
    reason: Literal["expired", "used", "dispelled"]

    def apply(self, who: Character) -> None:
        who.effects = tuple(held for held in who.effects if held.id != self.effect)
