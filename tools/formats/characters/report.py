"""What an import tells its user about one character: all that was changed, left out, or kept unplayed."""

from ....domain.dice.notation import parse
from ....domain.errors import Refused
from ....domain.names import listed
from ....domain.pack.values import LARGEST
from .dice import from_formula

_MOST_NAMED = 50


def quoted(text: object) -> str:
    shown = str(text)
    return repr(shown if len(shown) <= 80 else f"{shown[:79]}…")


class Report:
    def __init__(self) -> None:
        self._said: dict[str, None] = {}
        self._kept: dict[str, None] = {}

    def say(self, sentence: str) -> None:
        self._said[sentence] = None

    def keep(self, what: str) -> None:
        """Name something that has no effect here, and that an export writes back."""
        self._kept[what] = None

    def sentences(self) -> list[str]:
        said = _first(list(self._said), "There are {:,} more notes like these.")
        kept = _first(list(self._kept), "{:,} more")
        return [*said, f"Kept for export, but not played here: {listed(kept)}."] if kept else said

    def within(self, what: str, value: int, lowest: int = 0, highest: int = LARGEST) -> int:
        if (bounded := max(lowest, min(highest, value))) != value:
            shown = f"{value:,}" if abs(value) < 10**15 else "a huge number"
            self.say(f"{what} is {shown} in the file, and was brought to {bounded:,}.")
        return bounded

    def fitting(self, what: str, text: str, most: int = 200) -> str:
        if len(text := text.strip()) > most:
            self.say(f"{what} was cut to {most:,} characters.")
        return text[:most].strip()

    def dice(self, what: str, formula: str | None) -> str | None:
        """Another app's dice in our notation. None if there are none, or none that can be rolled here."""
        if formula is None or not formula.strip():
            return None
        try:
            return parse(from_formula(formula)).text
        except Refused:
            self.say(f"{what} is {quoted(formula)}, which cannot be rolled here.")
            return None


def _first(lines: list[str], rest: str) -> list[str]:
    over = len(lines) - _MOST_NAMED
    return [*lines[:_MOST_NAMED], rest.format(over)] if over > 0 else lines
