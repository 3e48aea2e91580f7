"""The correcting events: the net difference that a change to the past makes to the present."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from ..campaign import Campaign
from ..character import Character
from .base import CampaignEvent, CharacterEvent

State = TypeVar("State", Character, Campaign)
_CREATURES_PUBLIC_FIELDS = ("exists", "name", "kind", "retired")


@cache
def state_codec(kind: type[State]) -> TypeAdapter[State]:
    return TypeAdapter(kind)


def differing_fields(before: State, after: State) -> Iterator[str]:
    """The order of a dict counts too: the roster's is the order in which dawn rolls."""
    earlier = vars(before)
    for name, value in vars(after).items():
        was = earlier[name]
        if (
            value is not was
            and name != "version"
            and (value != was or (type(was) is dict and [*value] != [*was]))
        ):
            yield name


def difference(before: State, after: State) -> dict[str, Any]:
    """The fields of `after` that differ, as JSON values."""
    return {name: to_jsonable_python(getattr(after, name)) for name in differing_fields(before, after)}


def _overwrite(state: State, changes: Mapping[str, Any]) -> None:
    vars(state).update(vars(state_codec(type(state)).validate_python({**vars(state), **changes})))


class SheetCorrected(CharacterEvent):
    """A correction changed these fields of a character."""

    type: Literal["SheetCorrected"] = "SheetCorrected"
    changes: dict[str, Any]

    def apply(self, who: Character) -> None:
        _overwrite(who, self.changes)

    def masked(self) -> "SheetCorrected":
        changes = {name: self.changes[name] for name in _CREATURES_PUBLIC_FIELDS if name in self.changes}
        if "hp" in self.changes:
            changes["hp"] = int(self.changes["hp"] > 0)  # only whether it lives
        return SheetCorrected(character=self.character, changes=changes)

    def without(self, unseen: frozenset[str]) -> "SheetCorrected":
        if "effects" not in self.changes:
            return self
        effects = [
            {**held, "by": None} if held.get("by") in unseen else held for held in self.changes["effects"]
        ]
        return SheetCorrected(character=self.character, changes={**self.changes, "effects": effects})


class CampaignCorrected(CampaignEvent):
    """A correction changed these fields of the campaign: its clock, roster, combat or settings."""

    type: Literal["CampaignCorrected"] = "CampaignCorrected"
    changes: dict[str, Any]

    def apply(self, campaign: Campaign) -> None:
        _overwrite(campaign, self.changes)

    def masked(self, unseen: frozenset[str]) -> "CampaignCorrected":
        changes = dict(self.changes)
        if "roster" in changes:
            changes["roster"] = {id: member for id, member in changes["roster"].items() if id not in unseen}
        if combat := changes.get("combat"):
            seen = {
                field: [id for id in combat[field] if id not in unseen] for field in ("order", "departed")
            }
            changes["combat"] = {
                **combat,
                **seen,
                "turn": None if combat["turn"] in unseen else combat["turn"],
            }
        return CampaignCorrected(changes=changes)
