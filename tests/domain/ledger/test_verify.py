"""Tampering with a real store in each way, and what `verify` says of it."""

import json
import sqlite3
from contextlib import closing

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger import streams, verify
from scvmledger.domain.ledger.chain import GENESIS, Link
from scvmledger.domain.ledger.store import Writes
from support.steps import add, do, hp, hurt

DRAWN, BLOW, NOTE, LAST = 3, 4, 5, 66


class Store:
    """A played campaign, and a forger's tools."""

    def __init__(self, path):
        self.path = path
        with Ledger(path) as ledger:
            game = ledger.create("Rotblack")
            add(game, hp=500)
            do(game, "roll", expression="d1000")
            do(game, "defend", "vatan", damage="d6", dice=[2, 5])
            do(game, "note", note="Nobody saw it.", by="Ash")
            for _ in range(60):
                hurt(game, 1)
            last = game.undo()
            self.receipt, self.id = f"{last.entry}:{last.hash}", game.listing.storage

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def links(self):
        rows = self.sql(
            "SELECT originator_version, state FROM scvm_entries WHERE originator_id=? ORDER BY 1", self.id
        )
        return [Link.from_bytes(*row) for row in rows]

    def put(self, links, *, rechain=False):
        self.sql("DELETE FROM scvm_entries WHERE originator_id=?", self.id)
        previous = GENESIS
        for link in links:
            if rechain:
                link = link._replace(hash=(previous := link.hash_after(previous)))
            self.sql("INSERT INTO scvm_entries VALUES (?,?,'Entry',?)", self.id, link.number, link.to_bytes())

    def edit(self, number, change, *, part="public", rechain=False):
        links = self.links()
        form = json.loads(getattr(links[number - 1], part))
        change(form)
        links[number - 1] = links[number - 1]._replace(
            **{part: json.dumps(form, separators=(",", ":")).encode()}
        )
        self.put(links, rechain=rechain)

    def verdict(self, *receipts):
        with Ledger(self.path) as ledger:
            checked = ledger.campaign().verify(receipts)
        assert checked.valid == (checked.entry is None)
        return checked.entry, checked.problem


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "game.scvm")


def another_face(form):
    roll = form["ruling"]["rolls"][0]
    roll["faces"] = [roll["faces"][0] % 1000 + 1]
    roll["total"] = form["ruling"]["data"]["total"] = roll["faces"][0]


def less_damage(form):
    form["ruling"]["events"][0]["lost"] = 1


def test_an_untouched_store_verifies(store):
    assert store.verdict(store.receipt, store.receipt.partition(":")[2][:16].upper()) == (None, None)


@pytest.mark.parametrize(
    ("number", "change", "rechain", "cause"),
    [
        (DRAWN, another_face, False, "does not match its hash"),
        (DRAWN, another_face, True, "not what the sealed seed gives"),
        (BLOW, less_damage, False, "does not match its hash"),
        (BLOW, less_damage, True, "not what the rules give"),
        (BLOW, lambda form: form.update(rules="one"), True, "cannot be read"),
        (LAST, lambda form: form["corrected"][0]["changes"].update(hp=500), True, "not what the rules give"),
    ],
)
def test_a_changed_face_or_event(store, number, change, rechain, cause):
    store.edit(number, change, rechain=rechain)
    entry, problem = store.verdict()
    assert (entry, cause in problem) == (number, True), problem


def test_a_changed_note(store):
    store.edit(NOTE, lambda form: form.update(by="Elm"), part="personal")
    assert store.verdict()[0] == NOTE


def test_a_dropped_entry(store):
    store.put([link for link in store.links() if link.number != NOTE])
    assert store.verdict()[0] == NOTE


@pytest.mark.parametrize("rechain", [False, True])
def test_reordered_entries(store, rechain):
    links = store.links()
    links[9], links[10] = links[10]._replace(number=10), links[9]._replace(number=11)
    store.put(links, rechain=rechain)
    assert store.verdict()[0] == 10


