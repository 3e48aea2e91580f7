"""One entry in full, for a table that disputes it. The work does not grow with the campaign's length."""

from fractions import Fraction
from typing import Literal

from pydantic import Field

from ..domain.ledger.entry import UNTOUCHED, Entry, Standing
from ..domain.ledger.history import History
from ..domain.model import Model
from ..domain.ruling import Result, Ruling
from ..domain.world import World, subject
from .arithmetic import Sum, sums_of
from .changes import Change, changes_between
from .log import LogLine, Mark, line_of
from .narration import StandingChange, change_made, narrate_ruling
from .odds import odds_of_ruling
from .proofs import CheckedRoll, checked_rolls
from .reader import Reader
from .sheet import Sheet

LOOK_BACK = 100  # entries searched for an earlier try
MOST_REFOLDED = 1000  # entries read to rebuild a corrected past


class State(Model):
    """Which state the sheets going in are from."""

    kind: Literal["played", "corrected"] = Field(
        description="`played`: what the table had after `entry`. `corrected`: the past at this action's "
        "place, as the correction in `entry` left it."
    )
    entry: int
    ruled_on: bool = Field(description="False where the ruling shown was made on another state than this.")
    text: str


class Version(Model):
    """One of the rulings that an action has had."""

    entry: int = Field(description="The entry that made this ruling.")
    current: bool
    result: str | None
    text: str
    rolls: tuple[CheckedRoll, ...]


class Touch(Mark):
    """A correction that changed this entry's standing."""

    change: StandingChange
    because: str | None = Field(description="How the corrected past affected it.")
    undone: bool = Field(description="Whether the correction has itself been undone.")


class Part(Model):
    """One entry of an action that paused."""

    entry: int
    by: str | None
    at: str
    text: str
    receipt: str


class Try(Model):
    """The same roll, made earlier and undone."""

    entry: int
    result: str | None
    text: str
    undone_by: tuple[Mark, ...]


class Explanation(LogLine):
    """A log line with its evidence. Any part of a paused action is explained as its latest entry."""

    rolls: tuple[CheckedRoll, ...]  # pyright: ignore[reportIncompatibleVariableOverride]
    sheets: tuple[Sheet, ...] = Field(description="Everyone involved, going in.")
    state: State
    arithmetic: tuple[Sum, ...]
    odds: dict[Result, Fraction] | None = Field(description="Of its test, with nothing spent after the die.")
    odds_as_answered: dict[Result, Fraction] | None = Field(description="Where its answers change them.")
    receipt: str = Field(description="ENTRY:HASH, which `verify` takes.")
    rulings: tuple[Version, ...] = Field(description="Oldest first, where there has been more than one.")
    corrections: tuple[Touch, ...]
    parts: tuple[Part, ...]
    tried_before: tuple[Try, ...]
    looked_back: int = Field(description="How many earlier entries were searched for `tried_before`.")


def explain(reader: Reader, entry: int) -> Explanation:
    history = reader.history
    whole = history.whole(entry)
    number, line = whole.entry, line_of(reader, whole)
    action = history.entry(whole.amends) if whole.amends in whole.new_rulings else whole
    ruled_in = number if action is not whole else history.standing(number).ruled_in
    standing = Standing(ruled_in=ruled_in)
    ruling = history.ruling(action.entry, standing) if action.ruling else None
    world, state = _going_in(reader, action, ruled_in or number)
    odds = odds_of_ruling(reader, world, action.entry, ruling) if ruling else None
    if ruling and 0 < (kept_in := history.standing(number).kept_since) <= ruled_in:
        made_in = history.standing(number, kept_in - 1).ruled_in or number
        odds = odds_of_ruling(reader, _going_in(reader, action, made_in)[0], number, ruling)
        text = f"{state.text} It was kept, so its rolls stand as #{made_in} judged them."
        state = state.model_copy(update={"ruled_on": False, "text": text})
    cast = [id for id in (ruling or whole).cast if world.character(id).exists and reader.sees(world, id)]
    logged = {name: value for name, value in line if name not in ("rolls", "changes")}
    return Explanation(
        **logged,
        rolls=checked_rolls(reader, action.entry, line.rolls),
        changes=_changes(reader, whole, world, standing if state.kind == "corrected" else UNTOUCHED),
        sheets=tuple(reader.sheet_in(world, id) for id in cast),
        state=state,
        arithmetic=sums_of(ruling) if ruling else (),
        odds=odds[0] if odds else None,
        odds_as_answered=odds[1] if odds and odds[1] != odds[0] else None,
        receipt=_receipt(history, number),
        rulings=_versions(reader, action),
        corrections=_touches(history, number),
        parts=tuple(_part(history, each) for each in (*whole.parts, number)) if whole.parts else (),
        tried_before=_tries(reader, whole, ruling) if ruling and action is whole else (),
        looked_back=min(LOOK_BACK, min((number, *whole.parts)) - 1) if ruling and action is whole else 0,
    )


