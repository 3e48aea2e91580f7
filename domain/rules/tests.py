"""Tests: a d20 and an ability against a DR, with every modifier and its source, and luck before and after."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..character import Character, Copy
from ..commands import action
from ..dice.notation import Ability, parse
from ..errors import Refused
from ..events.effects import EffectEnded
from ..events.gear import ChargesChanged
from ..model import Model, Name
from ..names import did_you_mean, folded
from ..pack.values import Dr, Signed, about
from ..ruling import Modifier, Result, Test
from ..scene import Scene
from .guards import Names, OnCharacter, checking, require_conscious
from .inventory import about_one
from .luck import pool_for, price, require_point, spend_point
from .traits import Bonus, Source, aims_at, bonuses, burdens, has_companion_up, item_of, outfit_of, sources

NORMAL_DR = 12
LOWERED_BY = 4
_HEMORRHAGE_FLOORS = {2: 16, 1: 18}
_FATES = {
    "reroll": ("reroll", "Roll the d20 again"),
    "cancel": ("cancel", "Make it a plain failure"),
    "lower": ("lower-after", f"Lower the DR by {LOWERED_BY}, and succeed"),
    "succeed": ("succeed", "Succeed anyway"),
}


class OneOff(Model):
    """A modifier for this roll alone."""

    to: Literal["dr", "roll"] = about("What it is added to.")
    value: Signed = about("How much.")
    source: Name = about("Why, as the breakdown will show it.", "The GM")


class Testing(OnCharacter):
    """The parameters of any action that makes a test."""

    dr: Dr | None = about("The base DR, if it is not the usual one.", None)
    omen: bool = about(f"Spend a point first, for DR −{LOWERED_BY}.", False)
    grace: Literal["test", "damage"] | bool = about("Use a held bonus on the test or the damage.", False)
    opt_ins: Annotated[Names | None, Field(alias="with")] = about("Modifiers to opt in to, by name.", None)
    modifiers: list[OneOff] | None = about("One-off modifiers.", None, max_length=20)


class Attempt(NamedTuple):
    """What a command brings to its test, already checked."""

    dr: int | None = None
    omen: bool = False
    opt_ins: tuple[str, ...] = ()
    one_offs: tuple[OneOff, ...] = ()
    borrowed: tuple[Source, ...] = ()  # other characters' traits, opted in to


@dataclass(slots=True)
class Trial:
    """What the rules ask of a test."""

    label: str
    ability: str | None
    dr: int
    tags: frozenset[str]
    weapon: Copy | None = None


PLAIN = Attempt()


def tagged(ability: str | None, *more: str) -> frozenset[str]:
    tags = {"test", *more} if ability is None else {"test", ability, *more}
    tags.add("combat" if "attack" in tags or "defense" in tags or "combat" in tags else "noncombat")
    return frozenset(tags)


DEFENSE = tagged(None, "defense")  # Agility is added to the roll, but what hinders Agility does not reach it


def attempt_of(scene: Scene, who: Character, command: Testing, tags: frozenset[str]) -> Attempt:
    """Refuse a point that cannot be paid, or an opt-in that is not on offer for this test."""
    if not (command.dr or command.omen or command.opt_ins or command.grace or command.modifiers):
        return PLAIN
    if command.omen:
        require_point(scene.rules, who, "lower")
    opt_ins = [folded(name) for name in command.opt_ins or ()]
    if command.grace:
        opt_ins.append("grace-damage" if command.grace == "damage" else "grace-test")
    borrowed = [source for name in dict.fromkeys(opt_ins) for source in _opt_in(scene, who, name, tags)]
    return Attempt(command.dr, command.omen, tuple(opt_ins), tuple(command.modifiers or ()), tuple(borrowed))


def opt_ins_of(scene: Scene, who: Character) -> list[Bonus]:
    return [
        Bonus(source, modifier)
        for source in sources(scene.rules, who)
        for modifier in source.traits.modifiers
        if modifier.opt_in
        and not (modifier.once and source.copy and source.copy.uses == 0)
        and has_companion_up(scene, who, source.companion)
    ]


def _opt_in(scene: Scene, who: Character, name: str, tags: frozenset[str]) -> list[Source]:
    """Check an opt-in, and give the source that it borrows from someone else, if any."""
    own = opt_ins_of(scene, who)
    offers = [bonus for bonus in own if bonus.modifier.opt_in == name]
    borrowing = not offers
    for id, member in scene.campaign.roster.items():
        if not offers and member.kind != "creature" and (other := scene.peek(id)).hp > 0:
            offers = [b for b in opt_ins_of(scene, other) if b.modifier.opt_in == name and b.modifier.shared]
    if not offers:
        hint = did_you_mean(name, [bonus.modifier.opt_in or "" for bonus in own])
        raise Refused("unavailable", f"{who.name} has nothing called {name!r} to opt in to now.", hint)
    if not any(aims_at(bonus.modifier, tags) for bonus in offers):
        raise Refused("unavailable", f"{offers[0].source.name} does nothing for this roll.")
    if not borrowing:
        return []
    lent = {"modifiers": tuple(bonus.modifier for bonus in offers)}
    return [Source(offers[0].source.traits.model_copy(update=lent), companion=offers[0].source.companion)]


def use_up(scene: Scene, who: Character, used: list[Bonus]) -> None:
    """End the effects, and spend the charges, that were good for one roll."""
    for source, modifier in used:
        if not modifier.once:
            continue
        if source.held and who.applied(source.held.id):
            scene.emit(EffectEnded(character=who.id, effect=source.held.id, name=source.name, reason="used"))
        elif source.copy and source.copy.uses and who.carried(source.copy.id) == source.copy:
            scene.emit(ChargesChanged(**about_one(scene, who, source.copy), by=-1, left=source.copy.uses - 1))


@lru_cache(maxsize=1024)
def _to_dr(source: str, value: int) -> Modifier:
    return Modifier(to="dr", value=value, source=source)


def dr_modifiers(who: Character, base: int, on_sheet: list[tuple[str, int]]) -> list[Modifier]:
    """The sheet's modifiers to a DR. A hemorrhage raises the base, and nothing on the sheet gets under it."""
    modifiers = [_to_dr(source, value) for source, value in on_sheet if value]
    if floor := _HEMORRHAGE_FLOORS.get(who.hemorrhage):
        added = sum(value for _, value in on_sheet)
        if raised := max(floor, max(floor, base) + added) - base - added:
            modifiers.insert(0, Modifier(to="dr", value=raised, source="Hemorrhage"))
    return modifiers


