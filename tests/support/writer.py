"""`python -m support.writer LEDGER SEED AIM ARCHIVE...` writes to a ledger until it is killed.

It prints a line as it begins each activity, and a receipt for each entry as soon as that is acknowledged.
"""

import json
import os
import random
import sys
from contextlib import suppress

from scvmledger import Ledger, Refused
from support.improviser import Improviser

PLAYED, IMPORTED = "played", "imported"  # the two campaigns
BATCH = 40


def tell(**news):
    os.write(1, f"{json.dumps(news)}\n".encode())


class Writer:
    def __init__(self, path, rng, archives):
        self.ledger, self.rng, self.archives = Ledger(path), rng, archives

    def acknowledge(self, *outcomes, campaign=PLAYED):
        tell(campaign=campaign, receipts=[f"{each.entry}:{each.hash}" for each in outcomes])

    def open(self):
        tell(doing="open")
        try:
            self.game = self.ledger.campaign(PLAYED)
        except Refused as refusal:
            assert refusal.code == "not-found", refusal.message
            self.game = self.ledger.create(PLAYED)
            self.acknowledge(*self.game.log())

    def send(self, doing, command):
        tell(doing=doing)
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
        tell(doing="batch", after=self.game.head)
        self.acknowledge(*self.game.do_all([{"action": "note", "text": "It rains. " * 100}] * BATCH))

    def checkpoint(self):
        tell(doing="checkpoint")
        self.ledger.close()
        self.open()

    def bring_in(self):
        def progress(stage, done, total):
            if stage == "verifying" and done == total:
                tell(doing="import")  # from here on it writes to the ledger

        head = 0
        with suppress(Refused):
            head = self.ledger.campaign(IMPORTED).head
        tell(doing="read archive")
        self.acknowledge(
            self.ledger.import_file(self.archives[head > 0], progress=progress), campaign=IMPORTED
        )


if __name__ == "__main__":
    path, seed, aim, *archives = sys.argv[1:]
    writer = Writer(path, random.Random(seed), archives)
    writer.open()
    for _ in range(10):
        writer.play()
    tell(warm=True)
    if aim in ("import", "read archive"):
        writer.bring_in()
    for _ in range(10_000):
        writer.rng.choice([*[writer.play] * 5, writer.undo, writer.undo, writer.batch, writer.checkpoint])()
