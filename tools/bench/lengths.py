"""How reading and correcting scale with a campaign's length, on campaigns that a simulated party played."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

from ...domain.character import Character
from ...domain.errors import Refused
from ..game import Game
from ..ledger import Ledger
from . import simulation
from .timing import SCVM, interleaved

REACH = 1000
_SAMPLES = 40
_IMPORTS = (
    "from pydantic import BaseModel; import yaml, eventsourcing.sqlite, click, rich.console, rich.table"
)
_MEASURED = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([time.perf_counter() - start, peak]))
"""


def played(folder: Path, entries: int) -> Path:
    file = folder / f"{entries}.scvm"
    with Ledger(file) as ledger:
        simulation.play(game := ledger.create("Bench"), entries, seed=entries)
        if not _living(game):
            game.do({"action": "add-character", "name": "Latecomer", "hp": 4})
    return file


def _living(game: Game) -> list[Character]:
    world = game.reader().world()
    return [who for who in map(world.character, world.campaign.roster) if who.status != "dead"]


def _veteran(game: Game) -> str:
    """Whoever among the living has the most events."""
    return max(_living(game), key=lambda who: who.version).id


def _lookups(file: Path, game: Game) -> dict[str, Callable[[], object]]:
    """Each call takes the next of many entries, spread over the whole campaign."""
    head = game.head
    starts = range(0, head - 20, (head - 20) // _SAMPLES)
    tests = [line for start in starts for line in game.log(after=start, action="test", limit=1)]
    tested, pages, who = cycle(tests), cycle(starts), _veteran(game)

    def opening() -> object:
        with Ledger(file) as ledger:
            return ledger.campaign().reader()

    def past_sheet() -> object:
        line = next(tested)
        return game.sheet(line.character or who, at=line.entry)

    def undoing() -> object:
        game.do({"action": "gain", "character": who, "silver": 1})
        return game.undo()

    return {
        "open a ledger": opening,
        "a sheet now": lambda: game.sheet(who),
        "a sheet at any entry": past_sheet,
        "a page of the log": lambda: [line.text for line in game.log(after=next(pages), limit=20)],
        "explain": lambda: game.explain(next(tested).entry),
        "an action and its undo": undoing,
    }


def lookups(files: Mapping[int, Path]) -> dict[str, dict[int, float]]:
    """Seconds a call, by work and by length."""
    with ExitStack() as stack:
        calls: dict[int, dict[str, Callable[[], object]]] = {}
        for length, file in files.items():
            copy = shutil.copy(file, file.with_suffix(".lookups"))
            calls[length] = _lookups(Path(copy), stack.enter_context(Ledger(copy)).campaign())
        return {
            work: {
                int(length): seconds
                for length, seconds in interleaved(
                    {str(length): each[work] for length, each in calls.items()}, calls=_SAMPLES, rounds=7
                ).items()
            }
            for work in next(iter(calls.values()))
        }


def reaching_back(file: Path) -> dict[str, float]:
    """Seconds to play `REACH` more entries, and then to undo or to amend the one before them."""
    with Ledger(shutil.copy(file, file.with_suffix(".reach"))) as ledger:
        game = ledger.campaign()
        find = game.do({"action": "gain", "character": _veteran(game), "silver": 5}).entry
        seconds = {"play": simulation.play(game, game.head + REACH, durably=True)}
        for work, command in (("undo", {}), ("amend", {"set": {"silver": 9}})):
            start = time.perf_counter()
            outcome = game.do({"action": work, "entry": find, "later": "replay", **command})
            seconds[work] = time.perf_counter() - start
            game.undo(outcome.entry)
        return seconds


def whole_campaign(file: Path) -> dict[str, tuple[float, int]]:
    """Seconds and peak bytes of memory for each CLI command that reads every entry."""
    with Ledger(file) as ledger:
        who = _veteran(ledger.campaign())
    archive, here = str(file.with_suffix(".jsonl")), ("--ledger", str(file))
    commands = {
        "verify": (*here, "verify"),
        "export": (*here, "export", "--format", "archive", "-o", archive),
        "import": ("--ledger", str(file.with_suffix(".imported")), "import", archive),
        "stats": (*here, "stats"),
        "why": (*here, "why", who, "hp"),
        "log --session 1": (*here, "log", "--session", "1"),
    }

    def measured(arguments: tuple[str, ...]) -> tuple[float, int]:
        run = subprocess.run(
            [sys.executable, "-c", _MEASURED, *SCVM, *arguments], capture_output=True, text=True
        )
        if run.returncode:
            raise Refused("unavailable", f"`scvm {' '.join(arguments)}` failed: {run.stderr}")
        return tuple(json.loads(run.stdout))

    return {work: measured(arguments) for work, arguments in commands.items()}


def start_up(file: Path) -> dict[str, float]:
    """Seconds for `scvm sheet` as a whole process, and for one that only imports the libraries."""
    with Ledger(file) as ledger:
        who = _veteran(ledger.campaign())

    def process(*command: str) -> Callable[[], object]:
        return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    rivals = {
        "imports": process(sys.executable, "-c", _IMPORTS),
        "sheet": process(*SCVM, "--ledger", str(file), "sheet", who),
    }
    return interleaved(rivals, calls=1)
