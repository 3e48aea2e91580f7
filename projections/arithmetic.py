"""A ruling's arithmetic, from the DR down to HP, read from what was recorded. Every sum adds up."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field, computed_field

from ..domain.events.effects import TemporaryHpLost
from ..domain.events.wounds import DamageTaken, Healed
from ..domain.model import Model
from ..domain.ruling import Ruling, Test
from ..domain.world import subject

_SETS_HP = {
    "Died": "death",
    "DeathPrevented": "death prevented",
    "Recovered": "getting up",
    "Revived": "revived",
    "SheetEdited": "the GM's edit",
    "MaxHpChanged": "a lower maximum",
}


class Term(Model):
    value: int
    source: str
    times: bool = Field(default=False, description="It multiplies what comes before, and is not added.")


class Sum(Model):
    """Taken from left to right, `terms` come to `total`."""

    kind: Literal["dr", "roll", "damage", "wound", "hp"]
    character: str | None
    label: str
    terms: tuple[Term, ...]
    total: int

    @computed_field
    @property
    def text(self) -> str:
        """Such as `12 base + 2 Medium armor = 14`."""
        first, *rest = self.terms
        text = f"{first.value} {first.source}"
        for index, term in enumerate(rest):
            text = f"({text})" if term.times and index else text
            sign = "×" if term.times else "−" if term.value < 0 else "+"
            text += f" {sign} {abs(term.value)} {term.source}"
        return f"{text} = {self.total}" if rest else text


def total_of(terms: list[Term]) -> int:
    total = 0
    for term in terms:
        total = total * term.value if term.times else total + term.value
    return total


def _reaching(total: int, terms: list[Term], because: str) -> tuple[Term, ...]:
    gap = total - total_of(terms)
    return (*terms, Term(value=gap, source=because)) if gap else tuple(terms)


def sums_of(ruling: Ruling) -> tuple[Sum, ...]:
    tests = (each for test in ruling.tests for each in _test(ruling, test))
    return (*tests, *_damage(ruling), *_wounds(ruling), *_hit_points(ruling))


def _whose(ruling: Ruling, id: str, what: str) -> str:
    return f"{ruling.cast.get(id, id)}'s {what}"


def _test(ruling: Ruling, test: Test) -> Iterator[Sum]:
    def modifiers(to: str) -> list[Term]:
        return [Term(value=each.value, source=each.source) for each in test.modifiers if each.to == to]

    who = test.character
    terms = (Term(value=test.base, source="base"), *modifiers("dr"))
    yield Sum(kind="dr", character=who, label=_whose(ruling, who, "DR"), terms=terms, total=test.dr)
    ability = [Term(value=test.bonus, source=test.ability.capitalize())] if test.ability else []
    terms = (Term(value=test.face, source="on the d20"), *ability, *modifiers("roll"))
    yield Sum(kind="roll", character=who, label=_whose(ruling, who, "roll"), terms=terms, total=test.total)


def _damage(ruling: Ruling) -> Iterator[Sum]:
    """The blow before armor, where what the reader may see accounts for all of it."""
    data = ruling.data
    if not isinstance(damage := data.get("damage"), int):
        return
    rolls = sorted(ruling.rolls_named("damage"), key=lambda roll: -roll.total)
    starts = [Term(value=roll.total, source=f"on {roll.expression}") for roll in rolls]
    if "maximum" in data:
        starts = [Term(value=data["maximum"], source="the maximum")]
    elif not rolls and str(given := ruling.command.get("damage")).isdecimal():
        starts = [Term(value=int(str(given)), source="given")]
    rest = [Term(**modifier) for modifier in data.get("damage_modifiers", ())]
    if "multiplier" in data:
        rest.append(Term(value=data["multiplier"], source=f"for the {ruling.result}", times=True))
    rest += [Term(value=-roll.total, source="warded off") for roll in ruling.rolls_named("ward")]
    for start in starts:
        if max(0, total_of([start, *rest])) == damage:
            terms = _reaching(damage, [start, *rest], "to stop at 0")
            yield Sum(kind="damage", character=None, label="Damage", terms=terms, total=damage)
            return


def _wounds(ruling: Ruling) -> Iterator[Sum]:
    absorbed: list[Term] = []
    for event in ruling.events:
        if isinstance(event, TemporaryHpLost):
            absorbed.append(Term(value=-event.amount, source=event.name))
        elif isinstance(event, DamageTaken):
            guards = {"armor": event.armor, "shield": event.shield}
            terms = [Term(value=event.damage, source="damage")]
            terms += [Term(value=-value, source=guard) for guard, value in guards.items() if value]
            yield Sum(
                kind="wound",
                character=event.character,
                label=_whose(ruling, event.character, "wound"),
                terms=_reaching(event.lost, [*terms, *absorbed], "to stop at 0"),
                total=event.lost,
            )
            absorbed = []


def _hit_points(ruling: Ruling) -> Iterator[Sum]:
    terms = {id: [Term(value=before, source="before")] for id, (before, _) in ruling.hp.items()}
    causes: dict[str, str] = {}
    for event in ruling.events:
        if (id := subject(event)) is None or id not in terms:
            continue
        if isinstance(event, DamageTaken):
            terms[id].append(Term(value=-event.lost, source="lost"))
        elif isinstance(event, Healed):
            terms[id].append(Term(value=event.amount, source="healed"))
        elif event.type in _SETS_HP:
            causes[id] = f"for {_SETS_HP[event.type]}"
    for id, (_, after) in ruling.hp.items():
        whole = _reaching(after, terms[id], causes.get(id, "over the maximum"))
        yield Sum(kind="hp", character=id, label=_whose(ruling, id, "HP"), terms=whole, total=after)
