"""A ruling: everything that running one action decided, and everything it was decided from."""

from typing import Any, Literal

from pydantic import Field

from .dice.roll import Roll
from .events import AnyEvent
from .model import Model

Result = Literal["crit", "success", "failure", "fumble"]
Answer = str | int | bool
Ask = Literal["choices", "dice"]


class Modifier(Model):
    to: Literal["dr", "roll"]
    value: int
    source: str


class Test(Model):
    """`base` and the modifiers to the DR add up to `dr`; `face`, `bonus` and the rest to `total`."""

    character: str
    label: str  # strength, attack, defense, …
    ability: str | None = None
    base: int
    dr: int
    face: int  # the d20 that stood
    bonus: int = 0  # the ability's value
    total: int
    modifiers: tuple[Modifier, ...] = ()
    result: Result


class Choice(Model):
    """A question that was put to someone. The first option is the recommended one."""

    question: str
    character: str | None = None
    options: tuple[str, ...]
    answer: str
    given: bool  # false where the recommendation was taken


class AskedRoll(Model):
    name: str
    character: str | None = None
    expression: str
    sides: tuple[int, ...]
    hidden: bool = False


class Pending(Model):
    """What a paused action waits for: the answer to a question, or the faces of a roll."""

    character: str | None = None
    question: str | None = None
    prompt: str | None = None
    options: tuple[str, ...] = ()
    labels: dict[str, str] = Field(default_factory=dict)
    rolls: tuple[AskedRoll, ...] = ()


class Boost(Model):
    """A point spent after the fact on this action."""

    entry: int
    character: str
    use: str
    kind: Literal["reroll", "cancel"]
    roll: str | None = None
    roller: str | None = None
    occurrence: int = 0


class Ruling(Model):
    """Every field's default is empty, because empty fields are left out of the stored form."""

    command: dict[str, Any]  # the action and its parameters, with names resolved to ids
    result: str | None = None
    tests: tuple[Test, ...] = ()
    rolls: tuple[Roll, ...] = ()
    choices: tuple[Choice, ...] = ()
    events: tuple[AnyEvent, ...] = ()
    data: dict[str, Any] = Field(default_factory=dict)
    pending: Pending | None = None
    cast: dict[str, str] = Field(default_factory=dict)  # the name of everyone it read
    watched: tuple[str, ...] = ()  # those of the cast that it could not have changed
    creatures: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()  # creatures that were brought in secretly
    # before and after, where it changed
    hp: dict[str, tuple[int, int]] = Field(default_factory=dict)
    answers: dict[str, Answer] = Field(default_factory=dict)  # given in advance
    ask: tuple[Ask, ...] = ()
    # typed faces that no roll took
    unused: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    ignored: dict[str, Answer] = Field(default_factory=dict)  # answers that were not on offer
    boosts: tuple[Boost, ...] = ()
    skipped: tuple[AnyEvent, ...] = ()  # events of a kept ruling that could not apply
    secret: bool = False

    def rolls_named(self, name: str) -> list[Roll]:
        """The rolls of a name, each replaced by its reroll."""
        rolls: list[Roll] = []
        for roll in self.rolls:
            if roll.replaces == name and rolls:
                rolls[-1] = roll
            elif roll.name == name and not roll.replaces:
                rolls.append(roll)
        return rolls
