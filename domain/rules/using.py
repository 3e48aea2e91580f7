"""Using things: reading a scroll, drinking a decoction, treating a wound, and all else that is carried."""

from typing import Any, Literal

from pydantic import model_validator

from ..character import Character, Copy
from ..commands import action, names
from ..errors import Refused
from ..events.gear import ChargesChanged, ItemUsed, LampFilled, LampLit, LampWentOut
from ..events.points import PowerSpent
from ..model import Name
from ..pack import Ruleset
from ..pack.content import Item
from ..pack.steps import DispelStep
from ..pack.values import LARGEST, about
from ..scene import Scene
from .effects import HEMORRHAGE, INFECTION, cure
from .guards import (
    Names,
    OnCharacter,
    checking,
    distinct,
    living,
    require_able,
    require_alive,
    require_player_character,
    require_present,
    with_target_as,
)
from .inventory import (
    about_copy,
    about_one,
    find_copy,
    is_supply,
    name_of,
    only_copy,
    require_quantity,
    take_away,
)
from .limits import count_use, require_use_left
from .pack_actions import prepare, require_no_test_options
from .steps import Run
from .tests import NORMAL_DR, Testing, Trial, attempt_of, make_test, passed, tagged
from .traits import aims_at, item_of, sources, worn
from .triggers import fire

_POWERS_ARMOR_LIMIT = 1


def _has_some(copy: Copy) -> bool:
    return copy.quantity > 0 and copy.uses != 0


def _of_type(rules: Ruleset, who: Character, type: str) -> list[Copy]:
    found = [copy for copy in who.inventory if item_of(rules, copy).type == type and _has_some(copy)]
    if not found:
        raise Refused("unavailable", f"{who.name} has no {type}.")
    return found


def _usable(rules: Ruleset, who: Character, name: str | None, type: str | None = None) -> tuple[Copy, Item]:
    if name is None:
        copy = only_copy(_of_type(rules, who, type or ""), f"The {type}")
    else:
        copy = find_copy(rules, who, name, _has_some)
    item = item_of(rules, copy)
    if type and item.type != type:
        raise Refused("invalid", f"{item.name} is not a {type}.")
    require_quantity(rules, who, copy, 1)
    if copy.uses == 0:
        raise Refused("unavailable", f"{who.name}'s {item.name} has no uses left.")
    require_use_left(who, copy.item, item.name)
    return copy, item


def _expend(scene: Scene, who: Character, copy: Copy, item: Item, quantity: int = 1) -> None:
    """Pay for a use with a charge, a dose or a piece, or with the whole of a summoned item."""
    if copy.summoned or (item.type == "decoction" and copy.uses is None):
        take_away(scene, who, copy, "used", quantity)
    elif copy.uses is not None:
        scene.emit(ChargesChanged(**about_one(scene, who, copy), by=-quantity, left=copy.uses - quantity))
    elif item.type != "scroll":
        used_up = is_supply(item) or (copy.quantity > 1 and not item.use and item.type == "equipment")
        scene.emit(ItemUsed(**about_copy(scene, who, copy), quantity=quantity if used_up else 0))


def _run(scene: Scene, who: Character, copy: Copy, item: Item, targets: list[str], *tags: str) -> Run:
    run = Run(scene, who, item.name or "", tags, distinct(scene, targets), copy=copy)
    for target in run.targets:
        (require_present if "targets-the-dead" in item.flags else require_alive)(scene, target)
    scene.data["name"] = item.name
    return run


def _take_effect(run: Run, item: Item) -> None:
    if item.targets is not None:
        reached = max(0, run.roll("targets", item.targets))
        if isinstance(item.targets, str):
            run.scene.data["targets"] = reached
        run.numbers["targets"] = reached
        if left_out := run.targets[reached:]:
            run.scene.data["left_out"] = [who.id for who in left_out]
        run.targets = run.targets[:reached]
    run.play(item.use)


