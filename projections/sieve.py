"""Passing over entries whose stored bytes show that they cannot match, which is quicker than parsing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..domain.campaign import day_of
from ..domain.ledger.entry import Entry
from ..domain.ledger.format import FORMAT
from ..domain.ledger.history import History

Sieve = Callable[[bytes], bool]  # false only for an entry that surely does not match as it was first ruled
_SECONDS = re.compile(rb'"seconds":(\d+)')


def mentioning(text: str) -> Sieve:
    wanted = text.encode(errors="replace")
    return lambda stored: wanted in stored


def in_session(session: int) -> Sieve:
    wanted = re.compile(rb'"session":%d\b' % session)
    return lambda stored: session == 0 or bool(wanted.search(stored))


def on_day(day: int) -> Sieve:
    return lambda stored: day == 1 or any(day_of(int(each)) == day for each in _SECONDS.findall(stored))


def sifted(history: History, numbers: Iterable[int], sieves: Sequence[Sieve]) -> Iterator[Entry]:
    """Bytes say nothing sure of an entry that was corrected, has escapes, or is written in another way."""
    as_we_write = b'"format":%d,' % FORMAT
    for number in numbers:
        if sieves and not history.changes(number):
            link = history.link(number)
            stored = link.public + link.gm
            if as_we_write in stored and b"\\" not in stored and not all(sieve(stored) for sieve in sieves):
                continue
        yield history.entry(number)
