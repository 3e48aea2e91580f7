"""What every subcommand stands on: the open ledger, the shared options, and output that is safe to show.

A subcommand is a plain click command under `@pass_context`. The root group gives it `--ledger`, `--campaign`
and `--json`, reports any `Refused` that it raises, and closes the ledger.
"""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click
from pydantic_core import to_json

from ..game import Game
from ..ledger import Ledger

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

DEFAULT_LEDGER = "campaign.scvm"
# Control codes, line separators, overrides of the writing direction, and bytes that were not text.
_CONTROLS = "\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE = re.compile(f"[\x00-\x09\x0b-\x1f{_CONTROLS}]")
_UNSAFE_IN_JSON = re.compile(f"[{_CONTROLS}]")
_BREAKS = re.compile(r"\r\n|[\t\n]")
_HANGING = 4


def safe(text: object) -> str:
    """Text on one line, with nothing in it that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", _BREAKS.sub(" ", str(text)))


def json_line(value: Any) -> bytes:
    """A model, a plain value or ready JSON as one line of UTF-8 JSON, whatever the terminal's encoding."""
    line = value if isinstance(value, bytes) else to_json(value)
    # Searching for how each control starts is much quicker than decoding every line.
    if b"\x7f" in line or b"\xc2" in line or b"\xe2\x80" in line or b"\xe2\x81" in line:
        line = _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line.decode()).encode()
    return line + b"\n"


def examples(*lines: str) -> str:
    """A command's `epilog`."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


class Context:
    """One run of `scvm`. The ledger is opened when it is first used."""

    def __init__(self) -> None:
        self.named: dict[str, str] = {}  # the `ledger` and `campaign` on the command line
        self.json = False

    @property
    def location(self) -> str:
        return self.named.get("ledger", os.environ.get("SCVM_LEDGER") or DEFAULT_LEDGER)

    @property
    def campaign(self) -> str | None:
        return self.named.get("campaign", os.environ.get("SCVM_CAMPAIGN") or None)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.location)

    @cached_property
    def game(self) -> Game:
        return self.ledger.campaign(self.campaign)

    def close(self) -> None:
        if "ledger" in vars(self):
            self.ledger.close()

    def line(self, *words: str) -> str:
        """A command line to suggest, which would reach this same campaign."""
        for option, value in self.named.items():
            words += (f"--{option}", "URL" if "://" in value else value)  # a URL may hold a password
        return shlex.join(("scvm", *words))

    def print_json(self, *values: Any) -> None:
        """One line for each value, flushed at once."""
        sys.stdout.buffer.writelines(map(json_line, values))
        sys.stdout.buffer.flush()

    def say(self, *parts: str | tuple[str, str], err: bool = False) -> None:
        """One line of text. A part may be `(text, style)`, with a colour, `bold` and `dim` as its words."""
        colour = False if os.environ.get("NO_COLOR") else None
        line, stream = "".join(map(_styled, parts)), sys.stderr if err else sys.stdout
        click.echo(_wrapped(line) if stream.isatty() else line, stream, color=colour)

    @cached_property
    def console(self) -> "Console":
        return _console(stderr=False)

    def show(self, *renderables: "RenderableType") -> None:
        """Print Rich's tables and text. No string is read as markup, and no control code gets through."""
        from rich.segment import Segment
        from rich.text import Text

        for renderable in renderables:
            for segments in Segment.split_lines(self.console.render(renderable)):
                line = Text.assemble(*((safe(each.text), each.style or "") for each in segments))
                line.rstrip()
                self.console.print(line, soft_wrap=True)

    @contextmanager
    def progress(self, label: str) -> Generator[Callable[..., None]]:
        """A bar on a terminal's standard error, moved by `(done, total)` or `(stage, done, total)`."""
        if not sys.stderr.isatty():
            yield lambda *_: None
            return
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        console = _console(stderr=True)
        with Progress(
            *columns, TimeRemainingColumn(), console=console, transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(safe(label), total=None)

            def advance(*report: Any) -> None:
                *stage, done, total = report
                bar.update(task, description=safe(*stage or [label]), completed=done, total=total or None)

            yield advance


pass_context = click.make_pass_decorator(Context, ensure=True)


def _styled(part: str | tuple[str, str]) -> str:
    if isinstance(part, str):
        return safe(part)
    if not all(part):
        return safe(part[0])
    words = part[1].split()
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    return click.style(safe(part[0]), fg=colour, bold="bold" in words or None, dim="dim" in words or None)


def _wrapped(line: str) -> str:
    """Broken between words to fit the terminal, with a hanging indent. A link or a hash stays whole."""
    width, plain = shutil.get_terminal_size().columns, click.unstyle(line)
    indent = len(plain) - len(plain.lstrip(" ")) + _HANGING
    pieces: list[str] = []
    column = 0
    for gap, word in re.findall(r"( *)([^ ]+)", line):
        length = len(click.unstyle(word))
        if column + len(gap) + length > width >= indent + length and column > indent:
            gap, column = "\n" + " " * indent, -1
        pieces += gap, word
        column += len(gap) + length
    return "".join(pieces)


def _console(stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
