"""Running the examples on a page of the docs, top to bottom, in the current folder.

A `python` block is executed. In a `console` block each `$` line that calls scvm is run, and the lines shown
under it must appear in its output, in order, with `…` for anything. `file=NAME` writes a block to that file.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

_BLOCK = re.compile(r"^ *(`{3,})([^\n`]*)\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)
_CALLS_SCVM = re.compile(r"(?:^|\| *)(?:\w+=\S+ +)*scvm\b")
_EXPORT = re.compile(r"export (\w+)=(\S+)")
_REFUSAL = re.compile(r'^Refused\b|"ok": ?false', re.MULTILINE)


def run_page(text, name="page"):
    """Gives how many examples were run."""
    namespace, count = {"__name__": "__main__"}, 0
    env = {**os.environ, "COLUMNS": "110", "PYTHONUTF8": "1"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    for block in _BLOCK.finditer(text):
        info, body = block[2].split(), dedent(block[3])
        if file := next((Path(word[5:]) for word in info if word.startswith("file=")), None):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(body, encoding="utf-8")
        elif info[:1] == ["python"]:
            above = "\n" * text.count("\n", 0, block.start(3))  # so that a traceback has the page's lines
            exec(compile(above + body, name, "exec"), namespace)
            count += 1
        elif info[:1] == ["console"]:
            for step in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                if export := _EXPORT.fullmatch(command):
                    env[export[1]] = export[2]
                elif _CALLS_SCVM.search(command):
                    _run(command, shown, env)
                    count += 1
    return count


def _run(command, shown, env):
    done = subprocess.run(
        command,
        shell=True,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )
    transcript = f"\n$ {command}\n{done.stdout}"
    assert done.returncode == bool(_REFUSAL.search(shown)), f"exit status {done.returncode}{transcript}"
    output, position = " ".join(done.stdout.split()), 0
    for piece in re.split(r"[…\n]", shown):
        piece = " ".join(piece.split())
        position = output.find(piece, position)
        assert position >= 0, f"{piece!r} is not in the output{transcript}"
        position += len(piece)
