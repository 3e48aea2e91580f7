"""Exact odds: the real rule, run once for every way in which its dice could fall, as far as its test.

Nothing here draws a die or writes, and no rule is written a second time.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, product
from math import prod
from typing import Any, get_args

from ..domain.dice.roll import WantedRoll
from ..domain.errors import Refused
from ..domain.ledger import deciding, pauses
from ..domain.ledger.calls import Call, named_characters, parse_call, resolve_characters
from ..domain.ledger.occasion import Caller, Occasion
from ..domain.ledger.referee import Referee
from ..domain.ledger.supply import Draw, LedgerSupply, Paused, keyed_choices, keyed_rolls
from ..domain.rules import perform
from ..domain.ruling import Boost, Result, Ruling, Test
from ..domain.scene import Scene
from ..domain.world import World
from .reader import Reader

Odds = dict[Result, Fraction]
MOST_FALLS = 20_000

_Fall = tuple[tuple[int, ...], ...]  # the faces of each roll in turn


class _Tested(Exception):
    def __init__(self, test: Test) -> None:
        self.test = test


class _WouldDraw(Exception):
    pass


class _SceneUpToTheTest(Scene):
    def record(self, test: Test) -> None:
        raise _Tested(test)


@dataclass(slots=True)
class _Falling:
    """Dice that fall as `given`, and after that show their first face."""

    given: _Fall
    rolls: list[WantedRoll] = field(default_factory=list[WantedRoll])

    def draw(self, wanted: WantedRoll) -> tuple[int, ...]:
        self.rolls.append(wanted)
        return self.given[len(self.rolls) - 1] if len(self.rolls) <= len(self.given) else _ones(wanted)

    def others(self, room: int) -> list[_Fall]:
        """The falls that part from this one at a roll that was not given."""
        free = self.rolls[len(self.given) :]
        if sum(prod(roll.sides) - 1 for roll in free) > room:
            message = f"The dice up to this test can fall in more than {MOST_FALLS:,} ways."
            raise Refused("too-large", message, "Give some of them as `dice`.")
        falls: list[_Fall] = []
        shared = self.given
        for roll in free:
            every = product(*(range(1, sides + 1) for sides in roll.sides))
            falls += [(*shared, faces) for faces in islice(every, 1, None)]
            shared = (*shared, _ones(roll))
        return falls

    @property
    def chance(self) -> Fraction:
        return Fraction(1, prod(prod(roll.sides) for roll in self.rolls))


def _ones(roll: WantedRoll) -> tuple[int, ...]:
    return (1,) * len(roll.sides)


@dataclass(frozen=True, slots=True)
class _Rehearsal:
    """One call on one world, to be run as often as needed."""

    reader: Reader
    world: World
    call: Call
    number: int

    def test(self, supply: LedgerSupply, boosts: Sequence[Boost] = ()) -> Test | None:
        stage = Referee(self.reader.journal, self.reader.head)
        scene = _SceneUpToTheTest(self.world, stage, supply, self.number, boosts=boosts)
        for id in named_characters(self.call.action, self.call.parameters):
            scene.character(id)
        try:
            perform(scene, self.call.action, self.call.command)
        except _Tested as tested:
            return tested.test
        return None

    def odds(self, supply: Callable[[Draw], LedgerSupply]) -> Odds:
        chances: Odds = dict.fromkeys(get_args(Result), Fraction(0))
        waiting, known = deque[_Fall]([()]), 1
        while waiting:
            falling = _Falling(waiting.popleft())
            if (test := self.test(supply(falling.draw))) is None:
                raise _no_test(self.call, sometimes=any(chances.values()))
            if self.reader.player and self.world.character(test.character).kind == "creature":
                raise _for_the_gm()
            chances[test.result] += falling.chance
            others = falling.others(MOST_FALLS - known)
            waiting += others
            known += len(others)
        return chances


def _no_test(call: Call, *, sometimes: bool = False) -> Refused:
    cause = "makes a test only on some rolls" if sometimes else "makes no test here"
    hint = "Odds are for a d20 against a DR: `test`, `attack`, `defend`, `use-power` and their like."
    return Refused("invalid", f"`{call.action.name}` {cause}.", hint)


def _for_the_gm() -> Refused:
    return Refused("forbidden", "These odds rest on a creature's numbers, which only the GM sees.")


def odds(reader: Reader, command: Mapping[str, Any]) -> Odds:
    """Each result's chance, if `command` were sent now."""
    world = reader.world()
    call = parse_call(reader.rules(world), command)
    if call.action.rule is None or call.action.whole_table or call.action.name == "spend":
        raise _no_test(call)
    if call.command.before:
        hint = "`explain` gives the odds of an entry in the past."
        raise Refused("invalid", "Odds are for the present, so they take no `before`.", hint)
    if reader.journal.withheld_since:
        raise Refused("unavailable", "This copy was made without the GM's parts, which odds depend on.")

    def draw(action: int, wanted: WantedRoll) -> tuple[int, ...]:
        raise _WouldDraw

    occasion = Occasion(reader.journal, reader.moment, Caller(player=reader.player), draw)
    unseen = occasion.unseen()
    resolve_characters(call, world, unseen)
    if reader.player:
        _require_a_players_question(world, call)
    _require_accepted(occasion, call)
    answers = pauses.answers_sent(occasion, call.command.answers)

    def supply(draw: Draw) -> LedgerSupply:
        typed = occasion.typed(call.command.dice)
        return LedgerSupply(occasion.number, draw, typed, answers)

    return _Rehearsal(reader, world, call, occasion.number).odds(supply)


def _require_a_players_question(world: World, call: Call) -> None:
    """Running anything else could tell of a creature by the way in which it is refused."""
    if "omen" not in call.action.command.model_fields:  # which every action that makes a test takes
        raise _no_test(call)
    if world.character(call.command.character).kind == "creature":
        raise _for_the_gm()


def _require_accepted(occasion: Occasion, call: Call) -> None:
    """Decide the command as the ledger would, up to its first die. Every refusal comes before that."""
    try:
        deciding.decide(occasion, call)
    except _WouldDraw:
        return


def odds_of_ruling(reader: Reader, world: World, number: int, ruling: Ruling) -> tuple[Odds, Odds] | None:
    """The odds of a past test: with nothing spent after the die, and with the answers that were given.

    None unless the rules, on `world` and with the recorded dice, give exactly the recorded test.
    """
    if not ruling.tests:
        return None
    chosen = keyed_choices(ruling.choices)
    try:
        call = parse_call(reader.rules(world), ruling.command)
        resolve_characters(call, world, exact=True)
        rehearsal = _Rehearsal(reader, world, call, number)
        as_recorded = LedgerSupply(number, None, recorded=keyed_rolls(ruling.rolls), chosen=chosen)
        if rehearsal.test(as_recorded, ruling.boosts) != ruling.tests[0]:
            return None
        plain = rehearsal.odds(lambda draw: LedgerSupply(number, draw))
        if not ruling.answers and all(choice.answer == choice.options[0] for choice in ruling.choices):
            return plain, plain
        return plain, rehearsal.odds(
            lambda draw: LedgerSupply(number, draw, answers=ruling.answers, chosen=chosen)
        )
    except Paused:
        return None
    except Refused as refusal:
        if refusal.code == "storage":
            raise
        return None
