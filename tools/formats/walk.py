"""A walk through a whole campaign, for the formats that tell it."""

from collections.abc import Iterator

from ...domain.ledger.secrecy import SECRET
from ...domain.progress import Progress, report
from ...projections.log import LogLine, lines
from ...projections.reader import Reader


def told_lines(reader: Reader, progress: Progress | None) -> Iterator[LogLine]:
    """The log, without the secret entries that had no effect that this reader may see."""
    for line in lines(reader):
        if line.action != SECRET or line.events:
            yield line
        report(progress, line.entry, reader.head)
