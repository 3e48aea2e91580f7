"""`scvm log` and `scvm paused`: entries in plain sentences, with what became of them."""

from functools import partial
from typing import Any

import click

from ...domain.names import listed
from ...projections.log import LogLine, LogQuery, Mark
from .completion import characters
from .context import Context, examples, pass_context
from .outcomes import numbered
from .parameters import options_of, values_of
from .prompts import carry_on


@click.command(
    params=options_of(LogQuery),
    epilog=examples(
        "scvm log vatan --limit 10",
        "scvm log --action defend --session 2",
        "scvm log --undone",
        "scvm log --since 2027-01-31T19:00 --text goblin",
        "scvm log --follow",
    ),
)
@click.argument("who", metavar="[CHARACTER]", required=False, shell_complete=characters)
@click.option("--follow", "-f", is_flag=True, help="Go on printing new entries, until Ctrl-C.")
@click.option(
    "--pauses", is_flag=True, help="Show each answered pause too, beside the action that it led to."
)
@pass_context
def log(cli: Context, who: str | None, follow: bool, pauses: bool, **typed: Any) -> None:
    """Show the latest entries, or those that match."""
    filters = values_of(LogQuery, {**typed, "character": (*typed["character"], *filter(None, [who]))})
    if follow:
        _follow(cli, filters)
        return
    page = cli.game.log(**filters)
    if cli.json:
        cli.print_json({"ok": True, "log": page})
        return
    shown = {line.entry for line in page}
    for line in page:
        if pauses or line.note or line.continued_in not in shown:
            show_line(cli, line)
    if not page:
        cli.say("No entry matches.", err=True)
    elif len(page) == filters.get("limit", LogQuery.model_fields["limit"].default):
        if "after" in filters and page[-1].entry < cli.game.head:
            cli.say((f"For later entries: --after {page[-1].entry}", "dim"), err=True)
        elif "after" not in filters and page[0].entry > 1:
            cli.say((f"For earlier entries: --before {page[0].entry}", "dim"), err=True)


def _follow(cli: Context, filters: dict[str, Any]) -> None:
    if "before" in filters:
        raise click.UsageError("--follow and --before do not go together.", click.get_current_context())
    game, show = cli.game, cli.print_json if cli.json else partial(show_line, cli)
    seen = game.head
    page = game.log(**filters, before=seen + 1)
    while page:
        for line in page:
            show(line)
        page = game.log(**{**filters, "after": page[-1].entry}, before=seen + 1)
    for update in game.follow(max(seen, filters.get("after", 0))):
        for line in game.log(**{**filters, "after": update.entry - 1}, before=update.entry + 1):
            show(line)


@click.command()
@pass_context
def paused(cli: Context) -> None:
    """Show the actions that wait for an answer."""
    lines = cli.game.paused()
    if cli.json:
        cli.print_json({"ok": True, "paused": lines})
        return
    for line in lines:
        show_line(cli, line)
        if line.pending and line.pending.prompt:
            cli.say(f"  {line.pending.prompt}")
        carry_on(cli, line)
    if not lines:
        cli.say("Nothing is paused.")


def show_line(cli: Context, line: LogLine) -> None:
    remarks = {
        "secret": line.secret,
        f"by {line.by}": line.by,
        f"via {line.via}": line.via,
        f"continued in #{line.continued_in}": line.continued_in,
        "kept as first ruled": line.kept,
    }
    said = ", ".join(remark for remark, holds in remarks.items() if holds)
    past = line.undone or line.continued_in
    cli.say(
        (numbered(line)[0], "dim") if past else numbered(line),
        ("(undone) " * line.undone, "red"),
        (line.text, "dim" if past else ""),
        (f" ({said})" * bool(said), "dim"),
    )
    if line.note:
        cli.say((f"    Note: {line.note}", "dim"))
    if line.ruled_again_by:
        cli.say(
            (f"    Ruled again in {_mark(line.ruled_again_by)}.", "yellow"),
            (f" At first: {line.first_text}", "dim"),
        )
    if line.undone_by:
        cli.say((f"    Undone in {listed(map(_mark, line.undone_by))}.", "red"))


def _mark(mark: Mark) -> str:
    return f"#{mark.entry}" + f" by {mark.by}" * bool(mark.by) + f" ({mark.note})" * bool(mark.note)