@pytest.mark.parametrize("rechain", [False, True])
def test_an_inserted_entry(store, rechain):
    links = store.links()
    store.put(
        [link._replace(number=n) for n, link in enumerate([*links[:10], *links[9:]], 1)], rechain=rechain
    )
    assert store.verdict()[0] == 11


@pytest.mark.parametrize(
    ("statement", "entry"),
    [
        ("UPDATE scvm_events SET state=CAST(replace(state, '\"lost\":5', '\"lost\":1') AS BLOB)", BLOW),
        (f"DELETE FROM scvm_events WHERE originator_version={BLOW << streams.ORDER_BITS}", BLOW),
        (
            f"INSERT INTO scvm_events SELECT originator_id, {NOTE << streams.ORDER_BITS}, topic, state"
            f" FROM scvm_events WHERE originator_version={BLOW << streams.ORDER_BITS}",
            NOTE,
        ),
        ("DELETE FROM scvm_events WHERE topic='Standing'", LAST),
    ],
)
def test_a_changed_dropped_or_added_row_in_a_stream(store, statement, entry):
    store.sql(statement)
    assert store.verdict()[0] == entry


def test_a_forged_snapshot_is_caught_and_rebuilt(store):
    with Ledger(store.path) as ledger:
        journal = ledger.campaign().reader().journal
        vatan = journal.world(60).character("vatan")
        vatan.hp = 500
        journal.store.append(Writes(cache=[streams.snapshot_row(journal.stream("vatan"), 60, vatan)]))
    assert store.verdict() == (
        60,
        "The snapshot of vatan at entry 60 is wrong. It can be made anew with `rebuild`.",
    )
    with Ledger(store.path) as ledger:
        ledger.campaign().rebuild()
        assert hp(ledger.campaign()) == 500 - 5 - 59
    assert store.verdict() == (None, None)


def test_a_recomputed_chain_is_caught_by_a_receipt(store):
    store.edit(NOTE, lambda form: form.update(note="Everybody saw it."), part="personal", rechain=True)
    assert store.verdict() == (None, None)
    assert store.verdict(store.receipt)[0] == LAST


def test_a_cut_tail_is_caught_by_its_leftovers_or_by_a_receipt(store):
    store.put(store.links()[:-1])
    assert store.verdict()[0] == LAST
    store.sql(f"DELETE FROM scvm_events WHERE originator_version >= {LAST << streams.ORDER_BITS}")
    assert store.verdict() == (LAST, "Entry 66 was recorded, but the entries end at 65.")
    store.sql("DELETE FROM scvm_snapshots")
    assert store.verdict() == (None, None)
    assert store.verdict(store.receipt) == (
        LAST,
        "The receipt for entry 66 is not in the chain, which ends at entry 65.",
    )


def test_an_entry_that_newer_rules_would_rule_differently_is_counted_and_no_flaw(game, monkeypatch):
    add(game)
    hurt(game, 3)
    monkeypatch.setattr("scvmledger.domain.rules.wounds.hurt", lambda *blow, **traits: 0)
    assert game.verify().entry == 3
    monkeypatch.setattr(verify, "RULES", verify.RULES + 1)
    checked = game.verify()
    assert (checked.valid, checked.other_rules) == (True, 1)


def test_each_reveal_proves_the_dice_since_the_last(game):
    for _ in range(2):
        do(game, "roll", expression="d20", nonce="mine")
        do(game, "roll", expression="d20", secret=True)
        assert len(do(game, "reveal").data["seeds"]) == 1
    do(game, "roll", expression="d20")
    assert game.verify().rolls.model_dump() == {"proven": 4, "sealed": 1, "orphaned": 0, "table": 0}


def test_what_is_not_a_receipt_is_refused(game):
    with pytest.raises(Refused, match="is not a receipt"):
        game.verify(["12:abc"])
