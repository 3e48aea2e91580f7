"""Redaction: which parts of each entry an archive withholds. The hashes stay the same."""

import re
from collections.abc import Sequence

from ....domain.errors import Refused
from ....domain.ledger.chain import Link
from ....domain.ledger.entry import Entry
from ....domain.names import did_you_mean, folded
from ....projections.reader import Reader

GM = "gm"
_PERSON = "by:"  # so that someone who signs as GM can be named too
_MOST_ENTRIES_NAMED = 8


class Redaction:
    def __init__(self, reader: Reader, redact: Sequence[str]) -> None:
        names = [name.removeprefix(_PERSON).strip() for name in redact if folded(name) != GM]
        self.reader = reader.as_player() if len(names) < len(redact) else reader
        self._people = {folded(name) for name in names}
        _require_known(reader, names)
        words = "|".join(map(re.escape, names))
        self._mention = re.compile(rf"(?:(?<!\w)|(?<=\\n))(?:{words})(?!\w)", re.IGNORECASE)
        self._mentioned_in: list[str] = []

    def applied_to(self, link: Link, seen: Entry) -> Link:
        """`seen` is the entry as `reader` gives it."""
        reader, number = self.reader, link.number
        gm = reader.player and bool(link.gm) and not reader.journal.indexes.is_disclosed(number, reader.head)
        personal = (gm and seen.secret) or not self._people.isdisjoint(_signed(seen))
        link = link.withholding(gm=gm, personal=personal)
        watching = self._people and len(self._mentioned_in) <= _MOST_ENTRIES_NAMED
        if watching and self._mention.search(link.to_bytes().decode()):
            self._mentioned_in.append(f"#{number}")
        return link

    def notes(self) -> list[str]:
        if not (found := self._mentioned_in):
            return []
        entries = ", ".join(found[:_MOST_ENTRIES_NAMED]) + " and more" * (len(found) > _MOST_ENTRIES_NAMED)
        return [
            f"A redacted name still occurs in {entries}: in someone else's note, or in the game's own text."
        ]


def _signed(entry: Entry) -> dict[str, str]:
    return {folded(name): name for name in (entry.by, entry.via) if name}


def _require_known(reader: Reader, names: Sequence[str]) -> None:
    """A misspelt name would leave in all that was meant to go."""
    missing, known = {folded(name): name for name in names}, dict[str, str]()
    for link in reader.journal.links(1, reader.head) if missing else ():
        if link.personal:
            known.update(_signed(reader.history.entry(link.number)))
            if known.keys() >= missing.keys():
                return
    for person, name in missing.items():
        if person not in known:
            hint = did_you_mean(name, known.values()) or "Give `gm`, or a name as the log has it under `by`."
            raise Refused("not-found", f"No entry is by {name[:200]!r}, so there is nothing to redact.", hint)
