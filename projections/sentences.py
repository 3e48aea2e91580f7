"""A finished ruling in a line or two, with the arithmetic that a GM wants in mid-fight.

It is told from the ruling alone, and from whatever is left of one that was censored for a player.
"""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from ..domain.dice.roll import Roll
from ..domain.events.base import Event
from ..domain.events.gear import ArmorTierLost, ItemGained
from ..domain.events.lives import CharacterCreated
from ..domain.events.time import TimePassed
from ..domain.events.wounds import DamageTaken, Healed
from ..domain.names import listed
from ..domain.ruling import Ruling, Test
from ..domain.world import subject
from .event_sentences import PREDICATES, counted, figure, reductions, signed, span, spoken, stack, tell_event

__all__ = ["tell", "tell_event"]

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
_TOLD_ELSEWHERE = frozenset(
    {"name", "weapon", "damage", "multiplier", "maximum", "damage_modifiers", "modifiers", "total", "lookups"}
    | {"unit", "hours", "injury", "rounds", "restored", "healing", "quantity", "left_out", "no_healing"}
)
_SHARED_VERBS = ("has", "gains", "loses")  # said once for clauses in a row
_DAWNS_IN_FULL = 2
_MOST_TOLD = 60


def tell(ruling: Ruling) -> str:
    return _Telling(ruling).text()


def _dice(roll: Roll) -> str:
    return f"{roll.expression} {figure(roll.total)}"


def _sum(test: Test, rerolled: Roll | None) -> str:
    terms = [test.bonus, *(each.value for each in test.modifiers if each.to == "roll" and each.value)]
    added = " ".join(f"{signed(term)[0]} {abs(term)}" for term in terms)
    face = f"{rerolled.total}, rerolled {test.face}" if rerolled else test.face
    return f"d20 {face} {added} = {figure(test.total)} against DR {figure(test.dr)}, a {test.result}"


