"""What happens to the campaign as a whole."""

from typing import Literal

from ..campaign import Campaign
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
