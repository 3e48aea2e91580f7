"""Prompts, answered through a real pseudo-terminal."""

import os
import pty
import re
import select
import shlex
import signal
import subprocess
from contextlib import suppress

import pytest

from support.cli import SCVM
from support.steps import do, hp

_STYLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


class Terminal:
    def __init__(self, line):
        self.keyboard, screen = pty.openpty()
        self.process = subprocess.Popen(
            [SCVM, *shlex.split(line)], stdin=screen, stdout=screen, stderr=screen
        )
        os.close(screen)
        self.raw, self.read_to = b"", 0

    @property
    def text(self):
        return _STYLE.sub("", self.raw.decode(errors="replace"))

    def _read(self):
        assert select.select([self.keyboard], [], [], 60)[0], f"It hangs:\n{self.text}"
        with suppress(OSError):  # how Linux says that the other end has closed
            self.raw += (more := os.read(self.keyboard, 4096))
            return more

    def waits(self, prompt):
        """Whether the prompt comes before the end."""
        while prompt not in self.text[self.read_to :]:
            if not self._read():
                return False
        self.read_to = len(self.text)
        return True

    def answer(self, prompt, typed):
        assert self.waits(prompt), self.text
        os.write(self.keyboard, f"{typed}\n".encode())

    def finish(self, status=0):
        while self._read():
            pass
        assert self.process.wait() == status, self.text
        assert "Traceback" not in self.text
        return self.text


@pytest.fixture
def terminal(table):
    opened = []

    def start(line):
        opened.append(Terminal(line))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.keyboard)


def test_omens_are_offered_and_a_slip_is_asked_again(table, terminal):
    screen = terminal("defend vatan --damage d6 --dice test=5,damage=6,ward=3,armor=1 --by Ana")
    screen.answer("fate [keep]:", "")
    screen.answer("ward [take]:", "redcue")
    screen.answer("ward [take]:", "r")
    assert "Did you mean reduce?" in screen.finish()
    assert (hp(table), table.sheet("vatan").pools["omens"].current) == (8 - (6 - 3 - 1), 1)
    assert table.log()[-1].by == "Ana"


def test_table_dice_are_asked_for(table, terminal):
    do(table, "configure", dice="table")
    screen = terminal("roll 2d6")
    for slip in ("", "7 1", "4", "four"):
        screen.answer("(2d6), 2 faces:", slip)
    screen.answer("(2d6), 2 faces:", "4 5")
    screen.finish()
    (roll,) = table.log()[-1].rolls
    assert (roll.faces, roll.source) == ((4, 5), "table")


def test_guided_creation_takes_numbers_names_and_enter(table, terminal):
    screen = terminal("create-character Grit --guided")
    screen.answer("class [", "Wretched roy")
    screen.answer("]:", "2")
    while screen.waits("]:"):
        os.write(screen.keyboard, b"\n")
    assert "Grit joins" in screen.finish()
    assert table.sheet("grit").class_id == "wretched-royalty"
    second = table.log()[-1].choices[1]
    assert second.answer == second.options[1]


@pytest.mark.parametrize("key", ["Ctrl-C", "Ctrl-D"])
def test_leaving_a_prompt_says_how_to_carry_on(table, terminal, key):
    screen = terminal("test vatan strength --dice test=5,reroll=20")
    assert screen.waits("fate [keep]:")
    if key == "Ctrl-C":
        screen.process.send_signal(signal.SIGINT)
    else:
        os.write(screen.keyboard, b"\x04")
    assert "Carry on: scvm answer 5" in screen.finish(130)
    screen = terminal("answer 5")
    screen.answer("fate [keep]:", "reroll")
    while screen.waits("]:"):
        os.write(screen.keyboard, b"\n")
    assert "a crit" in screen.finish()


def test_a_question_answered_elsewhere_is_not_answered_twice(table, terminal):
    screen = terminal("defend vatan --damage d6 --dice 5,6,1")
    assert screen.waits("fate [keep]:")
    do(table, "answer", "vatan")
    os.write(screen.keyboard, b"\n")
    assert "elsewhere" in screen.finish(1)
    assert table.head == 6


@pytest.mark.parametrize("option", ["--no-prompt", "--json", "--key k", "--answers fate=keep", "--before 4"])
def test_nothing_is_asked(table, terminal, option):
    terminal(f"test vatan strength --dice 5 {option}").finish()
    assert (table.head, table.log()[-1].result) == (5, "failure")


def test_a_point_is_spent_after_the_fact(table, terminal):
    do(table, "test", "vatan", ability="strength", dice=[5])
    assert "a success" in terminal("spend vatan reroll --dice 15").finish()


def test_a_long_line_is_broken_between_words(table, terminal, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    first, *rest = terminal("defend vatan d6 --dice 1,4,2 --no-prompt").finish().splitlines()
    assert rest and all(line.startswith("    ") and len(line) <= 40 for line in rest) and len(first) <= 40
    assert " ".join([first, *rest]).split() == ["#5", *table.log()[-1].text.split()]


def test_verify_shows_a_bar(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert "Verifying" in terminal("verify").finish()
