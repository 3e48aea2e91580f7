"""A writer is killed at random moments. The seed picks the activity, and the scheduler the instant."""

import json
import random
import signal
import subprocess
import time
from collections import Counter
from contextlib import nullcontext

import pytest

from scvmledger import Ledger, Refused
from support.archives import improvise
from support.faults import PATIENCE, child
from support.writer import BATCH, IMPORTED, PLAYED, copy_of, has_log, require_intact

# What a kill is aimed at, and about how many seconds that takes.
AIMS = {
    "open": 0.1,
    "play": 0.002,
    "undo": 0.005,
    "import": 0.05,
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


def writing(path, seed, aim, archives, killer="test"):
    return child("writer", path, seed, aim, killer, *archives.values(), TMPDIR=str(path.parent))


def killed(path, rng, aim, archives):
    """All that a writer said before it was killed."""
    with subprocess.Popen(**writing(path, rng.random(), aim, archives), stdout=subprocess.PIPE) as writer:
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
    require_intact(path)
    return heads


def collect(receipts, heard):
    """Keep the receipts among what was heard, by campaign. Gives how many there were."""
    found = [(news["campaign"], receipt) for news in heard for receipt in news.get("receipts", ())]
    for campaign, receipt in found:
        receipts.setdefault(campaign, []).append(receipt)
    return len(found)


def last_acknowledged(receipts):
    return max((int(each.partition(":")[0]) for each in receipts.get(PLAYED, [])), default=0)


@pytest.mark.parametrize("kills", [len(AIMS), pytest.param(500, marks=pytest.mark.soak)])
def test_every_acknowledged_entry_survives_and_none_by_half(tmp_path, archives, kills, capsys):
    rng, during, acknowledged, unacknowledged = random.Random(kills), Counter(), 0, 0
    recoveries = 0
    for kill in range(kills):
        if kill % KILLS_A_LEDGER == 0:
            path, receipts, known = tmp_path / f"{kill}.scvm", {}, 0
        recoveries += has_log(path)
        heard = killed(path, rng, list(AIMS)[kill % len(AIMS)], archives)
        acknowledged += collect(receipts, heard)
        # Checking recovers the file, so two times in three that is left to the next writer.
        with copy_of(path) if kill % 3 else nullcontext(path) as checked:
            heads = heads_after_checking(checked, receipts)
        last, head = heard[-1], heads.get(PLAYED, 0)
        known = max(known, last_acknowledged(receipts))
        assert head - known in ((0, BATCH) if last.get("doing") == "batch" else (0, 1))
        assert heads.get(IMPORTED) in (None, *archives)
        during[last.get("doing", "between")] += 1
        unacknowledged, known = unacknowledged + (head > known), head
    assert acknowledged > kills
    if kills > len(AIMS):
        assert during.keys() >= AIMS.keys() and recoveries
        with capsys.disabled():
            print(f"\n{kills} kills, during {dict(during)}. All {acknowledged} receipts held.")
            print(f"{unacknowledged} kills fell between a commit and its acknowledgement.")
            print(f"{recoveries} writers started on a crashed log.")


def test_an_undo_or_an_import_killed_midway_leaves_no_trace(tmp_path, archives):
    """Here the writer kills itself, so the instant is certain."""
    path, receipts, (shorter, _) = tmp_path / "crashed.scvm", {}, archives

    def kill(aim, imported):
        done = subprocess.run(
            **writing(path, aim, aim, archives, "self"), capture_output=True, timeout=PATIENCE
        )
        heard = [json.loads(line) for line in done.stdout.splitlines()]
        assert (done.returncode, heard[-1]) == (-signal.SIGKILL, {"doing": aim}), done.stderr
        collect(receipts, heard)
        with copy_of(path) as copy:
            heads = heads_after_checking(copy, receipts)
        assert (heads[PLAYED], heads.get(IMPORTED)) == (last_acknowledged(receipts), imported)

    kill("import", imported=None)  # a new campaign, some of whose rows are already committed
    assert has_log(path)  # on which the next writer starts
    kill("undo", imported=None)
    with Ledger(path) as ledger:
        ledger.import_file(archives[shorter])
    kill("import", imported=shorter)  # more entries for that campaign


def test_a_commit_is_synced_to_a_write_ahead_log(tmp_path):
    """No kill can show this: what was written but not synced is lost only with the power."""
    path, full = tmp_path / "durable.scvm", 2
    expected = {"synchronous": full, "fullfsync": 1, "journal_mode": "wal"}

    def settings(ledger):
        with ledger.store().atomic() as cursor:
            return {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in expected}

    with Ledger(path) as created:
        created.create(PLAYED)
        assert settings(created) == expected
    with Ledger(path) as reopened:
        assert settings(reopened) == expected
