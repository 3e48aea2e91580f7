"""`later: keep`: a first ruling's events, applied as far as the corrected past can bear them."""

from collections.abc import Iterable
from typing import Any

from ..campaign import SECONDS_A_DAY
from ..character import POWERS
from ..events.base import Event
from ..events.effects import EffectApplied
from ..events.gear import ItemEquipped, ItemGained, ItemLost, ItemUsed, SilverLost, is_parting
from ..events.lives import CharacterCreated, CompanionLinked
from ..events.points import PoolRenewed
from ..events.table import RosterJoined, RosterLeft
from ..events.time import DayDawned, TimePassed
from ..events.wounds import Healed
from ..rules import settle_kept
from ..rules.effects import Term
from ..rules.inventory import single_out
from ..rules.traits import item_of, worn
from ..ruling import Ruling
from ..scene import Scene
from ..world import subject
from .referee import hp_changes

_ON_ONE_PIECE = frozenset(
    {
        "WeaponBroken",
        "ShieldSacrificed",
        "ArmorTierLost",
        "ItemRepaired",
        "ChargesChanged",
        "LampLit",
        "LampFilled",
    }
)


def kept(scene: Scene, first: Ruling) -> Ruling:
    """Emit what still applies of `first`. The ruling that this gives lists the rest as `skipped`."""
    keeper = _Keeper(scene, first)
    events: list[Any] = list(reversed(first.events))
    while events:
        event = events.pop()
        if events and is_parting(event, events[-1]):
            keeper.part(event, events.pop())
        else:
            keeper.take(event)
    keeper.pass_time(keeper.end)
    settle_kept(scene)
    skipped = (*first.skipped, *keeper.skipped)
    return first.model_copy(
        update={"events": tuple(scene.events), "skipped": skipped, "hp": hp_changes(scene)}
    )


class _Keeper:
    def __init__(self, scene: Scene, first: Ruling) -> None:
        self.scene = scene
        self.skipped: list[Event] = []
        self.day = scene.campaign.day  # of the last dawn played
        created = {event.character for event in first.events if type(event) is CharacterCreated}
        self.taken = {id for id in created if scene.peek(id).exists}  # those ids are someone else's now
        self.newcomers = created - self.taken
        passing = sum(event.seconds for event in first.events if type(event) is TimePassed)
        self.retires = first.command["action"] == "retire"  # else only the dead leave the roster
        to_dawn = first.command["action"] == "new-day"
        self.end = scene.campaign.next_dawn if to_dawn else scene.campaign.seconds + passing

    def take(self, event: Event) -> None:
        scene = self.scene
        if type(event) is TimePassed:
            self.pass_time(scene.campaign.seconds + event.seconds)
        elif type(event) is DayDawned and self.end >= (dawn := self.day * SECONDS_A_DAY):
            self.pass_time(dawn)
            self.day += 1
            scene.emit(DayDawned(day=self.day))
        elif self._fits(event):
            self._single_out(event)
            scene.emit(event.model_copy(update=changes) if (changes := self._updated(event)) else event)
        elif share := self._share(event):
            field, held = share
            scene.emit(event.model_copy(update={field: held}))
            self.skipped.append(event.model_copy(update={field: getattr(event, field) - held}))
        else:
            self.skipped.append(event)

    def part(self, lost: ItemLost, gained: ItemGained) -> None:
        """Part a stack as it is now, so that no piece comes from nothing."""
        who = self.scene.peek(lost.character)
        if who.id not in self.taken:
            single_out(self.scene, who, lost.item, gained.item.id)

    def _single_out(self, event: Any) -> None:
        """What befell a lone item befalls one piece, if that has since become a stack."""
        if event.type in _ON_ONE_PIECE and event.character not in self.newcomers:
            single_out(self.scene, self.scene.peek(event.character), event.item)

    def pass_time(self, until: int) -> None:
        if (seconds := min(until, self.end) - self.scene.campaign.seconds) > 0:
            self.scene.emit(TimePassed(seconds=seconds))

    def _fits(self, event: Event) -> bool:
        scene, id = self.scene, subject(event)
        if id in self.taken or type(event) is DayDawned:
            return False
        if type(event) is PoolRenewed and event.pool not in (POWERS, *self._pools()):
            return False
        if type(event) is RosterJoined:
            return self._exists(event.member)
        if type(event) is RosterLeft and not self.retires and scene.peek(event.member).status != "dead":
            return False
        if type(event) is CompanionLinked:
            return self._exists(event.character) and self._exists(event.companion)
        return event.fits(scene.campaign if id is None else scene.peek(id))  # pyright: ignore[reportArgumentType]

    def _pools(self) -> Iterable[str]:
        return self.scene.stage.ruleset(self.scene.campaign.packs).pools

    def _exists(self, id: str) -> bool:
        return id in self.newcomers or (id not in self.taken and self.scene.peek(id).exists)

    def _updated(self, event: Event) -> dict[str, Any]:
        """The fields that only recorded how things stood, such as the time, as they stand now."""
        scene = self.scene
        if "at" in type(event).model_fields:
            return {"at": scene.campaign.seconds}
        if type(event) is EffectApplied and event.effect.ends_at and (unit := event.effect.unit):
            ends_at = Term(event.lasts or 0, unit).ends_at(scene)
            return {"effect": event.effect.model_copy(update={"ends_at": ends_at})}
        if type(event) is Healed:
            who = scene.peek(event.character)
            return {"gained": min(event.amount, who.max_hp - who.hp)}
        if type(event) is ItemEquipped:
            who = scene.peek(event.character)
            if (copy := who.carried(event.item)) and item_of(scene.rules, copy).type == "armor":
                suits = (suit.id for suit, _ in worn(scene.rules, who, "armor") if suit.id != copy.id)
                return {"replaces": tuple(dict.fromkeys((*(event.replaces or ()), *suits))) or None}
        return {}

    def _share(self, event: Event) -> tuple[str, int] | None:
        """Of a cost that cannot be met in full: its field, and how much there is to take."""
        if subject(event) in self.taken:
            return None
        if type(event) is SilverLost and (silver := self.scene.peek(event.character).silver):
            return "amount", silver
        if isinstance(event, ItemLost | ItemUsed):
            copy = self.scene.peek(event.character).carried(event.item)
            return ("quantity", copy.quantity) if copy and copy.quantity else None
        return None
