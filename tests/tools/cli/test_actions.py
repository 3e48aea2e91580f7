import shlex
from importlib.metadata import version

import click
import pytest

from scvmledger import Ledger
from scvmledger.domain.commands import ACTIONS
from scvmledger.tools.cli.actions import ActionCommand, command_in
from scvmledger.tools.cli.context import Context
from scvmledger.tools.cli.group import COMMANDS
from scvmledger.tools.cli.group import scvm as root
from support.cli import scvm
from support.steps import add, do, hp, hurt


def parsed(line):
    cli = Context()
    with click.Context(root, obj=cli):
        command = command_in(cli, shlex.split(line))
    cli.close()
    return {name: value for name, value in command.items() if name != "action"}


def test_every_declared_example_reads_back_from_its_command_line(table):
    for action in table.actions():
        assert action.examples, action.name
        for example in action.examples:
            line = ActionCommand(action).line_for(example)
            assert parsed(line.removeprefix("scvm ")) == example, line


def test_no_action_is_hidden_by_another_command():
    assert not ACTIONS.keys() & {name for section in COMMANDS.values() for name in section}


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("roll 2d6", {"expression": "2d6"}),
        ("roll urm d4", {"character": "urm", "expression": "d4"}),
        ("roll urm --expression d4", {"character": "urm", "expression": "d4"}),
        ("defend urm goblin", {"character": "urm", "attacker": "goblin"}),
        ("defend urm 2d4+1", {"character": "urm", "damage": "2d4+1"}),
        ("defend 7", {"character": "7"}),
        ("bite vatan goblin", {"character": "vatan", "target": "goblin"}),
        ("test urm Str", {"character": "urm", "ability": "strength"}),
        ("add-character A --hp 1 --abilities agi=1", {"name": "A", "hp": 1, "abilities": {"agility": 1}}),
        ("undo 12", {"entry": 12}),
        ("undo '#12'", {"entry": 12}),
        ("undo vatan", {"character": "vatan"}),
        ("note 'a=b, [c]'", {"text": "a=b, [c]"}),
        ("note urm --note '[sic] 12'", {"character": "urm", "note": "[sic] 12"}),
        ("create-character 007", {"name": "007"}),
        ("add-creature 'Bog thing' --hp 9", {"name": "Bog thing", "hp": 9}),
        ("start-combat a,b c", {"order": ["a", "b", "c"]}),
        ("TEST --character a --ability strength", {"character": "a", "ability": "strength"}),
        ("redo --dice 4", {"dice": [4]}),
        ("redo --dice '1, 4 2' --dice 3", {"dice": [1, 4, 2, 3]}),
        (
            "redo --dice test=1,damage=4,3,urm.armor=2",
            {"dice": {"test": 1, "damage": [4, 3], "urm.armor": 2}},
        ),
        ("redo --dice '{test: 1}' --dice damage=[4,3]", {"dice": {"test": 1, "damage": [4, 3]}}),
        ("redo --answers ward=reduce --answers split=2", {"answers": {"ward": "reduce", "split": 2}}),
        ("redo --refs message=0042,channel=7", {"refs": {"message": "0042", "channel": 7}}),
        ("redo --refs a,b", {"refs": ["a", "b"]}),
        ("new-day --fed", {"fed": True}),
        ("new-day --fed no", {"fed": False}),
        ("new-day --fed urm=false,vatan=rations", {"fed": {"urm": False, "vatan": "rations"}}),
        ("configure --no-players-roll", {"players_roll": False}),
        (
            "reaction --modifiers to=roll,value=-2,source=12 --modifiers '{to: roll, value: 1}'",
            {"modifiers": [{"to": "roll", "value": -2, "source": "12"}, {"to": "roll", "value": 1}]},
        ),
        ("reaction --modifiers '{to: roll, value: 1}'", {"modifiers": [{"to": "roll", "value": 1}]}),
        ("gain a name=Axe,damage=d8", {"character": "a", "item": {"name": "Axe", "damage": "d8"}}),
        (
            "edit a hp.current=3 'notes=Cold, wet'",
            {"character": "a", "set": {"hp.current": 3, "notes": "Cold, wet"}},
        ),
    ],
)
def test_natural_forms(line, command):
    assert parsed(line) == command


def test_an_amend_reads_its_values_as_the_amended_action_would(table):
    do(table, "defend", "vatan", damage="d6", dice=[19])
    assert parsed("amend 5 --set dice=1,4,2,dr=14")["set"] == {"dice": [1, 4, 2], "dr": 14}
    assert parsed("amend 5 dice=test=3 answers=ward=reduce")["set"] == {
        "dice": {"test": 3},
        "answers": {"ward": "reduce"},
    }
    assert parsed("amend 5 dice.damage=4,3")["set"] == {"dice.damage": [4, 3]}
    assert parsed("amend 5 --dice 3") == {"entry": 5, "dice": [3]}
    assert parsed("amend 3 name=12")["set"] == {"name": "12"}


def test_an_action_prints_its_entry_and_arithmetic(table):
    ran = scvm("defend vatan --damage d6 --dice 1,4,2")
    assert ran.out == f"#5 {table.log()[-1].text}\n"
    assert hp(table) == 8 - (4 * 2 - 2)


