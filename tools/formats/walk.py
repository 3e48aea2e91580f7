"""A walk through a whole campaign that tells of its progress."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...domain.ledger.secrecy import SECRET
from ...projections.log import LogLine, lines
from ...projections.reader import Reader

if TYPE_CHECKING:
    from ...domain.ledger.verify import Progress

_ENTRIES_A_REPORT = 100


def report(progress: "Progress | None", done: int, total: int) -> None:
    if progress and (done % _ENTRIES_A_REPORT == 0 or done == total):
        progress(done, total)


def told_lines(reader: Reader, progress: "Progress | None") -> Iterator[LogLine]:
    """The log, without the secret entries that had no effect that this reader may see."""
    for line in lines(reader):
        if line.action != SECRET or line.events:
            yield line
        report(progress, line.entry, reader.head)
