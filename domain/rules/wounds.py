"""Wounds: what a blow does to a character, and healing, being broken and death."""

from typing import Literal

from ..character import BROKEN, Character, Copy
from ..commands import action
from ..errors import Refused
from ..events.effects import EffectEnded, TemporaryHpLost
from ..events.gear import ArmorTierLost, ShieldSacrificed
from ..events.wounds import (
    BrokenRolled,
    DamageTaken,
    DeathPrevented,
    Died,
    Healed,
    HemorrhageStarted,
    KnockedDown,
    Maimed,
    Recovered,
)
from ..model import Name
from ..pack.content import Item
from ..pack.values import about
from ..scene import Scene
from .guards import NumberOrDice, OnCharacter, checking, dice_text, require_able, require_alive
from .inventory import about_one
from .luck import pool_for, price, spend_point
from .tests import roll_bonuses
from .traits import armor_die, flagged, outfit_of, temporary_hp, worn
from .triggers import fire


def hurt(
    scene: Scene,
    who: Character,
    damage: int,
    cause: str,
    by: Character | None = None,
    *,
    direct: bool = False,
    tears_armor: bool = False,
    ignores_armor: bool = False,
) -> int:
    """Land damage, and give the HP that it cost. Unless it is direct, armor and a shield are in its way."""
    if who.status == "dead":
        return 0
    lost = 0
    if damage > 0:
        gear = {} if direct else outfit_of(scene.rules, who).worn
        if "shield" in gear and _sacrifices(scene, who, damage):
            shield, _ = gear["shield"][0]
            scene.emit(ShieldSacrificed(**about_one(scene, who, shield), damage=damage))
        else:
            soaked = None if direct or ignores_armor else _roll_armor(scene, who, gear.get("armor"))
            lost = max(0, damage - (soaked or 0) - ("shield" in gear))
            if who.effects:
                lost = _past_temporary_hp(scene, who, lost)
            scene.emit(
                DamageTaken(
                    character=who.id,
                    damage=damage,
                    lost=lost,
                    cause=cause,
                    by=by and by.id,
                    armor=soaked,
                    shield=1 if "shield" in gear else None,
                )
            )
    if tears_armor:
        _tear_armor(scene, who)
    if damage > 0:
        attackers = [by] if by and by is not who else []
        fire(scene, who, "damaged", targets=attackers, numbers={"damage": damage})
        if lost and not direct:
            fire(scene, who, "wounded", targets=attackers, numbers={"damage": lost})
    if who.hp <= 0 and is_dying(who):
        kill(scene, who, cause)
    return lost


def _sacrifices(scene: Scene, who: Character, damage: int) -> bool:
    def prompt() -> tuple[str, dict[str, str]]:
        labels = {"keep": "Take the blow", "sacrifice": "Break the shield, and take nothing"}
        return f"{who.name} is about to take {damage} damage, before armor.", labels

    return scene.choose("shield", who, ("keep", "sacrifice"), prompt) == "sacrifice"


def _roll_armor(scene: Scene, who: Character, suits: list[tuple[Copy, Item]] | None) -> int | None:
    die = (armor_die(*suits[0]) if suits else None) or who.armor_die
    return max(0, scene.roll("armor", die, who)) if die else None


def _past_temporary_hp(scene: Scene, who: Character, damage: int) -> int:
    for held in temporary_hp(scene.rules, who):
        if taken := min(damage, held.amount or 0):
            damage -= taken
            scene.emit(TemporaryHpLost(character=who.id, effect=held.id, name=held.name, amount=taken))
            if taken == held.amount:
                scene.emit(EffectEnded(character=who.id, effect=held.id, name=held.name, reason="used"))
    return damage


def _tear_armor(scene: Scene, who: Character) -> None:
    for copy, armor in worn(scene.rules, who, "armor"):
        if (tier := armor.tier - copy.tiers_lost) > 0:
            scene.emit(ArmorTierLost(**about_one(scene, who, copy), tier=tier - 1, base_tier=armor.tier))
            return
    if who.armor_die:
        scene.emit(ArmorTierLost(character=who.id))


def is_dying(who: Character) -> bool:
    """Whether HP says dead, and the death has not been ruled on yet."""
    return who.status == "dead" and who.cause_of_death is None


def kill(scene: Scene, who: Character, cause: str) -> None:
    """Death, unless a point prevents it."""
    if who.cause_of_death is not None:
        return
    if not who.death_prevented and pool_for(scene.rules, who, "prevent"):

        def prompt() -> tuple[str, dict[str, str]]:
            prevent = f"Live on with 1 HP, once in a life ({price(scene.rules, who, 'prevent')})"
            return f"{who.name} is about to die: {cause}.", {"accept": "Die", "prevent": prevent}

        if scene.choose("death", who, ("accept", "prevent"), prompt) == "prevent":
            scene.emit(DeathPrevented(character=who.id, cause=cause))
            spend_point(scene, who, "prevent")
            return
    scene.emit(Died(character=who.id, cause=cause))
    fire(scene, who, "death")


