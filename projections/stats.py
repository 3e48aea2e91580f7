"""The dice against what fair ones give, and the campaign's record.

Every face that was ever rolled counts once, undone or not. The record is that of the rulings in force. It all
takes one pass over the entries, in memory that does not grow with them.
"""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args

from pydantic import Field

from ..domain.campaign import day_of
from ..domain.dice.roll import Roll
from ..domain.events.points import OmenSpent
from ..domain.events.wounds import DamageTaken, Died, Healed
from ..domain.ledger.entry import Entry
from ..domain.model import Model
from ..domain.names import folded
from ..domain.progress import Progress, counted
from ..domain.rules.tests import passed
from ..domain.ruling import Result, Ruling
from .fairness import SIGNIFICANCE
from .histograms import DiceTally, Histogram
from .reader import Reader
from .sieve import in_session, mentioning, sifted
from .stats_query import StatsQuery

__all__ = ["Statistics", "StatsQuery", "statistics"]

CREATURES, NOBODY, OTHERS = "(creatures)", "(table)", "(others)"  # no character's id has brackets
_GROUPS = {CREATURES: "Creatures", NOBODY: "The table", OTHERS: "Other characters"}
MOST_ROLLERS = MOST_CAUSES = MOST_DEATHS = 200
_LANDS_ON_THE_ACTOR = ("defend", "take-damage")


class Streak(Model):
    length: int
    first: int = Field(description="The entry that began it.")
    last: int


class Roller(Model):
    """A character, or a group: `(creatures)`, `(table)` for rolls that are nobody's, and `(others)`."""

    id: str
    name: str
    rolls: int
    undone_rolls: int
    tests: dict[Result, int] = Field(description="In force, by result.")
    undone_tests: dict[Result, int]
    streaks: dict[Literal["passed", "failed"], Streak] = Field(description="The longest run of each.")
    damage_dealt: int = Field(description="Before armor.")
    damage_taken: int = Field(description="HP lost.")
    healed: int
    omens_spent: dict[str, int] = Field(description="By pool.")
    deaths: int


class Death(Model):
    entry: int
    character: str
    name: str
    cause: str
    day: int


class Statistics(Model):
    head: int
    partial: bool = Field(description="Secret rolls and creatures' numbers are left out, as for a player.")
    rolls: int
    undone_rolls: int = Field(description="Of those, how many no ruling in force uses.")
    faces: int
    faces_left_out: int = Field(description="In no histogram: d1s, and dice beyond 40 unusual sizes.")
    dice: tuple[Histogram, ...]
    comparisons: int = Field(description="How many histograms had enough faces to be tested.")
    significance: float = Field(description="A die is `suspect` below this `p_corrected`.")
    rollers: tuple[Roller, ...]
    deaths: tuple[Death, ...] = Field(description="The latest 200 of characters and companions.")
    causes_of_death: dict[str, int] = Field(description="Of characters and companions, commonest first.")
    creatures_slain_by: dict[str, int]


@dataclass(slots=True)
class _Record:
    name: str
    counts: Counter[str] = field(default_factory=Counter[str])
    tests: Counter[Result] = field(default_factory=Counter[Result])
    undone_tests: Counter[Result] = field(default_factory=Counter[Result])
    omens: Counter[str] = field(default_factory=Counter[str])
    longest: dict[bool, tuple[int, int, int]] = field(default_factory=dict[bool, tuple[int, int, int]])
    run: tuple[bool | None, int, int] = (None, 0, 0)  # whether it is of passes, its length, its first entry

    def tested(self, result: Result, entry: int) -> None:
        self.tests[result] += 1
        kind, (going, length, first) = passed(result), self.run
        _, length, first = self.run = (kind, length + 1, first) if going == kind else (kind, 1, entry)
        if length > self.longest.get(kind, (0,))[0]:
            self.longest[kind] = (length, first, entry)

    def roller(self, id: str) -> Roller:
        totals = ("rolls", "undone_rolls", "damage_dealt", "damage_taken", "healed", "deaths")
        return Roller(
            id=id,
            name=self.name,
            tests={result: self.tests[result] for result in get_args(Result)},
            undone_tests={result: self.undone_tests[result] for result in get_args(Result)},
            streaks={
                "passed" if kind else "failed": Streak(length=length, first=first, last=last)
                for kind, (length, first, last) in self.longest.items()
                if id not in _GROUPS
            },
            omens_spent=dict(self.omens),
            **{name: self.counts[name] for name in totals},
        )


def statistics(
    reader: Reader, query: StatsQuery | None = None, progress: Progress | None = None
) -> Statistics:
    tally = _Tally(reader, query or StatsQuery())
    sieves = [mentioning(tally.only)] if tally.only else []
    if tally.query.session is not None:
        sieves.append(in_session(tally.query.session))
    for entry in sifted(reader.history, counted(reader.head, progress), sieves):
        tally.add(entry)
    return tally.result()


def every_roll(rulings: list[Ruling]) -> Iterator[tuple[Roll, Ruling]]:
    """Each roll of one action once, with the first of these rulings to have it."""
    if len(rulings) == 1:
        yield from ((roll, rulings[0]) for roll in rulings[0].rolls)
        return
    counted: Counter[object] = Counter()
    for ruling in rulings:
        here: Counter[object] = Counter()
        for roll in ruling.rolls:
            same = (roll.entry, roll.name, roll.sides, roll.faces)  # an amend may hand it to someone else
            here[same] += 1
            if here[same] > counted[same]:
                counted[same] += 1
                yield roll, ruling


