"""A disk that is full, and a file or folder that may not be written."""

import json
import shutil
import subprocess

import pytest

from scvmledger import Ledger, Refused
from support.archives import exported, imported
from support.faults import BLOW, FULL_HP, blows_in, child, lines, run_confined, started

SHEET = {"query": "sheet", "character": "vatan"}
VERIFY = {"query": "verify"}


def taken(reply):
    return FULL_HP - reply["sheet"]["hp"]["current"]


@pytest.mark.parametrize("options", [(), ("--batch",)], ids=["singly", "batched"])
@pytest.mark.parametrize(
    "rooms",
    [(0, 100_000), pytest.param(range(0, 400_000, 9_973), marks=pytest.mark.soak)],
    ids=["few", "many"],
)
def test_a_full_disk_refuses_writing_loses_nothing_and_still_reads(tmp_path, rooms, options):
    for room in rooms:
        path = started(tmp_path / f"{room}.scvm", blows=3)
        commands = [*[BLOW] * 5, SHEET, *[{**BLOW, "note": "Ouch. " * 1000}] * 100]
        replies, _ = run_confined(path, commands, *options, room=room)
        done = [reply for reply in replies if "hash" in reply]
        errors = [reply["error"] for reply in replies if not reply["ok"]]
        assert errors
        assert all(each["code"] == "storage" and "free space" in each["hint"] for each in errors)
        if room == 0 or room > 32 * 1024:  # a log cannot be read without room for its index
            (sheet,), _ = run_confined(path, [SHEET], room=room)
            assert taken(sheet) == 3 + len(done)
        assert blows_in(path, done) == 3 + len(done)
        assert blows_in(path, run_confined(path, [BLOW])[0]) == 4 + len(done)


def test_a_command_says_so_if_its_entry_reached_only_the_log(tmp_path):
    path = started(tmp_path / "a.scvm", blows=200)
    replies, warning = run_confined(path, [{**BLOW, "note": "Ouch. " * 2000}], room=path.stat().st_size)
    assert "-wal file" in warning
    assert "Traceback" not in warning
    assert blows_in(path, replies) == 201


def test_an_open_ledger_carries_on_when_there_is_room_again(tmp_path):
    with Ledger(started(tmp_path / "a.scvm")) as ledger:
        game, blow = ledger.campaign(), {**BLOW, "note": "Ouch. " * 3000, "key": "once"}
        with ledger.store().atomic() as cursor:
            cursor.execute("PRAGMA max_page_count=1")  # which is how SQLite meets a full disk
        for send in (game.do, lambda command: game.do_all([BLOW, command])):
            with pytest.raises(Refused, match="the disk is full"):
                send(blow)
        assert (game.head, game.sheet("vatan").hp.current) == (2, FULL_HP)
        with ledger.store().atomic() as cursor:
            cursor.execute("PRAGMA max_page_count=100000")
        done = game.do(blow).to_dict()
    assert blows_in(tmp_path / "a.scvm", [done]) == 1


@pytest.mark.parametrize("room", [0, 5_000, 40_000])
def test_init_can_be_repeated_after_a_full_disk(tmp_path, room):
    def init(room):
        arguments = child("confined", room, "init", "Rotblack", "--json", "--ledger", tmp_path / "a.scvm")
        return json.loads(subprocess.run(**arguments, capture_output=True).stdout)

    assert init(room)["error"]["code"] == "storage"
    assert init(-1)["entry"] == 1


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shelf").mkdir()
    yield tmp_path / "shelf"
    (tmp_path / "shelf").chmod(0o755)


@pytest.mark.parametrize(
    ("file_mode", "folder_mode"), [(0o444, 0o755), (0o644, 0o555), (0o444, 0o555)], ids=oct
)
def test_a_read_only_ledger_is_read_and_left_as_it_was(folder, file_mode, folder_mode):
    path = started(folder / "a.scvm", blows=60)
    before = path.read_bytes()
    path.chmod(file_mode)
    folder.chmod(folder_mode)
    (blow, sheet, checked), errors = run_confined(path, [BLOW, SHEET, VERIFY])
    assert blow["error"]["message"] == f"{path} is read-only."
    assert (taken(sheet), checked["verify"]["valid"], errors) == (60, True, "")
    assert (list(folder.iterdir()), path.read_bytes()) == ([path], before)
    path.chmod(0o644)
    folder.chmod(0o755)
    assert blows_in(path, run_confined(path, [BLOW])[0]) == 61


def test_a_read_only_reader_sees_what_is_written_later_and_writes_once_it_may(folder):
    path = started(folder / "a.scvm", blows=1)
    folder.chmod(0o555)
    arguments = child("confined", -1, "run", "--ledger", path)
    with subprocess.Popen(**arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:

        def ask(request):
            print(lines([request]), end="", file=reader.stdin, flush=True)
            return json.loads(reader.stdout.readline())

        assert taken(ask(SHEET)) == 1
        folder.chmod(0o755)
        with Ledger(path) as ledger:
            ledger.campaign().do_all([BLOW] * 20)
        folder.chmod(0o555)
        assert taken(ask(SHEET)) == 21
        assert not ask(BLOW)["ok"]
        folder.chmod(0o755)
        done = ask(BLOW)
    assert blows_in(path, [done]) == 22


@pytest.mark.parametrize("companions", [("-wal", "-shm"), ("-wal",)])
def test_a_read_only_copy_made_in_mid_play_never_hides_its_log(tmp_path, folder, companions):
    with Ledger(started(tmp_path / "a.scvm")) as ledger:
        ledger.campaign().do_all([BLOW] * 5)
        for ending in ("", *companions):
            shutil.copyfile(tmp_path / f"a.scvm{ending}", folder / f"a.scvm{ending}").chmod(0o444)
    folder.chmod(0o555)
    (reply,), _ = run_confined(folder / "a.scvm", [SHEET])
    assert taken(reply) == 5 if "-shm" in companions else "-wal file" in reply["error"]["hint"]


def test_a_ledger_that_may_not_be_read(folder):
    path = started(folder / "a.scvm")
    path.chmod(0)
    (reply,), _ = run_confined(path, [SHEET])
    assert reply["error"]["message"] == f"{path} cannot be opened."


def test_an_import_that_is_interrupted_leaves_no_rows(tmp_path):
    def interrupt(stage, done, total):
        if stage == "storing":
            raise KeyboardInterrupt

    def rows(ledger):
        with ledger.store().atomic() as cursor:
            tables = ("entries", "events", "snapshots")
            return [cursor.execute(f"SELECT count(*) FROM scvm_{table}").fetchone()[0] for table in tables]

    with Ledger(started(tmp_path / "a.scvm", 120)) as source, Ledger(started(tmp_path / "b.scvm")) as target:
        archive, before = exported(source.campaign()), rows(target)
        with pytest.raises(KeyboardInterrupt):
            imported(target, archive, progress=interrupt)
        assert rows(target) == before
