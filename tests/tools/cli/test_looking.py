import json
import signal
import subprocess

import pytest

from support.cli import SCVM, scvm
from support.steps import do, hurt


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("line", "query"),
    [
        ("sheet urm --at 3", {"query": "sheet", "character": "urm", "at": 3}),
        ("party", {"query": "party"}),
        ("log --after 1 --limit 2", {"query": "log", "after": 1, "limit": 2}),
        ("verify", {"query": "verify"}),
    ],
)
def test_json_is_the_querys_reply(table, line, query):
    assert scvm(f"{line} --json").json == table.query(query)


def test_a_sheet_shows_the_numbers_and_what_they_come_from(table):
    do(table, "defend", "vatan", damage="d6", dice=[1, 2, 1])
    do(table, "apply", "vatan", effect={"name": "Grave chill", "duration": "1 hour"})
    do(table, "apply", "vatan", effect="infection")
    shown = squeezed(scvm("sheet vatan --breakdowns").out)
    for line in (
        "Vatan (vatan), Fanged Deserter, alive",
        "HP 5/8 Omens 2/2 Armor tier 1 of 2, −d2",
        "Conditions infected",
        "Effects Grave chill (1 hour)",
        "Strength +2 DR 12",
        "Defense +0 DR 14 Medium armor +2",
        "Weapons Sword d6 (equipped)",
        "Load 3/10, 30 silver",
        "load.capacity 10 = 8 (Base) +2 (Strength)",
    ):
        assert line in shown
    assert any(line.startswith("Combat") and "bite" in line for line in shown)
    assert squeezed(scvm("sheet vatan --at 4").out)[1].startswith("HP 8/8")


def test_a_sheet_needs_a_name_only_among_several(table):
    assert "vatan or urm" in scvm("sheet", status=1).err
    assert scvm("sheet --at 2").out.startswith("Vatan")
    assert "create-character" in scvm("sheet --at 1", status=1).err


def test_the_party_is_in_turn_order(table):
    do(table, "start-combat", order=["goblin", "urm", "vatan"])
    do(table, "turn-boundary")
    hurt(table, 3, "urm")
    heading, *rows = squeezed(scvm("party").out)
    assert heading == "Rotblack, day 1, 0:00 after dawn, round 1 (#7)"
    assert [row.split(" HP")[0] for row in rows] == ["Goblin goblin", "> Urm urm", "Vatan vatan"]
    assert rows[1].endswith("broken, next: broken")


def test_a_narrow_party_keeps_only_the_ids_that_tell_something(table, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    do(table, "rename", "urm", name="Grit")
    rows = squeezed(scvm("party").out)[1:]
    assert [row.split(" HP")[0] for row in rows] == ["Vatan", "Grit urm", "Goblin"]


def test_the_log_keeps_what_was_undone_or_ruled_again_readable(table):
    first = do(table, "test", "urm", ability="strength", dice=[12])
    do(table, "amend", entry=5, set={"dr": 14}, by="GM", note="it was dark")
    table.undo(4, by="Urm")
    shown = squeezed(scvm("log").out)
    assert shown[3:5] == ["#4 (undone) Goblin appears.", "Undone in #7 by Urm."]
    assert "a failure" in shown[5]
    assert shown[6] == f"Ruled again in #6 by GM (it was dark). At first: {first.text}"


def test_the_log_folds_an_answered_pause_into_its_action(table):
    def numbers(line):
        return [row.split()[0] for row in scvm(line).out.splitlines()]

    do(table, "test", "vatan", ability="strength", dice=[3], ask=["choices"])
    assert numbers("log --after 4") == ["#5"]
    do(table, "answer", "vatan")
    assert numbers("log --after 4") == ["#6"]
    assert numbers("log --after 4 --pauses") == ["#5", "#6"]
    assert numbers("log --after 4 --limit 1") == ["#5"]


@pytest.mark.parametrize(
    ("filters", "entries"),
    [
        ("urm", [3, 5]),
        ("--action roll --by gm", [6]),
        ("--event DamageTaken", [5]),
        ("--ref message=7", [6]),
        ("--undone", [6]),
        ("--no-undone --after 4", [5, 7]),
        ("--until 2020-01-02 --since 2020-01-01", [5]),
        ("--text goblin --day 1 --session 0", [4]),
        ("--before 4 --limit 1", [3]),
    ],
)
def test_log_filters(table, filters, entries):
    hurt(table, 1, "urm", played_at="2020-01-01T20:00")
    do(table, "roll", expression="d6", by="GM", refs={"message": 7})
    table.undo()
    assert [line["entry"] for line in scvm(f"log {filters} --json").json["log"]] == entries


def test_following_prints_the_past_then_what_matches_until_ctrl_c(table):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([SCVM, "log", "urm", "--follow", "--json"], **pipes) as process:
        try:
            assert json.loads(process.stdout.readline())["entry"] == 3
            hurt(table, 1, "vatan")
            hurt(table, 1, "urm")
            assert json.loads(process.stdout.readline())["entry"] == 6
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"\n")
    assert process.returncode == 130


def test_verify_takes_receipts(table):
    receipt = f"5:{do(table, 'roll', expression='d6').hash}"
    assert f"Receipt: {receipt}" in scvm(f"verify --receipt {receipt}").out
    assert "Does not verify" in scvm(f"verify --receipt 5:{'0' * 16}", status=1).out


def test_rebuilding_changes_no_sheet(table):
    table.do_all([{"action": "gain", "character": "urm", "silver": 1}] * 300)
    before = scvm("sheet urm").out
    assert scvm("rebuild --json").json["rebuild"]["snapshots"] > 0
    assert scvm("sheet urm").out == before


def test_several_campaigns_in_one_ledger(table, monkeypatch):
    assert "--campaign second" in scvm("init Second --pack by-the-book").out
    assert squeezed(scvm("campaigns").out) == ["rotblack Rotblack (#4)", "second Second (#1)"]
    assert "rotblack or second" in scvm("party", status=1).err
    monkeypatch.setenv("SCVM_CAMPAIGN", "second")
    assert scvm("party").out.startswith("Second")
