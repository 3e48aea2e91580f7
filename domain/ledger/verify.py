"""Verification: the chain, the seals, every entry against the rules run again, and the streams against both.

It reads the campaign once from its first entry, in memory that does not grow with its length.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_core import from_json, to_json, to_jsonable_python

from ..dice.notation import parse
from ..dice.roll import Roll, WantedRoll
from ..dice.sealed import draw_nonce, seal_of, sealed_faces
from ..errors import Refused
from ..model import Model
from ..progress import Progress, report
from ..ruling import Ruling
from . import deciding
from .calls import parse_call
from .chain import Link, entry_form, entry_in, is_withheld
from .entry import REVEAL, SEAL, START, Entry
from .format import FORMAT, RULES
from .journal import Journal, Moment
from .occasion import Caller, Occasion
from .secrecy import public_entry
from .stream_audit import Flaw, StreamAudit

_RECEIPT = re.compile(r"#?(?:([0-9]{1,10})[:\s]+)?([0-9a-f]{16,64})")
_DECIDED = (
    "ruling", "parts", "open", "secret", "seconds", "session",
    "reach", "restores", "inserted", "retires", "keeps", "amends", "boost", "corrected",
)  # fmt: skip


class RollCounts(Model):
    proven: int  # recomputed from a seed that has been revealed
    sealed: int  # recomputed from a seed that is still secret
    orphaned: int  # drawn from a seed that stayed behind in another ledger
    table: int  # typed in


class Verification(Model):
    valid: bool
    entry: int | None  # the first bad one
    problem: str | None
    head: int
    hash: str  # of the last good entry
    rolls: RollCounts
    receipts: int  # found in the chain
    other_rules: int  # entries from another version of the rules, which this one would rule differently
    withheld: int  # entries that lack their GM's part; from the first of them on, no rule is run again


def verify(
    journal: Journal, receipts: Sequence[str] = (), progress: Progress | None = None, *, player: bool = False
) -> Verification:
    """A `player` is told no cause, which could tell of a secret, and has no hidden roll counted."""
    audit = _Audit(journal, [_receipt(text) for text in receipts], player)
    head, flaws = journal.last_stored(), list[Flaw]()
    try:
        for link in journal.unchecked_links(1, head):
            audit.check(link)
            report(progress, link.number, head)
        audit.finish()
    except Flaw as flaw:
        flaws.append(flaw)
    except Refused as refusal:
        if refusal.code == "unavailable":
            raise
        flaws.append(Flaw(refusal.details.get("entry", audit.moment.head + 1), refusal.message))
    flaws += audit.streams.flaws(audit.moment.head, whole=not flaws)
    first = min(flaws, key=lambda flaw: flaw.entry, default=None)
    return Verification(
        valid=first is None,
        entry=first and first.entry,
        problem=first and (f"Entry {first.entry} does not verify." if player else first.problem),
        head=head,
        hash=audit.moment.hash,
        rolls=audit.roll_counts(),
        receipts=len(receipts) - len(audit.receipts),
        other_rules=audit.other_rules,
        withheld=audit.withheld,
    )


def _receipt(text: str) -> tuple[int | None, str]:
    if not (match := _RECEIPT.fullmatch(text.strip().lower())):
        hint = "Write the entry's number, a colon, and at least 16 digits of its hash."
        raise Refused("invalid", f"{text[:100]!r} is not a receipt.", hint)
    return int(match[1]) if match[1] else None, match[2]


def first_recorded(entry: Entry) -> Iterator[tuple[int, Roll, int]]:
    """Each roll that this entry is the first to record, with its action's number and its position."""
    rulings: dict[int, Ruling] = {entry.entry: entry.ruling} if entry.ruling else {}
    for action, ruling in {**rulings, **(entry.new_rulings if entry.revisions else {})}.items():
        positions: Counter[object] = Counter()
        for roll in ruling.rolls:
            label = (roll.character, roll.name, roll.hidden)
            if roll.entry == entry.entry:
                yield action, roll, positions[label]
            positions[label] += len(roll.sides)


