"""Timing that is fair on a noisy machine: rivals take turns, and each keeps its median round."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from statistics import median

# An installed program has its bytecode cached, so a process that is timed must be allowed to cache it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
ROUNDS = 15
SCVM = (sys.executable, "-c", "from scvmledger.tools.cli import main; main()")


def interleaved(
    rivals: Mapping[str, Callable[[], object]], *, calls: int, rounds: int = ROUNDS
) -> dict[str, float]:
    """Seconds a call, for each rival."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, call in rivals.items():
            start = time.perf_counter()
            for _ in range(calls):
                call()
            seconds[name].append((time.perf_counter() - start) / calls)
    return {name: median(each) for name, each in seconds.items()}
