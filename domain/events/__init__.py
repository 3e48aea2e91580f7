"""Every event there is. A stored event is found here by its `type`, never by a class path."""

from typing import Annotated

from pydantic import Field

from . import corrections, table

AnyEvent = Annotated[
    corrections.SheetCorrected | corrections.CampaignCorrected | table.CampaignStarted | table.PacksChanged,
    Field(discriminator="type"),
]
