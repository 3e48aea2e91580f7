"""Corrections beside paused actions and the calendar, their options, and runs of them."""

import pytest

from scvmledger.domain.ledger.history import History
from support.steps import add, do, hp, hurt, refused


@pytest.fixture(autouse=True)
def verified(game):
    add(game, pools={"omens": 2}, items=["sword"]), add(game, "Urm", pools={"omens": 1})
    yield
    assert game.verify().problem is None


def pause(game, character="urm"):
    return do(game, "test", character, ability="agility", ask=["choices"], dice=[3])


def omens(game):
    return game.sheet("vatan").pools["omens"].current


def test_the_rest_of_the_table_rerolls_while_someone_is_paused(game):
    paused = pause(game)
    do(game, "roll", "vatan", expression="d20")
    assert [roll.source for roll in do(game, "spend", "vatan", use="reroll").rolls] == ["ledger", "ledger"]
    do(game, "take-damage", "vatan", amount="d4", before=paused.entry, later="replay")
    assert [line.entry for line in game.paused()] == [paused.entry]


def test_no_die_is_drawn_that_could_reach_a_paused_character(game):
    miss = do(game, "test", "vatan", ability="agility", dice=[3])
    do(game, "attack", "vatan", target="urm", dice=[15, 1])
    paused = pause(game)
    spend = {"use": "reroll", "entry": miss.entry, "later": "replay"}
    assert refused(game, "pending", "spend", "vatan", **spend).details["entry"] == paused.entry
    refused(game, "pending", "take-damage", "urm", amount="d4", before=miss.entry, later="replay")
    refused(game, "pending", "new-day", before=miss.entry, later="replay")


def test_a_pause_does_not_come_back_on_a_sheet_that_has_changed(game):
    pause(game)
    undone = game.undo()
    blow = hurt(game, 20, "urm")
    assert "Urm changed" in refused(game, "unavailable", "undo", entry=undone.entry).message
    game.undo(blow.entry), game.undo(undone.entry)
    assert do(game, "answer").result == "failure"


def test_a_spend_takes_answers_for_what_its_new_roll_leads_to(game):
    do(game, "attack", "vatan", target="urm", dice=[3])
    do(game, "spend", "vatan", use="reroll", dice=[15], answers={"maximum": "omen"})
    assert (hp(game, "urm"), omens(game)) == (4, 0)
    hurt(game, 1, "urm", before=4)
    assert (hp(game, "urm"), omens(game)) == (3, 0)


def test_redoing_a_spend_says_so(game):
    do(game, "roll", "vatan", expression="d6"), do(game, "spend", "vatan", use="reroll"), game.undo()
    assert game.redo().text == "Redo the spend in #5. Ruled again: #4."


def test_a_spends_answers_do_not_buy_back_a_point(game):
    do(game, "defend", "vatan", damage="d8", dice=[2, 8, 1], answers={"ward": "reduce"})
    do(game, "spend", "vatan", use="reroll", roll="damage", dice=[4], answers={"ward": "take"})
    assert (hp(game), omens(game)) == (7, 0)


@pytest.mark.parametrize(
    "command",
    [
        {"action": "new-day", "later": "keep"},
        {"action": "new-day", "before": 4, "later": "keep", "ask": ["choices"]},
        {"action": "create-character", "before": 4, "later": "keep", "guided": True},
        {"action": "undo", "entry": 4, "character": "urm"},
        {"action": "undo", "answers": {"fate": "reroll"}},
        {"action": "reveal", "dice": [3]},
        {"action": "spend", "character": "vatan", "use": "reroll", "ask": ["dice"]},
    ],
)
def test_an_option_that_would_be_passed_over_is_refused(game, command):
    do(game, "roll", "vatan", expression="d6")
    refused(game, "invalid", **command)


def test_an_amend_reports_faces_that_it_had_no_use_for(game):
    test = do(game, "test", "vatan", ability="agility", dice=[3])
    assert do(game, "amend", entry=test.entry, set={"dr": 2, "dice.tset": 9}).unused_dice == {"tset": (9,)}


def test_an_amend_takes_answers_from_both_places(game):
    blow = do(game, "defend", "vatan", damage="d8", dice=[2, 8]).entry
    changes = {"answers.fate": "reroll", "dice": {"reroll": 3, "ward": 5}}
    do(game, "amend", entry=blow, set=changes, answers={"ward": "reduce"})
    assert (hp(game), omens(game)) == (7, 0)


def test_amending_the_character_leaves_text_alone(game):
    note = do(game, "note", "vatan", text="meet@9")
    assert do(game, "amend", entry=note.entry, set={"character": "urm"}).text.endswith("meet@9")


def test_an_evening_put_into_the_past_moves_the_days_and_evenings_after_it(game):
    def entries(**filters):
        return [line.entry for line in game.log(**filters)]

    third = do(game, "start-session").entry
    do(game, "roll", expression="d6")
    second = do(game, "start-session", before=third).entry
    dawn = do(game, "new-day", before=third, later="keep").entry
    assert (entries(session=1), entries(session=2)) == ([second, dawn], [third, third + 1])
    assert entries(day=2) == [third, third + 1, dawn]
    assert [(line.session, line.day) for line in game.log(action="roll")] == [(2, 2)]
    assert game.stats(session=2).rolls == 1
    do(game, "rewind", to=third + 1)
    assert [(line.session, line.day) for line in game.log(action="roll")] == [(1, 1)]


def test_one_more_undo_reads_no_more_than_the_first(game, monkeypatch):
    game.do_all([{"action": "gain", "character": "vatan", "silver": 1}] * 60)
    read, reads = History._read, []
    with monkeypatch.context() as patch:
        patch.setattr(History, "_read", lambda history, link: reads.append(link) or read(history, link))
        for _ in range(50):
            reads.clear()
            game.undo()
    assert len(reads) < 8
    assert game.sheet("vatan").silver == 10


def test_bare_undo_finds_what_was_brought_back_from_among_the_undone(game):
    for amount in (1, 2, 4):
        hurt(game, amount)
    first, _ = game.undo(), game.undo()
    game.undo(first.entry)
    assert hp(game) == 5
    assert [(game.undo(), hp(game))[1] for _ in range(2)] == [9, 10]