class _Telling:
    def __init__(self, ruling: Ruling) -> None:
        self.ruling, self.data, self.command = ruling, ruling.data, ruling.command
        self.action: str = ruling.command.get("action", "")
        self.actor: str | None = ruling.command.get("character")
        self.events: list[Event] = [e for e in ruling.events if vars(e)["type"] not in _BOOKKEEPING]

    def name(self, id: str | None) -> str:
        return self.ruling.cast.get(id or "", id or "Someone")

    def rolls(self, name: str) -> list[Roll]:
        """The rolls of a name that stood."""
        found: list[Roll] = []
        for roll in self.ruling.rolls:
            if roll.replaces == name and found:
                found[-1] = roll
            elif roll.name == name and not roll.replaces:
                found.append(roll)
        return found

    def text(self) -> str:
        sentences = [*self.opening(), *self.findings(), *self.consequences()]
        subject_name = f"{self.name(self.actor)}: " if self.actor else ""
        return " ".join(sentences) or f"{subject_name}{spoken(self.action).capitalize()}, with no effect."

    def opening(self) -> Iterator[str]:
        tests = list(self.ruling.tests)
        if special := _OPENINGS.get(self.action):
            yield from filter(None, [special(self)])
        elif deed := self.deed():
            own = tests.pop(0) if tests and tests[0].character == self.actor else None
            if own:
                yield f"{deed}: {_sum(own, self.first_d20(own))}."
            else:
                yield (
                    f"{deed}: {spoken(self.ruling.result)}."
                    if self.ruling.result and not tests
                    else f"{deed}."
                )
        for test in tests:
            tested = f"tests {test.ability.capitalize()}" if test.ability else "resists"
            yield f"{self.name(test.character)} {tested}: {_sum(test, self.first_d20(test))}."
        if blow := self.blow():
            yield blow

    def first_d20(self, test: Test) -> Roll | None:
        """The d20 that was rolled again, if one was."""
        own = [roll for roll in self.ruling.rolls if roll.character == test.character]
        again = any(roll.name == "reroll" and roll.replaces in (None, "test") for roll in own)
        return next((roll for roll in own if roll.name == "test"), None) if again else None

    def deed(self) -> str | None:
        command, who, thing = self.command, self.name(self.actor), self.data.get("name")
        targets = command.get("targets") or ([command["target"]] if command.get("target") else [])
        whom = listed(map(self.name, targets))
        on = f" on {whom}" if whom else ""
        match self.action:
            case "test":
                return f"{who} tests {str(command.get('ability', 'an ability')).capitalize()}"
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
                return f"{who} treats {whom or 'their own wounds'}"
            case "rest":
                return f"{who} {'sleeps' if command.get('length') == 'long' else 'rests'}"
            case "dismiss":
                return f"{who} passes up {spoken(command.get('follow_up', 'a follow-up'))}"
            case "get-better":
                return f"{who} gets better"
            case "buy":
                return f"{who} buys {thing}" if thing else None
            case _:
                return f"{who} uses {thing}{on}" if thing else None

    def blow(self) -> str | None:
        """The damage of an attack or a defense, from its dice to the HP that it cost."""
        if "damage" not in self.data or "amount" in self.data:
            return None
        dice = [_dice(roll) for roll in self.rolls("damage")[:2]]
        steps = (
            [f"Maximum {self.data['maximum']}"]
            if "maximum" in self.data
            else [" or ".join(dice)]
            if dice
            else []
        )
        if steps:
            steps += [
                f"{signed(each['value'])} ({each['source']})"
                for each in self.data.get("damage_modifiers", ())
            ]
            steps += [f"×{self.data['multiplier']}"] if "multiplier" in self.data else []
            steps += [f"ward −{roll.total}" for roll in self.rolls("ward")]
        total = self.data["damage"]
        sum_up = " ".join(steps) + (f" = {total}" if len(steps) > 1 else "") if steps else f"{total} damage"
        landed = next((e for e in self.events if isinstance(e, DamageTaken) and e.damage == total), None)
        if landed is None:
            stopped = any(vars(event)["type"] == "ShieldSacrificed" for event in self.events)
            return f"{sum_up} damage." if steps else None if stopped else f"{sum_up}."
        self.events.remove(landed)
        named = landed.character != self.actor or self.action != "defend"
        victim = f"{self.name(landed.character)} " if named else ""
        loss = f"loses {landed.lost or 'no'} HP{self.hp_change(landed.character)}"
        return f"{', '.join(filter(None, (sum_up, reductions(landed))))}: {victim}{loss}."

    def hp_change(self, id: str) -> str:
        """Before and after, told once, with the last change to that character's HP."""
        more = any(isinstance(e, DamageTaken | Healed) and e.character == id for e in self.events)
        change = None if more else self.ruling.hp.get(id)
        return f" ({figure(change[0])} → {figure(change[1])})" if change else ""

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
        if "no_healing" in data:
            yield f"Nothing heals: {data['no_healing']}."

    def finding(self, key: str, value: object) -> str:
        if value is True:
            return spoken(key)
        if not isinstance(value, int):
            return f"{spoken(key)}: {value}"
        dice = "".join(f"{roll.expression} " for roll in self.rolls(key)[:1] if roll.total == value)
        number = counted(value, self.data["unit"]) if key == "duration" and "unit" in self.data else value
        return f"{spoken(key)} {dice}{number}"

    def consequences(self) -> Iterator[str]:
        """The events, with those in a row on one character joined into one sentence."""
        untold = len(self.events) - _MOST_TOLD
        for id, run in groupby(self.events[:_MOST_TOLD], subject):
            clauses: list[str] = []
            for event in run:
                self.events.remove(event)
                if predicate := PREDICATES.get(vars(event)["type"]):
                    changed_hp = isinstance(event, DamageTaken | Healed)
                    clauses.append(predicate(event) + (self.hp_change(id or "") if changed_hp else ""))
                    continue
                yield from self.sentence(id, clauses)
                own_armor = isinstance(event, ArmorTierLost) and event.item and id == self.actor
                told = tell_event(event, self.ruling.cast)
                yield told.removeprefix(f"{self.name(id)}'s ") if own_armor else told
            yield from self.sentence(id, clauses)
        if untold > 0:
            yield f"And {counted(untold, 'more event')}."

    def sentence(self, id: str | None, clauses: list[str]) -> Iterator[str]:
        if clauses:
            merged: list[str] = []
            for verb, alike in groupby(clauses, lambda clause: clause.partition(" ")[0]):
                run = list(alike)
                objects = listed(clause.partition(" ")[2] for clause in run)
                merged += [f"{verb} {objects}"] if verb in _SHARED_VERBS else run
            crowded = len(merged) > 1 and any(" and " in clause for clause in merged)
            told = f"{', '.join(merged[:-1])}, and {merged[-1]}" if crowded else listed(merged)
            yield f"{self.name(id)} {told}."
            clauses.clear()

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
        return f"The clock moves {span(seconds)}." if self.action == "advance" else ""

    def newcomers(self) -> str:
        """Each new sheet in one sentence, instead of one for everything on it."""
        sentences: list[str] = []
        for made in [event for event in self.events if isinstance(event, CharacterCreated)]:
            own = [event for event in self.events if subject(event) == made.character]
            features = [vars(event)["name"] for event in own if vars(event)["type"] == "FeatureGained"]
            items = [stack(e.item.name, e.item.quantity) for e in own if isinstance(e, ItemGained)]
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
    **dict.fromkeys(("morale", "reaction", "initiative", "side-initiative"), _Telling.checked),
    **dict.fromkeys(("advance", "new-day"), _Telling.waited),
    **dict.fromkeys(
        ("create-character", "add-character", "add-creature", "import-characters"), _Telling.newcomers
    ),
}