class _Tally:
    def __init__(self, reader: Reader, query: StatsQuery) -> None:
        self.reader, self.query = reader, query
        self.only = query.character and reader.find(query.character)
        self.person = query.by and folded(query.by)
        self.dice = DiceTally(query.sides)
        self.records: dict[str, _Record] = {}
        self.deaths: deque[Death] = deque(maxlen=MOST_DEATHS)
        self.causes: Counter[str] = Counter()
        self.slain_by: Counter[str] = Counter()

    def add(self, entry: Entry) -> None:
        history, number = self.reader.history, entry.entry
        standing = history.standing(number)
        if not entry.ruling or standing.continued_in or not self._wanted(entry):
            return
        present = history.ruling(number, standing)
        rulings = [present, *history.rulings(number)] if history.changes(number) else [present]
        for roll, ruling in every_roll(rulings):
            self._roll(roll, ruling, undone=ruling is not present or not standing.in_force)
        for test in present.tests:
            if record := self._record(test.character, present):
                if standing.in_force:
                    record.tested(test.result, number)
                else:
                    record.undone_tests[test.result] += 1
        if standing.in_force:
            self._events(entry, present)
            self._reported_damage(present)

    def _wanted(self, entry: Entry) -> bool:
        if self.query.session not in (None, self.reader.history.clock(entry)[1]):
            return False
        return not self.person or self.person in (folded(entry.by or ""), folded(entry.via or ""))

    def _roller(self, id: str | None, ruling: Ruling) -> str | None:
        """Whose row a character's numbers go in, or None where the query leaves them out."""
        if self.only:
            return id if id == self.only else None
        if id is None:
            return NOBODY
        if id in ruling.creatures or id not in ruling.cast:
            return CREATURES
        return id if id in self.records or len(self.records) < MOST_ROLLERS else OTHERS

    def _record(self, id: str | None, ruling: Ruling) -> _Record | None:
        if (roller := self._roller(id, ruling)) is None:
            return None
        if (record := self.records.get(roller)) is None:
            record = self.records[roller] = _Record(_GROUPS.get(roller, roller))
        record.name = ruling.cast.get(roller, record.name)
        return record

    def _roll(self, roll: Roll, ruling: Ruling, *, undone: bool) -> None:
        query, roller = self.query, self._roller(roll.character, ruling)
        if query.source not in (None, roll.source) or (query.sides and query.sides not in roll.sides):
            return
        if roller and (record := self._record(roll.character, ruling)):
            record.counts["rolls"] += 1
            record.counts["undone_rolls"] += undone
            self.dice.add(roller, roll, undone=undone)

    def _count(self, id: str, ruling: Ruling, what: str, amount: int) -> bool:
        if record := self._record(id, ruling):
            record.counts[what] += amount
        return record is not None

    def _events(self, entry: Entry, ruling: Ruling) -> None:
        for event in ruling.events:
            if type(event) is DamageTaken:
                self._count(event.character, ruling, "damage_taken", event.lost)
                if event.by:
                    self._count(event.by, ruling, "damage_dealt", event.damage)
            elif type(event) is Healed:
                self._count(event.character, ruling, "healed", event.gained)
            elif type(event) is OmenSpent and (record := self._record(event.character, ruling)):
                record.omens[event.pool] += 1
            elif type(event) is Died and self._count(event.character, ruling, "deaths", 1):
                self._death(entry, event, ruling)

    def _reported_damage(self, ruling: Ruling) -> None:
        """A blow that landed on no sheet that the reader sees: it had no target, or a creature took it."""
        actor, damage = ruling.command.get("character"), ruling.data.get("damage")
        if not (actor and isinstance(damage, int)) or ruling.command["action"] in _LANDS_ON_THE_ACTOR:
            return
        blows = [event for event in ruling.events if type(event) is DamageTaken]
        if not any(actor == (blow.by or blow.character) for blow in blows):
            self._count(actor, ruling, "damage_dealt", damage)

    def _death(self, entry: Entry, event: Died, ruling: Ruling) -> None:
        id, creature = event.character, event.character in ruling.creatures
        causes = self.slain_by if creature else self.causes
        causes[event.cause if event.cause in causes or len(causes) < MOST_CAUSES else OTHERS] += 1
        if not creature:
            name, day = ruling.cast.get(id, id), day_of(self.reader.history.clock(entry)[0])
            self.deaths.append(Death(entry=entry.entry, character=id, name=name, cause=event.cause, day=day))

    def result(self) -> Statistics:
        histograms, comparisons = self.dice.histograms()
        ids = sorted(self.records, key=lambda id: id in _GROUPS)
        rollers = tuple(self.records[id].roller(id) for id in ids)
        return Statistics(
            head=self.reader.head,
            partial=self.reader.player,
            rolls=sum(roller.rolls for roller in rollers),
            undone_rolls=sum(roller.undone_rolls for roller in rollers),
            faces=self.dice.faces,
            faces_left_out=self.dice.left_out,
            dice=histograms,
            comparisons=comparisons,
            significance=SIGNIFICANCE,
            rollers=rollers,
            deaths=tuple(self.deaths),
            causes_of_death=dict(self.causes.most_common()),
            creatures_slain_by=dict(self.slain_by.most_common()),
        )
