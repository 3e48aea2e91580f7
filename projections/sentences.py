"""A finished ruling in a line or two, with the arithmetic that a GM wants in mid-fight.

It is told from the ruling alone, and from whatever is left of one that was censored for a player.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..domain.dice.roll import Roll
from ..domain.events.base import Event
from ..domain.events.gear import ItemGained, ItemLost, SilverGained, SilverLost
from ..domain.events.lives import CharacterCreated
from ..domain.events.time import TimePassed
from ..domain.events.wounds import DamageTaken
from ..domain.names import listed
from ..domain.ruling import Ruling, Test
from ..domain.world import subject
from .consequences import consequences, hp_steps, without_partings
from .event_sentences import PREDICATES, counted, figure, reductions, signed, span, spoken, stack

_Told = TypeVar("_Told", bound=Event)
_BOOKKEEPING = frozenset(
    {
        "RosterJoined",
        "RosterRenamed",
        "RosterLeft",
        "TimePassed",
        "UsesRenewed",
        "FollowUpClosed",
        "PowerSpent",
        "BrokenRolled",
    }
)
_TOLD_WITH_THE_BLOW = frozenset({"weapon", "damage", "multiplier", "maximum", "damage_modifiers"})
_TOLD_ELSEWHERE = _TOLD_WITH_THE_BLOW | (
    {"name", "modifiers", "total", "lookups"}
    | {"unit", "hours", "injury", "rounds", "restored", "healing", "quantity", "left_out", "no_healing"}
    | {"says", "no_room", "seconds_left"}
)
_DAWNS_IN_FULL = 2
_ON_TARGET = re.compile(r"\[([^][]*)\$target\]")
# All that a player is told of these, when they are done to a creature.
_ON_A_CREATURE = {
    "take-damage": "{} is hit.",
    "heal": "{} is healed.",
    "edit": "{} is edited by the GM.",
    "apply": "{} is put under an effect.",
    "dispel": "An effect on {} ends.",
}


def tell(ruling: Ruling) -> str:
    return _Telling(ruling).text()


def _dice(roll: Roll) -> str:
    return f"{roll.expression} {figure(roll.total)}"


def _term(number: int) -> str:
    return f"+ {number}" if number >= 0 else f"− {-number}"


def _sum(test: Test, rerolled: Roll | None) -> str:
    added = _term(test.bonus)
    for each in test.modifiers:
        if each.to == "roll" and each.value:
            added += f" {_term(each.value)}"
    face = f"{rerolled.total}, rerolled {test.face}" if rerolled else test.face
    anyway = " all the same" if test.result == "success" and (test.total < test.dr or test.face == 1) else ""
    return f"d20 {face} {added} = {figure(test.total)} against DR {figure(test.dr)}, a {test.result}{anyway}"


class _Telling:
    def __init__(self, ruling: Ruling) -> None:
        self.ruling, self.data, self.command = ruling, ruling.data, ruling.command
        self.rolls = ruling.rolls_named
        self.action: str = ruling.command.get("action", "")
        self.actor: str | None = ruling.command.get("character")
        self.events: list[Event] = [e for e in ruling.events if vars(e)["type"] not in _BOOKKEEPING]
        if len(self.events) > 1:
            self.events = without_partings(self.events)

    def name(self, id: str | None) -> str:
        return self.ruling.cast.get(id or "", id or "Someone")

    def text(self) -> str:
        sentences = list(self.opening())
        if self.data and not self.data.keys() <= _TOLD_WITH_THE_BLOW:
            sentences += self.findings()
        if self.events:
            sentences += consequences(self.ruling, self.events)
        if told := " ".join(sentences):
            return told
        who, action = self.name(self.actor), spoken(self.action)
        if self.actor in self.ruling.creatures:  # what it did may be hidden, so nothing is claimed of that
            return _ON_A_CREATURE.get(self.action, "{}: {}.").format(who, action)
        return (
            f"{who}: {action}, with no effect." if self.actor else f"{action.capitalize()}, with no effect."
        )

    def opening(self) -> Iterator[str]:
        tests = list(self.sums())
        if special := _OPENINGS.get(self.action):
            yield from filter(None, [special(self)])
        elif deed := self.deed():
            if tests and tests[0][0].character == self.actor:
                yield f"{deed}: {tests.pop(0)[1]}."
            else:
                yield (
                    f"{deed}: {spoken(self.ruling.result)}."
                    if self.ruling.result and not tests
                    else f"{deed}."
                )
        if blow := self.blow():
            yield blow
        for test, arithmetic in tests:
            tested = f"tests {test.ability.capitalize()}" if test.ability else "resists"
            yield f"{self.name(test.character)} {tested}: {arithmetic}."

    def sums(self) -> Iterator[tuple[Test, str]]:
        """Each test with its arithmetic. A character's tests and their first d20s come in the same order."""
        rolls, taken = self.ruling.rolls, set[int]()
        for test in self.ruling.tests:
            replaced = None
            for at, roll in enumerate(rolls):
                if (
                    roll.name == "test"
                    and not roll.replaces
                    and roll.character == test.character
                    and at not in taken
                ):
                    taken.add(at)
                    if roll.total != test.face or (at + 1 < len(rolls) and rolls[at + 1].name == "reroll"):
                        replaced = roll
                    break
            yield test, _sum(test, replaced)

    def deed(self) -> str | None:
        command, who, thing = self.command, self.name(self.actor), self.data.get("name")
        targets = command.get("targets") or ([command["target"]] if command.get("target") else [])
        whom = listed(map(self.name, targets)) if targets else ""
        on = f" on {whom}" if whom else ""
        match self.action:
            case "test":
                return f"{who} tests {command.get('ability', '').capitalize() or 'an ability'}"
            case "attack":
                weapon = f" with {self.data['weapon']}" if "weapon" in self.data else ""
                return f"{who} attacks{f' {whom}' if whom else ''}{weapon}"
            case "defend":
                return f"{who} defends" + (
                    f" against {self.name(command['attacker'])}" if command.get("attacker") else ""
                )
            case "use-power":
                return f"{who} reads {thing or 'a scroll'}{on}"
            case "treat":
                return f"{who} treats {whom or 'their own wounds'}{f' with {thing}' if thing else ''}"
            case "rest":
                return f"{who} {'sleeps' if command.get('length') == 'long' else 'rests'}"
            case "dismiss":
                return f"{who} passes up {spoken(command.get('follow_up', 'a follow-up'))}"
            case "get-better":
                return f"{who} gets better"
            case _ if says := self.data.get("says"):
                return f"{who} {_ON_TARGET.sub(lambda part: part[1] + whom if whom else '', says)}"
            case _:
                return f"{who} uses {thing}{on}" if thing else None

    def blow(self) -> str | None:
        """The damage of an attack or a defense, from its dice to the HP that it cost."""
        if "damage" not in self.data or "amount" in self.data:
            return None
        rolled = " or ".join(map(_dice, self.rolls("damage")[:2]))
        steps = [f"Maximum {self.data['maximum']}"] if "maximum" in self.data else [rolled] if rolled else []
        if steps:
            for each in self.data.get("damage_modifiers", ()):
                steps.append(f"{signed(each['value'])} ({each['source']})")
            if "multiplier" in self.data:
                steps = [
                    f"({' '.join(steps)})" if len(steps) > 1 else steps[0],
                    f"×{self.data['multiplier']}",
                ]
            for roll in self.rolls("ward"):
                steps.append(f"ward −{roll.total}")
        total = self.data["damage"]
        sum_up = " ".join(steps) + (f" = {total}" if len(steps) > 1 else "") if steps else f"{total} damage"
        for at, landed in enumerate(self.events):
            if type(landed) is DamageTaken and landed.damage == total:
                del self.events[at]
                break
        else:
            stopped = any(vars(event)["type"] == "ShieldSacrificed" for event in self.events)
            return f"{sum_up} damage." if steps else None if stopped else f"{sum_up}."
        named = landed.character != self.actor or self.action != "defend"
        victim = f"{self.name(landed.character)} " if named else ""
        cause = f" to {self.command['cause']}" if self.command.get("cause") else ""
        loss = f"loses {landed.lost or 'no'} HP{cause}{hp_steps(self.ruling).get(id(landed), '')}"
        return f"{', '.join(filter(None, (sum_up, reductions(landed))))}: {victim}{loss}."

    def findings(self) -> Iterator[str]:
        """What the rules reported, and left to the table."""
        data = self.data
        applied = any(vars(event)["type"] == "EffectApplied" for event in self.events)
        found = [
            self.finding(key, value)
            for key, value in data.items()
            if key not in _TOLD_ELSEWHERE and value is not False and not (key == "duration" and applied)
        ]
        if found:
            line = ", ".join(found)
            yield f"{line[0].upper()}{line[1:]}."
        for lookup in data.get("lookups", ()):
            if not any(isinstance(e, ItemGained) and e.item.name == lookup.get("words") for e in self.events):
                then = f", then {lookup['then']}" if "then" in lookup else ""
                words = f" ({lookup['words']})" if "words" in lookup else ""
                yield f"{lookup['name']}: {lookup['number']}{then}{words}."
        if data.get("left_out"):
            yield f"It does not reach {listed(map(self.name, data['left_out']))}."
        if data.get("no_room"):
            yield f"No more effects fit on {listed(map(self.name, data['no_room']))}, so one was not applied."
        if "no_healing" in data:
            yield f"Nothing heals: {data['no_healing']}."

    def finding(self, key: str, value: object) -> str:
        if value is True:
            return spoken(key)
        if not isinstance(value, int):
            return f"{spoken(key)}: {value}"
        if len(rolls := self.rolls(key)) > 1 and rolls[-1].total == value:
            return f"{spoken(key)} {listed(map(_dice, rolls))}"
        dice = "".join(f"{roll.expression} " for roll in rolls[:1] if roll.total == value)
        number = counted(value, self.data["unit"]) if key == "duration" and "unit" in self.data else value
        return f"{spoken(key).replace(' dr', ' DR') if key.endswith('_dr') else spoken(key)} {dice}{number}"

    def roll(self) -> str:
        who = f"{self.name(self.actor)} rolls" if self.actor else "Rolled"
        faces = [face for roll in self.rolls("roll") for face in roll.faces]
        shown = f" ({', '.join(map(str, faces))})" if 1 < len(faces) <= 20 else ""
        total = f": {figure(self.data['total'])}" if "total" in self.data else ""
        return f"{who} {self.command.get('expression', 'dice')}{shown}{total}."

    def checked(self) -> str:
        """Morale, reaction or initiative."""
        what = f"{self.name(self.actor)}'s {self.action}" if self.actor else spoken(self.action).capitalize()
        terms = [_dice(roll) for roll in (*self.rolls(self.action), *self.rolls("side"))]
        terms += [f"{signed(each['value'])} ({each['source']})" for each in self.data.get("modifiers", ())]
        total = f" = {figure(self.data['total'])}" if len(terms) > 1 and "total" in self.data else ""
        outcome = spoken(self.ruling.result or "") + (" first" if self.action == "side-initiative" else "")
        return f"{what}: {', '.join(filter(None, (' '.join(terms) + total, outcome))) or 'rolled'}."

    def broken(self) -> str:
        rolled = ", ".join([*map(_dice, self.rolls("broken")), self.ruling.result or ""])
        return f"{self.name(self.actor)} is broken: {rolled}."

    def note(self) -> str:
        about = f"Note on {self.name(self.actor)}" if self.actor else "Note"
        return f"{about}: {self.command['text']}" if self.command.get("text") else f"{about}."

    def waited(self) -> str:
        """A long wait leaves out each morning's rolls."""
        if sum(vars(event)["type"] == "DayDawned" for event in self.events) > _DAWNS_IN_FULL:
            last = max(at for at, event in enumerate(self.events) if vars(event)["type"] == "DayDawned")
            daily = ("DayDawned", "PoolRenewed", "ItemUsed", "WentHungry")
            self.events = [
                e for at, e in enumerate(self.events) if at >= last or vars(e)["type"] not in daily
            ]
        seconds = sum(event.seconds for event in self.ruling.events if isinstance(event, TimePassed))
        if left := self.data.get("seconds_left"):
            moved = f"The clock moves only {span(seconds)}, and stops {span(left)} short"
            return f"{moved}: too much happened for one entry."
        return f"The clock moves {span(seconds)}." if self.action == "advance" else ""

    def taken(self, kind: type[_Told]) -> list[_Told]:
        """The events of a kind, which are then left out of the consequences."""
        found = [event for event in self.events if isinstance(event, kind)]
        self.events = [event for event in self.events if not isinstance(event, kind)]
        return found

    def bought(self) -> str:
        wares = [stack(e.item.name, e.item.quantity) for e in self.taken(ItemGained)]
        if not (wares := wares or [self.data.get("name", "")])[0]:
            return ""
        price = sum(event.amount for event in self.taken(SilverLost))
        several = stack(wares[0], len(wares))  # things with charges come as an entry each
        return f"{self.name(self.actor)} buys {several} for {f'{price} silver' if price else 'nothing'}."

    def gave(self) -> str:
        """Either side may be a creature, whose half a player is not told."""
        handed = [stack(event.name, event.quantity) for event in self.taken(ItemLost)]
        things = [stack(e.item.name, e.item.quantity) for e in self.taken(ItemGained)] or handed
        things += [f"{e.amount} silver" for e in (*self.taken(SilverLost), *self.taken(SilverGained))][:1]
        target = self.name(self.command.get("target"))
        return f"{self.name(self.actor)} gives {listed(things)} to {target}." if things else ""

    def newcomers(self) -> str:
        """Each new sheet in one sentence, instead of one for everything on it."""
        sentences: list[str] = []
        for made in [event for event in self.events if isinstance(event, CharacterCreated)]:
            own = [event for event in self.events if subject(event) == made.character]
            features = [vars(event)["name"] for event in own if vars(event)["type"] == "FeatureGained"]
            items = [stack(e.item.name, e.item.quantity) for e in own if isinstance(e, ItemGained)]
            features = [name for name in features if name not in items]
            details = "".join(
                f", {verb} {listed(things)}"
                for verb, things in (("with", features), ("carrying", items))
                if things
            )
            sentences.append(f"{made.name} {PREDICATES[made.type](made)}{details}.")
            self.events = [event for event in self.events if subject(event) != made.character]
        self.data = {}
        return " ".join(sentences)


_OPENINGS: dict[str, Callable[[Any], str]] = {
    "roll": _Telling.roll,
    "broken": _Telling.broken,
    "note": _Telling.note,
    "buy": _Telling.bought,
    "give": _Telling.gave,
    **dict.fromkeys(("morale", "reaction", "initiative", "side-initiative"), _Telling.checked),
    **dict.fromkeys(("advance", "new-day"), _Telling.waited),
    **dict.fromkeys(
        ("create-character", "add-character", "add-creature", "import-characters"), _Telling.newcomers
    ),
}
