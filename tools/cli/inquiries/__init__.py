"""The commands that settle a dispute: `explain`, `why`, `diff`, `odds` and `stats`."""

from typing import Any

import click

from ... import queries
from ..context import Context, examples, pass_context


def _entry(typed: str) -> int:
    """A number, with or without the `#` that the log prints."""
    if not (digits := str(typed).removeprefix("#")).isdecimal():
        raise ValueError(f"{typed!r} is not an entry's number.")
    return int(digits)


def _help(query: str, parameter: str) -> str | None:
    return queries.QUERIES[query].parameters.model_fields[parameter].description


@click.command(epilog=examples("scvm explain 12", "scvm explain"))
@click.argument("entry", type=_entry, required=False)
@pass_context
def explain(cli: Context, entry: int | None) -> None:
    """One entry in full: its sheets, dice, choices, arithmetic and odds.

    Without ENTRY, the latest.
    """
    explanation = cli.game.explain(cli.game.head if entry is None else entry)
    if cli.json:
        cli.print_json({"ok": True, "explain": explanation})
        return
    from .explanations import show_explanation

    show_explanation(cli, explanation)


@click.command(epilog=examples("scvm why vatan hp", "scvm why vatan dr.defense", "scvm why vatan arrows"))
@click.argument("character")
@click.argument("field", nargs=-1, required=True)
@click.option("--after", type=_entry, metavar="ENTRY", help=_help("why", "after"))
@click.option("--before", type=_entry, metavar="ENTRY", help=_help("why", "before"))
@click.option("--limit", "-n", type=int, default=queries.CAUSES_A_PAGE, help=_help("why", "limit"))
@pass_context
def why(cli: Context, character: str, field: tuple[str, ...], **paging: Any) -> None:
    """Every entry that changed a field, item or effect of a sheet.

    FIELD is a short name (hp, omens, strength, load, status, silver), a path in the sheet's JSON
    (hp.max, dr.defense), or an item or effect, alone or with one of its fields (arrows.quantity).
    """
    found = cli.game.why(character, " ".join(field), **paging)
    if cli.json:
        cli.print_json({"ok": True, "why": found})
        return
    from .causes import show_causes

    show_causes(cli, found)
    if len(found) == paging["limit"]:
        way = f"--before {found[0].entry}" if paging["after"] is None else f"--after {found[-1].entry}"
        cli.say((f"The page is full. For any more, use {way}.", "dim"))


@click.command(epilog=examples("scvm diff 5 12", "scvm diff 5 --character vatan"))
@click.argument("start", type=_entry)
@click.argument("end", type=_entry, required=False)
@click.option("--character", metavar="NAME", help=_help("diff", "character"))
@pass_context
def diff(cli: Context, start: int, end: int | None, character: str | None) -> None:
    """What differs between the sheets after two entries.

    Without END, between START and now. The sheets are what the table had at the time.
    """
    changes = cli.game.diff(start, end, character)
    if cli.json:
        cli.print_json({"ok": True, "diff": changes})
        return
    from ..changes import show_changes

    span = f"#{start} and {f'#{end}' if end else 'now'}"
    cli.say((f"Between {span}:", "bold") if changes else f"Nothing differs between {span}.")
    show_changes(cli, changes)


@click.command(
    context_settings={"ignore_unknown_options": True},
    epilog=examples(
        "scvm odds test vatan --ability agility --dr 14",
        "scvm odds defend vatan --damage d6 --answers fate=reroll",
    ),
)
@click.argument("words", nargs=-1, required=True, type=click.UNPROCESSED, metavar="ACTION...")
@pass_context
def odds(cli: Context, words: tuple[str, ...]) -> None:
    """The exact odds of an action's test. No die is drawn.

    Write the action as you would to play it. --answers says what you would choose if asked, and --dice
    fixes faces.
    """
    from ..actions import command_in

    chances = cli.game.odds(command_in(cli, words))
    if cli.json:
        cli.print_json({"ok": True, "odds": chances})
        return
    from .charts import odds_chart

    cli.show(odds_chart(chances))


@click.command(epilog=examples("scvm stats", "scvm stats vatan --sides 20", "scvm stats --source table"))
@click.argument("name", metavar="[CHARACTER]", required=False)
@click.option("--character", metavar="NAME", help=_help("stats", "character"))
@click.option("--by", metavar="NAME", help=_help("stats", "by"))
@click.option("--session", type=int, help=_help("stats", "session"))
@click.option("--sides", type=int, help=_help("stats", "sides"))
@click.option("--source", type=click.Choice(["ledger", "table"], False), help=_help("stats", "source"))
@pass_context
def stats(cli: Context, name: str | None, character: str | None, **filters: Any) -> None:
    """The dice against what fair ones give, and the campaign's record.

    Each size of die gets one line for everyone. The d20, the size given with --sides, and any die that
    looks suspect get a line for each roller too.
    """
    game = cli.game
    with cli.progress("Counting") as progress:
        found = game.stats(progress=progress, character=character or name, **filters)
    if cli.json:
        cli.print_json({"ok": True, "stats": found})
        return
    from .statistics import show_statistics

    show_statistics(cli, found, filters.get("sides") or 20)
