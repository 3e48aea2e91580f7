"""Companions: a new sheet, or an existing one, linked to the character whom it follows."""

from typing import Literal

from ..character import Character
from ..commands import action, names
from ..errors import Refused
from ..events.lives import CompanionLinked
from ..model import Name
from ..names import listed
from ..pack import Ruleset
from ..pack.values import about
from ..scene import Scene
from .guards import OnCharacter, checking, require_alive
from .roster import Newcomer, StatLine, claim_ids, create, refs_of, stat_line_named, stats


def wanted_companions(rules: Ruleset, who: Character) -> list[str]:
    """The companions that a character's features bring, and that have no sheet yet."""
    brought = (rules.features[id].companion for id in who.features if id in rules.features)
    return [companion for companion in brought if companion and companion not in who.links]


class CreateCompanion(Newcomer, OnCharacter):
    """Give a character a companion: a new sheet from a pack, or an existing one, such as a hireling's."""

    action: Literal["create-companion"] = "create-companion"
    companion: StatLine | None = names(
        "companion",
        "A pack's companion, or an existing sheet. Left out: the one a feature brings.",
        default=None,
    )
    name: Name | None = about("The new sheet's name. Left out: the pack's.", None)
    sheet: Name | None = names(
        "character", "An existing sheet, where a pack's companion shares its name.", default=None
    )


@action("characters", check=checking(require_alive), examples=({"character": "rex", "name": "Old Tooth"},))
def create_companion(scene: Scene, command: CreateCompanion) -> None:
    owner, rules, named = scene.character(command.character), scene.rules, command.companion
    if command.sheet:
        return _link(scene, owner, command.sheet)
    if named is None:
        if len(wanted := wanted_companions(rules, owner)) > 1:
            raise Refused(
                "ambiguous", f"The companion could be {listed(wanted, 'or')}.", "Name it as `companion`."
            )
        if not wanted:
            raise Refused(
                "invalid", f"No feature of {owner.name}'s needs a companion.", "Name one as `companion`."
            )
        named = wanted[0]
    elif (
        isinstance(named, str)
        and not rules.lookup("companions", named)
        and (sheet := _sheet_named(scene, named))
    ):
        return _link(scene, owner, sheet)
    id, line = stat_line_named(rules, "companion", named)
    if not (name := command.name or line.name):
        raise Refused("invalid", "An inline companion needs a `name`.")
    if id in rules.companions:
        _require_free_slot(scene, owner, id or "")
    [who] = claim_ids(scene, [(command.id, name)])
    scene.pin(
        id=who.id,
        **({"companion": f"{'companions' if id in rules.companions else 'creatures'}.{id}"} if id else {}),
    )
    hp, refs = max(1, scene.roll("hp", str(line.hp), who)), refs_of(scene, command)
    create(
        scene,
        who,
        name=name,
        kind="companion",
        hp=hp,
        max_hp=hp,
        notes=command.notes,
        refs=refs,
        **stats(id, line),
    )
    return scene.emit(CompanionLinked(character=owner.id, slot=_slot(rules, who), companion=who.id))


def _sheet_named(scene: Scene, name: str) -> str | None:
    """The sheet that a name means, unless it is meant as a pack's creature or a misspelt companion."""
    try:
        return scene.world.find(name)
    except Refused as refusal:
        if refusal.code == "not-found":
            return None
        raise


def _slot(rules: Ruleset, companion: Character) -> str:
    return (
        companion.template if companion.template and companion.template in rules.companions else companion.id
    )


def _require_free_slot(scene: Scene, owner: Character, slot: str) -> None:
    if slot in owner.links and (held := scene.peek(owner.links[slot])).exists and held.status != "dead":
        raise Refused("unavailable", f"{owner.name} already has {held.name}.")


def _link(scene: Scene, owner: Character, id: str) -> None:
    companion = scene.character(id)  # as a replay will, for which `sheet` names it
    require_alive(scene, companion)
    if id == owner.id:
        raise Refused("invalid", f"{owner.name} cannot be their own companion.")
    if companion.secret:
        raise Refused("unavailable", "A creature that was brought in secretly cannot be a companion.")
    _require_free_slot(scene, owner, slot := _slot(scene.rules, companion))
    scene.pin(sheet=id, companion=None)
    scene.emit(CompanionLinked(character=owner.id, slot=slot, companion=id))
