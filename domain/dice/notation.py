"""Dice notation as people write it: `D6`, `2d6 × 10`, `4d6kh3`, `d66`, `presence+d4`.

Parsing rolls nothing. It gives the dice to roll, in order, and a function from their faces to the total.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from ..errors import Refused
from ..names import did_you_mean

Ability = Literal["strength", "agility", "presence", "toughness"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
MAX_DICE = 1000
MAX_SIDES = 1_000_000
MAX_LENGTH = 200
MAX_NESTING = 20
MAX_TOTAL = 10**15  # exact in every JSON reader

_ABILITY_NAMES = {name: ability for ability in ABILITIES for name in (ability, ability[:3])}
_SIGNS = str.maketrans({"×": "*", "−": "-", "–": "-"})
_TOKEN = re.compile(
    r"\s*(?:(?P<count>[0-9]*)d(?P<sides>[0-9]+|%)(?:(?P<mode>kh|kl|dh|dl|k)(?P<kept>[0-9]*))?"
    r"|(?P<number>[0-9]+)|(?P<sign>[-+*x()])|(?P<word>[a-wyz]+)|(?P<other>\S))"
)
_EXAMPLE = "Write dice like d6, 2d6+1, 2d6x10, 4d6kh3 or presence+d4."
_NO_ABILITIES: Mapping[str, int] = {}

_Total = Callable[[Sequence[int], Mapping[str, int]], int]
_Part = tuple[_Total, int]  # how to total it, and a bound on its size


@dataclass(frozen=True, slots=True)
class Dice:
    """A parsed expression. `sides` has one item for each physical die."""

    text: str
    sides: tuple[int, ...]
    abilities: frozenset[str]
    _total: _Total
    _best: tuple[int, ...]

    def total(self, faces: Sequence[int], abilities: Mapping[str, int] = _NO_ABILITIES) -> int:
        return self._total(faces, abilities)

    def maximum(self, abilities: Mapping[str, int] = _NO_ABILITIES) -> int:
        """The total with every added die at its highest face and every subtracted one at 1."""
        return self._total(self._best, abilities)


@lru_cache(maxsize=2048)
def parse(expression: str) -> Dice:
    if len(expression) > MAX_LENGTH:
        raise Refused("too-large", f"A dice expression may have {MAX_LENGTH} characters at most.")
    return _Parser(expression).dice()


class _Parser:
    def __init__(self, expression: str) -> None:
        self.expression = expression
        self.tokens = list(_TOKEN.finditer(expression.lower().translate(_SIGNS).rstrip()))
        self.next = 0
        self.sides: list[int] = []
        self.best: list[int] = []
        self.abilities: set[str] = set()

    def dice(self) -> Dice:
        total, bound = self.sum(0, negated=False)
        if self.next < len(self.tokens):
            raise self.unexpected()
        if bound > MAX_TOTAL:
            raise Refused("too-large", f"{self.expression!r} could total more than {MAX_TOTAL:,}.")
        text = "".join(token[0].strip() for token in self.tokens).replace("*", "x")
        return Dice(text, tuple(self.sides), frozenset(self.abilities), total, tuple(self.best))

    def take(self, signs: str) -> str | None:
        sign = self.tokens[self.next]["sign"] if self.next < len(self.tokens) else None
        if sign is None or sign not in signs:
            return None
        self.next += 1
        return sign

    def sum(self, depth: int, negated: bool) -> _Part:
        terms: list[tuple[int, _Total]] = []
        bound = 0
        sign = self.take("+-") or "+"
        while sign:
            minus = (sign == "-") != (self.take("+-") == "-")
            term, size = self.product(depth, negated != minus)
            terms.append((-1 if minus else 1, term))
            bound += size
            sign = self.take("+-")
        if len(terms) == 1 and terms[0][0] == 1:
            return terms[0][1], bound
        return lambda faces, who: sum(factor * term(faces, who) for factor, term in terms), bound

    def product(self, depth: int, negated: bool) -> _Part:
        total, bound = self.atom(depth, negated)
        while self.take("*x"):
            factor, size = self.atom(depth, negated)
            total, bound = _times(total, factor), max(bound, 1) * max(size, 1)
        return total, bound

    def atom(self, depth: int, negated: bool) -> _Part:
        if self.take("("):
            if depth == MAX_NESTING:
                raise Refused("too-large", f"Brackets may be nested {MAX_NESTING} deep at most.")
            inner = self.sum(depth + 1, negated)
            if not self.take(")"):
                raise self.unexpected()
            return inner
        token = self.tokens[self.next] if self.next < len(self.tokens) else None
        if token is None or token["sign"] or token["other"]:
            raise self.unexpected()
        self.next += 1
        if token["number"]:
            number = int(token["number"])
            return lambda faces, who: number, number
        return self.ability(token["word"]) if token["word"] else self.group(token, negated)

    def ability(self, word: str) -> _Part:
        if not (ability := _ABILITY_NAMES.get(word)):
            message = f"{self.expression!r} is not dice: {word!r} is no die or ability."
            raise Refused("invalid", message, did_you_mean(word, ABILITIES) or _EXAMPLE)
        self.abilities.add(ability)
        return lambda faces, who: who.get(ability, 0), 10

    def group(self, token: re.Match[str], negated: bool) -> _Part:
        count = int(token["count"] or 1)
        size = 100 if token["sides"] == "%" else int(token["sides"])
        if size == 0 or count == 0:
            raise Refused(
                "invalid", f"{token[0].strip()} rolls nothing: it needs a die with sides.", _EXAMPLE
            )
        digits = {66: 2, 666: 3}.get(size, 1)
        start, end = len(self.sides), len(self.sides) + count * digits
        if end > MAX_DICE or size > MAX_SIDES:
            raise Refused("too-large", f"A roll may have {MAX_DICE:,} dice of {MAX_SIDES:,} sides at most.")
        sides = size if digits == 1 else 6
        self.sides += [sides] * (end - start)
        self.best += [1 if negated else sides] * (end - start)
        if digits == 1 and not token["mode"]:
            return lambda faces, who: sum(faces[start:end]), count * size
        kept = self.kept(token, count)

        def total(faces: Sequence[int], who: Mapping[str, int]) -> int:
            values = (int("".join(map(str, faces[at : at + digits]))) for at in range(start, end, digits))
            return sum(sorted(values)[kept])

        return total, count * size

    def kept(self, token: re.Match[str], count: int) -> slice:
        """Which of the dice count, lowest first."""
        if not (mode := token["mode"]):
            return slice(None)
        named = int(token["kept"] or 1)
        keep = named if mode.startswith("k") else count - named
        if not 1 <= keep <= count:
            raise Refused("invalid", f"{token[0].strip()} cannot keep {keep} of {count} dice.", _EXAMPLE)
        return slice(keep) if mode in ("kl", "dh") else slice(count - keep, None)

    def unexpected(self) -> Refused:
        if self.next == len(self.tokens):
            return Refused("invalid", f"{self.expression!r} is not dice: it ends too soon.", _EXAMPLE)
        token = self.tokens[self.next]
        found = token[0].strip()
        cause = "dice are never divided" if found in "/÷" else f"{found!r} is unexpected"
        column = token.end() - len(found) + 1
        return Refused("invalid", f"{self.expression!r} is not dice: {cause} (column {column}).", _EXAMPLE)


def _times(left: _Total, right: _Total) -> _Total:
    return lambda faces, who: left(faces, who) * right(faces, who)
