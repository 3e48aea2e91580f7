"""The store's promises, on both databases."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger import format
from scvmledger.domain.ledger.store import CACHE, ENTRIES, EVENTS, Conflict, Row, Writes
from support.steps import add, do, hp, hurt, refused

WRITER = """
import sys
from scvmledger import Ledger
with Ledger(sys.argv[1]) as ledger:
    game = ledger.campaign()
    for n in range(20):
        game.do({"action": "take-damage", "character": "vatan", "amount": 1, "key": f"shared-{n}"})
        game.do({"action": "take-damage", "character": "vatan", "amount": 1})
"""


def test_a_write_is_whole_or_absent(stored_game):
    store = stored_game.reader().journal.store
    store.append(Writes(events=[Row("taken", 1, "T", b"")]))
    with pytest.raises(Conflict):
        store.append(Writes([Row("new", 1, "T", b"")], [Row("taken", 1, "T", b"")]))
    assert not store.read(ENTRIES, "new")


def test_keys_count_once_across_processes(stored_game, location):
    add(stored_game, hp=100)
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, location]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert (hp(stored_game), stored_game.verify().valid) == (100 - 20 - 3 * 20, True)


def test_threads_share_a_game(stored_game):
    add(stored_game, hp=100)
    with ThreadPoolExecutor(4) as pool:
        entries = list(pool.map(lambda _: (hurt(stored_game, 1).entry, hp(stored_game))[0], range(40)))
    assert (sorted(entries), hp(stored_game)) == (list(range(3, 43)), 60)


def test_a_stale_view_neither_refuses_nor_overwrites(stored_game, location):
    add(stored_game)
    with Ledger(location) as other:
        seen = add(other.campaign(), "Urm", pools={"omens": 1}).entry
        assert hurt(stored_game, 1, "urm", expect=seen).entry == seen + 1
        do(other.campaign(), "test", "urm", ability="strength", omen=True)
    refused(stored_game, "unavailable", "test", "urm", ability="strength", omen=True)
    refused(stored_game, "conflict", "heal", "urm", amount=1, expect=seen)


def test_a_key_belongs_to_its_actor_and_outlasts_undo(stored_game):
    add(stored_game, hp=20)
    first = do(stored_game, "rest", "vatan", key="k", by="Ash")
    stored_game.undo()
    assert do(stored_game, "rest", "vatan", by="Ash", key="k").to_dict() == first.to_dict()
    refused(stored_game, "key-reused", "rest", "vatan", length="long", key="k", by="Ash")
    assert do(stored_game, "rest", "vatan", key="k", by="Elm").entry == first.entry + 2


@pytest.mark.parametrize("batch", [False, True])
def test_a_lost_reply_is_not_written_twice(stored_game, monkeypatch, batch):
    add(stored_game)
    store = stored_game.reader().journal.store
    atomic, depth = store.atomic, []

    class LosesTheReply:
        def __enter__(self):
            depth.append(atomic())
            return depth[-1].__enter__()

        def __exit__(self, *failure):
            depth.pop().__exit__(*failure)
            monkeypatch.undo()
            raise Conflict

    monkeypatch.setattr(store, "atomic", LosesTheReply)
    blow = {"action": "take-damage", "character": "vatan", "amount": 1}
    outcome = stored_game.do_all([blow])[0] if batch else stored_game.do(blow)
    assert (outcome.entry, stored_game.head, hp(stored_game)) == (3, 3, 9)


def test_snapshots_are_only_a_cache(stored_game, location):
    add(stored_game, hp=500)
    stored_game.do_all([{"action": "take-damage", "character": "vatan", "amount": 1}] * 120)
    journal = stored_game.reader().journal
    snapshots = journal.store.read(CACHE, journal.stream("vatan"))
    journal.store.drop_cached(journal.id)
    with Ledger(location) as cold:
        assert (hp(cold.campaign()), cold.campaign().sheet("vatan", at=70).hp.current) == (380, 432)
    assert stored_game.rebuild() == len(snapshots) == 2
    assert journal.store.read(CACHE, journal.stream("vatan")) == snapshots


def test_a_ledger_holds_several_campaigns(location):
    with Ledger(location) as ledger:
        add(ledger.create("Rotblack Sludge")), ledger.create("Gräven-Tosk")
        assert [each.id for each in ledger.campaigns()] == ["rotblack-sludge", "graven-tosk"]
        assert (ledger.campaign("rotblack sludge").head, ledger.campaign("GRAVEN TOSK").head) == (2, 1)
        for attempt, code in (
            (ledger.campaign, "ambiguous"),
            (lambda: ledger.create("Graven Tosk"), "conflict"),
        ):
            with pytest.raises(Refused) as refusal:
                attempt()
            assert refusal.value.code == code


def test_a_campaign_is_read_from_its_entries_and_spares_and_rebuilt_into_a_file(
    stored_game, location, tmp_path
):
    add(stored_game)
    blow = hurt(stored_game, 1, key="once")
    stored_game.undo()
    stored_game.reader().journal.store.delete(EVENTS, stored_game.listing.storage)
    with Ledger(location) as ledger, Ledger(tmp_path / "new.scvm") as new:
        assert [(each.head, each.lost) for each in ledger.rebuild_into(new.location)] == [(4, 0)]
        for game in (ledger.campaign(), new.campaign()):
            assert [line.entry for line in game.log(undone=True)] == [blow.entry]
            assert hurt(game, 1, key="once").entry == blow.entry
        assert new.campaign().verify().valid


def test_a_newer_format_is_refused(stored_game, location):
    stored_game.reader().journal.store.append(
        Writes(events=[Row("format", format.STORE_FORMAT + 1, "Format", b"%d" % (format.STORE_FORMAT + 1))])
    )
    with pytest.raises(Refused, match=f"is in format {format.STORE_FORMAT + 1}"), Ledger(location) as ledger:
        ledger.campaign()


def test_older_events_are_upcast_on_read_and_never_rewritten(stored_game, location, monkeypatch):
    add(stored_game)
    blow = hurt(stored_game, 3)

    def reworded(event):
        return {**event, "cause": "upcast"} if event["type"] == "DamageTaken" else event

    monkeypatch.setattr(format, "FORMAT", 2)
    monkeypatch.setitem(format.EVENT_UPCASTS, 1, reworded)
    with Ledger(location) as ledger:
        game = ledger.campaign()
        journal = game.reader().journal
        assert (hp(game), game.log()[-1].events[0].cause, game.log()[-1].hash) == (7, "upcast", blow.hash)
        assert json.loads(journal.store.last(EVENTS, journal.stream("vatan")).state)["cause"] != "upcast"


def test_the_environment_cannot_move_the_store(location, monkeypatch):
    for name in ("PERSISTENCE_MODULE", "SQLITE_DBNAME", "COMPRESSOR_TOPIC", "CIPHER_KEY", "POSTGRES_DBNAME"):
        monkeypatch.setenv(name, "nonsense")
    with Ledger(location) as ledger:
        add(ledger.create("Rotblack"))
    monkeypatch.undo()
    with Ledger(location) as ledger:
        assert hp(ledger.campaign()) == 10


@pytest.mark.parametrize(
    "attempt",
    [lambda new: new.campaign(), lambda new: new.create("X", ["no-such-pack"]), lambda new: new.create(" ")],
)
def test_only_a_new_campaign_makes_a_file(tmp_path, attempt):
    with pytest.raises(Refused), Ledger(tmp_path / "typo.scvm") as ledger:
        attempt(ledger)
    assert list(tmp_path.iterdir()) == []


def test_a_path_is_only_a_path(tmp_path):
    path = tmp_path / "what?mode=memory#100%.scvm"
    with Ledger(path) as ledger:
        ledger.create("Rotblack")
    assert list(tmp_path.iterdir()) == [path]
