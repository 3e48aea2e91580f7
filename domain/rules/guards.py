"""Who may act, and the parameters that many actions share.

An action's `check` is made of these, so what a sheet offers is exactly what would not be refused.
"""

from collections.abc import Callable
from typing import Annotated, Any, cast

from pydantic import BeforeValidator, Field, StringConstraints

from ..character import BROKEN, Character
from ..commands import Command, names
from ..dice.notation import parse
from ..errors import Refused
from ..model import Name
from ..pack.values import Count, one_or_many
from ..scene import Scene
from .traits import flagged

DiceText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
NumberOrDice = Count | DiceText
Names = Annotated[list[Name], Field(max_length=100), BeforeValidator(one_or_many)]
Check = Callable[[Scene, Any], None]


class OnCharacter(Command):
    character: Name = names("character", "The character, by id or name.")


def with_target_as(parameter: str, given: Any, displaced: str | None = None) -> Any:
    """A command whose `target` is read as another parameter. What was there moves to `displaced`."""
    if not isinstance(given, dict) or "target" not in given:
        return cast(Any, given)
    fields = dict(cast(dict[str, Any], given))
    if parameter in fields and displaced:
        fields.setdefault(displaced, fields.pop(parameter))
    if parameter not in fields:
        fields[parameter] = fields.pop("target")
    return fields


def dice_text(amount: int | str) -> str:
    """A parameter as dice, refused now if it is not dice or is a negative number."""
    dice = parse(str(amount))
    if not dice.sides and not dice.abilities and dice.total(()) < 0:
        raise Refused("invalid", f"{amount} is negative.", "Give a number from 0 up, or dice.")
    return str(amount)


def is_concealed(scene: Scene, who: Character) -> bool:
    """Whether this is a secret creature in a secret entry, which nothing on a player's sheet may name."""
    return scene.secret and bool(who.secret)


def require_present(scene: Scene, who: Character) -> None:
    if not who.exists:
        raise Refused("not-found", f"There is no character called {who.id!r}.", "`party` lists who is here.")
    if who.retired:
        raise Refused("unavailable", f"{who.name} has retired.", "`return` brings them back.")


def require_alive(scene: Scene, who: Character) -> None:
    require_present(scene, who)
    if who.status == "dead":
        raise Refused("dead", f"{who.name} is dead.", "If that was entered by mistake, undo it.")


def require_nothing_owed(scene: Scene, who: Character) -> None:
    if who.follow_ups and who.owes(BROKEN):
        raise Refused("unavailable", f"{who.name} is at 0 HP and owes a roll.", "Roll `broken` first.")


def require_conscious(scene: Scene, who: Character) -> None:
    require_alive(scene, who)
    require_nothing_owed(scene, who)
    if who.down:
        hint = "Healing gets them up early. `take-damage` enters a blow against them."
        raise Refused("unavailable", f"{who.name} is down for {who.down.rounds} more round(s).", hint)


def require_able(scene: Scene, who: Character) -> None:
    require_conscious(scene, who)
    if cause := flagged(scene.rules, who, "cannot-act"):
        raise Refused(
            "unavailable", f"{who.name} cannot act, because of {cause}.", "Wait it out, or `dispel` it."
        )


def require_player_character(scene: Scene, who: Character) -> None:
    if who.kind != "character":
        raise Refused("unavailable", f"{who.name} is a {who.kind}, and only a player's character does that.")


def checking(*requirements: Callable[[Scene, Character], object]) -> Check:
    """An action's check that its character meets these requirements."""

    def check(scene: Scene, command: Any) -> None:
        who = scene.peek(command.character)
        for requirement in requirements:
            requirement(scene, who)

    return check


def living(scene: Scene, id: str) -> Character:
    """Someone whom an action lands on."""
    who = scene.character(id)
    require_alive(scene, who)
    return who


def distinct(scene: Scene, ids: list[str]) -> list[Character]:
    if repeated := next((id for id in ids if ids.count(id) > 1), None):
        raise Refused("invalid", f"{scene.peek(repeated).name} is named twice.")
    return [scene.character(id) for id in ids]