def standing_modifiers(scene: Scene, who: Character, tags: frozenset[str]) -> list[Modifier]:
    """What a normal test with these tags would meet now, leaving out whatever needs a die or an opt-in."""
    fixed = [
        (bonus, dice.total((), who.abilities))
        for bonus in bonuses(scene, who, tags)
        if not (dice := parse(bonus.amount)).sides
    ]
    on_sheet = burdens(who, outfit_of(scene.rules, who), tags)
    on_sheet += [(bonus.source.name, value) for bonus, value in fixed if bonus.modifier.to == "dr"]
    on_roll = [
        Modifier(to="roll", value=v, source=b.source.name) for b, v in fixed if b.modifier.to == "roll"
    ]
    return dr_modifiers(who, NORMAL_DR, on_sheet) + on_roll


def make_test(scene: Scene, who: Character, trial: Trial, attempt: Attempt = PLAIN) -> Result:
    rules = scene.rules
    on_sheet = burdens(who, outfit_of(rules, who), trial.tags)
    found = bonuses(scene, who, trial.tags, attempt.opt_ins, trial.weapon, attempt.borrowed)
    found = found and [bonus for bonus in found if bonus.modifier.to in ("dr", "roll", "success")]
    lowering = [_lower(scene, who, "lower")] if attempt.omen and pool_for(rules, who, "lower") else []
    face = scene.roll("test", "d20", who)

    base = attempt.dr or trial.dr
    modifiers: list[Modifier] = []
    if trial.weapon and (weapon := item_of(rules, trial.weapon)).attack_dr:
        modifiers.append(Modifier(to="dr", value=weapon.attack_dr, source=weapon.name or ""))
    on_roll: list[Modifier] = []
    assured = False
    for bonus in found:
        assured = assured or bonus.modifier.to == "success"
        value = scene.roll("bonus", bonus.amount, who)
        if bonus.modifier.to == "dr":
            on_sheet.append((bonus.source.name, value))
        else:
            on_roll.append(Modifier(to="roll", value=value, source=bonus.source.name))
    modifiers += dr_modifiers(who, base + (modifiers[0].value if modifiers else 0), on_sheet)
    modifiers += on_roll + lowering
    for each in attempt.one_offs:
        modifiers.append(Modifier(to=each.to, value=each.value, source=each.source))
    ability = who.abilities.get(trial.ability or "", 0)
    sums = {"dr": base, "roll": ability}
    for modifier in modifiers:
        sums[modifier.to] += modifier.value
    dr, added = sums["dr"], sums["roll"]

    result = _judge(face, face + added >= dr, assured)
    if result in ("failure", "fumble") and who.pools:
        can_lower = not lowering and result == "failure" and face + added >= dr - LOWERED_BY
        fate = _fate(scene, who, result, can_lower, face + added, dr)
        if fate == "lower":
            modifiers.append(_lower(scene, who, "lower-after"))
            dr, result = dr - LOWERED_BY, "success"
        elif fate != "keep":
            spend_point(scene, who, fate)
            if fate == "reroll":
                face = scene.roll("reroll", "d20", who)
                result = _judge(face, face + added >= dr, assured)
            else:
                result = "success" if fate == "succeed" else "failure"
    if result in ("crit", "fumble") and scene.cancelled():
        result = "success" if result == "crit" else "failure"

    use_up(scene, who, found)
    test = {
        "character": who.id,
        "label": trial.label,
        "ability": trial.ability,
        "base": base,
        "dr": dr,
        "face": face,
        "bonus": ability,
        "total": face + added,
        "modifiers": tuple(modifiers),
        "result": result,
    }
    scene.record(Test.trusted(test))
    return result


