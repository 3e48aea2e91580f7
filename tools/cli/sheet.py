"""`scvm sheet`: one character at a glance."""

import shutil
from collections.abc import Iterable

import click

from ...domain.errors import Refused
from ...domain.names import listed
from ...projections.sheet import EffectLine, InventoryLine, Part, Sheet
from .completion import characters
from .context import Context, examples, pass_context, safe
from .vitals import STATUS_STYLES, afflictions, armor, gauges, hit_points

_MARGIN = 22  # the width of a row's heading


@click.command(
    epilog=examples("scvm sheet vatan", "scvm sheet vatan --at 12", "scvm sheet vatan --breakdowns")
)
@click.argument("character", required=False, shell_complete=characters)
@click.option("--at", type=int, metavar="ENTRY", help="Show it as the table saw it after this entry.")
@click.option("--breakdowns", is_flag=True, help="Show what each derived number is made of.")
@pass_context
def sheet(cli: Context, character: str | None, at: int | None, breakdowns: bool) -> None:
    """Show a character's sheet. The name may be left out where there is only one character."""
    found = cli.game.sheet(character or _only_character(cli, at), at)
    if cli.json:
        cli.print_json({"ok": True, "sheet": found})
        return
    show_sheet(cli, found, at)
    if breakdowns:
        cli.say()
        for path, parts in found.breakdowns.items():
            if parts:
                _row(cli, path, [f"{sum(part.value for part in parts)} = {_terms(parts)}"])


def _only_character(cli: Context, at: int | None) -> str:
    ids = [each.id for each in cli.game.party(at).characters if each.kind == "character"]
    if not ids:
        raise Refused(
            "not-found", "The party is empty.", f"Roll someone: {cli.line('create-character', 'NAME')}"
        )
    if len(ids) > 1:
        raise Refused("ambiguous", "Whose sheet?", f"Name one: {listed(ids, 'or')}.")
    return ids[0]


def show_sheet(cli: Context, sheet: Sheet, at: int | None = None) -> None:
    status = sheet.status + f" ({sheet.cause_of_death})" * bool(sheet.cause_of_death)
    cli.say(
        (sheet.name, "bold yellow"),
        (f" ({sheet.id})", "dim"),
        f", {sheet.class_name or sheet.kind}, ",
        (status, STATUS_STYLES[sheet.status]),
        ", retired" * sheet.retired,
        (f"  as of #{at}" * bool(at), "cyan"),
    )
    if sheet.hp is None:
        return
    counters = [f"{each.name} {each.current}/{each.max}" for each in sheet.counters.values()]
    numbers = [*gauges(sheet), *counters, *armor(sheet.armor)]
    numbers += [f"Attack {' or '.join(sheet.attack)}"] * bool(sheet.attack)
    numbers += [f"Morale {sheet.morale}"] * (sheet.morale is not None)
    cli.say(hit_points(sheet.hp), *(f"   {number}" for number in numbers))
    cli.say()
    _row(cli, "Next", [cli.line(action, sheet.id) for action in sheet.follow_ups], "yellow", "; ")
    _row(cli, "Conditions", afflictions(sheet.conditions), "red")
    _row(cli, "Effects", map(_effect, sheet.effects), "magenta")
    if sheet.kind == "character":
        _show_tests(cli, sheet)
    _row(cli, "Features", (feature.name for feature in sheet.feature_details))
    _row(cli, "Opt in --with", sheet.opt_ins)
    _row(cli, "Links", (f"{id} ({link})" for id, link in sheet.links.items()))
    _show_groups(cli, sheet)
    notes = [f"{each.name}: {each.notes}" for each in (*sheet.feature_details, *sheet.effects) if each.notes]
    if notes := [note for note in (sheet.traits, *notes, sheet.notes) if note]:
        cli.say()
        _row(cli, "Notes", " ".join(notes).split(), "dim", " ")


def _show_tests(cli: Context, sheet: Sheet) -> None:
    for test, dr in sheet.dr.items():
        to_roll, to_dr = sheet.breakdowns[f"roll.{test}"], sheet.breakdowns[f"dr.{test}"]
        why = [f"{part.source} {part.value:+} to the roll" for part in to_roll[1:]]
        why += [f"{part.source} {part.value:+}" for part in to_dr[1:]]
        bonus = sum(part.value for part in to_roll)
        heading = (test.capitalize().ljust(_MARGIN), "cyan")
        cli.say(
            heading,
            (f"{bonus:+}".replace("-", "−"), "bold"),
            f"  DR {dr}",
            (f"  {', '.join(why)}" * bool(why), "dim"),
        )
    cli.say()


def _show_groups(cli: Context, sheet: Sheet) -> None:
    items = {each.id: _item(each) for each in sheet.inventory}
    offers = {
        each.action: each.action + f" ({each.uses_left} left)" * (each.uses_left is not None)
        for each in sheet.actions
    }
    for group in sheet.groups:
        if group.of == "inventory":
            _row(cli, group.name, (items[id] for id in group.members))
    if sheet.load and (sheet.kind == "character" or items or sheet.silver):
        burden = " (overloaded)" if sheet.load.overloaded else " (encumbered)" * sheet.load.encumbered
        _row(cli, "Load", [f"{sheet.load.items}/{sheet.load.capacity}{burden}", f"{sheet.silver} silver"])
        cli.say()
    for group in sheet.groups:
        if group.of == "actions":
            _row(cli, group.name, (offers[id] for id in group.members), "dim")


def _row(cli: Context, heading: str, members: Iterable[str], style: str = "", between: str = ", ") -> None:
    """Members under a heading, wrapped between them. Without any, nothing is shown."""
    width, lines = shutil.get_terminal_size().columns - _MARGIN - len(between), list[str]()
    for member in map(safe, members):
        if lines and len(lines[-1]) + len(between) + len(member) <= width:
            lines[-1] += between + member
        else:
            lines[-1:] = [*(line + between.rstrip() for line in lines[-1:]), member]
    for number, line in enumerate(lines):
        cli.say((f"{'' if number else heading} ".ljust(_MARGIN), "cyan"), (line, style))


def _item(item: InventoryLine) -> str:
    remarks = {
        "broken": item.broken,
        "equipped": item.equipped,
        f"tier {item.tier}": item.tiers_lost,
        f"{item.uses} uses": item.uses is not None,
        f"{item.hours} h": item.hours is not None,
        "lit": item.lit,
        "summoned": item.summoned,
        f"for {item.expires_in} min": item.expires_in is not None,
    }
    said = ", ".join(remark for remark, holds in remarks.items() if holds)
    words = item.name, item.damage, f"×{item.quantity}" * (item.quantity != 1), f"({said})" * bool(said)
    return " ".join(filter(None, words))


def _effect(effect: EffectLine) -> str:
    if effect.remaining is not None:
        lasts = f"{effect.remaining} {(effect.unit or '').removesuffix('s' * (effect.remaining == 1))}"
    else:
        lasts = {"dawn": "until dawn", "fight": "for the fight"}.get(effect.unit or "")
    said = ", ".join(str(remark) for remark in (effect.amount, lasts) if remark is not None)
    return effect.name + f" ({said})" * bool(said)


def _terms(parts: tuple[Part, ...]) -> str:
    return " ".join(f"{part.value:{'+' * bool(place)}} ({part.source})" for place, part in enumerate(parts))
