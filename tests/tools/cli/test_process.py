"""What holds for every subcommand: safe text, no traceback, no stray file, and one file to copy."""

import os
import shutil
import subprocess
import sys

import pytest

from scvmledger import Game, Ledger
from support.cli import SCVM, scvm
from support.steps import add, do

NASTY = "[red]A\x1b[2J\x9b\u202e\r\n#9 :skull:"


@pytest.mark.parametrize(
    "line", ["sheet a", "party", "log", "explain 6", "why a hp", "stats", "undo", "sheet a --json"]
)
def test_users_text_stays_text(table, line):
    add(table, NASTY, id="a", notes=NASTY, items=[{"item": {"name": NASTY}}])
    do(table, "take-damage", "a", amount="d4", by=NASTY, note=NASTY)
    out = scvm(line).out
    assert "[red]A" in out and ":skull:" in out
    assert not set(out) & set("\x1b\x9b\u202e\r")
    assert "\n#9" not in out


@pytest.mark.parametrize(
    "line", ["sheet", "party --json --campaign", "party --ledger", "party", "roll d6 --note", ""]
)
def test_mistakes_repeat_no_control_code_or_undecodable_byte(table, line):
    for word in (NASTY, "caf\udce9"):
        if (line, word) != ("roll d6 --note", NASTY):
            ran = scvm(line, word, status=2 if line in ("party", "") else 1)
            assert "\x1b" not in ran.out + ran.err and "went wrong" not in ran.out + ran.err


@pytest.mark.parametrize(
    "line", ["party", "roll d6", "bite vatan", "run", "verify", "rebuild", "campaigns", "log"]
)
def test_a_mistyped_path_makes_no_file(folder, line):
    ran = scvm(f"{line} --ledger campain.scvm", status=1)
    assert "no ledger at campain.scvm" in ran.out + ran.err
    assert not list(folder.iterdir())


def test_after_a_command_the_one_file_holds_everything(table):
    scvm("roll d6")  # while `table` keeps the ledger open
    shutil.copy("campaign.scvm", "copy.scvm")
    with Ledger("copy.scvm") as copy:
        assert copy.campaign().head == 5


def test_an_unexpected_error_is_one_message(table, monkeypatch):
    monkeypatch.setattr(Game, "party", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in scvm("party", status=1).err
    monkeypatch.setenv("SCVM_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        scvm("party")


@pytest.mark.parametrize("line", ["log", "log --json", "explain 2"])
def test_a_closed_pipe_ends_it_quietly(table, monkeypatch, line):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([SCVM, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_an_ascii_terminal_gets_readable_arithmetic(table):
    line = [SCVM, "defend", "vatan", "--damage", "d6", "--dice", "1,4,2"]
    done = subprocess.run(
        line, capture_output=True, check=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert b"x2 = 8, armor -2: loses 6 HP (8 -> 2)" in done.stdout


def test_a_sheet_imports_nothing_that_only_other_commands_need(table):
    program = """import os, sys; os._exit = lambda status: print(*sys.modules)
from scvmledger.tools.cli import main; main()"""
    done = subprocess.run(
        [sys.executable, "-c", program, "sheet", "urm"], capture_output=True, check=True, encoding="utf-8"
    )
    assert done.stdout.startswith("Urm") and "pydantic" in done.stdout.split()
    assert not {"rich", "yaml", "fastapi", "psycopg", "scvmledger.tools.formats"} & set(done.stdout.split())


def test_a_terminated_run_closes_the_ledger(table):
    with subprocess.Popen([SCVM, "run"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b'{"action": "reaction"}\n')
        assert process.stdout.readline()
        process.terminate()
        assert process.wait() == 143
    with Ledger(shutil.copy("campaign.scvm", "copy.scvm")) as copy:
        assert copy.campaign().head == 5


def test_closed_streams_are_no_obstacle(table):
    done = subprocess.run(["sh", "-c", '"$0" roll d6 <&- >&-', SCVM], capture_output=True)
    assert (done.returncode, done.stderr, table.head) == (0, b"", 5)
