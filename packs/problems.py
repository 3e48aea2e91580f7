"""A mistake in a pack or a YAML file: where it is, what is wrong, and what to try."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..domain.errors import Refused
from ..domain.pack.checks import MOST_PROBLEMS

Keys = tuple[str | int, ...]
_MOST_IN_A_MESSAGE = 10
_LONGEST_QUOTE = 60


@dataclass(frozen=True, slots=True)
class Problem:
    message: str
    hint: str | None = None
    file: str | None = None
    line: int | None = None
    pack: str | None = None
    path: Keys = ()
    code: Literal["invalid", "not-found", "too-large", "warning"] = "invalid"

    @property
    def statement(self) -> str:
        """`file:line: path: message`, which editors and terminals make into a link."""
        place = f"{self.file}:{self.line}" if self.line else self.file or self.pack
        path = ".".join(shortened(str(key)) for key in self.path)
        return ": ".join(filter(None, (place, "warning" * (self.code == "warning"), path, self.message)))

    def __str__(self) -> str:
        return f"{self.statement} {self.hint}" if self.hint else self.statement

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "path": list(self.path)}


class Unreadable(Exception):
    """A mistake after which nothing more of a file can be read."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def quoted(value: object) -> str:
    return repr(shortened(value)) if isinstance(value, str) else shortened(str(value))


def in_order(problems: Sequence[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda each: (each.file or each.pack or "", each.line or 0))


def refusal(problems: Sequence[Problem]) -> Refused:
    """One refusal for some mistakes: a line of its message for each, and all of them in `problems`."""
    first, more = problems[0], len(problems) - _MOST_IN_A_MESSAGE
    message, hint = first.statement, first.hint
    if len(problems) > 1:
        message = "\n".join(
            [f"There are {len(problems)} mistakes.", *map(str, problems[:_MOST_IN_A_MESSAGE])]
        )
        hint = f"`scvm pack check` lists the other {more}." if more > 0 else None
    code = "invalid" if first.code == "warning" else first.code
    return Refused(code, message, hint, problems=[each.to_dict() for each in problems[:MOST_PROBLEMS]])
