"""The log: entries as they now read, with what was undone or ruled again, filtered and paged."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from ..domain.campaign import SECONDS_A_DAY, day_of
from ..domain.errors import Refused
from ..domain.events import event_types
from ..domain.ledger.entry import PERMANENT, Entry
from ..domain.ledger.history import History
from ..domain.ledger.secrecy import SECRET
from ..domain.model import Model, Name
from ..domain.names import did_you_mean, folded
from ..domain.rules import all_actions
from ..domain.ruling import Ruling
from ..domain.world import subject
from .narration import narrate_ruling
from .outcome import Outcome, outcome_fields
from .reader import Reader
from .sieve import Sieve, in_session, mentioning, on_day, sifted

Position = Annotated[int, Field(ge=0, lt=2**31)]


class LogQuery(Model):
    """A page of entries, oldest first: the latest that match, or with `after` the earliest."""

    character: Name | None = Field(default=None, description="Entries that involve this character.")
    action: Name | None = Field(default=None, description="Entries of this action.")
    event: Name | None = Field(default=None, description="Entries with an event of this type.")
    by: Name | None = Field(default=None, description="Entries by this person.")
    ref: Name | None = Field(
        default=None, description="Entries with this in their `refs`: VALUE or KEY=VALUE."
    )
    session: Position | None = Field(default=None, description="Entries of this evening of play.")
    day: Position | None = Field(default=None, description="Entries of this game day.")
    since: datetime | None = Field(
        default=None, description="Entries played from this time on (UTC if unsaid)."
    )
    until: datetime | None = Field(default=None, description="Entries played before this time.")
    text: Name | None = Field(default=None, description="Entries whose text or note has these words.")
    undone: bool | None = Field(default=None, description="Only undone entries, or only those in force.")
    after: Position | None = Field(default=None, description="Page forwards from this entry; 0 is the start.")
    before: Position | None = Field(default=None, description="Page backwards from this entry.")
    limit: int = Field(default=100, ge=1, le=1000, description="How many entries at most.")


class Mark(Model):
    """A correction that touched an entry: who made it, and why."""

    entry: int
    action: str
    by: str | None
    note: str | None


class LogLine(Outcome):
    undone: bool
    undone_by: tuple[Mark, ...]
    ruled_again_by: Mark | None
    kept: bool = Field(description="Its first ruling was let stand, although the past before it changed.")
    first_text: str | None = Field(description="Its first ruling, where it has been ruled again.")
    continued_in: int | None = Field(description="For part of a paused action: that action's latest entry.")


def _mark(history: History, number: int) -> Mark:
    entry = history.entry(number)
    return Mark(entry=number, action=entry.action, by=entry.by, note=entry.note)


def line_of(reader: Reader, entry: Entry) -> LogLine:
    history = reader.history
    standing, undone_by = history.standing(entry.entry), history.undone_by(entry)
    again = history.ruling(entry.entry) if standing.ruled_in else None
    fields = outcome_fields(reader, entry, history.link(entry.entry).hash, again)
    fields.update(
        undone=bool(undone_by),
        undone_by=tuple(_mark(history, number) for number in undone_by),
        ruled_again_by=_mark(history, standing.ruled_in) if again else None,
        kept=bool(standing.kept_since),
        first_text=narrate_ruling(entry.ruling) if again and entry.ruling else None,
        continued_in=standing.continued_in or None,
    )
    if standing.clock:
        seconds, fields["session"] = standing.clock
        fields.update(day=day_of(seconds), minutes=seconds % SECONDS_A_DAY // 60)
    return LogLine.trusted(fields)


def lines(reader: Reader, first: int = 1) -> Iterator[LogLine]:
    """Every entry from `first` on, in memory that does not grow with the campaign."""
    history = reader.history
    return (line_of(reader, history.entry(number)) for number in range(first, reader.head + 1))


def log(reader: Reader, query: LogQuery) -> list[LogLine]:
    tests, sieves = _tests(reader, query)
    numbers = range(
        (query.after or 0) + 1,
        reader.head + 1 if query.before is None else min(query.before, reader.head + 1),
    )
    entries = sifted(reader.history, reversed(numbers) if query.after is None else numbers, sieves)
    found = (line_of(reader, entry) for entry in entries if all(test(entry) for test in tests))
    if words := query.text and folded(query.text):
        found = (
            line
            for line in found
            if words in folded(f"{line.text} {line.first_text or ''} {line.note or ''}")
        )
    page = sorted(islice(found, query.limit), key=lambda line: line.entry)
    if query.action and not page:  # only then, as a pack that was dropped may have had this action
        known = {*PERMANENT, SECRET, *(action.name for action in all_actions(reader.rules(reader.world())))}
        if folded(query.action) not in known and (hint := did_you_mean(query.action, sorted(known))):
            raise Refused("not-found", f"There is no action called {query.action!r}.", hint)
    return page


def _tests(reader: Reader, query: LogQuery) -> tuple[list[Callable[[Entry], bool]], list[Sieve]]:
    history = reader.history

    def ruling(entry: Entry) -> Ruling | None:
        return history.ruling(entry.entry) if entry.ruling else entry.new_rulings.get(entry.amends)

    def involves(entry: Entry, id: str) -> bool:
        now = ruling(entry)
        acted = now is not None and id in now.cast and id not in now.watched
        touched = now is not None and (id == now.command.get("character") or id in map(subject, now.events))
        whole_table = now is not None and "character" not in now.command
        return touched or (acted and not whole_table) or id in entry.cast

    def has_event(entry: Entry, kind: str) -> bool:
        events = (*(now.events if (now := ruling(entry)) else ()), *entry.corrected)
        return any(event.type == kind for event in events)

    def is_action(entry: Entry, action: str) -> bool:
        return entry.action == action or bool(entry.ruling and entry.ruling.command["action"] == action)

    tests: list[Callable[[Entry], bool]] = []
    sieves: list[Sieve] = []
    if query.character:
        id = _character(reader, query.character)
        tests.append(lambda entry: involves(entry, id))
        sieves.append(mentioning(id))
    if action := query.action and folded(query.action):
        tests.append(lambda entry: is_action(entry, action))
        sieves.append(mentioning(action))
    if kind := query.event and _event_type(query.event):
        tests.append(lambda entry: has_event(entry, kind))
        sieves.append(mentioning(kind))
    if person := query.by and folded(query.by):
        tests.append(lambda entry: person in (folded(entry.by or ""), folded(entry.via or "")))
    if query.ref:
        tests.append(lambda entry: query.ref in _refs(entry.refs))
        sieves += mentioning('"refs"'), mentioning(query.ref.rpartition("=")[2])
    if query.session is not None:
        tests.append(lambda entry: history.clock(entry)[1] == query.session)
        sieves.append(in_session(query.session))
    if query.day is not None:
        tests.append(lambda entry: day_of(history.clock(entry)[0]) == query.day)
        sieves.append(on_day(query.day))
    if since := query.since and _in_utc(query.since):
        tests.append(lambda entry: played_at(entry) >= since)
    if until := query.until and _in_utc(query.until):
        tests.append(lambda entry: played_at(entry) < until)
    if query.undone is not None:
        tests.append(lambda entry: bool(history.undone_by(entry)) == query.undone)
    return tests, sieves


def _character(reader: Reader, name: str) -> str:
    try:
        return reader.find(name)
    except Refused:
        if reader.player or not reader.journal.was_used(folded(name)):
            raise
        return folded(name)  # their creation was undone, and the log still has it


def _event_type(name: str) -> str:
    types = event_types()
    for each in types:
        if each.lower() == folded(name).replace("-", ""):
            return each
    raise Refused("not-found", f"There is no event called {name!r}.", did_you_mean(name, types))


def _refs(refs: Any) -> list[str]:
    if isinstance(refs, dict):
        return [text for key, value in refs.items() for text in (str(value), f"{key}={value}")]  # pyright: ignore
    return [str(value) for value in refs or ()]


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError:  # its offset takes it past the year 1 or 9999
        return time.replace(tzinfo=UTC)


def played_at(entry: Entry) -> datetime:
    return _in_utc(datetime.fromisoformat(entry.played_at or entry.at))