def power_block(rules: Ruleset, who: Character, kind: str | None) -> str | None:
    """The name of whatever stops this character from reading a kind of scroll."""
    in_force, tags = sources(rules, who), frozenset({"power", kind or "power"})
    for source in in_force:
        if "no-powers" in source.traits.flags:
            return source.name
        two_handed = source.copy and source.weapon and item_of(rules, source.copy).two_handed
        if two_handed and rules.settings.two_handed_blocks_powers:
            return source.name
    limit = _POWERS_ARMOR_LIMIT + sum(
        int(modifier.value)
        for source in in_force
        for modifier in source.traits.modifiers
        if modifier.to == "armor-limit" and aims_at(modifier, tags)
    )
    return next((armor.name for _, armor in worn(rules, who, "armor") if armor.tier > limit), None)


def _require_unblocked(rules: Ruleset, who: Character, scrolls: list[Copy]) -> None:
    blocks = [power_block(rules, who, item_of(rules, copy).kind) for copy in scrolls]
    if all(blocks):
        raise Refused("unavailable", f"{who.name} cannot use powers, because of {blocks[0]}.")


def _require_reader(scene: Scene, who: Character) -> None:
    _require_unblocked(scene.rules, who, _of_type(scene.rules, who, "scroll"))
    if not who.powers.current:
        raise Refused("unavailable", f"{who.name} has no power uses left today.", "They come back at dawn.")


class UsePower(Testing):
    """Read a scroll: a Presence test, for one of the day's uses. Its numbers land on the targets named."""

    action: Literal["use-power"] = "use-power"
    scroll: Name | None = names("item", "The scroll. Left out: the only one carried.", default=None)
    targets: Names | None = names(
        "character", "Whom it lands on. Left out: it is only reported.", default=None
    )
    direct: bool = about("Its damage is not a hit, so armor and shields do nothing.", False)

    @model_validator(mode="before")
    @classmethod
    def _one_target(cls, given: Any) -> Any:
        return with_target_as("targets", given)


@action(
    "powers",
    check=checking(require_able, require_player_character, _require_reader),
    examples=({"character": "urm", "targets": ["goblin"]},),
)
def use_power(scene: Scene, command: UsePower) -> None:
    who, rules = scene.character(command.character), scene.rules
    copy, scroll = _usable(rules, who, command.scroll, "scroll")
    _require_unblocked(rules, who, [copy])
    scene.pin(scroll=copy.id)
    run = _run(scene, who, copy, scroll, command.targets or [], "power", scroll.kind or "power")
    prepare(run, scroll.use, None)
    trial = Trial("power", "presence", NORMAL_DR, tagged("presence", *run.tags))
    run.attempt, run.direct = attempt_of(scene, who, command, trial.tags), command.direct
    result = make_test(scene, who, trial, run.attempt)
    if passed(result) or rules.settings.failed_power_spends_use:
        scene.emit(PowerSpent(character=who.id, name=run.cause))
    _expend(scene, who, copy, scroll)
    if passed(result):
        _take_effect(run, scroll)
    else:
        fire(scene, who, "power-failure")
        if result == "fumble":
            fire(scene, who, "power-fumble")
    count_use(scene, who, copy.item, scroll.limit, not passed(result))


def _use(scene: Scene, who: Character, copy: Copy, item: Item, target: str, command: Testing | None) -> None:
    run = _run(scene, who, copy, item, [target])
    prepare(run, item.use, command)
    _expend(scene, who, copy, item)
    _take_effect(run, item)
    count_use(scene, who, copy.item, item.limit, run.failed)


class UseDecoction(Testing):
    """Drink a dose of a decoction, or give it to someone. `omen` and `dr` are for the drinker's test."""

    action: Literal["use-decoction"] = "use-decoction"
    decoction: Name | None = names("item", "The decoction. Left out: the only one carried.", default=None)
    target: Name | None = names("character", "Who drinks it. Left out: the character.", default=None)


@action(
    "powers",
    check=checking(require_able, lambda scene, who: _of_type(scene.rules, who, "decoction")),
    examples=({"character": "urm", "target": "vatan"},),
)
def use_decoction(scene: Scene, command: UseDecoction) -> None:
    who = scene.character(command.character)
    copy, item = _usable(scene.rules, who, command.decoction, "decoction")
    scene.pin(decoction=copy.id)
    _use(scene, who, copy, item, command.target or who.id, command)


