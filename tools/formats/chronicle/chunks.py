"""What the chronicle's page is made from: runs of entries, and the sheets of everyone who lived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ....domain.events.base import Event
from ....domain.events.corrections import SheetCorrected
from ....domain.events.lives import CharacterCreated
from ....domain.events.wounds import Died
from ....domain.ledger.entry import Entry
from ....domain.progress import Progress
from ....projections.arithmetic import sums_of
from ....projections.chapters import Chapter, placed
from ....projections.log import LogLine
from ....projections.proofs import checked_rolls
from ....projections.reader import Reader
from ..walk import told_lines

Json = dict[str, Any]
ENTRIES_A_CHUNK = 500
_IN_A_LINE = (
    "entry",
    "text",
    "action",
    "by",
    "note",
    "secret",
    "undone",
    "undone_by",
    "ruled_again_by",
    "kept",
)
_IN_THE_DETAILS = ("by", "via", "at", "played_at", "day", "minutes", "result", "choices", "revised")
_NOT_IN_A_LIFE = {"actions", "groups", "breakdowns", "refs"}


@dataclass
class Chunk:
    """The page reads `outline` as it opens, `lines` to show or search them, and `details` when asked."""

    outline: Json = field(default_factory=lambda: {"evenings": [], "hp": [], "births": [], "deaths": []})
    lines: list[Json] = field(default_factory=list[Json])
    details: list[Json] = field(default_factory=list[Json])


def chunks_of(reader: Reader, progress: Progress | None) -> Iterator[Chunk]:
    told = placed(told_lines(reader, progress))
    last: Chapter | None = None
    fights = 0
    while run := list(islice(told, ENTRIES_A_CHUNK)):
        chunk = Chunk()
        for chapter, line in run:
            entry = reader.history.entry(line.entry)
            events = reader.history.ruling(entry.entry).events if entry.inserted else line.events
            shown = _line(line, entry, events)
            if chapter != last or not chunk.lines:
                shown["chapter"] = _chapter(chapter)
            if last is None or chapter.evening != last.evening:
                chunk.outline["evenings"].append(chapter.evening._asdict())
            last, fights = chapter, chapter.fight.number if chapter.fight else fights
            _note_lives(chunk.outline, line, entry, events)
            chunk.lines.append(shown)
            chunk.details.append(_details(reader, line, entry))
        chunk.outline.update(first=run[0][1].entry, last=run[-1][1].entry, fights=fights)
        yield chunk


def lives(reader: Reader) -> Iterator[Json]:
    """The last sheet of every character and companion, the dead and the retired too."""
    world = reader.world()
    roster = world.campaign.roster
    for id in (*(id for id in roster if roster[id].kind != "creature"), *world.campaign.retired):
        yield reader.sheet_in(world, id).model_dump(mode="json", exclude=_NOT_IN_A_LIFE)


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def _chapter(chapter: Chapter) -> Json:
    evening, day, fight = chapter
    return _filled({"evening": evening._asdict(), "day": day, "fight": fight and fight._asdict()})


def _line(line: LogLine, entry: Entry, events: Sequence[Event]) -> Json:
    return _filled(
        {
            **{name: getattr(line, name) for name in _IN_A_LINE},
            "status": line.status if line.pending else None,
            "answered": line.continued_in and not line.note,
            "first_text": line.first_text,
            "correction": bool(entry.reach),
            "test": line.test and {"face": line.test.face, "result": line.test.result},
            "died": any(isinstance(event, Died) for event in events),
        }
    )


def _details(reader: Reader, line: LogLine, entry: Entry) -> Json:
    """The part of an explanation that needs no sheet."""
    action = entry.amends if entry.amends in entry.new_rulings else entry.entry
    ruling = reader.history.ruling(action) if entry.ruling else entry.new_rulings.get(action)
    return _filled(
        {
            **{name: getattr(line, name) for name in _IN_THE_DETAILS},
            "names": (line.rolls or line.choices) and line.names,
            "rolls": checked_rolls(reader, action, line.rolls),
            "arithmetic": ruling
            and [{"label": s.label, "terms": s.terms, "total": s.total} for s in sums_of(ruling)],
            "receipt": f"{line.entry}:{line.hash}",
        }
    )


def _note_lives(outline: Json, line: LogLine, entry: Entry, events: Sequence[Event]) -> None:
    """HP is what the table saw at each entry. Births and deaths are those that are still in force."""
    played = entry.ruling if not entry.reach else None
    hp = {id: after for id, (_, after) in played.hp.items()} if played else {}
    for event in entry.effects:
        if isinstance(event, CharacterCreated):
            hp.setdefault(event.character, event.hp)
        elif isinstance(event, SheetCorrected) and "hp" in event.changes:
            hp[event.character] = event.changes["hp"]
    creatures = played.creatures if played else entry.creatures
    outline["hp"] += [
        (id, line.entry, now, bool(entry.reach)) for id, now in hp.items() if id not in creatures
    ]
    for event in events if not line.undone else ():
        if isinstance(event, CharacterCreated) and event.kind != "creature":
            outline["births"].append((event.character, line.entry, line.day))
        elif isinstance(event, Died) and event.character not in creatures:
            outline["deaths"].append((event.character, line.entry, line.day))
