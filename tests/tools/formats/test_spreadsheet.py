import csv
import io

import pytest

from scvmledger import Ledger
from support.archives import eventful, exported
from support.steps import add, do


@pytest.fixture
def game():
    add(game := Ledger(":memory:").create("Rotblack"), "Ödön", hp=50, pools={"omens": 2})
    return game


def rows(game, *columns, **options):
    read = csv.DictReader(io.StringIO(exported(game, "csv", **options).decode("utf-8-sig"), newline=""))
    return [tuple(row[column] for column in columns) if columns else row for row in read]


def test_a_row(game):
    do(game, "start-session")
    do(game, "start-combat", order=["odon"])
    options = {"by": "Ash", "note": 'A "note",\nin two lines.', "played_at": "2026-03-01T00:30:00+01:00"}
    rolled = do(game, "roll", "odon", expression="2d6-9", dice=[1, 4], **options)
    assert rows(game) == [
        {
            "entry": "5", "time_utc": "2026-02-28 23:30:00", "evening": "1", "day": "1", "fight": "1",
            "by": "Ash", "action": "roll", "for_entry": "5", "character": "odon", "name": "Ödön",
            "roll": "roll", "expression": "2d6-9", "sides": "6 6", "faces": "1 4", "total": "-4",
            "source": "table", "standing": "stands", "hidden": "no", "result": "", "note": options["note"],
            "receipt": f"5:{rolled.hash}",
        }
    ]  # fmt: skip


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00+05:00", "9999-12-31T23:00:00-05:00"])
def test_a_time_at_the_calendars_edge_is_exported(game, time):
    do(game, "roll", expression="d6", played_at=time)
    assert rows(game, "time_utc")[-1][0].endswith(time[3:19].replace("T", " "))


def test_it_is_saved_as_excel_saves(game):
    content = exported(game, "csv")
    assert (content[:9], content[-9:]) == (b"\xef\xbb\xbfentry,", b"receipt\r\n")


def test_each_roll_is_there_once_and_hidden_ones_only_when_asked():
    game = eventful(Ledger(":memory:"))
    everything = rows(game, secrets=True)
    assert len(everything) == sum(game.verify().rolls.model_dump().values())
    disclosed = str(game.log(action="disclose")[0].command["entry"])
    assert rows(game) == [row for row in everything if row["hidden"] == "no" or row["entry"] == disclosed]
    assert len(rows(game)) < len(everything)


def test_undone_replaced_and_paused_rolls_say_what_became_of_them(game):
    do(game, "test", "odon", ability="agility", dice=[5])
    do(game, "amend", entry=3, set={"dice": {"test": [15]}})
    do(game, "roll", expression="d6", dice=[6])
    game.undo()
    do(game, "defend", "odon", damage="d4", dice=[2], ask=["dice"])
    do(game, "answer", "odon", dice=[3])
    assert rows(game, "entry", "for_entry", "action", "faces", "standing") == [
        ("3", "3", "test", "5", "replaced"),
        ("4", "3", "test", "15", "stands"),
        ("5", "5", "roll", "6", "undone"),
        ("7", "8", "defend", "2", "stands"),
        ("8", "8", "defend", "3", "stands"),
    ]
    game.undo(4, later="keep")
    assert rows(game, "standing")[:2] == [("stands",), ("undone",)]


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("  =1", "'  =1"),
        ("\t=1", "\t'=1"),
        ("＝1", "'＝1"),
        ('a;=1;"=2\n=3', "a;'=1;'\"=2\n'=3"),
        ("\x1b[2J", "\ufffd[2J"),
        ("a - b = c", "a - b = c"),
    ],
)
def test_text_is_never_a_formula(game, typed, cell):
    do(game, "roll", expression="d6", note=typed)
    assert rows(game, "note") == [(cell,)]
