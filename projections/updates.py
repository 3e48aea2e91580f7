"""The feed that subscribers follow: each entry with the sheets that it changed."""

from ..domain.ledger.history import History
from ..domain.model import Model
from ..domain.world import World, subject
from .log import LogLine, line_of
from .party import Party
from .reader import Reader
from .sheet import Sheet


class Update(Model):
    entry: int
    line: LogLine
    sheets: tuple[Sheet, ...]  # as they stood after this entry
    removed: tuple[str, ...]  # characters whose creation it undid
    party: Party | None  # where the clock, the turn order, the roster or a setting changed
    paused: tuple[int, ...]  # the actions that wait for an answer after it


def updates(reader: Reader, after: int, limit: int) -> list[Update]:
    numbers = range(max(after, 0) + 1, min(after + limit, reader.head) + 1)
    if not numbers:
        return []
    world = reader.world(numbers[0]).fork()
    whole = History(reader.journal, reader.head) if reader.player else reader.history
    page = [_update(reader, world, numbers[0])]
    for number in numbers[1:]:
        world.apply_all(whole.entry(number).effects)
        page.append(_update(reader, world, number))
    return page


def _update(reader: Reader, world: World, number: int) -> Update:
    entry = reader.history.entry(number)
    touched = dict.fromkeys(map(subject, entry.effects))
    ids = [id for id in touched if id and reader.sees(world, id)]
    return Update(
        entry=number,
        line=line_of(reader, entry),
        sheets=tuple(reader.sheet_in(world, id) for id in ids if world.character(id).exists),
        removed=tuple(id for id in ids if not world.character(id).exists),
        party=reader.party_in(world, number) if None in touched else None,
        paused=entry.open,
    )
