"""Luck: the pools that packs declare, what their points buy, and how they come back."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from ..character import POWERS, Character
from ..commands import EntryNumber, action, names
from ..errors import Refused
from ..events.points import OmenSpent, PoolChanged, PoolRenewed
from ..model import Name
from ..names import did_you_mean, folded, listed
from ..pack import Ruleset
from ..pack.content import CharacterClass
from ..pack.values import about
from ..scene import Scene
from .guards import NumberOrDice, OnCharacter, checking, dice_text, require_alive, require_present
from .traits import class_of
from .triggers import fire

BALANCED = "balanced"
POWERS_DIE = "d4"
_HOW_TO_SPEND = {
    "lower": "`omen` on the test",
    "lower-after": "the answer `fate: lower`",
    "succeed": "the answer `fate: succeed`",
    "maximum": "the answer `maximum: omen`",
    "reduce": "the answer `ward: reduce`",
    "prevent": "the answer `death: prevent`",
}


def pool_for(rules: Ruleset, who: Character, use: str) -> str | None:
    """The pool from which this character could pay for a use now."""
    for id in rules.pools_by_use.get(use, ()):
        if id in who.pools and who.pools[id].current:
            return id
    return None


def require_point(rules: Ruleset, who: Character, use: str) -> str:
    if pool := pool_for(rules, who, use):
        return pool
    if use not in rules.pools_by_use:
        hint = did_you_mean(use, rules.pools_by_use) or f"The uses are {listed(rules.pools_by_use)}."
        raise Refused("invalid", f"No pool in this campaign has the use {use!r}.", hint)
    empty = listed((rules.pools[id].name or id for id in rules.pools_by_use[use]), "or")
    raise Refused("unavailable", f"{who.name} has no {empty} left.")


def spend_point(scene: Scene, who: Character, use: str) -> None:
    pool = require_point(scene.rules, who, use)
    scene.emit(OmenSpent(character=who.id, pool=pool, use=use.removesuffix("-after")))
    fire(scene, who, "spend", pool=pool)


def price(rules: Ruleset, who: Character, use: str) -> str:
    """A use's cost, for a prompt."""
    pool = require_point(rules, who, use)
    return f"{rules.pools[pool].name}: {who.pools[pool].current} left"


def retroactive(rules: Ruleset, use: str) -> Literal["reroll", "cancel"] | None:
    """How a use changes a roll already made, if it does."""
    return use if use in ("reroll", "cancel") and use in rules.pools_by_use else None


def leaning(rules: Ruleset, favors: str | None) -> str | None:
    """The pool that a `favors` parameter names."""
    return favors if favors in (None, BALANCED) else rules.find("pools", favors or "")


def pool_die(rules: Ruleset, id: str, of_class: CharacterClass | None, favors: str | None) -> str:
    pool = rules.pools[id]
    favors = favors or (of_class and of_class.favors)
    leaning_die = (pool.favored if favors == id else pool.unfavored) if favors in rules.pools else None
    return str((of_class and of_class.pools.get(id)) or leaning_die or pool.die)


def renew_pool(scene: Scene, who: Character, id: str) -> None:
    rules = scene.rules
    total = who.pool(id).max if rules.pools[id].refill == "last-total" else 0
    total = total or scene.roll(id, pool_die(rules, id, class_of(rules, who), who.favors), who)
    scene.emit(PoolRenewed(character=who.id, pool=id, total=max(0, total)))


def renew_at_dawn(scene: Scene, who: Character) -> None:
    rules = scene.rules
    due: dict[str, list[str]] = {}
    for id, pool in rules.pools.items():
        if pool.dawn == "always" or (pool.dawn == "when-empty" and not who.pool(id).current):
            due.setdefault(pool.group or id, []).append(id)
    for rivals in due.values():
        prompt = f"Which comes back for {who.name}?", {id: rules.pools[id].name or id for id in rivals}
        renew_pool(scene, who, scene.choose("regain", who, rivals, lambda prompt=prompt: prompt))
    uses = scene.roll(POWERS, f"presence+{POWERS_DIE}", who)
    scene.emit(PoolRenewed(character=who.id, pool=POWERS, total=max(0, uses)))


def change_pool(scene: Scene, who: Character, id: str, points: int) -> int:
    pool = who.pool(id)
    if change := max(-pool.current, min(points, pool.max - pool.current)):
        scene.emit(PoolChanged(character=who.id, pool=id, change=change))
    return change


class Spend(OnCharacter):
    """Spend a point of luck: reroll or cancel a roll already made, or record one of a pool's other uses."""

    action: Literal["spend"] = "spend"
    use: Annotated[Name, AfterValidator(folded)] = about(
        "What the point buys: reroll, cancel, or a use that the pool only records."
    )
    roll: Name | None = about("For a reroll: the roll's name, or CHARACTER.name.", None)
    entry: EntryNumber | None = about("The entry that made the roll. Left out: the latest with dice.", None)


def _require_points(scene: Scene, who: Character) -> None:
    if not any(who.pool(id).current for id in scene.rules.pools):
        raise Refused("unavailable", f"{who.name} has no points left to spend.")


@action(
    "tests",
    check=checking(require_present, _require_points),
    examples=({"character": "vatan", "use": "reroll", "roll": "damage"},),
)
def spend(scene: Scene, command: Spend) -> None:
    who = scene.character(command.character)
    require_alive(scene, who)
    require_point(scene.rules, who, command.use)
    if how := _HOW_TO_SPEND.get(command.use):
        hint = f"Give {how} with the action, or `amend` the action to add it."
        raise Refused("invalid", f"{command.use!r} is paid for as part of the action that it changes.", hint)
    if command.roll or command.entry:
        raise Refused("invalid", f"{command.use!r} changes no roll, so it takes no `roll` or `entry`.")
    spend_point(scene, who, command.use)


class Restore(OnCharacter):
    """Give back points of a pool, or power uses, up to today's total."""

    action: Literal["restore"] = "restore"
    pool: Name = names("pool", "The pool, or `powers`.")
    amount: NumberOrDice | None = about("How many. Left out: all.", None)


@action(
    "days", check=checking(require_alive), examples=({"character": "vatan", "pool": POWERS, "amount": 1},)
)
def restore(scene: Scene, command: Restore) -> None:
    who = scene.character(command.character)
    id = POWERS if command.pool.lower() == POWERS else scene.rules.find("pools", command.pool)
    scene.pin(pool=id)
    amount = (
        who.pool(id).max if command.amount is None else scene.roll("amount", dice_text(command.amount), who)
    )
    scene.data["restored"] = change_pool(scene, who, id, max(0, amount))