def redrawn(
    seed: bytes, entry: Entry, previous: str, action: int, roll: Roll, position: int
) -> tuple[int, ...]:
    """The faces that a seed gives for one of an entry's `first_recorded` rolls."""
    return sealed_faces(
        seed,
        entry=entry.entry,
        previous=previous,
        action=action,
        character=roll.character,
        name=roll.name,
        sides=roll.sides,
        position=position,
        nonce=draw_nonce(entry.request.get("nonce"), entry.salt, roll.hidden),
    )


class _Audit:
    def __init__(self, journal: Journal, receipts: list[tuple[int | None, str]], player: bool) -> None:
        self.journal = journal
        self.player = player
        self.receipts = receipts
        self.moment = journal.moment(0)
        self.streams = StreamAudit(journal)
        self.drawn: Counter[str] = Counter()  # by seal
        self.revealed: set[str] = set()
        self.typed = self.other_rules = self.withheld = 0

    def check(self, link: Link) -> None:
        moment, number = self.moment, link.number
        if link.hash_after(moment.hash) != link.hash:
            raise Flaw(
                number, f"Entry {number} does not match its hash, or does not follow the one before it."
            )
        self._check_receipts(link)
        whole = entry_in(link)
        if whole.entry != number or (whole.action == START) != (number == 1):
            raise Flaw(number, f"Entry {number} is out of its place.")
        self.withheld += is_withheld(link.gm)
        if is_withheld(link.gm) and not 0 < self.journal.withheld_since <= number:
            raise Flaw(number, f"The GM's part of entry {number} has been removed.")
        self._check_dice(whole)
        self._check_seals(whole)
        entry = self.journal.entry_in(link) if self.withheld else whole
        if not self.withheld:
            self._run_again(link, entry)
        self.streams.expect(entry)
        world = moment.world.fork()
        try:
            world.apply_all(entry.effects)
        except ValueError as error:
            raise Flaw(number, f"The events of entry {number} cannot be applied.") from error
        self.moment = self.journal.after(moment, entry, link.hash, world)

    def _run_again(self, link: Link, entry: Entry) -> None:
        """An entry that other rules made is no flaw where these would rule it differently."""
        try:
            if entry.format == FORMAT:
                _check_public_part(link, entry)
            if entry.action not in (START, SEAL, REVEAL):
                _check_ruling(self.journal, self.moment, entry)
        except Flaw:
            if (entry.rules, entry.format) == (RULES, FORMAT):
                raise
            self.other_rules += 1

    def finish(self) -> None:
        head = self.moment.head
        if head == 0:
            raise Flaw(1, "The campaign has no entries.")
        for number, hash in self.receipts:
            which = f"entry {number}" if number else hash
            raise Flaw(head + 1, f"The receipt for {which} is not in the chain, which ends at entry {head}.")
        self.journal.head()  # which refuses if later entries have been lost

    def _check_receipts(self, link: Link) -> None:
        for receipt in list(self.receipts):
            number, hash = receipt
            if number in (None, link.number) and link.hash.startswith(hash):
                self.receipts.remove(receipt)
            elif number == link.number:
                problem = f"Entry {number} does not match its receipt: it or an earlier entry was rewritten."
                raise Flaw(link.number, problem)

    def _check_dice(self, entry: Entry) -> None:
        number, seal = entry.entry, self.moment.seal or ""
        for action, roll, position in first_recorded(entry):
            possible = len(roll.faces) == len(roll.sides) and parse(roll.expression).sides == roll.sides
            if not (
                possible
                and all(1 <= face <= sides for face, sides in zip(roll.faces, roll.sides, strict=True))
            ):
                raise Flaw(number, f"The {roll.name} roll in entry {number} has faces that its dice do not.")
            counts = not (self.player and roll.hidden)
            if roll.source == "table":
                self.typed += counts
                continue
            self.drawn[seal] += counts
            seed = self.journal.seed(seal)
            if seed and roll.faces != redrawn(seed, entry, self.moment.hash, action, roll, position):
                raise Flaw(
                    number, f"The {roll.name} roll in entry {number} is not what the sealed seed gives."
                )

    def _check_seals(self, entry: Entry) -> None:
        number = entry.entry
        if ("seal" in entry.data) != (entry.action in (START, SEAL, REVEAL)):
            raise Flaw(number, f"Entry {number} should {'not ' * ('seal' in entry.data)}seal a seed.")
        if entry.action in (SEAL, REVEAL) and entry.effects:
            raise Flaw(number, f"Entry {number} only seals a seed, so it can have no events.")
        for seed in seeds_revealed(entry):
            seal = seal_of(seed)
            if seal not in self.drawn or self.journal.seed(seal) is None:
                raise Flaw(number, f"A seed revealed in entry {number} does not match its seal.")
            self.revealed.add(seal)
        if "seal" in entry.data:
            if not isinstance(seal := entry.data["seal"], str) or seal in self.drawn:
                raise Flaw(number, f"Entry {number} seals a seed that was used before.")
            self.drawn[seal] = 0

    def roll_counts(self) -> RollCounts:
        counts = {"proven": 0, "sealed": 0, "orphaned": 0}
        for seal, count in self.drawn.items():
            counts[
                "proven" if seal in self.revealed else "sealed" if self.journal.seed(seal) else "orphaned"
            ] += count
        return RollCounts(**counts, table=self.typed)


