"""The part of verification that checks what is derived from the entries: streams, indexes and snapshots."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..campaign import Campaign
from ..character import Character
from ..errors import REBUILD_INTO, Refused
from ..world import subject
from . import cache, streams
from .entry import Entry
from .journal import Journal
from .store import CACHE, EVENTS, Row

_ROWS_CHECKED_AT_ONCE = 2000


class Flaw(Exception):
    def __init__(self, entry: int, problem: str) -> None:
        self.entry, self.problem = entry, problem


class StreamAudit:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.aggregates: dict[str, str | None] = {journal.stream(None): None}
        self._counts: Counter[str] = Counter()
        self._expected: list[tuple[int, Row]] = []
        self._found: list[Flaw] = []

    def expect(self, entry: Entry) -> None:
        self.aggregates.update((self.journal.stream(id), id) for id in map(subject, entry.effects))
        self._expected += [(entry.entry, row) for row in self._derived(entry)]
        if len(self._expected) > _ROWS_CHECKED_AT_ONCE:
            self._check_expected()

    def _derived(self, entry: Entry) -> list[Row]:
        return [*self.journal.event_rows(entry), *self.journal.indexes.rows_of(entry)]

    def flaws(self, last: int, *, whole: bool) -> list[Flaw]:
        """What is wrong up to entry `last`. If that was the `whole` campaign, nothing may lie beyond it."""
        journal = self.journal
        self._check_expected()
        for stream in (*self.aggregates, *journal.indexes.streams):
            try:
                self._check_for_extra_rows(stream, last, whole)
                if stream in self.aggregates:
                    self._check_snapshots(stream, last)
            except Flaw as flaw:
                self._found.append(flaw)
            except Refused as refusal:
                self._found.append(Flaw(refusal.details.get("entry", last), refusal.message))
        return self._found

    def _check_expected(self) -> None:
        by_stream: dict[str, list[tuple[int, Row]]] = {}
        for number, row in self._expected:
            by_stream.setdefault(row.originator_id, []).append((number, row))
        self._expected = []
        for stream, expected in by_stream.items():
            versions = [row.originator_version for _, row in expected]
            wanted = set(versions)
            pages = self.journal.store.pages(EVENTS, stream, gt=min(versions) - 1, lte=max(versions))
            stored = {
                row.originator_version: row
                for page in pages
                for row in page
                if row.originator_version in wanted
            }
            if "/key/" not in stream:
                self._counts[stream] += len(expected)
            for number, row in expected:
                if not self._same(row, stored.get(row.originator_version)):
                    problem = f"A stored {_kind(row)} row is not what entry {number} says."
                    self._found.append(Flaw(number, f"{problem} {REBUILD_INTO}"))
                    break

    def _same(self, row: Row, stored: Row | None) -> bool:
        alike = stored is not None and (row.topic, row.state) == (stored.topic, stored.state)
        if stored is None or alike or row.originator_id not in self.aggregates:
            return alike
        try:
            return streams.events_in([row]) == streams.events_in([stored])  # it may be in an older format
        except Refused:
            return False

    def _numbered(self, stream: str) -> Iterator[tuple[int, Row]]:
        """A stream's rows, each with the entry that it claims to come from."""
        entry_of = streams.entry_of if stream in self.aggregates else self.journal.indexes.entry_of
        return ((entry_of(row), row) for page in self.journal.store.pages(EVENTS, stream) for row in page)

    def _check_for_extra_rows(self, stream: str, last: int, whole: bool) -> None:
        count = latest = 0
        for number, _ in self._numbered(stream):
            count += number <= last
            latest = max(latest, number)
        if count > self._counts[stream]:
            for number, row in self._numbered(stream):
                if number <= last and row.originator_version not in self._versions_from(number, stream):
                    raise Flaw(
                        max(number, 1), f"A stored {_kind(row)} row comes from no entry. {REBUILD_INTO}"
                    )
        if whole and latest > last and latest > self.journal.last_stored():
            raise Flaw(last + 1, f"Events of entry {latest} are stored, but the entries end at {last}.")

    def _versions_from(self, number: int, stream: str) -> set[int]:
        rows = self._derived(self.journal.entry_in(self.journal.link(number))) if number > 0 else []
        return {row.originator_version for row in rows if row.originator_id == stream}

    def _check_snapshots(self, stream: str, last: int) -> None:
        store, id = self.journal.store, self.aggregates[stream]
        state: Any = Campaign() if id is None else Character(id)
        folded_to = -1
        for page in store.pages(CACHE, stream, lte=streams.last_version(last), size=100):
            for row in filter(streams.is_current_snapshot, page):
                streams.fold(store, stream, state, folded_to, row.originator_version)
                folded_to, number = row.originator_version, streams.entry_of(row)
                if streams.state_in(cache.unstamped(row), type(state)) != state:  # pyright: ignore[reportUnknownArgumentType]
                    problem = f"The snapshot of {id or 'the campaign'} at entry {number} is wrong."
                    raise Flaw(number, f"{problem} {cache.REBUILD_CACHE}")


def _kind(row: Row) -> str:
    return row.topic.partition("/")[0][:40]
