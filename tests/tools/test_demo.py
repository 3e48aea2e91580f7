import re

import pytest

from scvmledger import Ledger
from support.cli import scvm


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("runs", [15, pytest.param(1000, marks=pytest.mark.soak)])
def test_whatever_the_dice_say_a_fight_is_played_questioned_undone_and_proven(runs):
    for number in range(runs):
        out = scvm(f"demo --ledger {number}.scvm").out
        assert {"defend", "explain", "why", "undo", "verify"} <= set(re.findall(r"^\$ scvm (\S+)", out, re.M))
        with Ledger(f"{number}.scvm") as ledger:
            game = ledger.campaign()
            checked = game.verify()
            assert (
                checked.valid and checked.rolls.proven and not (checked.rolls.table or checked.rolls.sealed)
            )
            assert game.log(undone=True)


def test_what_it_suggests_works():
    suggestions = re.findall(r"^  scvm (.*)", scvm("demo").out.partition("Try:")[2], re.M)
    assert len(suggestions) > 3
    for line in suggestions:
        scvm(line)


def test_it_never_touches_a_file_that_is_there(folder, monkeypatch):
    monkeypatch.setenv("SCVM_LEDGER", "mine.scvm")
    (folder / "demo.scvm").write_text("mine")
    assert "demo-2.scvm" in scvm("demo").out
    assert scvm("demo --json").lines[-1]["verify"]["valid"]
    assert "never overwrites" in scvm("demo --ledger demo.scvm", status=1).err
    assert (folder / "demo.scvm").read_text() == "mine"
    assert sorted(path.name for path in folder.iterdir()) == ["demo-2.scvm", "demo-3.scvm", "demo.scvm"]


def test_a_folder_that_is_not_there_is_refused():
    assert "Refused: none/demo.scvm cannot be made" in scvm("demo --ledger none/demo.scvm", status=1).err
