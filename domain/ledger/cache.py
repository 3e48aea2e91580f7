"""The cache: snapshots, and the second records by which a damaged page of the other tables is noticed.

Any of its rows may be missing. Each has a checksum of its place and content, or it is passed over.
"""

from typing import Any
from zlib import crc32

from .store import CACHE, Damaged, Row, Store

REBUILD_CACHE = "It can be made anew with `rebuild`."


def stamped(row: Row) -> Row:
    stream, version, topic, state = row
    checksum = crc32(state, crc32(f"{stream} {version} {topic}".encode()))
    return Row(stream, version, f"{topic}/{checksum:08x}", state)


def unstamped(row: Row) -> Row | None:
    """None if the row is damaged."""
    plain = Row(row.originator_id, row.originator_version, row.topic.rpartition("/")[0], row.state)
    if stamped(plain).topic == row.topic:
        return plain
    return plain if row.topic == f"Snapshot/1/{crc32(row.state):08x}" else None  # from the store's format 1


def read(store: Store, stream: str, **bounds: Any) -> list[Row]:
    try:
        return [plain for row in store.read(CACHE, stream, **bounds) if (plain := unstamped(row))]
    except Damaged:
        store.warn(f"The ledger's cache is damaged, and was passed over. {REBUILD_CACHE}")
        return []


def last(store: Store, stream: str, lte: int | None = None) -> Row | None:
    rows = read(store, stream, lte=lte, desc=True, limit=1)
    return rows[0] if rows else None
