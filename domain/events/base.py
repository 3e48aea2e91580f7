"""What every event is: a past-tense fact under a name that never changes.

`apply` folds what was recorded. It never rolls, refuses or reads a pack.
"""

from abc import abstractmethod

from ..campaign import Campaign
from ..character import Character
from ..model import Model


class CharacterEvent(Model):
    character: str

    @abstractmethod
    def apply(self, who: Character) -> None: ...

    def fits(self, who: Character) -> bool:
        """Whether this could still happen to `who`, when a first ruling is kept on a changed sheet."""
        return who.exists

    def masked(self) -> "CharacterEvent | None":
        """What players may know of this event when it happens to a creature."""
        return None

    def without(self, unseen: frozenset[str]) -> "CharacterEvent":
        """This event on a player's character, less any trace of creatures that were brought in secretly."""
        return self


class CampaignEvent(Model):
    @abstractmethod
    def apply(self, campaign: Campaign) -> None: ...

    def fits(self, campaign: Campaign) -> bool:
        """Whether this could still happen, when a first ruling is kept in a changed campaign."""
        return True

    def masked(self, unseen: frozenset[str]) -> "CampaignEvent | None":
        """What players may know of this event, given the creatures that were brought in secretly."""
        return self


Event = CharacterEvent | CampaignEvent
