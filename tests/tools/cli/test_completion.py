import os
import subprocess
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from scvmledger.tools.cli.context import Context
from scvmledger.tools.cli.group import scvm as root
from support.cli import SCVM


def completions(line):
    *words, incomplete = line.split(" ")
    cli = Context()
    found = ShellComplete(root, {"obj": cli}, "scvm", "_SCVM_COMPLETE").get_completions(words, incomplete)
    cli.close()
    return [each.value for each in found]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("def", ["defend"]),
        ("bit", ["bite"]),
        ("sheet ", ["vatan", "urm", "goblin"]),
        ("defend V", ["vatan"]),
        ("defend vatan --att", ["--attacker"]),
        ("attack vatan g", ["goblin"]),
        ("bite vatan --target g", ["goblin"]),
        ("attack vatan --weapon ", ["sword"]),
        ("sell vatan ", ["sword", "medium", "torch"]),
        ("buy urm zwei", ["zweihander"]),
        ("test urm s", ["strength"]),
        ("undo --later re", ["refuse", "replay"]),
        ("start-combat urm --combatants vatan,g", ["vatan,goblin"]),
        ("create-character Grit --class fan", ["fanged-deserter"]),
        ("add-creature gob", ["goblin"]),
        ("spend vatan re", ["reroll", "reduce"]),
        ("sheet --ledger nowhere.scvm ", []),
    ],
)
def test_what_is_offered(table, line, expected):
    assert completions(line) == expected


def test_the_script_completes_in_bash(table):
    script = """eval "$(scvm completion bash)"
    COMP_WORDS=(scvm defend v) COMP_CWORD=2; _scvm_completion scvm; echo "${COMPREPLY[@]}"
    """
    path = f"{Path(SCVM).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, env={**os.environ, "PATH": path})
    assert (done.stdout, done.stderr) == (b"vatan\n", b"")
