"""Writing an archive: a campaign up to one head, as the bytes that were hashed, less what is redacted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ....domain.dice.sealed import seal_of
from ....domain.errors import Refused
from ....domain.ledger.chain import GENESIS, Link
from ....domain.ledger.copying import pieces
from ....domain.ledger.entry import Entry
from ....domain.ledger.shelf import hash_of
from ....domain.ledger.verify import first_recorded, seeds_revealed
from ....domain.progress import Progress, report
from ....projections.outcome import Outcome, outcome_fields
from ....projections.reader import Reader
from ...game import Game
from .lines import MAX_LINE, NAME, VERSION, End, EntryLine, Header, PackLine
from .redaction import Redaction


class ArchiveWriter:
    def __init__(self, game: Game, reader: Reader, redact: Sequence[str]) -> None:
        self._game = game
        self._redaction = Redaction(reader, redact)
        self._reader = self._redaction.reader
        self._unrevealed: Counter[str] = Counter()  # drawn rolls, by seal
        self._seal = ""

    def lines(self, progress: Progress | None) -> Iterator[bytes]:
        head, last = self._reader.head, GENESIS
        yield Header(format=NAME, version=VERSION, campaign=self._game.name, entries=head).to_bytes()
        for piece in pieces(self._reader.journal, 1, head):
            if not isinstance(piece, Link):
                yield PackLine(hash=hash_of(piece), content=piece.decode()).to_bytes()
                continue
            yield self._entry_line(piece)
            last = piece.hash
            report(progress, piece.number, head)
        yield End(entries=head, hash=last).to_bytes()

    def _entry_line(self, link: Link) -> bytes:
        entry = self._reader.history.entry(link.number)
        self._count_dice(entry)
        text = Outcome.trusted(outcome_fields(self._reader, entry, link.hash)).text
        line = EntryLine.of(self._redaction.applied_to(link, entry), text).to_bytes()
        if len(line) > MAX_LINE:
            message = (
                f"Entry {link.number} is longer than the {MAX_LINE:,} characters that an archive allows."
            )
            raise Refused("too-large", message, "Keep a copy of the ledger itself.", entry=link.number)
        return line

    def _count_dice(self, entry: Entry) -> None:
        self._unrevealed[self._seal] += sum(roll.source == "ledger" for _, roll, _ in first_recorded(entry))
        for seed in seeds_revealed(entry):
            del self._unrevealed[seal_of(seed)]
        self._seal = entry.data.get("seal", self._seal)

    def sealed(self) -> int:
        """Of the rolls written, those that a `reveal` in this ledger would prove."""
        return sum(count for seal, count in self._unrevealed.items() if self._reader.journal.seed(seal))

    def notes(self) -> list[str]:
        notes = self._redaction.notes()
        if count := self.sealed():
            notes.append(
                f"{count:,} {'roll is' if count == 1 else 'rolls are'} still sealed, and the seed stays in "
                "this ledger. That is fine for a backup. To move the campaign, `reveal` and export again."
            )
        return notes
