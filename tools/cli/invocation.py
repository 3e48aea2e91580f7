"""One command line from start to end: whatever happens, the ledger is closed and no traceback is shown."""

import os
from collections.abc import Sequence
from contextlib import closing

import click

from ...domain.errors import Refused
from . import INTERRUPTED
from .context import Context, safe
from .group import scvm
from .refusals import report, report_usage


def invoke(arguments: Sequence[str]) -> int:
    """Gives the exit status."""
    cli = Context()
    cli.json = "--json" in arguments  # so that a mistake ahead of it is reported as JSON too
    try:
        with closing(cli):
            return scvm.main(arguments, "scvm", standalone_mode=False, obj=cli) or 0
    except Refused as refusal:
        report(cli, refusal)
    except click.ClickException as error:
        report_usage(cli, error)
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    except OSError as error:  # not a refusal: the entry may be saved, and only its outcome unwritten
        where = f"{error.filename}: " if error.filename else ""
        _report_failure(cli, f"{where}{error.strerror or error}.", "")
    except Exception as error:
        if os.environ.get("SCVM_DEBUG"):
            raise
        _report_failure(cli, f"Something went wrong: {error!r}.", " SCVM_DEBUG=1 shows where it failed.")
    return 1


def _report_failure(cli: Context, cause: str, advice: str) -> None:
    hint = f"`{cli.line('log')}` shows what is recorded.{advice}"
    cli.say(("Failed: ", "red bold"), cause, err=True)
    cli.say(hint, err=True)
    if cli.json:
        cli.print_json(Refused("unavailable", safe(cause), safe(hint)).to_dict())
