"""How a refusal or a usage mistake is shown: in words on standard error, or as JSON on standard output."""

import click

from ...domain.errors import Refused
from .context import Context


def report(cli: Context, refusal: Refused) -> None:
    if cli.json:
        return cli.print_json(refusal.to_dict())
    cli.say(("Refused: ", "red bold"), refusal.message, err=True)
    if refusal.hint:
        cli.say((refusal.hint, "dim"), err=True)


def report_usage(cli: Context, error: click.ClickException) -> None:
    error.show()