def test_json_is_the_outcome_and_shared_options_go_on_either_side(table, monkeypatch, folder):
    (folder / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    before = scvm("--json --ledger ../campaign.scvm --campaign rotblack bite vatan --key k")
    after = scvm("bite vatan --key k --campaign Rotblack --ledger=../campaign.scvm --json")
    assert before.json == after.json == do(table, "bite", "vatan", key="k").to_dict()


def test_an_add_on_packs_action_is_found_through_a_later_ledger_option(folder):
    pack = {
        "schema": 1,
        "id": "songs",
        "name": "Songs",
        "version": "1",
        "depends": ["mork-borg-core"],
        "actions": {"hum": {"steps": [{"heal": 1, "to": "self"}]}},
        "everyone": {"songs": {"actions": ["hum"]}},
    }
    with Ledger("songs.scvm") as ledger:
        add(ledger.create("Songs", [pack]), hp={"current": 1, "max": 5})
        scvm("hum vatan --ledger songs.scvm")
        assert hp(ledger.campaign()) == 2
    assert "hum" in scvm("--ledger songs.scvm --help").out
    assert "no ledger at sungs.scvm" in scvm("hum vatan --ledger sungs.scvm", status=2).err


def test_what_was_not_used_and_what_is_owed_are_pointed_out(table):
    out = scvm("take-damage urm 3 --dice 5,6 --answers fate=reroll --campaign rotblack").out
    assert "Not used: the dice 5,6 and the answer fate=reroll." in out
    assert "Next for Urm: scvm broken urm --campaign rotblack" in out


def test_the_environment_says_who_acts(table, monkeypatch):
    monkeypatch.setenv("SCVM_BY", "The GM")
    scvm("roll d6")
    scvm("roll d6 --by Urm")
    assert [line.by for line in table.log(action="roll")] == ["The GM", "Urm"]


def test_without_a_terminal_a_pause_says_how_to_carry_on(table):
    assert "scvm answer 5 [--dice FACES]" in scvm("test urm strength --ask dice").out
    assert "waits for the test roll" in scvm("paused").out
    assert "a crit" in scvm("answer 5 --dice 20").out
    assert scvm("paused --json").json == {"ok": True, "paused": []}


def test_a_correction_explains_later_entries_and_each_sheet(table):
    hurt(table, 3, "urm")
    do(table, "broken", "urm", dice=[1, 2, 2])
    for text in (scvm("undo 5", status=1).err, scvm("undo 5 --preview --later replay").out):
        assert "  #6 Urm's broken roll would not happen" in text
        assert "  Urm: HP 2 → 3" in text
        assert table.head == 6
    assert "--later keep" in scvm("undo 5 --preview", status=1).err
    assert "  #6 undone: Urm is broken" in scvm("undo 5 --later undo").out


def test_a_correction_names_each_of_several_copies(table):
    do(table, "gain", "urm", item="lard", quantity=2)
    do(table, "edit", "urm", set={f"inventory.lard@{table.head}.2.uses": 1})
    assert "  Urm: lard uses 1 → 5\n" in scvm("undo").out
    assert "; loses Lard; loses Lard\n" in scvm("undo").out


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("defnd vatan", 2, "Did you mean defend"),
        ("turn", 2, "Did you mean turn-boundary?"),
        ("next", 2, "Did you mean turn-boundary?"),
        ("amend 3 --dr 10", 2, "--set dr=VALUE"),
        ("add-character A --hp 1 --abilities str=1,strength=2", 2, "twice"),
        ("bight vatan", 2, "bite"),
        ("defend vatan --damge d6", 2, "--damage"),
        ("roll d6 --ledger ''", 2, "empty"),
        ("test vatan", 2, "Missing ABILITY"),
        ("create-character Old Sigurd", 2, "Put quotes"),
        ("roll d6 --dice '[1'", 2, "[1"),
        ("roll d6 --dice a=1,a=2", 2, "twice"),
        ("test urm strength --dr 10 --dr 12", 2, "cannot both"),
        ("defend vtan --damage d6", 1, "Did you mean Vatan?"),
        ("test urm luck", 1, "strength"),
        ("test urm strength --dr high", 1, "`dr`"),
        ("roll d6 --dice x", 1, "`dice"),
        ("roll d6 --dice 7", 1, "no such face"),
        ("take-damage urm d4 --before 4", 1, "needs the damage roll"),
        ("amend 99 dr=1", 1, "99"),
        ("amend 99999999999 dr=1", 1, "`entry`"),
    ],
)
def test_mistakes_are_named_in_words_and_in_json(table, line, status, words):
    plain, machine = scvm(line, status=status), scvm(f"{line} --json", status=status)
    assert words in plain.err and not plain.out
    assert machine.json["ok"] is False and words in str(machine.json["error"]) and not machine.err
    assert table.head == 4


def test_a_hint_names_options_as_they_are_typed(table):
    assert "Give --damage" in scvm("defend vatan", status=1).err


def test_help_needs_no_ledger_and_makes_none(folder):
    listing = scvm("--help").out
    for name in (*ACTIONS, *(name for section in COMMANDS.values() for name in section)):
        assert f"\n  {name} " in listing
        assert f"Usage: scvm {name}" in scvm(f"{name} --help").out
    assert "scvm bite vatan" in scvm("bite -h").out
    assert (scvm("help").out, scvm("help bite").out) == (listing, scvm("bite -h").out)
    assert scvm("--version").out == f"scvmledger {version('scvmledger')}\n"
    assert not list(folder.iterdir())
