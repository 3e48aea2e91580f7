"""Entries, events and snapshots that are lost or changed, and how each is mended."""

import pytest

from scvmledger import Ledger, Refused
from scvmledger.tools.bench.simulation import play
from support.archives import exported, imported, restored, seeded, view
from support.cli import scvm
from support.damage import PAGE
from support.faults import BLOW, FULL_HP, blows_in, sql, started
from support.steps import add

ROLL = {"action": "roll", "expression": "d6"}
BLOWS = 120  # enough for two snapshots


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A ledger's bytes, and all that it shows."""
    with seeded(1):
        path = started(tmp_path_factory.mktemp("sound") / "a.scvm", BLOWS)
    with Ledger(path) as ledger:
        shown = view(ledger.campaign())
    return path.read_bytes(), shown


@pytest.fixture
def path(tmp_path, sound):
    (tmp_path / "a.scvm").write_bytes(sound[0])
    return tmp_path / "a.scvm"


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM scvm_events WHERE originator_version = 110 << 24",
        f"DELETE FROM scvm_events WHERE originator_version = {BLOWS + 2} << 24",
        "DELETE FROM scvm_events WHERE topic LIKE 'RosterJoined%'",
        "UPDATE scvm_events SET state = replace(state, '1', '7') WHERE originator_version = 110 << 24",
        "UPDATE scvm_events SET topic = replace(topic, '/1/', '/9/') WHERE originator_version = 110 << 24",
    ],
    ids=[
        "a row is lost",
        "the last row is lost",
        "the campaign's row is lost",
        "a row is changed",
        "its format is",
    ],
)
def test_damaged_events_are_passed_over_for_the_entries_and_mended_as_verify_says(
    path, sound, statement, caplog
):
    sql(path, statement)
    with Ledger(path) as ledger:
        game = ledger.campaign()
        assert view(game) == sound[1]
        assert "`rebuild --into NEW`" in caplog.text
        assert "`rebuild --into NEW`" in game.verify().problem
        game.do(BLOW)
        ledger.rebuild_into(path.with_name("new.scvm"))
    assert blows_in(path.with_name("new.scvm")) == BLOWS + 1


def test_a_sound_campaign_is_never_taken_for_damaged(caplog):
    with seeded(2):
        play(game := Ledger(":memory:").create("Rotblack"), 400)
    ids = {id for line in game.entries() for id in line.names}
    for at in range(1, game.head + 1, 3):
        world = game.reader().world(at)
        assert {id for id in ids if world.character(id).exists} >= {*world.campaign.roster}
    assert not caplog.text


def test_a_damaged_format_number_is_not_taken_for_a_newer_one(path, sound):
    sql(path, "UPDATE scvm_events SET originator_version = 10 WHERE originator_id = 'format'")
    with Ledger(path) as ledger:
        assert view(ledger.campaign()) == sound[1]
        assert ledger.create("Another").head == 1


def test_a_damaged_census_is_no_damage(path, sound, caplog):
    sql(path, "UPDATE scvm_entries SET topic = 'Entry/7f7f' WHERE topic != 'Pack'")
    with Ledger(path) as ledger:
        assert (view(ledger.campaign()), caplog.text) == (sound[1], "")


def test_the_history_of_a_field_is_refused_if_a_row_of_it_is_lost(path):
    sql(path, "DELETE FROM scvm_events WHERE originator_version = 10 << 24")
    assert "events of a character are damaged" in scvm("why vatan hp --ledger", path, status=1).err


@pytest.mark.parametrize("lost", ["originator_version = 110 << 24", "originator_id LIKE '%/vatan'"])
def test_someone_who_has_left_keeps_their_sheet_and_their_id(path, lost):
    scvm("retire vatan --ledger", path)
    sql(path, f"DELETE FROM scvm_events WHERE {lost}")
    with Ledger(path) as ledger:
        game = ledger.campaign()
        assert game.sheet("vatan").hp.current == FULL_HP - BLOWS
        assert add(game).character == "vatan-2"


def test_someone_whose_leaving_is_lost_stays_retired_without_the_cache(path):
    scvm("retire vatan --ledger", path)
    sql(path, "DELETE FROM scvm_snapshots")
    sql(path, "DELETE FROM scvm_events WHERE topic LIKE 'CharacterRetired%'")
    assert "has retired" in scvm("heal vatan --amount 1 --ledger", path, status=1).err


def test_an_entry_is_not_undone_twice_when_both_records_of_its_undo_are_lost(path):
    scvm("undo 100 --ledger", path)
    scvm("undo 90 --ledger", path)
    for table in ("events", "snapshots"):
        sql(path, f"DELETE FROM scvm_{table} WHERE topic LIKE 'Standing%' AND originator_version >> 31 = 100")
    for number in (100, 95):
        assert "in force is damaged" in scvm(f"undo {number} --ledger", path, status=1).err


@pytest.mark.parametrize("command", ["heal vatan --amount 1", "start-session", "roll d6"])
def test_the_loss_of_the_last_entries_is_named(path, command):
    scvm(f"{command} --ledger", path)
    sql(path, "DELETE FROM scvm_entries WHERE originator_version > ?", BLOWS + 2)
    for line in (command, "log", "export --format archive", "rebuild"):
        refusal = scvm(f"{line} --ledger", path, status=1).err
        assert f"Entry {BLOWS + 3} was recorded, but the entries end at {BLOWS + 2}" in refusal
    assert "`rebuild --into NEW`" in refusal
    assert scvm("verify --json --ledger", path, status=1).json["verify"]["entry"] == BLOWS + 3


