"""Harm and healing: hit points, being broken, bleeding, sickness, hunger and death."""

from typing import Literal

from ..character import BROKEN, Character, Down, FollowUp
from ..pack.values import SECONDS, about
from .base import CharacterEvent


class LivingEvent(CharacterEvent):
    """Something that cannot happen to the dead."""

    def fits(self, who: Character) -> bool:
        return who.exists and who.status != "dead"


class DamageTaken(LivingEvent):
    """A blow or other harm landed."""

    type: Literal["DamageTaken"] = "DamageTaken"
    damage: int = about("Before armor.")
    lost: int = about("The HP that it cost.")
    cause: str
    by: str | None = about("The attacker.", None)
    armor: int | None = about("What the armor die took off.", None)
    shield: int | None = about("What a shield took off.", None)

    def apply(self, who: Character) -> None:
        who.set_hp(who.hp - self.lost)

    def without(self, unseen: frozenset[str]) -> "DamageTaken":
        return self.model_copy(update={"by": None, "cause": "wounds"}) if self.by in unseen else self


class Healed(LivingEvent):
    """HP came back, up to the maximum."""

    type: Literal["Healed"] = "Healed"
    amount: int = about("As rolled or given.")
    gained: int = about("What the maximum let through at the time.")
    cause: str

    def apply(self, who: Character) -> None:
        who.set_hp(who.hp + self.amount)


class BrokenRollOwed(CharacterEvent):
    """HP came to exactly 0, so `broken` must be rolled before anything else."""

    type: Literal["BrokenRollOwed"] = "BrokenRollOwed"

    def apply(self, who: Character) -> None:
        if who.status == "broken" and not who.owes(BROKEN):
            who.follow_ups = (FollowUp(action=BROKEN, status="broken"), *who.follow_ups)

    def fits(self, who: Character) -> bool:
        return who.exists and who.status == "broken"


class BrokenRolled(CharacterEvent):
    """The roll owed at 0 HP was made."""

    type: Literal["BrokenRolled"] = "BrokenRolled"
    result: Literal["unconscious", "maimed", "hemorrhage", "dead"]

    def apply(self, who: Character) -> None:
        who.follow_ups = tuple(each for each in who.follow_ups if each.action != BROKEN)

    def fits(self, who: Character) -> bool:
        return who.owes(BROKEN)


class Maimed(LivingEvent):
    """A limb or an eye was lost for good."""

    type: Literal["Maimed"] = "Maimed"
    injury: str

    def apply(self, who: Character) -> None:
        who.injuries = (*who.injuries, self.injury)


class KnockedDown(CharacterEvent):
    """A character at 0 HP is out of the fight for some rounds."""

    type: Literal["KnockedDown"] = "KnockedDown"
    rounds: int
    hp: int = about("What they will get up with.")

    def apply(self, who: Character) -> None:
        if who.status == "broken":
            who.down = Down(rounds=self.rounds, hp=self.hp)

    def fits(self, who: Character) -> bool:
        return who.exists and who.status == "broken"


class StayedDown(CharacterEvent):
    """One of the rounds spent down went by."""

    type: Literal["StayedDown"] = "StayedDown"
    left: int

    def apply(self, who: Character) -> None:
        if who.down:
            who.down = Down(rounds=max(1, who.down.rounds - 1), hp=who.down.hp)

    def fits(self, who: Character) -> bool:
        return who.down is not None


class Recovered(CharacterEvent):
    """A character at 0 HP got up again."""

    type: Literal["Recovered"] = "Recovered"
    hp: int

    def apply(self, who: Character) -> None:
        who.set_hp(max(who.hp, self.hp))

    def fits(self, who: Character) -> bool:
        return who.exists and who.status == "broken"


class HemorrhageStarted(LivingEvent):
    """Bleeding began, which kills when its hours run out."""

    type: Literal["HemorrhageStarted"] = "HemorrhageStarted"
    hours: int
    at: int = about("Campaign seconds.")

    def apply(self, who: Character) -> None:
        if not who.hemorrhage or self.hours < who.hemorrhage:  # a second wound never buys time
            who.hemorrhage, who.bleeds_at = self.hours, self.at + SECONDS["hours"]


class HemorrhageTicked(CharacterEvent):
    """An hour of a hemorrhage went by."""

    type: Literal["HemorrhageTicked"] = "HemorrhageTicked"
    left: int = about("Hours.")

    def apply(self, who: Character) -> None:
        who.hemorrhage = max(0, who.hemorrhage - 1)
        who.bleeds_at = (who.bleeds_at or 0) + SECONDS["hours"] if who.hemorrhage else None

    def fits(self, who: Character) -> bool:
        return who.hemorrhage > 0


class HemorrhageStopped(CharacterEvent):
    """The bleeding was stopped."""

    type: Literal["HemorrhageStopped"] = "HemorrhageStopped"

    def apply(self, who: Character) -> None:
        who.hemorrhage, who.bleeds_at = 0, None

    def fits(self, who: Character) -> bool:
        return who.hemorrhage > 0


class Died(CharacterEvent):
    """A character died."""

    type: Literal["Died"] = "Died"
    cause: str

    def apply(self, who: Character) -> None:
        who.set_hp(who.hp if who.status == "dead" else -1)
        who.hemorrhage, who.bleeds_at, who.cause_of_death = 0, None, self.cause

    def fits(self, who: Character) -> bool:
        return who.exists and who.cause_of_death is None

    def masked(self) -> "Died":
        return self


class DeathPrevented(CharacterEvent):
    """A point held off death, leaving 1 HP and no hemorrhage. It works once in a life."""

    type: Literal["DeathPrevented"] = "DeathPrevented"
    cause: str

    def apply(self, who: Character) -> None:
        who.set_hp(1)
        who.hemorrhage, who.bleeds_at, who.death_prevented = 0, None, True

    def fits(self, who: Character) -> bool:
        return who.exists and not who.death_prevented and who.cause_of_death is None


class Revived(CharacterEvent):
    """A dead character turned out to live."""

    type: Literal["Revived"] = "Revived"
    hp: int

    def apply(self, who: Character) -> None:
        who.set_hp(self.hp)

    def fits(self, who: Character) -> bool:
        return who.exists and who.status == "dead"

    def masked(self) -> "Revived":
        return Revived(character=self.character, hp=1)


class Infected(LivingEvent):
    """An infection set in."""

    type: Literal["Infected"] = "Infected"

    def apply(self, who: Character) -> None:
        who.infected = True


class InfectionCured(CharacterEvent):
    """An infection ended."""

    type: Literal["InfectionCured"] = "InfectionCured"

    def apply(self, who: Character) -> None:
        who.infected = False

    def fits(self, who: Character) -> bool:
        return who.infected


class HungerEnded(LivingEvent):
    """A hungry character ate."""

    type: Literal["HungerEnded"] = "HungerEnded"

    def apply(self, who: Character) -> None:
        who.starving, who.hungry_days = False, 0


class WentHungry(LivingEvent):
    """A day went by without food."""

    type: Literal["WentHungry"] = "WentHungry"
    days: int = about("In a row, this one included.")

    def apply(self, who: Character) -> None:
        who.starving, who.hungry_days = True, who.hungry_days + 1
