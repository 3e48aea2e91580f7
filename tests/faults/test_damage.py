"""Files that are damaged, or that are not ledgers of ours."""

import random
import sqlite3
from contextlib import closing

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger.format import FORMAT
from scvmledger.tools.bench.simulation import play
from support.archives import exported, restored, seeded, view
from support.cli import scvm
from support.faults import BLOW, FULL_HP, blows_in, lines, started

PAGE = 4096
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


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def outcome_of_damage(path, shown):
    """A sheet is right or refused, and whatever else reads wrongly does not verify."""

    def attempt(use):
        with Ledger(path) as ledger:
            try:
                return use(ledger.campaign())
            except Refused as refusal:
                return refusal

    for at, hp in ((None, FULL_HP - BLOWS), (40, FULL_HP - 38), (75, FULL_HP - 73)):
        sheet = attempt(lambda game, at=at: game.sheet("vatan", at))
        assert isinstance(sheet, Refused) or (sheet.name, sheet.hp.current) == ("Vatan", hp)
    seen, checked = attempt(view), attempt(lambda game: game.verify())
    written = attempt(lambda game: game.do(BLOW))
    assert getattr(written, "code", None) != "conflict", written.message
    if isinstance(checked, Refused) or not checked.valid:
        return "noticed"
    return "harmless" if seen == shown else "refused" if isinstance(seen, Refused) else "unnoticed"


@pytest.mark.parametrize("filling", ["zeros", "noise", "the end cut off"])
def test_any_page_may_be_lost(path, sound, filling):
    content, shown = sound
    rng, outcomes = random.Random(filling), set()
    for start in range(0, len(content), PAGE):
        page = bytes(PAGE) if filling == "zeros" else rng.randbytes(PAGE)
        path.write_bytes(content[:start] + (b"" if "cut" in filling else page + content[start + PAGE :]))
        outcomes.add(outcome_of_damage(path, shown))
    assert "noticed" in outcomes
    assert "unnoticed" not in outcomes


@pytest.mark.parametrize("times", [40, pytest.param(3000, marks=pytest.mark.soak)])
def test_flipped_bits_never_verify_as_another_campaign(path, sound, times):
    content, shown = sound
    for seed in range(times):
        rng, damaged = random.Random(seed), bytearray(content)
        start = rng.randrange(0, len(content), PAGE)
        for _ in range(rng.choice((1, 1, 4, 16))):
            damaged[start + rng.randrange(rng.choice((64, PAGE)))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        assert outcome_of_damage(path, shown) != "unnoticed", seed


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM scvm_events WHERE originator_version = 110 << 24",
        f"DELETE FROM scvm_events WHERE originator_version = {BLOWS + 2} << 24",
        "DELETE FROM scvm_events WHERE topic LIKE 'RosterJoined%'",
        "UPDATE scvm_events SET state = replace(state, '1', '7') WHERE originator_version = 110 << 24",
    ],
    ids=["a row is lost", "the last row is lost", "the campaign's row is lost", "a row is changed"],
)
def test_damaged_events_are_passed_over_for_the_entries_and_mended_as_verify_says(
    path, sound, statement, caplog
):
    sql(path, statement)
    with Ledger(path) as ledger:
        game = ledger.campaign()
        assert view(game) == sound[1]
        assert "`export` an archive" in caplog.text
        assert "`export` an archive" in game.verify().problem
        game.do(BLOW)
        mended = restored(exported(game))
    assert (mended.verify().valid, mended.sheet("vatan").hp.current) == (True, FULL_HP - BLOWS - 1)


def test_a_sound_campaign_is_never_taken_for_damaged(caplog):
    with seeded(2):
        play(game := Ledger(":memory:").create("Rotblack"), 400)
    ids = {id for line in game.entries() for id in line.names}
    for at in range(1, game.head + 1, 3):
        world = game.reader().world(at)
        assert {id for id in ids if world.character(id).exists} >= {*world.campaign.roster}
    assert not caplog.text


def test_a_damaged_census_is_no_damage(path, sound, caplog):
    sql(path, "UPDATE scvm_entries SET topic = 'Entry/7f7f' WHERE topic != 'Pack'")
    with Ledger(path) as ledger:
        assert (view(ledger.campaign()), caplog.text) == (sound[1], "")


