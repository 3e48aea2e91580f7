"""How a refusal or a usage mistake is shown: in words on standard error, or as JSON on standard output."""

import click

from ...domain.errors import Refused
from ...projections.changes import Change
from .changes import show_changes, show_entries
from .context import Context, safe

_LATER_HINT = (
    "Go ahead with --later replay (as shown), --later keep (they stand) or --later undo (they go too)."
)


def report(cli: Context, refusal: Refused) -> None:
    if cli.json:
        cli.print_json(refusal.to_dict())
        return
    if refusal.code == "affects-later" and "changes" in refusal.details:
        cli.say(("Refused: ", "red bold"), "That would change later entries.", err=True)
        show_entries(cli, [(each["entry"], each["would"]) for each in refusal.entries], err=True)
        show_changes(cli, [Change(**each) for each in refusal.details["changes"]], err=True)
        cli.say(_LATER_HINT, err=True)
        return
    first, *rest = refusal.message.split("\n") if "problems" in refusal.details else [refusal.message]
    cli.say(("Refused: ", "red bold"), first, err=True)
    for line in rest:
        cli.say(line, err=True)
    if refusal.hint:
        cli.say(refusal.hint, err=True)


def report_usage(cli: Context, error: click.ClickException) -> None:
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    hint = ctx and f"`{ctx.command_path} --help` shows how to use it."
    if cli.json:
        report(cli, Refused("invalid", safe(error.format_message()), hint))
        return
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        error.show()
        return
    cli.say(("Error: ", "red bold"), error.format_message(), err=True)
    if ctx:
        cli.say(f"Usage: {ctx.command_path} {' '.join(ctx.command.collect_usage_pieces(ctx))}", err=True)
        cli.say(hint or "", err=True)
