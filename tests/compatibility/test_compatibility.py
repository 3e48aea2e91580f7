"""Ledgers and archives that earlier versions made, which must open for good. generate.py adds a version's."""

import json
import shutil
from pathlib import Path

import pytest

from scvmledger import Ledger
from scvmledger.domain.ledger.format import STORE_FORMAT
from support.archives import exported, imported, parsed, restored, view
from support.faults import sql
from support.steps import do

VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "copy")


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["ledger", "archive"])
def source(request):
    return request.param


@pytest.fixture
def game(folder, source):
    with Ledger(folder / "campaign.scvm" if source == "ledger" else ":memory:") as ledger:
        if source == "archive":
            ledger.import_file(folder / "campaign.jsonl")
        yield ledger.campaign()


def cut_to(expected, actual):
    """`actual` without the fields that `expected` does not speak of."""
    if isinstance(expected, dict):
        return {field: cut_to(value, actual[field]) for field, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


def assert_same(expected, models):
    assert cut_to(expected, [model.model_dump(mode="json") for model in models]) == expected


def sheets(game, at=None):
    return [game.sheet(each.id, at) for each in game.party(at).characters]


def test_the_first_version_is_here():
    assert VERSIONS[0].name == "0.1.0"


def test_the_sheets_log_and_hashes_are_as_they_were(game, expected):
    assert_same(expected["sheets"], sheets(game))
    assert_same(expected["midway"]["sheets"], sheets(game, expected["midway"]["entry"]))
    assert_same(expected["log"], game.entries())
    game.rebuild()
    assert_same(expected["sheets"], sheets(game))


def test_it_verifies(game, expected, source):
    last, rolls = expected["log"][-1], expected["rolls"]
    checked = game.verify([f"{last['entry']}:{last['hash']}"])
    assert (checked.valid, checked.receipts) == (True, 1), checked.problem
    moved = {**rolls, "sealed": 0, "orphaned": rolls["sealed"]}
    assert checked.rolls.model_dump() == (rolls if source == "ledger" else moved)


def test_it_plays_on_and_undoes_into_its_past(game, expected):
    do(game, "rewind", to=expected["midway"]["entry"])
    assert_same(expected["midway"]["sheets"], sheets(game))
    game.redo()
    assert_same(expected["sheets"], sheets(game))
    assert do(game, "roll", expression="d20").rolls[0].source == "ledger"
    assert game.undo(game.log(action="heal", limit=1, after=0)[0].entry, later="keep").revised
    assert game.verify().valid


def test_its_snapshots_are_used(folder, expected):
    sql(folder / "campaign.scvm", "UPDATE scvm_entries SET state = x'00' WHERE originator_version = 2")
    sql(
        folder / "campaign.scvm",
        "DELETE FROM scvm_events WHERE topic LIKE 'RosterJoined%' AND originator_version < 9 << 24",
    )
    with Ledger(folder / "campaign.scvm") as ledger:
        assert_same(expected["sheets"], sheets(ledger.campaign()))


def test_reading_a_ledger_leaves_its_file_as_it_was(folder):
    before = (folder / "campaign.scvm").read_bytes()
    with Ledger(folder / "campaign.scvm") as ledger:
        game = ledger.campaign()
        assert view(game) and exported(game) and game.verify().valid
    assert (folder / "campaign.scvm").read_bytes() == before


@pytest.mark.parametrize("use", [lambda game: game.rebuild(), lambda game: do(game, "roll", expression="d6")])
def test_once_written_to_a_ledger_needs_none_of_its_events_or_indexes(folder, expected, use):
    with Ledger(folder / "campaign.scvm") as ledger:
        use(ledger.campaign())
    formats = sql(
        folder / "campaign.scvm", "SELECT originator_version FROM scvm_events WHERE topic = 'Format'"
    )
    assert max(formats) == (STORE_FORMAT,)
    sql(folder / "campaign.scvm", "DELETE FROM scvm_events")
    with Ledger(folder / "campaign.scvm") as ledger:
        game = ledger.campaign()
        assert_same(expected["midway"]["sheets"], sheets(game, expected["midway"]["entry"]))
        assert_same(expected["log"], game.log(after=0, limit=len(expected["log"])))


def test_it_is_rebuilt_into_a_new_ledger_with_its_seed(folder, expected):
    with Ledger(folder / "campaign.scvm") as old, Ledger(folder / "new.scvm") as new:
        assert [each.lost for each in old.rebuild_into(new.location)] == [0]
        assert_same(expected["log"], new.campaign().entries())
        assert new.campaign().verify().rolls.model_dump() == expected["rolls"]


def test_a_longer_archive_raises_the_stores_format(folder):
    longer = restored((folder / "campaign.jsonl").read_bytes())
    do(longer, "start-session")
    with Ledger(folder / "campaign.scvm") as ledger:
        imported(ledger, exported(longer))
        assert ledger.store().format_rows() == []


def test_it_exports_the_bytes_that_were_hashed(game, folder):
    def hashed(content):
        return [{**line, "text": None} for line in parsed(content)[1:]]

    assert hashed(exported(game)) == hashed((folder / "campaign.jsonl").read_bytes())


def test_the_redacted_archive_has_the_same_hashes(folder, expected):
    with Ledger(":memory:") as ledger:
        ledger.import_file(folder / "redacted.jsonl")
        assert [line.hash for line in ledger.campaign().entries()] == [
            line["hash"] for line in expected["log"]
        ]
