"""The clock, the calendar and the order of a fight."""

from typing import Any, Literal

from ..campaign import LAST_MISERY, Campaign, Combat
from ..pack.values import about
from .base import CampaignEvent


class TimePassed(CampaignEvent):
    """The clock moved on."""

    type: Literal["TimePassed"] = "TimePassed"
    seconds: int

    def apply(self, campaign: Campaign) -> None:
        campaign.seconds += self.seconds


class DayDawned(CampaignEvent):
    """The clock reached a dawn."""

    type: Literal["DayDawned"] = "DayDawned"
    day: int

    def apply(self, campaign: Campaign) -> None:
        """The day is read from the clock, which has already moved."""


class MiseryFell(CampaignEvent):
    """The calendar brought a misery. The seventh ends the world."""

    type: Literal["MiseryFell"] = "MiseryFell"
    number: int
    psalm: int
    verse: int

    def apply(self, campaign: Campaign) -> None:
        campaign.miseries = (*campaign.miseries, (self.psalm, self.verse))

    def fits(self, campaign: Campaign) -> bool:
        return len(campaign.miseries) < LAST_MISERY and (self.psalm, self.verse) not in campaign.miseries


class CombatStarted(CampaignEvent):
    """A fight began."""

    type: Literal["CombatStarted"] = "CombatStarted"
    order: tuple[str, ...]

    def apply(self, campaign: Campaign) -> None:
        campaign.combat = Combat(order=tuple(id for id in self.order if id in campaign.roster))

    def fits(self, campaign: Campaign) -> bool:
        return campaign.combat is None

    def masked(self, unseen: frozenset[str]) -> "CombatStarted":
        return CombatStarted(order=tuple(id for id in self.order if id not in unseen))


class FightEvent(CampaignEvent):
    """Something that happens only during a fight."""

    def fits(self, campaign: Campaign) -> bool:
        return campaign.combat is not None

    def apply(self, campaign: Campaign) -> None:
        if campaign.combat:
            campaign.combat = campaign.combat.model_copy(update=self.changes(campaign.combat))

    def changes(self, combat: Combat) -> dict[str, Any]:
        return {}


class CombatJoined(FightEvent):
    """Someone took a place in the order."""

    type: Literal["CombatJoined"] = "CombatJoined"
    member: str
    after: str | None = about("Whom they follow. Left out: they go last, or back to their old place.", None)

    def fits(self, campaign: Campaign) -> bool:
        return campaign.combat is not None and self.member in campaign.roster

    def changes(self, combat: Combat) -> dict[str, Any]:
        order = list(combat.order)
        if self.after in order and self.after != self.member:
            order = [id for id in order if id != self.member]
            order.insert(order.index(self.after) + 1, self.member)
        elif self.member not in order:
            order.append(self.member)
        return {"order": tuple(order), "departed": tuple(id for id in combat.departed if id != self.member)}

    def masked(self, unseen: frozenset[str]) -> "CombatJoined | None":
        if self.member in unseen:
            return None
        return CombatJoined(member=self.member) if self.after in unseen else self


class CombatLeft(FightEvent):
    """Someone left the fight. Their place still counts down the effects that they applied."""

    type: Literal["CombatLeft"] = "CombatLeft"
    member: str

    def changes(self, combat: Combat) -> dict[str, Any]:
        return {"departed": (*combat.departed, self.member)} if self.member in combat.present else {}

    def masked(self, unseen: frozenset[str]) -> "CombatLeft | None":
        return None if self.member in unseen else self


class TurnStarted(FightEvent):
    """The turn passed to someone."""

    type: Literal["TurnStarted"] = "TurnStarted"
    round: int
    member: str | None = about("Left out when nobody in the order can take a turn.", None)

    def changes(self, combat: Combat) -> dict[str, Any]:
        return {"round": self.round, "turn": self.member if self.member in combat.order else None}

    def masked(self, unseen: frozenset[str]) -> "TurnStarted":
        return TurnStarted(round=self.round) if self.member in unseen else self


class CombatEnded(FightEvent):
    """The fight ended."""

    type: Literal["CombatEnded"] = "CombatEnded"
    rounds: int

    def apply(self, campaign: Campaign) -> None:
        campaign.combat = None
