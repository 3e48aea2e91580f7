"""`python -m support.writer LEDGER SEED AIM KILLER ARCHIVE...` writes to a ledger until it is killed.

It prints a line as it begins each activity, and a receipt for each entry as soon as that is acknowledged.
If KILLER is `self`, it sends itself SIGKILL in the middle of AIM, which is then an undo or an import.
"""

import json
import os
import random
import shutil
import signal
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from scvmledger import Ledger, Refused
from support.improviser import Improviser

PLAYED, IMPORTED = "played", "imported"  # the two campaigns
BATCH = 40


@contextmanager
def copy_of(path):
    """A crashed ledger with the files beside it, to check without recovering the original."""
    with TemporaryDirectory(dir=path.parent) as folder:
        for file in path.parent.glob(f"{path.name}*"):
            shutil.copy(file, folder)
        yield Path(folder, path.name)


def has_log(path):
    return any(log.stat().st_size for log in path.parent.glob(f"{path.name}-wal"))


def require_intact(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def before_each_statement(watch):
    """Show `watch` the SQL of every connection that this process opens from now on."""
    connect = sqlite3.connect

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(watch)
        return connection

    sqlite3.connect = watched


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def tell(**news):
    os.write(1, f"{json.dumps(news)}\n".encode())


class Writer:
    def __init__(self, path, rng, archives):
        self.ledger, self.rng, self.archives = Ledger(path), rng, archives
        self.doing = None

    def begin(self, doing):
        self.doing = doing
        tell(doing=doing)

    def die_in_an_undo(self):
        """Just before the second commit of an undo's rows, where one that took two would be half made."""
        commits, inserted = 0, False

        def watch(statement):
            nonlocal commits, inserted
            commits += statement == "COMMIT" and inserted and self.doing == "undo"
            if commits == 2:
                die()
            inserted = statement.startswith("INSERT") or (inserted and not statement.startswith("BEGIN"))

        before_each_statement(watch)

    def acknowledge(self, *outcomes, campaign=PLAYED):
        tell(campaign=campaign, receipts=[f"{each.entry}:{each.hash}" for each in outcomes])

    def open(self):
        self.begin("open")
        try:
            self.game = self.ledger.campaign(PLAYED)
        except Refused as refusal:
            assert refusal.code == "not-found", refusal.message
            self.game = self.ledger.create(PLAYED)
            self.acknowledge(*self.game.log())

    def send(self, doing, command):
        self.begin(doing)
        try:
            self.acknowledge(self.game.do(command))
        except Refused as refusal:
            assert refusal.code != "storage", refusal.message

    def play(self):
        paused = self.game.paused()
        answer = paused and {"action": "answer", "entry": paused[0].entry, "ask": []}
        self.send("play", answer or Improviser(self.game, self.rng).command())

    def undo(self):
        entry = self.rng.randint(max(1, self.game.head - 10), self.game.head)
        self.send(
            "undo", {"action": "undo", "entry": entry, "later": self.rng.choice(("undo", "replay", "keep"))}
        )

    def batch(self):
        self.begin("batch")
        self.acknowledge(*self.game.do_all([{"action": "note", "text": "It rains. " * 100}] * BATCH))

    def checkpoint(self):
        self.begin("checkpoint")
        self.ledger.close()
        self.open()

    def bring_in(self, fatal):
        def progress(stage, done, total):
            if stage == "proofreading" and done == total:
                self.begin("import")  # from here on it writes to the ledger
            if fatal and stage == "storing" and done < total:
                die()

        archive = self.archives[any(each.id == IMPORTED for each in self.ledger.campaigns())]
        self.begin("read archive")
        self.acknowledge(self.ledger.import_file(archive, progress=progress), campaign=IMPORTED)


if __name__ == "__main__":
    path, seed, aim, killer, *archives = sys.argv[1:]
    writer = Writer(path, random.Random(seed), archives)
    if (aim, killer) == ("undo", "self"):
        writer.die_in_an_undo()
    writer.open()
    for _ in range(10):
        writer.play()
    tell(warm=True)
    if aim in ("import", "read archive"):
        writer.bring_in(fatal=killer == "self")
    for _ in range(10_000):
        writer.rng.choice([*[writer.play] * 5, writer.undo, writer.undo, writer.batch, writer.checkpoint])()
