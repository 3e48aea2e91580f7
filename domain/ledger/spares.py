"""Spares: a row that is looked up, and not folded, is written again in the cache, and so on another page.

SQLite does not notice most damage to a page. A row just goes missing, which would read as "not undone", "a
new key" or "not revoked".
"""

from collections.abc import Callable
from typing import Any

from ..errors import REBUILD_INTO, RESTORE
from . import cache
from .store import EVENTS, Damaged, Row, Store, Writes

CAMPAIGNS, TOKENS = "campaigns", "tokens"  # the lists, whose rows are numbered from 1


def written(rows: list[Row]) -> Writes:
    return Writes(events=[*rows], cache=[*map(cache.stamped, rows)])


def added_to_lists(store: Store, rows: list[Row]) -> Writes:
    writes = written(rows)
    writes.events += store.format_rows()
    return writes


def look_up(
    store: Store, stream: str, is_true: Callable[[Row], bool], all_spared: Callable[[], object], **bounds: Any
) -> list[Row]:
    """The rows that both copies have, and those that one has if they are true."""
    spare = cache.read(store, stream, **bounds)  # first, so that a commit between the two adds no spare
    own = _own(store, stream, **bounds)
    if own == spare:
        return spare
    agreed = {*spare} & {*(own or ())}
    found = agreed | {row for row in {*spare, *(own or ())} - agreed if is_true(row)}
    rows = sorted(found, reverse=bounds.get("desc", False))[: bounds.get("limit")]
    if rows != own:
        if not all_spared():
            hint = "`rebuild` makes spares of its rows from the entries, and those are read instead."
            raise Damaged("An index of this campaign is damaged.", hint)
        store.warn(f"An index of this campaign is damaged. Its spare was read instead. {REBUILD_INTO}")
    return rows


def read_list(store: Store, stream: str) -> list[Row]:
    """No entry vouches for a list, so a spare's checksum and the numbering do."""
    spare, own = cache.read(store, stream), _own(store, stream)
    trusted = own if own and _is_numbered(own) else []
    rows = sorted({row.originator_version: row for row in (*trusted, *spare)}.values())
    if not _is_numbered(rows) or len(rows) < (1 if own is None else len(own)):
        raise Damaged(f"The list of {stream} is damaged.", RESTORE)
    if rows != own:
        store.warn(f"The list of {stream} is damaged. Its spare was read instead. {REBUILD_INTO}")
    return rows


def may_be_longer(store: Store, stream: str, length: int, *, ask_spare: bool) -> bool:
    return _own(store, stream, gt=length) != [] or (ask_spare and bool(cache.read(store, stream, gt=length)))


def _own(store: Store, stream: str, **bounds: Any) -> list[Row] | None:
    try:
        rows = store.read(EVENTS, stream, **bounds)
    except Damaged:
        return None
    return [Row(stream, row.originator_version, row.topic, row.state) for row in rows]


def _is_numbered(rows: list[Row]) -> bool:
    return all(row.originator_version == number for number, row in enumerate(rows, 1))
