"""How fast actions are played and replayed, beside the library's recipe and a bare commit."""

import json
import sqlite3
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ...domain.character import Character
from ...domain.ledger import deciding, drafting, streams
from ...domain.ledger.store import CACHE, ENTRIES, EVENTS, Store
from ..game import Game
from ..ledger import Ledger
from .baseline import Recipe
from .timing import ROUNDS, SCVM, interleaved

DEFEND = {"action": "defend", "character": "vatan", "damage": "d6"}
_ACTIONS_A_ROUND = 200
_BATCH = _PROFILED = 5000
_GEAR = ("sword", "armor.medium", "shield", "rope", "torch", "food", "waterskin", "backpack", "chain", "lard")


def new_game(ledger: Ledger) -> Game:
    """One character with ten items, as the baseline has, and HP enough to last."""
    game = ledger.create("Bench")
    sheet = {
        "name": "Vatan",
        "hp": 1_000_000,
        "pools": {"omens": 2},
        "abilities": {"strength": 3},
        "items": _GEAR,
    }
    game.do({"action": "add-character", **sheet})
    return game


def durable(folder: Path) -> dict[str, float]:
    """Seconds an action: the recipe's, a `defend`, and a bare commit of the rows that a `defend` writes.

    A command that was sent before is not validated again. The `fresh` ones all differ, by their `expect`.
    """
    recipe = Recipe.on_sqlite(folder / "recipe.db")
    id = recipe.create()
    with ExitStack() as stack:
        ledgers = (stack.enter_context(Ledger(folder / f"{name}.scvm")) for name in ("ours", "fresh", "bare"))
        game, other, _ = map(new_game, ledgers)
        fresh = iter([{**DEFEND, "expect": 2 + done} for done in range(_ACTIONS_A_ROUND * ROUNDS)])
        with closing(sqlite3.connect(folder / "bare.scvm", isolation_level=None)) as connection:
            return interleaved(
                {
                    "baseline": lambda: recipe.act(id),
                    "defend": lambda: game.do(DEFEND),
                    "fresh": lambda: other.do(next(fresh)),
                    "bare": _bare_commit(connection, _rows_of_defends()),
                },
                calls=_ACTIONS_A_ROUND,
            )


def with_extras(folder: Path) -> dict[str, float]:
    """Seconds a durable `defend`: in a run of them, with a `key`, and marking the end as after a pause."""
    with ExitStack() as stack:
        ledgers = (
            stack.enter_context(Ledger(folder / f"{name}.scvm")) for name in ("run", "keyed", "marked")
        )
        game, keyed, marked = map(new_game, ledgers)
        with_keys = iter([{**DEFEND, "key": str(done)} for done in range(_ACTIONS_A_ROUND * ROUNDS)])
        stack.enter_context(patch.object(marked._runner, "seconds_between_marks", -1))  # pyright: ignore[reportPrivateUsage]
        rivals = {
            "run": lambda: game.do(DEFEND),
            "keyed": lambda: keyed.do(next(with_keys)),
            "marked": lambda: marked.do(DEFEND),
        }
        return interleaved(rivals, calls=_ACTIONS_A_ROUND)


