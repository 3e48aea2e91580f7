"""The log cut into chapters: by evening of play, game day and fight. It streams, in the order of recording.

An entry that was undone opens and closes nothing. It stays in the chapter that it interrupted.
"""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from .log import LogLine


class Evening(NamedTuple):
    number: int  # 0 for what comes before the first `start-session`
    title: str | None
    date: date  # on which its first entry was played
    first: int  # that entry


class Fight(NamedTuple):
    number: int  # from 1, through the whole campaign
    combatants: tuple[str, ...]  # by name, in the order in which it began
    first: int


class Chapter(NamedTuple):
    """A run of entries within one evening, one day and at most one fight. A fight can span several."""

    evening: Evening
    day: int
    fight: Fight | None


def chapters(lines: Iterable[LogLine]) -> Iterator[tuple[Chapter, Iterator[LogLine]]]:
    """As with `groupby`, a chapter's lines must be read before the next chapter is asked for."""
    for chapter, run in groupby(placed(lines), itemgetter(0)):
        yield chapter, (line for _, line in run)


def placed(lines: Iterable[LogLine]) -> Iterator[tuple[Chapter, LogLine]]:
    """Each line with its chapter. The entries that start and end a fight are both inside it."""
    evening: Evening | None = None
    fight: Fight | None = None
    day, fights = 1, 0
    for line in lines:
        evening, ends = evening or _evening(line, line.session, None), False
        day = day if line.undone else line.day
        for event in () if line.undone else line.events:
            order = None
            if event.type == "SessionStarted":
                evening = _evening(line, event.number, event.title)
            elif event.type == "CombatStarted":
                order = event.order
            elif event.type == "CombatEnded":
                ends = True
            elif event.type == "CampaignCorrected":
                if event.changes.get("session", 0) > evening.number:
                    evening = _evening(line, event.changes["session"], line.command.get("title"))
                if "combat" in event.changes:
                    combat = event.changes["combat"]
                    order, ends = combat["order"] if combat and not fight else None, not combat
            if order is not None:
                fights, ends = fights + 1, False
                fight = Fight(fights, tuple(line.names.get(id, id) for id in order), line.entry)
        yield Chapter(evening, day, fight), line
        fight = None if ends else fight


def _evening(line: LogLine, number: int, title: str | None) -> Evening:
    return Evening(number, title, datetime.fromisoformat(line.played_at or line.at).date(), line.entry)
