"""Running `scvm` inside the test's process, or as a process of its own."""

import io
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from scvmledger.tools.cli.invocation import invoke

SCVM = str(Path(sys.executable).with_name("scvm"))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def scvm(line, *more, input=b"", status=0):
    """Run a command line, which must exit with `status`. `more` are further arguments, taken as they are."""
    stdin, out, err = (io.TextIOWrapper(io.BytesIO(start), "utf-8") for start in (input, b"", b""))
    with patch.object(sys, "stdin", stdin), redirect_stdout(out), redirect_stderr(err):
        code = invoke([*shlex.split(line), *map(str, more)])
    ran = Ran(code, *(stream.detach().getvalue().decode() for stream in (out, err)))
    assert ran.status == status, ran
    return ran
