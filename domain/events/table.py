"""What happens to the campaign as a whole."""

from typing import Literal

from ..campaign import Campaign, Member
from ..character import Kind
from ..pack.values import about
from .base import CampaignEvent


class CampaignStarted(CampaignEvent):
    """The campaign began, at dawn of day 1."""

    type: Literal["CampaignStarted"] = "CampaignStarted"
    name: str

    def apply(self, campaign: Campaign) -> None:
        campaign.name = self.name


class PacksChanged(CampaignEvent):
    """From here on the campaign plays with these packs, named by content hash."""

    type: Literal["PacksChanged"] = "PacksChanged"
    packs: tuple[str, ...]
    names: tuple[str, ...]

    def apply(self, campaign: Campaign) -> None:
        campaign.packs = self.packs


class SettingsChanged(CampaignEvent):
    """The table changed how it plays. Settings that are left out stay as they were."""

    type: Literal["SettingsChanged"] = "SettingsChanged"
    dice: Literal["ledger", "table"] | None = None
    players_roll: bool | None = None
    language: str | None = None
    misery_die: int | None = about("Its sides; 0 turns the calendar off.", None)

    def apply(self, campaign: Campaign) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None and name != "type"}
        vars(campaign).update(given)


class SessionStarted(CampaignEvent):
    """An evening of play began."""

    type: Literal["SessionStarted"] = "SessionStarted"
    number: int
    title: str | None = None

    def apply(self, campaign: Campaign) -> None:
        campaign.session += 1


class RosterEvent(CampaignEvent):
    """A change to who is in play."""

    member: str

    def masked(self, unseen: frozenset[str]) -> "RosterEvent | None":
        return None if self.member in unseen else self


class RosterJoined(RosterEvent):
    """A character came into play, or came back."""

    type: Literal["RosterJoined"] = "RosterJoined"
    name: str
    kind: Kind = "character"
    secret: int | None = about("The secret entry that brought in this creature.", None)
    companion: str | None = about("The pack's companion that it is.", None)

    def apply(self, campaign: Campaign) -> None:
        line = Member(name=self.name, kind=self.kind, secret=self.secret or 0, companion=self.companion)
        campaign.roster = {**campaign.roster, self.member: line}
        if self.member in campaign.retired:
            campaign.retired = {id: name for id, name in campaign.retired.items() if id != self.member}


class RosterRenamed(RosterEvent):
    """The roster took note of a new name."""

    type: Literal["RosterRenamed"] = "RosterRenamed"
    name: str

    def apply(self, campaign: Campaign) -> None:
        if line := campaign.roster.get(self.member):
            campaign.roster = {**campaign.roster, self.member: line.model_copy(update={"name": self.name})}
        elif self.member in campaign.retired:
            campaign.retired = {**campaign.retired, self.member: self.name}


class RosterLeft(RosterEvent):
    """A character retired, or a dead creature was cleared away. Its sheet can still be read by id."""

    type: Literal["RosterLeft"] = "RosterLeft"

    def apply(self, campaign: Campaign) -> None:
        if (line := campaign.roster.get(self.member)) and line.kind != "creature":
            campaign.retired = {**campaign.retired, self.member: line.name}
        campaign.roster = {id: each for id, each in campaign.roster.items() if id != self.member}

    def fits(self, campaign: Campaign) -> bool:
        return self.member in campaign.roster