class Treat(OnCharacter):
    """Stop a hemorrhage and cure an infection, with a use of an item or on the GM's word."""

    action: Literal["treat"] = "treat"
    target: Name | None = names("character", "Who is treated. Left out: the character.", default=None)
    item: Name | None = names(
        "item", "What is used. Left out: the GM's word, which heals no HP.", default=None
    )


@action(
    "hit-points",
    check=checking(require_able),
    examples=({"character": "urm", "target": "vatan"},),
)
def treat(scene: Scene, command: Treat) -> None:
    who = scene.character(command.character)
    patient = living(scene, command.target or who.id)
    if command.item is None:
        if not (patient.hemorrhage or patient.infected):
            raise Refused(
                "unavailable", f"{patient.name} is neither bleeding nor infected.", "`heal` gives HP."
            )
        cure(scene, patient, HEMORRHAGE)
        cure(scene, patient, INFECTION)
        return
    copy, item = _usable(scene.rules, who, command.item)
    if not any(isinstance(step, DispelStep) and step.dispel in (HEMORRHAGE, INFECTION) for step in item.use):
        raise Refused("invalid", f"{item.name} treats neither bleeding nor infection.")
    scene.pin(item=copy.id)
    _use(scene, who, copy, item, patient.id, None)


class Use(Testing):
    """Use something carried: spend a charge or a piece of it, play its steps, or light or put out a lamp."""

    action: Literal["use"] = "use"
    item: Name = names("item", "The item.")
    quantity: int = about("How many pieces or charges, for an item with no steps.", 1, ge=1, le=LARGEST)
    target: Name | None = names("character", "Whom its steps land on. Left out: the character.", default=None)


def require_gear(scene: Scene, who: Character) -> None:
    if not who.inventory:
        raise Refused("not-found", f"{who.name} carries nothing.")


@action(
    "gear", check=checking(require_able, require_gear), examples=({"character": "vatan", "item": "torch"},)
)
def use(scene: Scene, command: Use) -> None:
    who, rules = scene.character(command.character), scene.rules
    copy, item = _usable(rules, who, command.item)
    scene.pin(item=copy.id)
    if item.type == "scroll":
        raise Refused("invalid", f"{item.name} is a scroll.", "Read it with `use-power`.")
    is_lamp = _is_lamp(rules, copy)
    if command.quantity > 1 and (item.use or is_lamp):
        raise Refused("invalid", f"{item.name} is used one at a time.", "Leave out `quantity`.")
    if item.use:
        return _use(scene, who, copy, item, command.target or who.id, command)
    require_no_test_options(command, item.name or "")
    if is_lamp:
        return _toggle_lamp(scene, who, copy)
    if copy.uses is None or "fuel" in item.flags:
        require_quantity(rules, who, copy, command.quantity)
    elif copy.uses < command.quantity:
        raise Refused("unavailable", f"{who.name}'s {item.name} has only {copy.uses} use(s) left.")
    if "fuel" in item.flags:
        return _refuel(scene, who, copy, command.quantity)
    _expend(scene, who, copy, item, command.quantity)
    return count_use(scene, who, copy.item, item.limit)


def _is_lamp(rules: Ruleset, copy: Copy) -> bool:
    return (copy.fuel is not None or copy.lit_until is not None) and "fuel" not in item_of(rules, copy).flags


def _toggle_lamp(scene: Scene, who: Character, lamp: Copy) -> None:
    if lamp.lit_until is None and not lamp.fuel:
        name = name_of(scene.rules, lamp)
        raise Refused("unavailable", f"{who.name}'s {name} has no fuel.", "`use` some fuel to fill it.")
    change = LampLit if lamp.lit_until is None else LampWentOut
    scene.emit(change(**about_one(scene, who, lamp), at=scene.campaign.seconds))


def _refuel(scene: Scene, who: Character, fuel: Copy, quantity: int) -> None:
    if not (lamp := next((copy for copy in who.inventory if _is_lamp(scene.rules, copy)), None)):
        raise Refused("unavailable", f"{who.name} carries no lamp to fill.")
    take_away(scene, who, fuel, "used", quantity)
    scene.emit(LampFilled(**about_one(scene, who, lamp), seconds=(fuel.fuel or 0) * quantity))
