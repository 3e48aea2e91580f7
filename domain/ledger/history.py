"""A campaign's entries and their standings as of one head, read on demand through a bounded cache."""

from collections.abc import Iterator

from ..errors import Refused
from ..ruling import Ruling
from .chain import GENESIS, Link, unreadable
from .entry import UNTOUCHED, Entry, Standing
from .journal import Journal

Place = tuple[float, ...]
_PAGE = 32
_MOST_CACHED = 2048


class History:
    def __init__(self, journal: Journal, head: int) -> None:
        self.journal = journal
        self.head = head
        self._unchecked: dict[int, Link] = {}
        self._links: dict[int, Link] = {}
        self._entries: dict[int, Entry] = {}
        self._standings: dict[int, dict[int, list[tuple[int, Standing]]]] = {}

    def require(self, number: int) -> int:
        if not 1 <= number <= self.head:
            raise Refused("not-found", f"There is no entry {number}.", f"The last one is {self.head}.")
        return number

    def link(self, number: int) -> Link:
        """Pages are read whole, and only what is asked for is checked against its hash."""
        if (link := self._links.get(number)) is None:
            stored = self._unchecked
            if number not in stored or (number > 1 and number - 1 not in stored):
                if len(stored) > _MOST_CACHED:
                    stored.clear()
                    self._links.clear()
                first = self.require(number) - (number - 1) % _PAGE
                page = self.journal.unchecked_links(max(first - 1, 1), min(first + _PAGE - 1, self.head))
                stored.update((link.number, link) for link in page)
            previous = stored[number - 1].hash if number > 1 else GENESIS
            link = self._links[number] = stored[number].checked(previous)
        return link

    def entry(self, number: int) -> Entry:
        if (entry := self._entries.get(number)) is None:
            if len(self._entries) > _MOST_CACHED:
                self._entries.clear()
            entry = self._entries[number] = self._read(self.link(number))
        return entry

    def _read(self, link: Link) -> Entry:
        return self.journal.entry_in(link)

    def backwards(self) -> Iterator[Entry]:
        return map(self.entry, range(self.head, 0, -1))

    def unwound(self) -> Iterator[Entry]:
        """Backwards, but leaping over what the latest undos and rewinds left out of force."""
        number, leaping = self.head, True
        while number:
            entry = self.entry(number)
            if leaping and entry.restores:
                number = entry.restores
                continue
            yield entry
            number, leaping = number - 1, leaping and not entry.reach

    def timeline(self, start: int, earliest: int = 0) -> tuple[int, list[tuple[Place, int]]]:
        """The actions from `start` on, in their places.

        The start moves back past any correction that reaches behind it, and is given too. Once it is before
        `earliest` the search stops, and the list is incomplete.
        """
        timeline: list[tuple[Place, int]] = []
        for entry in self.backwards():
            if not earliest <= start <= entry.entry:
                break
            start = min(start, entry.reach or start)
            if entry.takes_effect:
                timeline.append((entry.place, entry.entry))
        return start, sorted(timeline)

    def clock(self, entry: Entry) -> tuple[int, int]:
        """The game's seconds and the session after an entry, in the corrected past."""
        return self.standing(entry.entry).clock or (entry.seconds, entry.session)

    def changes(self, number: int) -> list[tuple[int, Standing]]:
        """Each change in an entry's standing, with the entry that made it."""
        page = number // _PAGE
        if page not in self._standings:
            if len(self._standings) > _MOST_CACHED:
                self._standings.clear()
            self._standings[page] = self.journal.indexes.standings(
                page * _PAGE, (page + 1) * _PAGE - 1, self.head
            )
        return self._standings[page].get(number, [])

    def standing(self, number: int, at: int | None = None) -> Standing:
        for by, standing in reversed(self.changes(number)):
            if at is None or by <= at:
                return standing
        return UNTOUCHED

    def whole(self, number: int) -> Entry:
        """The entry that stands for `number`: for any part of a paused action, its latest."""
        return self.entry(self.standing(self.require(number)).continued_in or number)

    def undone_by(self, entry: Entry) -> tuple[int, ...]:
        """The corrections that took an entry back, or the action that it belongs to or changed."""
        own = self.standing(self.standing(entry.entry).continued_in or entry.entry).retired_by
        return own or (self.standing(entry.amends).retired_by if entry.amends else ())

    def ruling(self, number: int, standing: Standing | None = None) -> Ruling:
        """What an action says now, or said under `standing`."""
        ruled_in = (standing or self.standing(number)).ruled_in
        ruling = self.entry(ruled_in).new_rulings.get(number) if ruled_in else self.entry(number).ruling
        if ruling is None:
            raise unreadable(ruled_in or number)
        return ruling

    def has_players_dice(self, number: int) -> bool:
        """Whether a player typed faces for an action, in any of its parts."""
        parts = map(self.entry, (*self.entry(number).parts, number))
        return any(part.limited and "dice" in part.request for part in parts)

    def rulings(self, number: int) -> list[Ruling]:
        """Every ruling that an action has had, oldest first."""
        new = [standing for by, standing in self.changes(number) if standing.ruled_in == by]
        return [self.ruling(number, standing) for standing in (UNTOUCHED, *new)]