def _receipt(history: History, number: int) -> str:
    return f"{number}:{history.link(number).hash}"


def _going_in(reader: Reader, action: Entry, ruled_in: int) -> tuple[World, State]:
    """The state on which entry `ruled_in` ruled an action, or failing that what the table had."""
    as_played = ruled_in == action.entry and not action.inserted
    if not as_played and (world := _corrected_past(reader, action, ruled_in)):
        text = f"At its place in the past, as #{ruled_in} corrected it."
        return world, State(kind="corrected", entry=ruled_in, ruled_on=True, text=text)
    last = int(action.place[0]) - 1
    text = f"As the table had them after #{last}." if last else "Before the campaign began."
    if not as_played:
        text += f" The ruling in #{ruled_in} was made on a corrected past, too far back to rebuild here."
    return reader.journal.world(last), State(kind="played", entry=last, ruled_on=as_played, text=text)


def _corrected_past(reader: Reader, action: Entry, correction: int) -> World | None:
    """Fold the rulings that were in force after a correction, up to an action's place. No rule is run."""
    history = History(reader.journal, correction)
    earliest = correction - MOST_REFOLDED
    start, timeline = history.timeline(int(action.place[0]), earliest)
    if start < earliest:
        return None
    world = reader.journal.world(start - 1).fork()
    for place, number in timeline:
        if place < action.place and history.standing(number).in_force:
            world.apply_all(history.ruling(number).events)
    return world


def _changes(reader: Reader, entry: Entry, going_in: World, standing: Standing) -> tuple[Change, ...]:
    """What a ruling did to the sheets going in, or what a correction did to the present."""
    if entry.reach:
        before, after = reader.world(entry.entry - 1), reader.world(entry.entry)
        shown = entry.corrected
    elif entry.takes_effect:
        before, after = going_in, going_in.fork()
        after.apply_all(History(reader.journal, reader.head).ruling(entry.entry, standing).events)
        shown = reader.history.ruling(entry.entry, standing).events
    else:
        return ()
    return tuple(changes_between(reader, before, after, dict.fromkeys(filter(None, map(subject, shown)))))


def _versions(reader: Reader, action: Entry) -> tuple[Version, ...]:
    history, number = reader.history, action.entry
    made_in = [by for by, standing in history.changes(number) if standing.ruled_in == by]
    if not (made_in and action.ruling):
        return ()
    current = history.standing(number).ruled_in or number
    return tuple(
        Version(
            entry=by,
            current=by == current,
            result=ruling.result,
            text=narrate_ruling(ruling),
            rolls=checked_rolls(reader, number, ruling.rolls),
        )
        for by, ruling in zip((number, *made_in), history.rulings(number), strict=True)
    )


def _touches(history: History, number: int) -> tuple[Touch, ...]:
    touches: list[Touch] = []
    for by, _ in history.changes(number):
        correction = history.entry(by)
        revision = next(each for each in correction.revisions if each.entry == number)
        if change := change_made(history, correction, revision):
            touches.append(
                Touch(
                    entry=by,
                    action=correction.action,
                    by=correction.by,
                    note=correction.note,
                    change=change,
                    because=revision.would,
                    undone=bool(history.undone_by(correction)),
                )
            )
    return tuple(touches)


def _part(history: History, number: int) -> Part:
    entry = history.entry(number)
    text = narrate_ruling(history.ruling(number, UNTOUCHED))
    return Part(entry=number, by=entry.by, at=entry.at, text=text, receipt=_receipt(history, number))


def _attempted(ruling: Ruling) -> object:
    """What makes two rolls the same one. Another DR, target or weapon does not make it a different one."""
    return tuple(ruling.command.get(name) for name in ("action", "character", "ability", "expression"))


def _tries(reader: Reader, entry: Entry, ruling: Ruling) -> tuple[Try, ...]:
    history, first = reader.history, min((entry.entry, *entry.parts))
    tries: list[Try] = []
    for number in range(max(1, first - LOOK_BACK), first) if ruling.rolls else ():
        standing = history.standing(number)
        if standing.in_force or standing.continued_in or not history.entry(number).ruling:
            continue
        if (earlier := history.ruling(number)).rolls and _attempted(earlier) == _attempted(ruling):
            line = line_of(reader, history.entry(number))
            tries.append(Try(entry=number, result=line.result, text=line.text, undone_by=line.undone_by))
    return tuple(tries)