def profile(folder: Path) -> dict[str, float]:
    """Where a durable `defend` spends its seconds. Timing the parts adds a little to each."""
    parts = {
        "parsing": (drafting, "parse_call"),
        "rules and sealed dice": (deciding, "decide"),
        "encoding and hashing": (drafting, "link_of"),
        "the commit": (Store, "append"),
        "in all": (Game, "do"),
    }
    seconds = dict.fromkeys(parts, 0.0)

    def timed(part: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = work(*arguments)
            seconds[part] += (time.perf_counter() - start) / _PROFILED
            return result

        return run

    with Ledger(folder / "profile.scvm") as ledger, ExitStack() as patches:
        game = new_game(ledger)
        for part, (owner, name) in parts.items():
            patches.enter_context(patch.object(owner, name, timed(part, getattr(owner, name))))
        for _ in range(_PROFILED):
            game.do(DEFEND)
    return seconds


def _rows_of_defends() -> list[list[tuple[str, tuple[Any, ...]]]]:
    """For each of as many defends as are timed, the statements that insert its rows."""
    with Ledger(":memory:") as ledger:
        game, store = new_game(ledger), ledger.store()
        with patch.object(store, "append", wraps=store.append) as append:
            for _ in range(_ACTIONS_A_ROUND * ROUNDS):
                game.do(DEFEND)
    return [
        [
            (store.recorders[table].insert_events_statement, row)
            for table, rows in (
                (ENTRIES, writes.entries),
                (EVENTS, writes.events),
                (CACHE, writes.cache),
            )
            for row in rows
        ]
        for (writes,), _ in append.call_args_list
    ]


def _bare_commit(
    connection: sqlite3.Connection, defends: list[list[tuple[str, tuple[Any, ...]]]]
) -> Callable[[], None]:
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA fullfsync=ON")
    remaining = iter(defends)

    def commit() -> None:
        connection.execute("BEGIN IMMEDIATE")
        for statement, row in next(remaining):
            connection.execute(statement, row)
        connection.execute("COMMIT")

    return commit


def on_postgres(url: str) -> dict[str, float]:
    """Seconds an action in an empty database: the recipe's, a `defend`, and one of a batch."""
    recipe = Recipe.on_postgres(url)
    id = recipe.create()
    with Ledger(url) as ledger, closing(recipe.application):
        game = new_game(ledger)
        rivals = {
            "baseline": lambda: [recipe.act(id) for _ in range(_ACTIONS_A_ROUND)],
            "defend": lambda: [game.do(DEFEND) for _ in range(_ACTIONS_A_ROUND)],
            "batch": lambda: game.do_all([DEFEND] * _ACTIONS_A_ROUND),
        }
        return {name: each / _ACTIONS_A_ROUND for name, each in interleaved(rivals, calls=1).items()}


def batched(folder: Path) -> dict[str, float]:
    """Seconds a command in one transaction: in Python, and in `scvm run --batch` less its start-up."""
    file, recipe = folder / "batch.scvm", Recipe.on_sqlite(folder / "batch.db")
    id = recipe.create()

    def run(count: int) -> Callable[[], Any]:
        lines = f"{json.dumps(DEFEND)}\n".encode() * count
        command = [*SCVM, "--ledger", str(file), "run", "--batch"]
        return lambda: subprocess.run(command, input=lines, stdout=subprocess.DEVNULL, check=True)

    with Ledger(file) as ledger:
        game = new_game(ledger)
        rivals = {
            "baseline": lambda: [recipe.act(id) for _ in range(_ACTIONS_A_ROUND)],
            "python": lambda: game.do_all([DEFEND] * _BATCH),
            "many": run(_BATCH + 1),
            "one": run(1),
        }
        seconds = interleaved(rivals, calls=1, rounds=7)
    return {
        "baseline": seconds["baseline"] / _ACTIONS_A_ROUND,
        "python": seconds["python"] / _BATCH,
        "cli": (seconds["many"] - seconds["one"]) / _BATCH,
    }


def replayed(folder: Path) -> dict[str, float]:
    """Seconds an event, rebuilding the character that `batched` played, with no snapshot."""
    recipe = Recipe.on_sqlite(folder / "replay.db", cached=False)
    id = recipe.create_with_history(actions=5000)
    with Ledger(folder / "batch.scvm") as ledger:
        reader = ledger.campaign().reader()
        journal = reader.journal

        def rebuild() -> int:
            stream = journal.stream("vatan")
            return streams.load(
                journal.store, stream, Character("vatan"), reader.head, snapshots=False
            ).version

        seconds = interleaved({"baseline": lambda: recipe.rebuild(id), "ours": rebuild}, calls=1, rounds=7)
        return {"baseline": seconds["baseline"] / recipe.rebuild(id), "ours": seconds["ours"] / rebuild()}
