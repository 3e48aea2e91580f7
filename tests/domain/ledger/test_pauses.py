"""Paused actions, table dice, and the promise that there are no free rolls."""

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger import drafting, referee
from support.steps import add, do, hp, hurt, refused


@pytest.fixture
def draws(monkeypatch):
    """Every roll drawn from the seed."""
    drawn, draw = [], drafting.sealed_faces
    monkeypatch.setattr(
        drafting, "sealed_faces", lambda seed, **roll: drawn.append(roll) or draw(seed, **roll)
    )
    return drawn


def pause(game, character="vatan"):
    return do(game, "test", character, ability="strength", ask=["choices"], dice=[3])


def test_a_pause_survives_a_restart_and_is_undone_whole(location):
    with Ledger(location) as ledger:
        game = ledger.create("Rotblack")
        add(game, pools={"omens": 2})
        first = do(game, "defend", "vatan", damage="d6", ask=["choices", "dice"])
        do(game, "answer", dice=[3])
    with Ledger(location) as ledger:
        game = ledger.campaign()
        assert game.paused()[0].pending.question == "fate"
        do(game, "answer", "vatan")
        do(game, "answer", dice=[6])
        done = do(game, "answer", entry=first.entry, answers={"ward": "reduce"}, dice=[2])
        assert ([roll.name for roll in done.rolls], hp(game)) == (["test", "damage", "ward"], 6)
        game.undo(first.entry)
        assert (hp(game), game.paused(), len(game.log(undone=True))) == (10, [], 5)
        assert game.verify().valid


def test_a_pause_holds_what_it_read_and_the_rest_play_on(game):
    add(game, pools={"omens": 1}), add(game, "Urm")
    scratch = hurt(game, 1)
    pause(game)
    refused(game, "pending", "heal", "vatan", amount=1)
    refused(game, "pending", "advance", minutes=1)
    refused(game, "pending", "configure", misery_die=20)
    refused(game, "pending", "undo", entry=scratch.entry)
    hurt(game, 2, "urm")
    do(game, "note", "vatan", note="Still thinking.")
    do(game, "undo", "urm")
    assert do(game, "answer", "vatan").result == "failure"


def test_a_paused_dawn_holds_everyone(game):
    add(game)
    do(game, "new-day", ask=["dice"])
    refused(game, "pending", "add-character", name="Urm", hp=3)


def test_an_answer_that_is_not_on_offer_leaves_the_question_open(game):
    add(game, pools={"omens": 1})
    pause(game)
    assert "keep or reroll" in refused(game, "invalid", "answer", answers={"fate": "cancel"}).hint
    assert do(game, "answer", answers={"Fate": "Reroll"}, dice=[20]).result == "crit"


def test_an_abandoned_pause_keeps_its_die(game, draws):
    add(game, hp=2000, pools={"omens": 1})
    paused = do(
        game, "defend", "vatan", damage="d1000", dr=30, ask=["choices"], answers={"fate": "keep"}, dice=[2]
    )
    game.undo()
    assert (game.paused(), game.log(undone=True)[0].rolls) == ([], paused.rolls)
    game.redo()
    assert do(game, "answer").rolls == paused.rolls
    assert len(draws) == 1


def test_a_table_campaign_asks_for_every_die(game, draws):
    add(game)
    do(game, "configure", dice="table")
    assert do(game, "defend", "vatan", damage="2d4", dice=[2]).pending.rolls[0].sides == (4, 4)
    refused(game, "invalid", "answer")
    refused(game, "invalid", "answer", dice=[3])
    blow = do(game, "answer", dice={"damage": [3, 1]})
    refused(game, "invalid", "amend", entry=blow.entry, set={"damage": "d6"})
    assert (hp(game), draws) == (6, [])


def test_a_bad_face_after_a_drawn_die_pauses_instead_of_refusing(game):
    add(game)
    paused = do(game, "rest", "vatan", dice={"nothing": [1]})
    assert paused.unused_dice == {"nothing": (1,)}
    paused = do(game, "new-day", dice={"powers": [9]})
    assert (paused.pending.rolls[0].name, paused.rolls[0].source) == ("powers", "ledger")
    assert do(game, "answer", dice=[4]).rolls[0] == paused.rolls[0]


def test_no_preview_refusal_or_odds_query_draws(game, draws):
    add(game, hp=20)
    dodge = do(game, "defend", "vatan", damage="d6", dice=[12]).entry
    hurt(game, 1)
    do(game, "amend", entry=dodge, set={"dr": 14}, later="replay", preview=True)
    do(game, "rest", "vatan", before=dodge, later="keep", preview=True)
    refused(game, "affects-later", "amend", entry=dodge, set={"dr": 14})
    refused(game, "invalid", "defend", "vatan", damage="d0")
    refused(game, "invalid", "test", "vatan", ability="strength", preview=True)
    refused(game, "conflict", "test", "vatan", ability="strength", expect=1)
    game.odds({"action": "test", "character": "vatan", "ability": "strength"})
    assert draws == []


def test_a_rule_that_refuses_after_a_draw_is_recorded_all_the_same(game, monkeypatch):
    def careless(scene, action, command):
        scene.roll("test", "d20")
        raise Refused("unavailable", "Too late.")

    monkeypatch.setattr(referee, "perform", careless)
    outcome = do(game, "roll", expression="d20")
    assert (outcome.result, len(outcome.rolls), outcome.events, game.head) == ("void", 1, (), 2)


def test_a_refusal_in_a_batch_takes_back_nothing(stored_game):
    add(stored_game)
    blow = {"action": "take-damage", "character": "vatan", "amount": 2, "key": "k"}
    results = stored_game.do_all([blow, {"action": "bite"}, blow, {**blow, "key": "l"}, {"action": "undo"}])
    assert [getattr(each, "entry", "refused") for each in results] == [3, "refused", 3, 4, 5]
    assert (hp(stored_game), stored_game.verify().valid) == (8, True)


def test_a_newcomers_dice_are_not_given_to_a_namesake(game):
    add(game, "Moss", id="old-moss")
    made = do(game, "create-character", name="Moss", dice={"moss.strength": [6, 6, 6], "class": [6]})
    assert (made.character, made.unused_dice, game.sheet("moss").abilities["strength"]) == ("moss", {}, 3)
