"""Rows that are looked up and not folded: either copy may be lost or changed."""

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger import cache
from scvmledger.domain.ledger.store import Row, Writes
from scvmledger.tools.server.tokens import Tokens
from support.cli import scvm
from support.damage import MAIN, answers, lived_in
from support.faults import sql

INDEXES = ("Standing", "Key", "Disclosed", "reveal")
HARMS = {
    "lost": "DELETE FROM {table}",
    "changed": "UPDATE {table} SET state = CAST(replace(state, '1', '3') || 'x' AS BLOB)",
    "retyped": "UPDATE {table} SET topic = CAST(topic AS BLOB)",
    "moved": "UPDATE {table} SET originator_version = originator_version + 64",
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "a.scvm"
    content = lived_in(path)[-1]
    return content, answers(path, content)


@pytest.fixture
def path(tmp_path, sound):
    (tmp_path / "a.scvm").write_bytes(sound[0])
    return tmp_path / "a.scvm"


def harm(path, how, table, topic):
    before = path.read_bytes()
    sql(path, f"{HARMS[how].format(table=table)} WHERE topic || '/' GLOB '{topic}/*'")
    assert path.read_bytes() != before


@pytest.mark.parametrize("table", ["scvm_events", "scvm_snapshots"])
@pytest.mark.parametrize("how", HARMS)
@pytest.mark.parametrize("topic", [*INDEXES, "Seed", "Withheld", "Campaign", "Token"])
def test_every_answer_stays_right(path, sound, topic, how, table, caplog):
    harm(path, how, table, topic)
    assert answers(path, path.read_bytes()) == sound[1]
    assert ("`rebuild --into NEW`" in caplog.text) == (table == "scvm_events")


def test_a_running_server_learns_of_a_revocation_whose_row_is_lost(path, monkeypatch):
    monkeypatch.setattr("scvmledger.tools.server.tokens._SECONDS_BETWEEN_CHECKS", -1)
    with Ledger(path) as ledger:
        tokens = Tokens(ledger)
        first, *others = tokens.grants()
        scvm(f"token revoke {first} --ledger", path)
        sql(path, "DELETE FROM scvm_events WHERE originator_id = 'tokens' AND originator_version = 5")
        assert [*tokens.grants()] == others


def test_a_sound_ledger_gives_no_warning(path, caplog):
    assert answers(path, path.read_bytes()) and not caplog.text


@pytest.mark.parametrize("topic", INDEXES)
def test_verify_names_a_lost_row(path, topic):
    harm(path, "lost", "scvm_events", topic)
    with Ledger(path) as ledger:
        assert f"A stored {topic} row is not what entry" in ledger.campaign(MAIN).verify().problem


def test_a_forged_spare_counts_for_nothing(path, sound):
    with Ledger(path) as ledger:
        stream = f"{ledger.campaign(MAIN).listing.storage}/standings"
        forged = Row(stream, 7 << 31 | 15, "Standing", b'{"retired_by":[15]}')
        ledger.store().append(Writes(cache=[cache.stamped(forged)]))
    assert answers(path, path.read_bytes()) == sound[1]


def test_without_spares_a_changed_row_is_refused_and_mended_as_the_refusal_says(path, sound):
    sql(path, "DROP TABLE scvm_snapshots")
    harm(path, "changed", "scvm_events", "Standing")
    assert "`rebuild`" in scvm(f"log --campaign {MAIN} --ledger", path, status=1).err
    scvm(f"rebuild --campaign {MAIN} --ledger", path)
    assert answers(path, path.read_bytes()) == sound[1]


def test_without_spares_the_first_command_finds_a_lost_key_in_the_entries(path, sound):
    sql(path, "DROP TABLE scvm_snapshots")
    harm(path, "lost", "scvm_events", "Key")
    assert answers(path, path.read_bytes()) == sound[1]


def test_without_spares_a_list_with_a_gap_is_refused(path):
    sql(path, "DROP TABLE scvm_snapshots")
    sql(path, "DELETE FROM scvm_events WHERE originator_id = 'campaigns' AND originator_version = 1")
    with Ledger(path) as ledger, pytest.raises(Refused, match="The list of campaigns is damaged"):
        ledger.campaign()
