"""Attacking and defending. Only players roll: a creature's blow is a character's failed defense."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from ..character import Character, Copy
from ..commands import action, names
from ..dice.notation import parse
from ..errors import Refused
from ..events.gear import AmmoSpent, WeaponBroken
from ..events.points import CounterChanged
from ..model import Name
from ..pack import Ruleset
from ..pack.content import Item
from ..pack.values import about
from ..ruling import Result
from ..scene import Scene
from .guards import NumberOrDice, checking, dice_text, is_concealed, living, require_able
from .inventory import (
    about_copy,
    about_one,
    find_copy,
    matching_copies,
    only_copy,
    require_quantity,
    take_away,
)
from .luck import pool_for, price, spend_point
from .tests import DEFENSE, NORMAL_DR, Attempt, Testing, Trial, attempt_of, make_test, passed, tagged, use_up
from .traits import bonuses, item_of, sources, stat_line, worn
from .triggers import fire
from .wounds import hurt


class Blow(NamedTuple):
    """An attack, ready to be rolled."""

    trial: Trial
    damage: str
    cause: str
    crit: int = 2
    maximum: bool = True
    tears_armor: bool = True


def strike(
    scene: Scene,
    who: Character,
    target: Character | None,
    blow: Blow,
    attempt: Attempt,
    then: Callable[[], None] | None = None,
) -> Result:
    """All of the attacker's own dice come first, and the target's armor die last."""
    weapon, targets = blow.trial.weapon, [target] if target else []
    flags = {
        flag
        for source in sources(scene.rules, who)
        if not source.weapon or (source.copy and weapon and source.copy.id == weapon.id)
        for flag in source.traits.flags
    }
    result = make_test(scene, who, blow.trial, attempt)
    numbers: dict[str, int] = {}
    if passed(result):
        damage, numbers["die"] = _roll_damage(scene, who, blow, "damage-twice" in flags)
        damage += damage_bonus(scene, who, blow.trial.tags, attempt, weapon)
        if result == "crit":
            scene.data["multiplier"] = blow.crit
        numbers["damage"] = scene.data["damage"] = max(0, damage) * (blow.crit if result == "crit" else 1)
        fire(scene, who, "hit", weapon, targets=targets, numbers=numbers)
    elif result == "fumble" and weapon and who.carried(weapon.id):
        scene.emit(WeaponBroken(**about_one(scene, who, weapon)))
    fire(scene, who, "attack", weapon, targets=targets, numbers=numbers)
    if then:
        then()
    if passed(result):
        lost = 0
        if target:
            tears, ignores = blow.tears_armor and result == "crit", "ignores-armor" in flags
            lost = hurt(
                scene, target, numbers["damage"], blow.cause, who, tears_armor=tears, ignores_armor=ignores
            )
        fire(scene, who, "dealt", weapon, targets=targets, numbers=numbers)
        if lost:
            fire(scene, who, "drew-blood", weapon, targets=targets, numbers=numbers)
    return result


def _roll_damage(scene: Scene, who: Character, blow: Blow, twice: bool) -> tuple[int, int]:
    """The damage and its lowest die, which is 0 where none was rolled."""
    dice = parse(blow.damage)
    if not dice.sides or (blow.maximum and _buys_maximum(scene, who, blow.damage)):
        return dice.maximum(who.abilities), 0
    rolls = [scene.rolled("damage", dice, who) for _ in range(2 if twice else 1)]
    best = max(rolls, key=lambda roll: roll.total)
    return best.total, min(best.faces)


def _buys_maximum(scene: Scene, who: Character, damage: str) -> bool:
    rules = scene.rules
    counters = {
        answer: id
        for id, value in who.counters.items()
        if value and id in rules.counters and (answer := rules.counters[id].maximum_damage)
    }
    options = ["roll", *(["omen"] if pool_for(rules, who, "maximum") else []), *counters]

    def prompt() -> tuple[str, dict[str, str]]:
        costs = {
            answer: f"{rules.counters[id].name}: {who.counters[id]} left" for answer, id in counters.items()
        }
        if "omen" in options:
            costs["omen"] = price(rules, who, "maximum")
        most = parse(damage).maximum(who.abilities)
        labels = {answer: f"Deal {most} ({cost})" for answer, cost in costs.items()}
        return f"{who.name} hits.", {"roll": f"Roll {damage}", **labels}

    answer = scene.choose("maximum", who, options, prompt)
    if answer == "roll":
        return False
    if answer == "omen":
        spend_point(scene, who, "maximum")
    else:
        id, counter = counters[answer], rules.counters[counters[answer]]
        scene.emit(
            CounterChanged(character=who.id, counter=id, name=counter.name or id, change=-1, max=counter.max)
        )
    scene.data["maximum"] = parse(damage).maximum(who.abilities)
    return True


def damage_bonus(
    scene: Scene, who: Character, tags: frozenset[str], attempt: Attempt, weapon: Copy | None = None
) -> int:
    found = bonuses(scene, who, tags, attempt.opt_ins, weapon, attempt.borrowed)
    found = [bonus for bonus in found if bonus.modifier.to == "damage"]
    added = [(bonus.source.name, scene.roll("bonus", bonus.amount, who)) for bonus in found]
    if added:
        scene.data["damage_modifiers"] = [{"value": value, "source": source} for source, value in added]
    use_up(scene, who, found)
    return sum(value for _, value in added)


def own_attack(scene: Scene, attacker: Character, roller: Character) -> str:
    """The damage dice of a creature or companion. With several, a die picks."""
    if len(attacker.attack) < 2:
        return attacker.attack[0] if attacker.attack else "0"
    hidden = attacker.kind == "creature"
    return attacker.attack[scene.roll("attack", f"d{len(attacker.attack)}", roller, hidden=hidden) - 1]


def dr_to_hit(rules: Ruleset, target: Character | None) -> int:
    return line.hit_dr if target and (line := stat_line(rules, target)) else NORMAL_DR


def dr_to_dodge(rules: Ruleset, attacker: Character | None) -> int:
    return line.dodge_dr if attacker and (line := stat_line(rules, attacker)) else NORMAL_DR


def ready_weapon(rules: Ruleset, who: Character, name: str | None, light: bool = False) -> tuple[Copy, Item]:
    """The equipped, unbroken weapon that a name means, or the only one."""

    def fits(item: Item) -> bool:
        return not (light and (item.ranged or item.two_handed))

    if name is None:
        ready = [copy for copy, item in worn(rules, who, "weapon") if fits(item)]
        if not ready:
            kind = "one-handed melee weapon" if light else "weapon"
            at_hand = [id for id, item in rules.items.items() if "always-at-hand" in item.flags and not light]
            hint = f"`equip` one, or name the weapon {at_hand[0]}." if at_hand else "`equip` one first."
            hint = "Their sheet lists the action for their own attack." if who.attack else hint
            raise Refused("unavailable", f"{who.name} has no unbroken {kind} equipped.", hint)
        if len(ready) > 1:
            ready = [copy for copy in ready if _can_shoot(rules, who, copy)] or ready
            ready = [copy for copy in ready if "makeshift" not in item_of(rules, copy).flags] or ready
        copy = only_copy(ready, "The weapon")
    else:
        copy = find_copy(rules, who, name, lambda each: each.equipped and each.quantity and not each.broken)
    item = item_of(rules, copy)
    if item.type != "weapon":
        raise Refused("invalid", f"{item.name} is not a weapon.")
    require_quantity(rules, who, copy, 1)
    if copy.broken:
        raise Refused("unavailable", f"{who.name}'s {item.name} is broken.", "`repair` mends it.")
    if not copy.equipped:
        raise Refused("unavailable", f"{who.name}'s {item.name} is not equipped.", "`equip` it first.")
    if not fits(item):
        raise Refused("unavailable", f"{item.name} is not a one-handed melee weapon.")
    if not _can_shoot(rules, who, copy):
        raise Refused("unavailable", f"{who.name} has no {item.ammo} left.", "`buy` or `gain` some.")
    return copy, item


def _ammunition(rules: Ruleset, who: Character, kind: str) -> Copy | None:
    for copy in who.inventory:
        if copy.quantity and (item := item_of(rules, copy)).type == "ammo" and item.kind == kind:
            return copy
    return None


def _can_shoot(rules: Ruleset, who: Character, weapon: Copy) -> bool:
    kind = item_of(rules, weapon).ammo
    return kind is None or _ammunition(rules, who, kind) is not None


def spend_ammunition(scene: Scene, who: Character, weapon: Item) -> None:
    if weapon.ammo and (shots := _ammunition(scene.rules, who, weapon.ammo)):
        scene.emit(AmmoSpent(**about_copy(scene, who, shots), left=shots.quantity - 1))


def _at_hand(rules: Ruleset, who: Character, name: str | None) -> tuple[Copy, Item] | None:
    """A weapon that needs no entry in the inventory, such as bare hands."""
    for id in rules.lookup("items", name) if name and "@" not in name else ():
        item = rules.items[id]
        if "always-at-hand" in item.flags and item.type == "weapon" and not matching_copies(rules, who, id):
            return Copy(id=id, item=id, name=item.name or id), item
    return None


def _require_fighter(scene: Scene, who: Character) -> None:
    require_able(scene, who)
    if who.kind == "creature":
        hint = "Characters `attack` it, and `defend` with it as the `attacker`."
        raise Refused(
            "unavailable", f"{who.name} is a creature, and creatures roll no attacks or defenses.", hint
        )


class Attack(Testing):
    """Attack with a weapon: Strength in melee, Presence at range. A crit doubles, and a fumble breaks it."""

    action: Literal["attack"] = "attack"
    weapon: Name | None = names("item", "The weapon. Left out: the only one equipped.", default=None)
    target: Name | None = names(
        "character", "Who is attacked. Left out: damage is only reported.", default=None
    )


def _check_attack(scene: Scene, command: Any) -> None:
    who = scene.peek(command.character)
    _require_fighter(scene, who)
    if command.weapon is None:
        ready_weapon(scene.rules, who, None)


@action(
    "combat",
    check=_check_attack,
    examples=(
        {"character": "vatan", "target": "goblin"},
        {"character": "urm", "omen": True},
    ),
)
def attack(scene: Scene, command: Attack) -> None:
    who, rules = scene.character(command.character), scene.rules
    target = living(scene, command.target) if command.target else None
    copy, weapon = _at_hand(rules, who, command.weapon) or ready_weapon(rules, who, command.weapon)
    scene.pin(weapon=copy.id)
    ability = "presence" if weapon.ranged else "strength"
    trial = Trial("attack", ability, dr_to_hit(rules, target), tagged(ability, "attack"), copy)
    attempt = attempt_of(scene, who, command, trial.tags)
    scene.data["weapon"] = weapon.name
    spend_ammunition(scene, who, weapon)
    strike(scene, who, target, Blow(trial, str(weapon.damage), weapon.name or "", weapon.crit), attempt)
    if "consumable" in weapon.flags and who.carried(copy.id):
        take_away(scene, who, copy, "used", 1)


class Defend(Testing):
    """Defend against an attack with Agility. A fumble doubles the damage and costs the armor a tier."""

    action: Literal["defend"] = "defend"
    damage: NumberOrDice | None = about("The attack's damage dice.", None)
    attacker: Name | None = names(
        "character", "Who attacks; their dice, unless `damage` is given.", default=None
    )


@action(
    "combat",
    check=checking(_require_fighter),
    examples=({"character": "vatan", "damage": "d6"}, {"character": "vatan", "attacker": "goblin"}),
)
def defend(scene: Scene, command: Defend) -> None:
    who = scene.character(command.character)
    attacker = living(scene, command.attacker) if command.attacker else None
    dice = None if command.damage is None else dice_text(command.damage)
    if dice is None and not (attacker and attacker.attack):
        cause = f"{attacker.name} has no attack dice." if attacker else "A defense needs the attack's damage."
        raise Refused("invalid", cause, "Give `damage`, such as d6, or a creature as `attacker`.")
    trial = Trial("defense", "agility", dr_to_dodge(scene.rules, attacker), DEFENSE)
    result = make_test(scene, who, trial, attempt_of(scene, who, command, DEFENSE))
    if result == "crit":
        scene.data["free_attack"] = True
    numbers: dict[str, int] = {}
    lost = 0
    if not passed(result):
        hidden = dice is None and attacker is not None and attacker.kind == "creature"
        dice = dice or own_attack(scene, attacker or who, who)
        damage = max(0, scene.roll("damage", dice, who, hidden=hidden))
        if result == "fumble":
            damage, scene.data["multiplier"] = damage * 2, 2
        numbers["damage"] = scene.data["damage"] = _ward(scene, who, damage)
        if attacker:
            fire(scene, attacker, "hit", targets=[who], numbers=numbers)
        cause = attacker.name if attacker and not is_concealed(scene, attacker) else "wounds"
        lost = hurt(scene, who, numbers["damage"], cause, attacker, tears_armor=result == "fumble")
    if attacker:
        fire(scene, attacker, "attack", targets=[who], numbers=numbers)
        if numbers:
            fire(scene, attacker, "dealt", targets=[who], numbers=numbers)
        if lost:
            fire(scene, attacker, "drew-blood", targets=[who], numbers=numbers)


def _ward(scene: Scene, who: Character, damage: int) -> int:
    if not damage or not pool_for(scene.rules, who, "reduce"):
        return damage

    def prompt() -> tuple[str, dict[str, str]]:
        labels = {"take": "Take it", "reduce": f"Take d6 less ({price(scene.rules, who, 'reduce')})"}
        return f"{who.name} is hit for {damage}, before armor.", labels

    if scene.choose("ward", who, ("take", "reduce"), prompt) == "take":
        return damage
    spend_point(scene, who, "reduce")
    return max(0, damage - scene.roll("ward", "d6", who))
