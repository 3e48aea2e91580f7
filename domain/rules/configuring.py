"""Changing a campaign's packs and settings."""

from typing import Annotated, Any, Literal, cast

from pydantic import Field, model_validator

from ..character import Character
from ..commands import Command, action
from ..errors import Refused
from ..events.points import PoolRemoved
from ..events.table import PacksChanged, SettingsChanged
from ..names import listed
from ..pack import Ruleset
from ..pack.manifest import Language
from ..pack.values import about
from ..scene import Scene
from .guards import Names
from .luck import renew_pool


class Configure(Command):
    """Change the campaign's packs or settings. The past stays as it was played."""

    action: Literal["configure"] = "configure"
    packs: Annotated[list[str | dict[str, Any]], Field(max_length=100)] | None = about(
        "Packs to add or update: shipped names, paths, or packs written inline.", None
    )
    drop: Names | None = about("The ids of packs to stop playing with.", None)
    misery_die: Literal["d100", "d20", "d10", "d6", "d2", "off"] | None = about("Rolled each dawn.", None)
    dice_source: Literal["ledger", "table"] | None = about(
        "With `table`, dice are always asked for and never drawn. It may also be given as `dice`.", None
    )
    players_roll: bool | None = about("Players may send their own faces.", None)
    language: Language | None = about("The language of names. English fills the gaps.", None)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = dict(cast(dict[str, Any], given))
        if isinstance(fields.get("dice"), str):
            fields["dice_source"] = fields.pop("dice").lower()
        if isinstance(die := fields.get("misery_die"), int | str):
            text = str(die).lower()
            fields["misery_die"] = (
                "off" if text in ("0", "false", "none") else f"d{text}" if text.isdigit() else text
            )
        return fields


@action("table", whole_table=True, examples=({"misery_die": "d20"}, {"packs": ["by-the-book"]}))
def configure(scene: Scene, command: Configure) -> None:
    packs = scene.campaign.packs if command.packs is None else tuple(map(str, command.packs))
    rules = scene.stage.ruleset(packs)
    if command.language and command.language not in rules.languages:
        hint = f"They have {listed(rules.languages)}."
        raise Refused("not-found", f"No pack in this campaign has text in {command.language!r}.", hint)
    settings = SettingsChanged(
        dice=command.dice_source,
        players_roll=command.players_roll,
        language=command.language,
        misery_die=command.misery_die and (0 if command.misery_die == "off" else int(command.misery_die[1:])),
    )
    if settings != SettingsChanged():
        scene.emit(settings)
    elif command.packs is None:
        raise Refused("invalid", "There is nothing to change.", "Give `packs`, `drop` or a setting.")
    if packs != scene.campaign.packs:
        _change_packs(scene, packs, rules.in_language(scene.campaign.language))


def _change_packs(scene: Scene, packs: tuple[str, ...], rules: Ruleset) -> None:
    everyone = [scene.character(id) for id in (*scene.campaign.roster, *scene.campaign.retired)]
    for who in everyone:
        if who.status != "dead" and (lost := _missing(scene.rules, rules, who)):
            hint = "Take it off their sheet first, or keep the pack."
            raise Refused("unavailable", f"{who.name} has {lost}, which these packs do not define.", hint)
    scene.emit(PacksChanged(packs=packs, names=tuple(pack.name for pack in rules.packs)))
    scene.rules = rules
    for who in everyone:
        for id in who.pools:
            if id not in rules.pools:
                scene.emit(PoolRemoved(character=who.id, pool=id))
        for id in rules.pools:
            if who.kind == "character" and who.status != "dead" and id not in who.pools:
                renew_pool(scene, who, id)


def _missing(before: Ruleset, after: Ruleset, who: Character) -> str | None:
    """The name of something on a sheet that a change of packs would leave undefined."""
    held = [
        ("classes", None if who.class_definition else who.class_id),
        ("companions" if who.template in before.companions else "creatures", who.template),
        *(("features", id) for id in who.features),
        *(("items", copy.item) for copy in who.inventory if not copy.definition),
        *(("effects", each.effect) for each in who.effects if not each.definition),
        *(("actions", each.action) for each in who.follow_ups),
    ]
    for section, id in held:
        if id in before.sections[section] and id not in after.sections[section]:
            return before.text(f"{section}.{id}")
    inline = [
        who.class_definition,
        who.template_definition,
        *(each.definition for each in (*who.inventory, *who.effects)),
    ]
    for definition in filter(None, inline):
        try:
            after.check_inline(definition)
        except Refused:
            return f"a part of {definition.name}"
    return None
