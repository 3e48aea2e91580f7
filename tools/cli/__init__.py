"""The `scvm` command. It exits with 0 when done, 1 for a refusal or a failed check, and 2 for wrong usage."""

import codecs
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

INTERRUPTED = 130  # as a shell reports Ctrl-C
_STAND_INS = {"−": "-", "–": "-", "×": "x", "→": "->", "…": "...", "’": "'"}


def main() -> NoReturn:
    # Starting up makes many objects and no garbage, and collecting would take a fifth of a short command.
    gc.set_threshold(200_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    codecs.register_error("scvm", _stand_in)
    for name, errors in (("stdin", "replace"), ("stdout", "scvm"), ("stderr", "scvm")):
        if (stream := getattr(sys, name)) is None:  # it was closed
            setattr(sys, name, open(os.devnull, "r+", errors=errors))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that the ledger is closed
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, lambda number, _: signal.raise_signal(signal.SIGTERM))
    try:
        from .invocation import invoke

        status = invoke(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except OSError:  # the output cannot be written
        status = 1
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # the ledger is closed, and taking the modules apart would only cost time


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """For what a terminal's encoding lacks: the arithmetic's signs must stay readable."""
    assert isinstance(error, UnicodeEncodeError)
    return _STAND_INS.get(error.object[error.start], "?"), error.start + 1
