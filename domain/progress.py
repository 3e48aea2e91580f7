"""Telling how far a walk through a whole campaign has got."""

from collections.abc import Callable, Iterator

Progress = Callable[[int, int], None]  # entries done, and entries in all
_ENTRIES_A_REPORT = 100


def report(progress: Progress | None, done: int, total: int) -> None:
    if progress and (done % _ENTRIES_A_REPORT == 0 or done == total):
        progress(done, total)


def counted(head: int, progress: Progress | None) -> Iterator[int]:
    """Every entry's number, reported as the next one is asked for."""
    for number in range(1, head + 1):
        yield number
        report(progress, number, head)
