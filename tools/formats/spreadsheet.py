"""The `csv` format: one row for each roll, in the entry that first recorded it. Undone rolls count too."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from ...domain.dice.roll import Roll
from ...domain.ledger.entry import Entry
from ...domain.ledger.verify import first_recorded
from ...domain.progress import Progress
from ...projections.chapters import Chapter, placed
from ...projections.log import LogLine, played_at
from ...projections.reader import Reader
from .walk import told_lines

COLUMNS = (
    "entry", "time_utc", "evening", "day", "fight", "by", "action", "for_entry", "character", "name",
    "roll", "expression", "sides", "faces", "total", "source", "standing", "hidden", "result",
    "note", "receipt",
)  # fmt: skip
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take the file for UTF-8
# Where the list separator is `;`, Excel cuts cells there and at line breaks, whatever the quotes say.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])""")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def write_rolls(reader: Reader, progress: Progress | None = None) -> Iterator[str]:
    yield _BYTE_ORDER_MARK + _as_csv([COLUMNS])
    for chapter, line in placed(told_lines(reader, progress)):
        yield _as_csv(_rows(reader, chapter, line, reader.history.entry(line.entry)))


def _rows(reader: Reader, chapter: Chapter, line: LogLine, entry: Entry) -> Iterator[tuple[object, ...]]:
    history, standing = reader.history, dict[int, set[Roll]]()
    for action, roll, _ in first_recorded(entry):
        whole = history.whole(action)
        ruling = history.ruling(whole.entry)
        if action not in standing:
            standing[action] = set(ruling.rolls)
        undone = line.undone or history.undone_by(whole)
        yield (
            line.entry,
            f"{played_at(entry):%Y-%m-%d %H:%M:%S}",
            chapter.evening.number,
            chapter.day,
            chapter.fight and chapter.fight.number,
            line.by,
            ruling.command["action"],
            whole.entry,
            roll.character,
            (entry.new_rulings.get(action) or entry.ruling or ruling).cast.get(roll.character or ""),
            roll.name,
            roll.expression,
            " ".join(map(str, roll.sides)),
            " ".join(map(str, roll.faces)),
            roll.total,
            roll.source,
            "undone" if undone else "stands" if roll in standing[action] else "replaced",
            "yes" if roll.hidden else "no",
            ruling.result,
            line.note,
            f"{line.entry}:{line.hash}",
        )


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula. Numbers stay numbers."""
    return _FORMULA.sub(r"\1'", _CONTROLS.sub("\ufffd", cell)) if isinstance(cell, str) else cell
