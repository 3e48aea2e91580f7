"""Dice as other apps write them: `1d6+1` and `2d6*10`, where we write `d6+1` and `2d6x10`."""

import re

from ....domain.dice.notation import parse

_ABILITY = re.compile(r"@abilities\.([a-z]+)\.(?:value|score)")
_ONE_DIE = re.compile(r"(?<![0-9])1(?=d[0-9])")
_UNCOUNTED = re.compile(r"(?<![0-9])(?=d[0-9])")
_ABILITY_TERM = re.compile(r"[-+]?(?:str|agi|pre|tou)[a-z]*")
_SUM = re.compile(r"[0-9]+d[0-9]+(?:[-+][0-9]+(?:d[0-9]+)?)*")


def from_formula(formula: str) -> str:
    return _ONE_DIE.sub("", _ABILITY.sub(r"\1", formula.lower()))


def as_formula(amount: int | str) -> str:
    """A sum of dice and numbers, which any app can roll. Other dice become one die that goes as high."""
    dice = parse(str(amount))
    text = _UNCOUNTED.sub("1", _ABILITY_TERM.sub("", dice.text).lstrip("+"))
    if _SUM.fullmatch(text):
        return text
    most = min(dice.maximum(), 1000)
    return f"1d{max(1, most)}" if dice.sides or most == 1 else f"1d1{most - 1:+}"


def in_tens(amount: int | str) -> str:
    """The formula that, times ten, comes nearest to an amount of silver."""
    dice = parse(str(amount))
    if dice.text.endswith("x10"):
        return as_formula(dice.text.removesuffix("x10"))
    return f"1d{max(1, min(dice.maximum() // 10, 1000))}"
