"""What the fault tests share: child processes, small campaigns, and the meaning of "nothing was lost"."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from scvmledger import Ledger
from support.steps import add

PATIENCE = 300  # seconds
BLOW = {"action": "take-damage", "character": "vatan", "amount": 1}
FULL_HP = 100_000


def child(module, *arguments, **environment):
    """The keywords with which `subprocess` runs one of the support modules."""
    return {
        "args": [sys.executable, "-m", f"support.{module}", *map(str, arguments)],
        "env": {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1]), **environment},
        "text": True,
    }


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def lines(commands):
    return "".join(f"{json.dumps(command)}\n" for command in commands)


def run_confined(path, commands, *options, room=-1):
    """`scvm run` unprivileged, and with files of `room` bytes at most. Gives its replies and its errors."""
    done = subprocess.run(
        **child("confined", room, "run", "--ledger", path, *options),
        input=lines(commands),
        capture_output=True,
        timeout=PATIENCE,
    )
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == (not all(reply["ok"] for reply in replies)), done
    assert replies, done
    return replies, done.stderr


def started(location, blows=0):
    """A closed ledger in which Vatan has taken some blows of 1 HP each."""
    with Ledger(location) as ledger:
        game = ledger.create("Rotblack")
        add(game, hp=FULL_HP)
        game.do_all([BLOW] * blows)
    return location


def blows_in(location, acknowledged=()):
    """How many blows Vatan has taken, once the ledger has verified with a receipt for each reply."""
    with Ledger(location) as ledger:
        game = ledger.campaign()
        checked = game.verify([f"{reply['entry']}:{reply['hash']}" for reply in acknowledged])
        assert (checked.problem, checked.receipts) == (None, len(acknowledged))
        return FULL_HP - game.sheet("vatan").hp.current