def seeds_revealed(entry: Entry) -> list[bytes]:
    try:
        return [bytes.fromhex(seed) for seed in entry.data.get("seeds", ())]
    except (ValueError, TypeError) as error:
        raise Flaw(entry.entry, f"A seed revealed in entry {entry.entry} is not hexadecimal.") from error


def _check_public_part(link: Link, entry: Entry) -> None:
    shown = to_json(public_entry(entry_form(entry)), exclude_none=True)
    if shown != link.public and from_json(shown) != from_json(link.public):
        raise Flaw(
            link.number, f"The public part of entry {link.number} does not tell what the whole entry does."
        )


def _check_ruling(journal: Journal, moment: Moment, entry: Entry) -> None:
    number = entry.entry
    drawn = {
        (action, roll.character, roll.name, roll.hidden, position): roll
        for action, roll, position in first_recorded(entry)
        if roll.source == "ledger"
    }

    def draw(action: int, wanted: WantedRoll) -> tuple[int, ...]:
        roll = drawn.get((action, wanted.character, wanted.name, wanted.hidden, wanted.position))
        if roll is None or roll.sides != wanted.sides:
            raise Flaw(number, f"The rules call for a {wanted.name} roll that entry {number} does not have.")
        return roll.faces

    occasion = Occasion(journal, moment, Caller(player=entry.limited), draw)
    try:
        call = parse_call(journal.shelf.ruleset(moment.world.campaign.packs), deciding.command_in(entry))
        decision = deciding.decide(occasion, call)
    except Refused as refusal:
        if refusal.code == "storage":
            raise
        raise Flaw(number, f"The rules refuse entry {number}: {refusal.message}") from refusal
    again = deciding.entry_of(occasion, entry.action, call.options, decision, {"at": entry.at})
    for field in (*_DECIDED, "revisions"):
        recorded, expected = _decided(entry, field), _decided(again, field)
        if recorded != expected and to_jsonable_python(recorded) != to_jsonable_python(expected):
            raise Flaw(
                number, f"Entry {number} is not what the rules give for its command and dice ({field})."
            )


def _decided(entry: Entry, field: str) -> Any:
    if field == "revisions":  # but not their wording
        return [(revision.entry, revision.standing, revision.ruling) for revision in entry.revisions]
    return getattr(entry, field)
