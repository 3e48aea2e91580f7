"""The small values that packs are written in: ids, amounts, durations and ranges of a roll."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, cast

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from ..dice.notation import parse
from ..errors import Refused
from ..model import Slug

LARGEST = 1_000_000  # of any number on a sheet or in a step
VARIABLE = re.compile(r"\$([a-z][a-z_]*)")

Unit = Literal["rounds", "minutes", "hours", "days", "dawn", "fight"]
SECONDS = {"rounds": 6, "minutes": 60, "hours": 60 * 60, "days": 24 * 60 * 60}

_DURATION = re.compile(r"(?P<amount>.*\S)\s+(?P<unit>round|minute|hour|day)s?")
_LEAD_IN = re.compile(r"^(until|1|one|the) (?=dawn$|fight$)")
_Value = TypeVar("_Value")


def about(description: str, default: Any = ..., **bounds: Any) -> Any:
    """A described field. Without a default it is required."""
    return Field(default=default, description=description, **bounds)


def filled(text: str, numbers: Mapping[str, int]) -> str:
    """A dice expression with each `$name` replaced by its number, or by 0 where there is none."""
    return VARIABLE.sub(lambda found: f"({max(-LARGEST, min(LARGEST, numbers.get(found[1], 0)))})", text)


def widest(text: str) -> str:
    """A dice expression with each `$name` at the largest size that it can have."""
    return VARIABLE.sub(f"(-{LARGEST})", text)


class Lasting(NamedTuple):
    amount: str  # dice; "0" for `dawn` and `fight`
    unit: Unit


@lru_cache(maxsize=256)
def lasting(duration: str) -> Lasting:
    text = _LEAD_IN.sub("", duration.strip().lower())
    if text in ("dawn", "fight"):
        return Lasting("0", text)
    if not (found := _DURATION.fullmatch(text)):
        raise ValueError(f"{duration!r} is not a duration, such as 1 hour, d6 rounds, dawn or fight")
    return Lasting(found["amount"], cast(Unit, f"{found['unit']}s"))


def on_roll(rows: Mapping[str, _Value], total: int) -> _Value | None:
    """The first row whose range holds a total."""
    for span, row in rows.items():
        low, _, high = span.partition("-")
        if int(low) <= total <= int(high or low):
            return row
    return None


def _step_amount(value: int | str) -> int | str:
    if isinstance(value, int):
        if abs(value) > LARGEST:
            raise ValueError(f"a number may be {LARGEST:,} at most")
        return value
    try:
        parse(widest(value))
    except Refused as refusal:
        raise ValueError(refusal.message) from None
    return value


def _amount(value: int | str) -> int | str:
    if isinstance(value, str) and "$" in value:
        raise ValueError("a $name can be used only in a step or a modifier")
    return _step_amount(value)


def _duration(value: str) -> str:
    _step_amount(lasting(value).amount)
    return value


def _text(value: object) -> object:
    return str(value) if isinstance(value, int) else value


def one_or_many(value: object) -> object:
    return (value,) if isinstance(value, str | int) else value


Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+([-.][a-z0-9]+)*$", max_length=128)]
Word = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z_]*$", max_length=40)]
Line = Annotated[str, StringConstraints(max_length=2000)]
Count = Annotated[int, Field(ge=0, le=LARGEST)]
Signed = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Dr = Annotated[int, Field(ge=1, le=100)]
Amount = Annotated[int | str, AfterValidator(_amount)]
StepAmount = Annotated[int | str, AfterValidator(_step_amount)]  # may use $names
Duration = Annotated[str, StringConstraints(max_length=220), AfterValidator(_duration)]
Span = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,7}(-[0-9]{1,7})?$"), BeforeValidator(_text)]
Version = Annotated[str, StringConstraints(min_length=1, max_length=40), BeforeValidator(_text)]
Tags = Annotated[
    tuple[Slug, ...],
    Field(max_length=20),
    BeforeValidator(one_or_many, json_schema_input_type=Slug | list[Slug]),
]
Amounts = Annotated[
    tuple[Amount, ...],
    Field(max_length=100),
    BeforeValidator(one_or_many, json_schema_input_type=int | str | list[int | str]),
]
