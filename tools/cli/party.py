"""`scvm party`: the clock, and a line for everyone in play, in turn order during a fight."""

import shutil

import click

from ...domain.names import folded
from ...projections.party import Party, Summary
from .context import Context, examples, pass_context
from .vitals import STATUS_STYLES, afflictions, armor, gauges, hit_points


@click.command(epilog=examples("scvm party", "scvm party --at 12"))
@click.option("--at", type=int, metavar="ENTRY", help="Show it as the table saw it after this entry.")
@pass_context
def party(cli: Context, at: int | None) -> None:
    """Show who is in play, the clock and whose turn it is."""
    found = cli.game.party(at)
    if cli.json:
        cli.print_json({"ok": True, "party": found})
        return
    show_party(cli, found)


def show_party(cli: Context, party: Party) -> None:
    clock = party.clock
    cli.say(
        (party.name, "bold yellow"),
        f", day {clock.day}, {clock.minutes // 60}:{clock.minutes % 60:02} after dawn",
        (f", round {clock.round}" * bool(clock.round), "bold"),
        (f" (#{party.head})", "dim"),
    )
    places = {id: place for place, id in enumerate(party.order)}
    everyone = sorted(party.characters, key=lambda who: places.get(who.id, len(places)))
    rows = [_cells(who) for who in everyone]
    if sum(width + 2 for width in _widths(rows) if width) > shutil.get_terminal_size().columns:
        rows = [_cells(who, brief=True) for who in everyone]
    widths = _widths(rows)
    for who, row in zip(everyone, rows, strict=True):
        while not row[-1][0]:
            row.pop()
        *cells, last = row
        padded = [
            (text.ljust(width + 2), style)
            for (text, style), width in zip(cells, widths, strict=False)
            if width
        ]
        cli.say(("> " if who.id == clock.turn else "  ", "bold"), *padded, last)
    if not everyone:
        cli.say(f"Nobody is in play. Roll someone: {cli.line('create-character', 'NAME')}")
    if party.retired:
        cli.say((f"Retired: {', '.join(party.retired.values())}", "dim"))
    if party.miseries:
        cli.say(
            (f"Miseries: {', '.join(party.miseries)}{'. The world has ended.' * party.world_ended}", "red")
        )


def _widths(rows: list[list[tuple[str, str]]]) -> list[int]:
    return [max(len(text) for text, _ in column) for column in zip(*rows, strict=True)]


def _cells(who: Summary, *, brief: bool = False) -> list[tuple[str, str]]:
    """A brief row leaves out an id that only repeats the name."""
    troubles = [who.status] * (who.status != "alive") + [f"next: {action}" for action in who.follow_ups]
    troubles += [*afflictions(who.conditions), *who.effects]
    return [
        (who.name, "bold"),
        ("" if brief and who.id == folded(who.name) else who.id, "dim"),
        hit_points(who.hp) if who.hp else ("", ""),
        ("  ".join(gauges(who)), ""),
        ("  ".join(armor(who.armor)), ""),
        (", ".join(troubles), STATUS_STYLES[who.status] if who.status != "alive" else "yellow"),
    ]
