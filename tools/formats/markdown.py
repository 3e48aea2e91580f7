"""The `markdown` format: the log as a story, by evening, day and fight. What people typed stays text."""

import re
from collections.abc import Iterator

from ...domain.names import listed
from ...domain.progress import Progress
from ...projections.chapters import Chapter, chapters
from ...projections.log import LogLine, Mark
from ...projections.reader import Reader
from .walk import told_lines

# Markup within a line, and what makes a bare address a link. No typed text ever starts a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>~|${}^@]|[:&](?=\S)|(?<=www)\.|#(?!\d)", re.IGNORECASE)
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def write_markdown(reader: Reader, progress: Progress | None = None) -> Iterator[str]:
    audience = "as the players saw it" if reader.player else "with everything that only the GM saw"
    yield f"# {_plain(reader.world().campaign.name)}\n\n"
    yield f"The campaign to entry {reader.head}, {audience}. "
    yield f"Its receipt is `{reader.head}:{reader.moment.hash}`.\n"
    before = None
    for chapter, lines in chapters(told_lines(reader, progress)):
        yield "".join(f"\n{heading}\n" for heading in _headings(chapter, before)) + "\n"
        for line in lines:
            if line.note or not line.continued_in:  # an answered pause is told by the entry that it led to
                yield _item(line, bool(reader.history.entry(line.entry).reach))
        before = chapter


def _headings(chapter: Chapter, before: Chapter | None) -> Iterator[str]:
    evening, day, fight = chapter
    if before is None or evening != before.evening:
        name = f"Evening {evening.number}" if evening.number else "The beginning"
        yield f"## {name}{f': {_plain(evening.title)}' if evening.title else ''} ({evening.date})"
    if before is None or (evening, day) != (before.evening, before.day):
        yield f"### Day {day}"
    elif before.fight and not fight:
        yield "#### After the fight"
    if fight and before and fight == before.fight:
        yield f"#### Fight {fight.number}, continued"
    elif fight:
        yield f"#### Fight {fight.number}{f': {_plain(listed(fight.combatants))}' * bool(fight.combatants)}"


def _item(line: LogLine, corrects: bool) -> str:
    text = _plain(line.text)
    label = " Correction:" * corrects + " (secret)" * line.secret
    story = f"- **#{line.entry}{label}** {f'~~{text}~~' if line.undone else text}"
    signed = f" — {_plain(line.by)}" if line.by else ""
    return "".join((story, signed, "\n", *(f"  - {remark}\n" for remark in _remarks(line))))


def _remarks(line: LogLine) -> Iterator[str]:
    if line.note and _plain(line.note):
        yield f"Note: {_plain(line.note)}"
    if line.ruled_again_by and line.first_text != line.text:
        yield f"Ruled again {_in(line.ruled_again_by)} At first: ~~{_plain(line.first_text or '')}~~"
    if line.kept:
        yield "Kept as first ruled, although the past before it changed."
    if line.continued_in:
        yield f"Continued in #{line.continued_in}."
    for mark in line.undone_by:
        yield f"Undone {_in(mark)}"


def _in(mark: Mark) -> str:
    who = f" by {_plain(mark.by)}" if mark.by else ""
    return f"in #{mark.entry}{who}{f' ({_plain(mark.note)})' if mark.note else ''}."


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _BREAKS.sub(" ", text).strip())
