"""The GM's corrections to a sheet, checked against its bounds."""

from collections.abc import Iterator
from typing import Any, Literal, cast

from pydantic import field_validator

from ..character import HIGHEST_ABILITY, LOWEST_ABILITY, POWERS, Character, Copy
from ..commands import action
from ..dice.notation import ABILITIES, parse
from ..errors import Refused
from ..events.lives import SheetEdited
from ..model import Name, Text
from ..names import did_you_mean
from ..pack import Ruleset
from ..pack.content import WORN
from ..pack.values import LARGEST, about
from ..scene import Scene
from .guards import Names, OnCharacter, checking, dice_text
from .inventory import find_copy
from .luck import leaning
from .roster import enrol
from .traits import item_of, worn

_NUMBERS = {
    **{f"abilities.{ability}": (LOWEST_ABILITY, HIGHEST_ABILITY) for ability in ABILITIES},
    "hp.current": (-LARGEST, LARGEST),
    "hp.max": (1, LARGEST),
    "silver": (0, LARGEST),
    "load.extra": (0, LARGEST),
    "conditions.hungry_days": (0, LARGEST),
    "conditions.hemorrhage": (0, 2),
}
_SWITCHES = ("conditions.infected", "conditions.starving", "conditions.death_prevented")
_OTHERS = ("class", "features", "favors", "notes", "conditions.injuries", "morale", "armor.die", "attack")
_COPY_FIELDS = ("quantity", "equipped", "broken", "tiers_lost", "uses", "hours")
_NAMED = ("inventory", "class", "features", "favors")


class Edit(OnCharacter):
    """Set values on a sheet by hand. The log marks it as the GM's correction."""

    action: Literal["edit"] = "edit"
    set: dict[Name, bool | int | Text | Names | None] = about(
        "Sheet paths and values, such as hp.current, abilities.strength, conditions.infected, "
        "pools.ID.max or inventory.ITEM.quantity.",
        min_length=1,
        max_length=100,
    )

    @field_validator("set", mode="before")
    @classmethod
    def _nested_as_on_a_sheet(cls, given: Any) -> Any:
        return dict(_paths(cast(dict[str, Any], given))) if isinstance(given, dict) else given


def _paths(values: dict[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """`{hp: {current: 3}}` as `hp.current`. No path on a sheet is more than three deep."""
    for key, value in values.items():
        if isinstance(value, dict) and value and above.count(".") < 2:
            yield from _paths(cast(dict[str, Any], value), f"{above}{key}.")
        else:
            yield f"{above}{key}", value


@action("table", check=checking(), examples=({"character": "vatan", "set": {"conditions.infected": True}},))
def edit(scene: Scene, command: Edit) -> None:
    who, rules = scene.character(command.character), scene.rules
    changes: dict[str, Any] = {}
    for path, value in command.set.items():
        changes |= _checked(rules, who, path, value)
    if any(path.partition(".")[0] in _NAMED for path in changes):
        scene.pin(set=changes)
    for path, value in changes.items():
        gauge, _, part = path.rpartition(".")
        if part == "current":
            most = changes.get(
                f"{gauge}.max", who.max_hp if gauge == "hp" else who.pool(gauge.split(".")[-1]).max
            )
            if value > most:
                raise Refused("invalid", f"{path} cannot be above {gauge}.max.", f"Set {gauge}.max too.")
    now = who.clock(scene.campaign.seconds)
    maximums_first = dict(sorted(changes.items(), key=lambda change: not change[0].endswith(".max")))
    scene.emit(SheetEdited(character=who.id, changes=maximums_first, at=now))
    if who.status != "dead" and not who.retired and who.id not in scene.campaign.roster:
        enrol(scene, who)


def _number(path: str, value: object, lowest: int = 0, highest: int = LARGEST) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not lowest <= value <= highest:
        raise Refused("invalid", f"{path} must be a whole number from {lowest:,} to {highest:,}.")
    return value


def _switch(path: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise Refused("invalid", f"{path} must be true or false.")
    return value


def _checked(rules: Ruleset, who: Character, path: str, value: Any) -> dict[str, Any]:
    gauges = (POWERS, *(f"pools.{id}" for id in rules.pools))
    numbers = {
        **_NUMBERS,
        **{f"{gauge}.{part}": (0, LARGEST) for gauge in gauges for part in ("current", "max")},
        **{f"counters.{id}": (0, counter.max) for id, counter in rules.counters.items()},
    }
    if path in numbers:
        return {path: _number(path, value, *numbers[path])}
    if path in _SWITCHES:
        return {path: _switch(path, value)}
    if path in _OTHERS:
        return {path: _other(rules, path, value)}
    if path == "armor.tier":
        for copy, suit in worn(rules, who, "armor"):
            return _on_copy(rules, who, copy, "tiers_lost", suit.tier - _number(path, value, 0, suit.tier))
        raise Refused("invalid", f"{who.name} wears no armor.", "A creature's own armor is armor.die.")
    name, _, field = path.removeprefix("inventory.").rpartition(".")
    if path.startswith("inventory.") and name and field in _COPY_FIELDS:
        return _on_copy(rules, who, find_copy(rules, who, name), field, value)
    known = [
        *numbers,
        *_SWITCHES,
        *_OTHERS,
        "armor.tier",
        *(f"inventory.ITEM.{each}" for each in _COPY_FIELDS),
    ]
    hint = f"Did you mean {path}.current?" if f"{path}.current" in numbers else did_you_mean(path, known)
    raise Refused(
        "invalid", f"{path!r} is not a path that can be edited.", hint or f"The paths are {', '.join(known)}."
    )


def _other(rules: Ruleset, path: str, value: Any) -> Any:
    many: list[str] = [] if value is None else [str(value)] if isinstance(value, str | int) else value
    if path in ("features", "conditions.injuries", "attack"):
        if path == "features":
            return list(dict.fromkeys(rules.find("features", name) for name in many))
        return [parse(dice_text(dice)).text for dice in many] if path == "attack" else many
    if value is None:
        return "" if path == "notes" else None
    if path == "morale":
        return _number(path, value, 0, 100)
    if path == "armor.die" and type(value) in (int, str):
        return parse(dice_text(value)).text
    if not isinstance(value, str):
        raise Refused("invalid", f"{path} must be text.")
    if path == "class":
        return rules.find("classes", value)
    if path == "favors":
        return leaning(rules, value)
    return value


def _on_copy(rules: Ruleset, who: Character, copy: Copy, field: str, value: Any) -> dict[str, Any]:
    item, path = item_of(rules, copy), f"inventory.{copy.id}.{field}"
    if field not in ("equipped", "broken"):
        return {path: _number(path, value, 0, item.tier if field == "tiers_lost" else LARGEST)}
    if _switch(path, value) and item.type not in (WORN if field == "equipped" else ("weapon", "shield")):
        raise Refused("invalid", f"{item.name} cannot be {field}.")
    suits = [c for c in who.inventory if value and item.type == item_of(rules, c).type == "armor"]
    return {**{f"inventory.{suit.id}.equipped": False for suit in suits}, path: value}
