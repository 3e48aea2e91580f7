"""Which entries are in force once a new correction is counted.

A correction leaves marks on earlier entries: it retires, amends or keeps them. Retiring a correction lifts
its marks, which may bring back others, whose marks then count again.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Any

from .entry import Standing
from .history import History


class Standings:
    """The standings of a history, with one new correction's changes laid over them."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.correction = history.head + 1
        self.retires: list[int] = []
        self.keeps: list[int] = []
        self._changed: dict[int, Standing] = {}

    def copy(self) -> "Standings":
        twin = Standings(self.history)
        twin.retires, twin.keeps, twin._changed = [*self.retires], [*self.keeps], {**self._changed}
        return twin

    def of(self, number: int) -> Standing:
        return self._changed.get(number) or self.history.standing(number)

    def changed(self) -> dict[int, Standing]:
        return {n: now for n, now in sorted(self._changed.items()) if now != self.history.standing(n)}

    def update(self, number: int, **fields: Any) -> None:
        self._changed[number] = self.of(number).model_copy(update=fields)

    def amend(self, number: int) -> None:
        self._mark(number, "amended_by", self.correction, True)

    def keep(self, number: int) -> None:
        self.keeps.append(number)
        self._mark(number, "kept_by", self.correction, True)

    def retire(self, numbers: Iterable[int]) -> None:
        was_in_force: dict[int, bool] = {}
        unsettled: list[int] = []  # latest first, because marks only point backwards

        def mark(number: int, by: int, present: bool) -> None:
            if number not in was_in_force:
                was_in_force[number] = self.of(number).in_force
                heappush(unsettled, -number)
            self._mark(number, "retired_by", by, present)

        for number in numbers:
            self.retires.append(number)
            mark(number, self.correction, True)
        while unsettled:
            number = -heappop(unsettled)
            if (in_force := self.of(number).in_force) == was_in_force[number]:
                continue
            entry = self.history.entry(number)
            for target in entry.retires:
                mark(target, number, in_force)
            for target in entry.keeps:
                self._mark(target, "kept_by", number, in_force)
            if entry.amends:
                self._mark(entry.amends, "amended_by", number, in_force)

    def _mark(self, number: int, field: str, by: int, present: bool) -> None:
        others = {*getattr(self.of(number), field)} - {by}
        self.update(number, **{field: tuple(sorted(others | {by} if present else others))})
