"""A writer is killed at random moments. The seed picks the activity, and the scheduler the instant."""

import json
import random
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing

import pytest

from scvmledger import Ledger, Refused
from support.archives import improvise
from support.faults import child
from support.writer import BATCH, IMPORTED, PLAYED

# What a kill is aimed at, and about how many seconds that takes.
AIMS = {
    "open": 0.1,
    "play": 0.002,
    "undo": 0.005,
    "import": 0.1,
    "batch": 0.01,
    "checkpoint": 0.003,
    "read archive": 0.2,
}
KILLS_A_LEDGER = 5


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """One campaign at two lengths, by head. Each takes several transactions to store."""
    folder, found = tmp_path_factory.mktemp("archives"), {}
    with Ledger(":memory:") as ledger:
        game = ledger.create(IMPORTED)
        for _ in range(2):
            improvise(game, random.Random(1), 20)
            game.do_all([{"action": "note", "text": "It rains."}] * 700)
            found[game.head] = folder / f"{game.head}.jsonl"
            game.export("archive", found[game.head])
    return found


def killed(path, rng, aim, archives):
    """All that a writer said before it was killed."""
    arguments = child("writer", path, rng.random(), aim, *archives.values(), TMPDIR=str(path.parent))
    with subprocess.Popen(**arguments, stdout=subprocess.PIPE) as writer:
        try:
            heard, warm = [], aim == "open"
            for line in writer.stdout:
                heard.append(json.loads(line))
                warm = warm or "warm" in heard[-1]
                if warm and heard[-1].get("doing") == aim:
                    break
            time.sleep(rng.uniform(0, AIMS[aim]))
        finally:
            writer.kill()
        heard += [json.loads(line) for line in writer.stdout if line.endswith("\n")]
    assert writer.returncode == -signal.SIGKILL, "The writer failed by itself."
    return heard


def heads_after_checking(path, receipts):
    with Ledger(path) as ledger:
        try:
            games = [ledger.campaign(each.id) for each in ledger.campaigns()]
        except Refused as refusal:
            assert (refusal.code, receipts) == ("not-found", {})  # it was killed while creating the file
            return {}
        for game in games:
            checked = game.verify(receipts.get(game.id, []))
            assert (checked.problem, checked.receipts) == (None, len(receipts.get(game.id, [])))
        heads = {game.id: game.head for game in games}
    assert receipts.keys() <= heads.keys() <= {PLAYED, IMPORTED}
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return heads


@pytest.mark.parametrize("kills", [len(AIMS), pytest.param(500, marks=pytest.mark.soak)])
def test_every_acknowledged_entry_survives_and_none_by_half(tmp_path, archives, kills, capsys):
    rng, during, acknowledged, unacknowledged = random.Random(kills), Counter(), 0, 0
    for kill in range(kills):
        if kill % KILLS_A_LEDGER == 0:
            path, receipts, known = tmp_path / f"{kill}.scvm", {}, 0
        heard = killed(path, rng, list(AIMS)[kill % len(AIMS)], archives)
        for news in heard:
            if "receipts" in news:
                receipts.setdefault(news["campaign"], []).extend(news["receipts"])
                acknowledged += len(news["receipts"])
        heads = heads_after_checking(path, receipts)
        last, head = heard[-1], heads.get(PLAYED, 0)
        known = max([known, *(int(each.partition(":")[0]) for each in receipts.get(PLAYED, []))])
        assert head - known in ((0, BATCH) if last.get("doing") == "batch" else (0, 1))
        assert heads.get(IMPORTED) in (None, *archives)
        during[last.get("doing", "between")] += 1
        unacknowledged, known = unacknowledged + (head > known), head
    assert acknowledged > kills
    if kills > len(AIMS):
        assert during.keys() >= AIMS.keys()
        with capsys.disabled():
            print(f"\n{kills} kills, during {dict(during)}. All {acknowledged} receipts held.")
            print(f"{unacknowledged} kills fell between a commit and its acknowledgement.")