def heal(scene: Scene, who: Character, amount: int, cause: str, *, resting: bool = False) -> None:
    if who.status == "dead" or amount <= 0:
        return
    if not resting and (barred := flagged(scene.rules, who, "heals-only-by-resting")):
        scene.data["no_healing"] = barred
        return
    scene.emit(Healed(character=who.id, amount=amount, gained=min(amount, who.max_hp - who.hp), cause=cause))


def take_rest(scene: Scene, who: Character, dice: str) -> None:
    if who.starving or who.infected:
        scene.data["no_healing"] = "starving" if who.starving else "infected"
        return
    amount = scene.roll("healing", dice, who) + sum(bonus.value for bonus in roll_bonuses(scene, who, "rest"))
    heal(scene, who, amount, "rest", resting=True)
    fire(scene, who, "rest")


def get_up_after(scene: Scene, who: Character, rounds: int, hp: int) -> None:
    """Outside a fight nobody counts the rounds, so the HP comes at once."""
    hp = max(1, min(hp, who.max_hp))
    if scene.campaign.combat and rounds:
        scene.emit(KnockedDown(character=who.id, rounds=rounds, hp=hp))
    else:
        scene.emit(Recovered(character=who.id, hp=hp))


class TakeDamage(OnCharacter):
    """Land damage on a character. Armor and a shield reduce it, unless it is direct."""

    action: Literal["take-damage"] = "take-damage"
    amount: NumberOrDice = about("The damage, as a number or dice.")
    direct: bool = about("It is not a hit (poison, a fall), so armor and shields do nothing.", False)
    cause: Name | None = about("What dealt it.", None)


@action(
    "hit-points",
    check=checking(require_alive),
    examples=({"character": "vatan", "amount": 3}, {"character": "vatan", "amount": "d6", "direct": True}),
)
def take_damage(scene: Scene, command: TakeDamage) -> None:
    who = scene.character(command.character)
    damage = scene.data["damage"] = max(0, scene.roll("damage", dice_text(command.amount), who))
    cause = None if scene.secret else command.cause  # players see the wound, and its cause with it
    hurt(scene, who, damage, cause or "wounds", direct=command.direct)


class Heal(OnCharacter):
    """Give a character back HP, up to their maximum."""

    action: Literal["heal"] = "heal"
    amount: NumberOrDice = about("The HP, as a number or dice.")


@action("hit-points", check=checking(require_alive), examples=({"character": "vatan", "amount": "d6"},))
def heal_by_hand(scene: Scene, command: Heal) -> None:
    who = scene.character(command.character)
    heal(scene, who, scene.roll("healing", dice_text(command.amount), who), "healing")


class Rest(OnCharacter):
    """Rest: d4 HP for a breather, d6 for a night's sleep, and nothing while starving or infected."""

    action: Literal["rest"] = "rest"
    length: Literal["short", "long"] = about("A breather, or a night's sleep.", "short")


@action("days", check=checking(require_able), examples=({"character": "vatan", "length": "long"},))
def rest(scene: Scene, command: Rest) -> None:
    take_rest(scene, scene.character(command.character), "d4" if command.length == "short" else "d6")


class Broken(OnCharacter):
    """Make the roll owed at exactly 0 HP: unconscious, maimed, hemorrhage or dead."""

    action: Literal["broken"] = "broken"


def _require_owed(scene: Scene, who: Character) -> None:
    if not who.owes(BROKEN):
        hint = "It is rolled once, on coming to exactly 0 HP."
        raise Refused("unavailable", f"{who.name} owes no broken roll.", hint)


@action("broken", check=checking(require_alive, _require_owed), examples=({"character": "vatan"},))
def broken(scene: Scene, command: Broken) -> None:
    who = scene.character(command.character)
    result = ("unconscious", "maimed", "hemorrhage", "dead")[scene.roll("broken", "d4", who) - 1]
    scene.result = result
    scene.emit(BrokenRolled(character=who.id, result=result))
    if result == "dead":
        kill(scene, who, "wounds")
    elif result == "hemorrhage":
        hours = scene.data["hours"] = scene.roll("hours", "d2", who)
        scene.emit(HemorrhageStarted(character=who.id, hours=hours, at=scene.campaign.seconds))
    else:
        if result == "maimed":
            injury = scene.data["injury"] = "eye" if scene.roll("injury", "d6", who) == 6 else "limb"
            scene.emit(Maimed(character=who.id, injury=injury))
        rounds = scene.data["rounds"] = scene.roll("rounds", "d4", who)
        get_up_after(scene, who, rounds, scene.roll("recovery", "d4", who))
