"""A campaign's indexes: standings, request keys, seals and disclosures. Each row follows from one entry."""

from hashlib import sha256
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from . import spares
from .entry import DISCLOSE, Entry, Standing
from .store import Row

if TYPE_CHECKING:
    from .journal import Journal

_NUMBER_BITS = 31
_MOST_ENTRIES_CACHED = 64


class Indexes:
    def __init__(self, journal: "Journal") -> None:
        self._journal = journal
        self._standings = f"{journal.id}/standings"
        self._seals = f"{journal.id}/seals"
        self._disclosed = f"{journal.id}/disclosed"
        self.streams = (self._standings, self._seals, self._disclosed)  # each key has one of its own too
        self._rows_by_entry: dict[int, set[Row]] = {}

    def rows_of(self, entry: Entry) -> list[Row]:
        number = entry.entry
        rows: list[Row] = []
        for revision in entry.revisions:
            standing = revision.standing.model_dump_json(exclude_defaults=True).encode()
            rows.append(Row(self._standings, (revision.entry << _NUMBER_BITS) | number, "Standing", standing))
        if entry.key:
            rows.append(Row(self._key_stream(entry.via or entry.by, entry.key), number, "Key", b""))
        if "seal" in entry.data:
            rows.append(Row(self._seals, number, entry.action, str(entry.data["seal"]).encode()))
        if entry.action == DISCLOSE:
            rows.append(Row(self._disclosed, entry.request["entry"], "Disclosed", b"%d" % number))
        return rows

    def entry_of(self, row: Row) -> int:
        """The entry that a row claims to come from, or 0."""
        if row.originator_id == self._disclosed:
            return int(row.state) if row.state.isdigit() else 0
        return row.originator_version % (1 << _NUMBER_BITS)

    def standings(self, first: int, last: int, at: int) -> dict[int, list[tuple[int, Standing]]]:
        """Every change up to entry `at` in the standing of entries `first` to `last`, with who made it."""
        changes: dict[int, list[tuple[int, Standing]]] = {}
        low, high = first << _NUMBER_BITS, ((last + 1) << _NUMBER_BITS) - 1
        for row in self._read(self._standings, gt=low, lte=high):
            number, by = divmod(row.originator_version, 1 << _NUMBER_BITS)
            if by <= at:
                changes.setdefault(number, []).append((by, Standing.model_validate_json(row.state)))
        return changes

    def seals(self, at: int) -> list[Row]:
        return self._read(self._seals, lte=at)

    def next_seal(self, after: int, at: int) -> Row | None:
        return next(iter(self._read(self._seals, gt=after, lte=at, limit=1)), None)

    def seal(self, at: int) -> str:
        """The seal in use after an entry."""
        rows = self._read(self._seals, lte=at, desc=True, limit=1)
        return rows[0].state.decode() if rows else ""

    def is_disclosed(self, number: int, at: int) -> bool:
        return any(int(row.state) <= at for row in self._read(self._disclosed, gt=number - 1, lte=number))

    def unseen(self, secrets: dict[str, int], at: int) -> tuple[str, ...]:
        """Of creatures and the secret entries that brought them in, those not disclosed yet."""
        return tuple(id for id, entry in secrets.items() if entry and not self.is_disclosed(entry, at))

    def entry_with_key(self, actor: str | None, key: str) -> int | None:
        rows = self._read(self._key_stream(actor, key))
        return rows[-1].originator_version if rows else None

    def _key_stream(self, actor: str | None, key: str) -> str:
        return f"{self._journal.id}/key/{sha256(to_json((actor, key))).hexdigest()[:32]}"

    def _read(self, stream: str, **bounds: Any) -> list[Row]:
        journal = self._journal
        return spares.look_up(journal.store, stream, self._is_true, journal.marked_end, **bounds)

    def _is_true(self, row: Row) -> bool:
        journal, number = self._journal, self.entry_of(row)
        if (rows := self._rows_by_entry.get(number)) is None:
            if not 1 <= number <= journal.head():
                return False
            if len(self._rows_by_entry) > _MOST_ENTRIES_CACHED:
                self._rows_by_entry.clear()
            rows = self._rows_by_entry[number] = {*self.rows_of(journal.entry_in(journal.link(number)))}
        return row in rows