@pytest.mark.parametrize("writer", ["itself", "another"])
def test_a_program_that_has_the_ledger_open_notices_the_loss_of_the_last_entries(path, writer, monkeypatch):
    monkeypatch.setattr("scvmledger.domain.ledger.runner.Runner.seconds_between_marks", -1)
    with Ledger(path) as ledger, Ledger(path) as other:
        game = ledger.campaign()
        game.do(ROLL)
        (ledger if writer == "itself" else other).campaign().do(ROLL)
        sql(path, "DELETE FROM scvm_entries WHERE originator_version = ?", BLOWS + 4)
        for use in (lambda: game.do(ROLL), lambda: game.do_all([ROLL]), game.log):
            with pytest.raises(Refused, match=f"Entry {BLOWS + 4} was recorded"):
                use()


def test_a_rebuild_leaves_the_end_marked_for_those_who_play_meanwhile(path):
    with Ledger(path) as ledger:
        game, marks = ledger.campaign(), []
        game.rebuild(lambda *_: marks.append(game.reader().journal.marked_end()))
    assert marks == [BLOWS + 2]


@pytest.mark.parametrize("command", ["heal vatan --amount 1", "start-session"])
def test_without_the_cache_lost_entries_are_named_by_their_events(path, command):
    scvm(f"{command} --ledger", path)
    sql(path, "DELETE FROM scvm_entries WHERE originator_version > ?", BLOWS + 2)
    sql(path, "DROP TABLE scvm_snapshots")
    assert f"the entries end at {BLOWS + 2}" in scvm(f"{command} --ledger", path, status=1).err


@pytest.mark.parametrize(
    "write",
    [
        lambda ledger: ledger.campaign().do(ROLL),
        lambda ledger: ledger.campaign().do_all([ROLL] * 3),
        lambda ledger: [*map(ledger.campaign().do, [ROLL] * 3), ledger.close()],
        lambda ledger: imported(ledger, exported(rolled(restored(exported(ledger.campaign()))))),
    ],
    ids=["one command", "a batch", "a run of commands, and closing", "a longer archive"],
)
def test_each_way_of_writing_marks_the_end(path, write):
    with Ledger(path) as writer, Ledger(path) as reader:
        write(writer)
        sql(path, "DELETE FROM scvm_entries WHERE rowid = (SELECT max(rowid) FROM scvm_entries)")
        with pytest.raises(Refused, match="was recorded, but the entries end at"):
            reader.campaign().log()


def rolled(game):
    game.do(ROLL)
    return game


def test_a_snapshot_is_not_taken_for_someone_elses(path, sound):
    with Ledger(path) as ledger:
        add(game := ledger.campaign(), "Tansy", hp=500)
        game.do_all([{**BLOW, "character": "tansy"}] * BLOWS)
    sql(
        path,
        "UPDATE scvm_snapshots SET (topic, state) = (SELECT topic, state FROM scvm_snapshots"
        " WHERE originator_id LIKE '%/tansy' ORDER BY originator_version DESC)"
        " WHERE originator_id LIKE '%/vatan'",
    )
    with Ledger(path) as ledger:
        assert view(ledger.campaign())["sheets"][0] == sound[1]["sheets"][0]


def test_an_old_damaged_entry_does_not_stop_play_when_the_cache_is_to_be_filled(path, caplog):
    sql(path, "DELETE FROM scvm_snapshots")
    sql(path, "UPDATE scvm_entries SET state = x'00' WHERE originator_version = 10")
    with Ledger(path) as ledger:
        assert ledger.campaign().do(BLOW).entry == BLOWS + 3
        assert not ledger.campaign().reader().journal.marked_end()
    assert "Entry 10 is missing or damaged" in caplog.text


def test_rows_that_were_saved_as_text_read_the_same(path, sound):
    for table in ("entries", "events", "snapshots"):
        sql(path, f"UPDATE scvm_{table} SET state = CAST(state AS TEXT) WHERE topic != 'Seed'")
    with Ledger(path) as ledger:
        game = ledger.campaign()
        assert view(game) == sound[1]
        game.do({"action": "roll", "expression": "d6"})
        assert game.verify().valid


def test_a_damaged_ledger_says_how_to_recover(path):
    path.write_bytes(path.read_bytes()[: 3 * PAGE])
    assert "is damaged.\nRestore the ledger from a copy" in scvm("sheet vatan --ledger", path, status=1).err


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE scvm_snapshots",
        "DELETE FROM scvm_snapshots",
        "UPDATE scvm_snapshots SET state = CAST(replace(state, 'Vatan', 'Satan') AS BLOB)",
        "UPDATE scvm_snapshots SET state = NULL, topic = NULL",
        "UPDATE scvm_snapshots SET originator_version = originator_version + (8 << 24)",
    ],
)
@pytest.mark.parametrize("while_open", [False, True])
def test_snapshots_may_be_spoiled_or_dropped_at_any_time(path, sound, statement, while_open):
    assert sql(path, "SELECT count(*) FROM scvm_snapshots WHERE topic LIKE 'Snapshot/%'") == [(2,)]
    with Ledger(path) as ledger:
        if while_open:
            ledger.campaign()
        sql(path, statement)
        game = ledger.campaign()
        assert view(game) == sound[1]
        game.do_all([BLOW] * 60)
        assert game.rebuild() == 3
    assert blows_in(path) == BLOWS + 60
