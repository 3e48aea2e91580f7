"""What is counted on a sheet: luck, power uses, counters, limited uses and follow-ups."""

from typing import Literal

from ..character import POWERS, Character, FollowUp, Status, Tally
from ..pack.content import Period
from ..pack.values import about
from .base import CharacterEvent

_MOST_OWED = 100


def _add(who: Character, id: str, points: int) -> None:
    pool = who.pool(id)
    who.set_pool(id, pool.current + points, pool.max)


class OmenSpent(CharacterEvent):
    """A point of luck was spent, from whichever pool."""

    type: Literal["OmenSpent"] = "OmenSpent"
    pool: str
    use: str

    def apply(self, who: Character) -> None:
        _add(who, self.pool, -1)

    def fits(self, who: Character) -> bool:
        return who.pool(self.pool).current > 0


class PowerSpent(CharacterEvent):
    """One of the day's power uses went on a scroll."""

    type: Literal["PowerSpent"] = "PowerSpent"
    name: str = about("The scroll's.")

    def apply(self, who: Character) -> None:
        _add(who, POWERS, -1)

    def fits(self, who: Character) -> bool:
        return who.powers.current > 0


class PoolRenewed(CharacterEvent):
    """A pool, or `powers`, got a new total and is full."""

    type: Literal["PoolRenewed"] = "PoolRenewed"
    pool: str
    total: int

    def apply(self, who: Character) -> None:
        who.set_pool(self.pool, self.total, self.total)


class PoolChanged(CharacterEvent):
    """Points of a pool, or of `powers`, were given back or drained, within today's total."""

    type: Literal["PoolChanged"] = "PoolChanged"
    pool: str
    change: int

    def apply(self, who: Character) -> None:
        _add(who, self.pool, self.change)


class PoolRemoved(CharacterEvent):
    """The campaign's packs no longer have this pool."""

    type: Literal["PoolRemoved"] = "PoolRemoved"
    pool: str

    def apply(self, who: Character) -> None:
        who.pools = {id: pool for id, pool in who.pools.items() if id != self.pool}


class CounterChanged(CharacterEvent):
    """One of a pack's counters rose or fell."""

    type: Literal["CounterChanged"] = "CounterChanged"
    counter: str
    name: str
    change: int
    max: int

    def apply(self, who: Character) -> None:
        value = who.counters.get(self.counter, 0) + self.change
        who.counters = {**who.counters, self.counter: max(0, min(self.max, value))}

    def fits(self, who: Character) -> bool:
        return who.exists and who.counters.get(self.counter, 0) + self.change >= 0


class UseCounted(CharacterEvent):
    """Something that is limited by the day or the fight was done."""

    type: Literal["UseCounted"] = "UseCounted"
    limit: str = about("The action's or the item's id.")
    used: int = about("So far.")
    of: int
    per: Period

    def apply(self, who: Character) -> None:
        used = who.tallies[self.limit].used + 1 if self.limit in who.tallies else 1
        who.tallies = {**who.tallies, self.limit: Tally(used=min(used, self.of), of=self.of, per=self.per)}

    def fits(self, who: Character) -> bool:
        return who.exists and (self.limit not in who.tallies or who.tallies[self.limit].used < self.of)


class UsesRenewed(CharacterEvent):
    """Everything limited by the day, or by the fight, can be done again."""

    type: Literal["UsesRenewed"] = "UsesRenewed"
    per: Period

    def apply(self, who: Character) -> None:
        who.tallies = {id: tally for id, tally in who.tallies.items() if tally.per != self.per}


class FollowUpOffered(CharacterEvent):
    """The rules called for another action."""

    type: Literal["FollowUpOffered"] = "FollowUpOffered"
    action: str
    status: Status | None = about("It lapses once the character's status is another.", None)
    pool: str | None = about("The pool whose spending set it off.", None)

    def apply(self, who: Character) -> None:
        same = [each for each in who.follow_ups if (each.action, each.pool) == (self.action, self.pool)]
        count = min(_MOST_OWED, same[0].count + 1) if same and not self.status else 1
        offered = FollowUp(action=self.action, status=self.status, pool=self.pool, count=count)
        who.follow_ups = (*(each for each in who.follow_ups if each not in same), offered)

    def fits(self, who: Character) -> bool:
        return who.exists and self.status in (None, who.status)


class FollowUpClosed(CharacterEvent):
    """A follow-up was taken or dismissed."""

    type: Literal["FollowUpClosed"] = "FollowUpClosed"
    action: str

    def apply(self, who: Character) -> None:
        who.follow_ups = tuple(each for each in who.follow_ups if each.action != self.action)

    def fits(self, who: Character) -> bool:
        return who.owes(self.action)
