"""The census: how many events the campaign and each member of its roster have after an entry.

A damaged page can drop rows from a stream without a trace, and this is how that is noticed. It is kept in the
topic of the entry's row, outside the hash, as one byte for each aggregate. Anyone else's count is a tally in
the cache, written by each entry that changes them.
"""

from ..campaign import Campaign
from ..character import Character
from ..world import World
from . import cache
from .store import Row, Store

Census = dict[str | None, int]  # None is the campaign
MODULUS = 256


def census_after(earlier: Census, before: World, after: World) -> Census:
    """`after` is a fork of `before`. Someone is loaded only if `earlier` does not have them."""
    drafts = after.drafts
    census: Census = {None: after.campaign.version % MODULUS}
    for id in after.campaign.roster:
        if id in drafts or id in before.characters or id not in earlier:
            census[id] = (drafts.get(id) or before.character(id)).version % MODULUS
        else:
            census[id] = earlier[id]
    return census


def topic_of(census: Census) -> str:
    return f"Entry/{bytes(census.values()).hex()}"


def counts_in(topic: str) -> bytes:
    """The campaign's count, and then the roster's in order. Entries from version 0.1.0 have none."""
    try:
        return bytes.fromhex(topic.partition("/")[2])
    except ValueError:
        return b""


def census_of(campaign: Campaign, counts: bytes) -> Census:
    return dict(zip((None, *campaign.roster), counts, strict=False))


def uncounted(before: World, after: World) -> list[str]:
    """Who came, left, or changed while not on the roster. `after` is a fork of `before`."""
    then, now = before.campaign.roster.keys(), after.campaign.roster.keys()
    return sorted((then ^ now) | (after.drafts.keys() - now))


def _tallies_of(stream: str) -> str:
    return stream.replace("/", "/tally/", 1)  # apart from the snapshots, which `rebuild` drops


def tally_row(stream: str, entry: int, state: Campaign | Character) -> Row:
    return cache.stamped(Row(_tallies_of(stream), entry, "Tally", b"%d" % (state.version % MODULUS)))


def tally(store: Store, stream: str, at: int | None = None) -> int | None:
    row = cache.last(store, _tallies_of(stream), at)
    return int(row.state) if row else None
