"""Several processes on one file."""

import json
import shutil
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger import sqlite, sqlite_file
from support.archives import seeded
from support.cli import SCVM, scvm
from support.faults import BLOW, PATIENCE, blows_in, lines, started
from support.server import serving


def process(path, *arguments, input=""):
    command = [SCVM, *arguments, "--ledger", path, "--json"]
    done = subprocess.run(command, input=input, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, ""), done
    return [json.loads(line) for line in done.stdout.splitlines()]


def post(client):
    response = client.post("/campaigns/rotblack/commands", json=BLOW)
    assert response.is_success, response.text
    return response.json()


@pytest.mark.parametrize(("processes", "each"), [(2, 60), pytest.param(25, 200, marks=pytest.mark.soak)])
def test_cli_processes_and_a_server_write_one_chain(tmp_path, processes, each):
    path = started(tmp_path / "a.scvm")

    def in_turn(*options):
        return [
            r for _ in range(processes) for r in process(path, "run", *options, input=lines([BLOW] * each))
        ]

    with serving(path) as server, ThreadPoolExecutor(4) as pool:
        client, replies = server.client(server.token("gm")), []
        running = [pool.submit(in_turn, *options) for options in ((), (), ("--batch",))]
        while not all(one.done() for one in running):
            replies.append(post(client))
        served = [reply["entry"] for reply in replies]
        replies += [reply for one in running for reply in one.result()]
    assert len(replies) - len(served) == 3 * processes * each
    assert served[-1] - served[0] >= len(served), "They never took turns."
    assert sorted(reply["entry"] for reply in replies) == list(range(3, len(replies) + 3))
    assert blows_in(path, replies[::50]) == len(replies)


@pytest.mark.parametrize("batched", [False, True])
def test_two_writers_with_the_same_command_in_the_same_instant_both_count(tmp_path, batched):
    with seeded(1), Ledger(started(tmp_path / "a.scvm")) as one, Ledger(tmp_path / "a.scvm") as other:
        games = [one.campaign(), other.campaign()]
        assert [game.party().head for game in games] == [2, 2]
        assert [(game.do_all([BLOW])[0] if batched else game.do(BLOW)).entry for game in games] == [3, 4]


@pytest.mark.parametrize("rounds", [1, pytest.param(30, marks=pytest.mark.soak)])
def test_processes_that_create_one_file_at_once_each_get_their_campaign(tmp_path, rounds):
    for round in range(rounds):
        path = tmp_path / f"{round}.scvm"
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda name, path=path: process(path, "init", name), "abcd"))
        with Ledger(path) as ledger:
            assert sorted(each.id for each in ledger.campaigns()) == list("abcd")


def test_the_one_file_holds_everything_after_any_command_with_a_server_running(tmp_path):
    path, copy = started(tmp_path / "a.scvm"), tmp_path / "copy.scvm"
    commands = [
        ("take-damage", "vatan", "--amount", "1"),
        ("sheet", "vatan"),
        ("verify",),
        ("export", "--format", "archive", "-o", tmp_path / "a.jsonl"),
        ("import", tmp_path / "a.jsonl"),
        ("token", "create", "--role", "gm"),
    ]
    with serving(path) as server:
        client, logged = server.client(server.token("gm")), []
        for number, command in enumerate(commands):
            served = [post(client) for _ in range(3)]
            logged.append((tmp_path / "a.scvm-wal").stat().st_size)
            process(path, *command)
            shutil.copyfile(path, copy)
            assert blows_in(copy, served) == 3 * (number + 1) + 1
        served = [post(client)]
        scvm("take-damage nobody --amount 1 --ledger", path, status=1)
        shutil.copyfile(path, copy)
        assert blows_in(copy, served) == 3 * len(commands) + 2
    assert any(logged)


def test_a_server_brings_the_one_file_up_to_date_by_itself(tmp_path):
    path, copy = started(tmp_path / "a.scvm"), tmp_path / "copy.scvm"
    with serving(path) as server:
        served, deadline = [post(server.client(server.first_token))], time.monotonic() + PATIENCE
        while (tmp_path / "a.scvm-wal").stat().st_size and time.monotonic() < deadline:
            time.sleep(0.1)
        assert blows_in(shutil.copyfile(path, copy), served) == 1


def test_a_server_whose_terminal_closes_ends_cleanly(tmp_path):
    path = started(tmp_path / "a.scvm")
    with serving(path) as server:
        served = [post(server.client(server.first_token))]
        server.process.send_signal(signal.SIGHUP)
        assert (server.process.wait(PATIENCE), server.tokens.grant_of(server.first_token)) == (0, None)
        assert blows_in(shutil.copyfile(path, tmp_path / "copy.scvm"), served) == 1


@pytest.mark.parametrize("fate", ["deleted", "replaced"])
def test_nothing_is_acknowledged_once_the_file_is_gone(tmp_path, monkeypatch, fate):
    monkeypatch.setattr(sqlite_file, "_SECONDS_BETWEEN_LOOKS", -1)
    path, other = started(tmp_path / "a.scvm"), started(tmp_path / "b.scvm")
    with Ledger(path) as ledger:
        ledger.campaign().do(BLOW)
        path.unlink() if fate == "deleted" else other.replace(path)
        with pytest.raises(Refused, match="deleted, moved or replaced"):
            ledger.campaign().do(BLOW)


@pytest.fixture
def other_program(tmp_path, monkeypatch):
    for module in (sqlite, sqlite_file):
        monkeypatch.setattr(module, "SECONDS_TO_WAIT", 0.05)
    with closing(sqlite3.connect(started(tmp_path / "a.scvm"), isolation_level=None)) as connection:
        yield connection


def test_a_program_that_holds_the_lock_stops_writing_but_not_reading(tmp_path, other_program, caplog):
    run = ("run --ledger", tmp_path / "a.scvm")
    other_program.execute("BEGIN IMMEDIATE")
    scvm(*run, input=b'{"query": "verify"}')
    assert "locked by another" in scvm(*run, input=lines([BLOW]).encode(), status=1).json["error"]["message"]
    other_program.execute("ROLLBACK")
    assert blows_in(tmp_path / "a.scvm", scvm(*run, input=lines([BLOW]).encode()).lines) == 1
    assert not caplog.text


def test_a_command_says_so_if_the_one_file_does_not_hold_everything(tmp_path, other_program, caplog):
    other_program.execute("BEGIN")
    other_program.execute("SELECT * FROM sqlite_master").fetchall()
    replies = scvm("run --ledger", tmp_path / "a.scvm", input=lines([BLOW]).encode()).lines
    assert "-wal file" in caplog.text
    other_program.execute("ROLLBACK")
    assert blows_in(tmp_path / "a.scvm", replies) == 1