def passed(result: Result) -> bool:
    return result in ("crit", "success")


def _judge(face: int, reached: bool, assured: bool) -> Result:
    if face == 20:
        return "crit"
    if face == 1 and not assured:
        return "fumble"
    return "success" if reached or assured else "failure"


def _lower(scene: Scene, who: Character, use: str) -> Modifier:
    pool = scene.rules.pools[require_point(scene.rules, who, use)]
    spend_point(scene, who, use)
    return Modifier(to="dr", value=-LOWERED_BY, source=pool.name or "")


def _fate(scene: Scene, who: Character, result: Result, can_lower: bool, total: int, dr: int) -> str:
    fates: list[str] = []
    for fate, (use, _) in _FATES.items():
        barred = (fate == "cancel" and result != "fumble") or (fate == "lower" and not can_lower)
        if not barred and pool_for(scene.rules, who, use):
            fates.append(fate)

    def prompt() -> tuple[str, dict[str, str]]:
        labels = {fate: f"{_FATES[fate][1]} ({price(scene.rules, who, _FATES[fate][0])})" for fate in fates}
        rolled = f"{who.name} rolled {total} against DR {dr}: a {result}."
        return rolled, {"keep": f"Keep the {result}", **labels}

    return scene.choose("fate", who, ["keep", *fates], prompt)


class AbilityTest(Testing):
    """Test an ability: d20 plus the ability against a DR, 12 unless given."""

    action: Literal["test"] = "test"
    ability: Ability = about("The ability to test.")


@action(
    "tests",
    check=checking(require_conscious),
    examples=(
        {"character": "vatan", "ability": "strength"},
        {"character": "urm", "ability": "presence", "dr": 14},
    ),
)
def ability_test(scene: Scene, command: AbilityTest) -> None:
    who, tags = scene.character(command.character), tagged(command.ability)
    trial = Trial(command.ability, command.ability, NORMAL_DR, tags)
    make_test(scene, who, trial, attempt_of(scene, who, command, tags))


def roll_bonuses(scene: Scene, who: Character, tag: str) -> list[Modifier]:
    """What a character adds to a roll that is not a test, such as initiative."""
    found = bonuses(scene, who, frozenset({tag}))
    found = [bonus for bonus in found if bonus.modifier.to == "roll"]
    return [
        Modifier(to="roll", value=scene.roll("bonus", b.amount, who), source=b.source.name) for b in found
    ]