def test_the_history_of_a_field_is_refused_if_a_row_of_it_is_lost(path):
    sql(path, "DELETE FROM scvm_events WHERE originator_version = 10 << 24")
    assert "events of a character are damaged" in scvm("why vatan hp --ledger", path, status=1).err


def test_someone_whose_leaving_is_lost_stays_retired(path):
    scvm("retire vatan --ledger", path)
    sql(path, "DELETE FROM scvm_events WHERE topic LIKE 'CharacterRetired%'")
    assert "has retired" in scvm("heal vatan --amount 1 --ledger", path, status=1).err


def test_an_entry_is_not_undone_twice_when_the_record_of_its_undo_is_lost(path):
    scvm("undo 100 --ledger", path)
    scvm("undo 90 --ledger", path)
    sql(path, "DELETE FROM scvm_events WHERE topic = 'Standing' AND originator_version >> 31 = 100")
    for number in (100, 95):
        assert "in force is damaged" in scvm(f"undo {number} --ledger", path, status=1).err


@pytest.mark.parametrize("command", ["heal vatan --amount 1", "start-session"])
def test_the_loss_of_the_last_entries_is_named(path, command):
    scvm(f"{command} --ledger", path)
    sql(path, "DELETE FROM scvm_entries WHERE originator_version > ?", BLOWS + 2)
    assert f"the entries end at {BLOWS + 2}" in scvm(f"{command} --ledger", path, status=1).err
    with Ledger(path) as ledger:
        assert restored(exported(ledger.campaign())).head == BLOWS + 2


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
    assert sql(path, "SELECT count(*) FROM scvm_snapshots") == [(2,)]
    with Ledger(path) as ledger:
        if while_open:
            ledger.campaign()
        sql(path, statement)
        game = ledger.campaign()
        assert view(game) == sound[1]
        game.do_all([BLOW] * 60)
        assert game.rebuild() == 3
    assert blows_in(path) == BLOWS + 60


@pytest.mark.parametrize("kind", ["table", "index"])
def test_a_damaged_page_of_snapshots_is_mended_as_the_refusal_says(path, kind):
    ((page,),) = sql(
        path, "SELECT rootpage FROM sqlite_master WHERE tbl_name='scvm_snapshots' AND type=?", kind
    )
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)
    assert "`rebuild`" in scvm("sheet vatan --ledger", path, status=1).err
    scvm("rebuild --ledger", path)
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    assert sql(path, "SELECT count(*) FROM scvm_snapshots") == [(2,)]
    assert blows_in(path, scvm("run --ledger", path, input=lines([BLOW]).encode()).lines) == BLOWS + 1


def refusals_leaving_untouched(path):
    before = path.read_bytes()
    errors = [scvm(f"{line} --json --ledger", path, status=1).json["error"] for line in ("party", "init New")]
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    return errors


@pytest.mark.parametrize(
    "content",
    [b"x", b"Dear diary\n", b'{"type": "header"}\n' * 500, random.Random(1).randbytes(2 * PAGE)],
    ids=["one byte", "text", "JSON lines", "noise"],
)
def test_a_file_that_is_not_a_ledger_is_left_untouched(path, content):
    path.write_bytes(content)
    assert [each["message"] for each in refusals_leaving_untouched(path)] == [f"{path} is not a ledger."] * 2


@pytest.mark.parametrize("statement", ["CREATE TABLE recipes (name)", "CREATE VIEW one AS SELECT 1"])
def test_another_programs_database_is_left_untouched(path, statement):
    path.unlink()
    sql(path, statement)
    assert all("a database, but not a ledger" in each["message"] for each in refusals_leaving_untouched(path))


def test_a_folder_is_not_a_ledger(tmp_path):
    assert "is a folder" in scvm("init New --ledger", tmp_path, status=1).err


def test_a_newer_format_is_refused_and_left_untouched(path):
    sql(path, "INSERT INTO scvm_events VALUES ('format', ?, 'Format', x'')", FORMAT + 1)
    for error in refusals_leaving_untouched(path):
        assert f"format {FORMAT + 1}" in error["message"]
        assert error["hint"] == "Upgrade scvmledger."
