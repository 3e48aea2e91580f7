"""The `scvm` command. It exits with 0 when done, 1 for a refusal or a failed check, and 2 for wrong usage."""

import codecs
import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import NoReturn

import click

from ...domain.errors import Refused
from .context import Context
from .group import scvm
from .refusals import report, report_usage

INTERRUPTED = 130  # as a shell reports Ctrl-C
_STAND_INS = {"−": "-", "–": "-", "×": "x", "→": "->", "…": "...", "’": "'"}


def main() -> NoReturn:
    codecs.register_error("scvm", _stand_in)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "scvm"), (sys.stderr, "scvm")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    try:
        status = invoke(sys.argv[1:])
        sys.stdout.flush()
    except OSError:  # nobody reads any more, so even Python's last flush must go nowhere
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    sys.exit(status)


def invoke(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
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
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        report(cli, Refused("storage", f"{where}{error.strerror or error}."))
    except Exception as error:
        if os.environ.get("SCVM_DEBUG"):
            raise
        hint = (
            "This is a fault in scvm. `scvm log` shows what was recorded; SCVM_DEBUG=1 shows where it failed."
        )
        report(cli, Refused("unavailable", f"Something went wrong: {error!r}.", hint))
    return 1


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """For what a terminal's encoding lacks: the arithmetic's signs must stay readable."""
    assert isinstance(error, UnicodeEncodeError)
    return _STAND_INS.get(error.object[error.start], "?"), error.start + 1
