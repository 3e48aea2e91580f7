"""Exact odds, against values worked out by hand and against really playing every face."""

from collections import Counter
from fractions import Fraction

import pytest

from scvmledger import Refused
from support.steps import add, do, hurt

STRENGTH = {"action": "test", "character": "vatan", "ability": "strength"}


def chances(game, command=STRENGTH, **more):
    return list(game.query({"query": "odds", "command": {**command, **more}})["odds"].values())


def refusal(game, command=STRENGTH, **more):
    with pytest.raises(Refused) as caught:
        game.odds({**command, **more})
    return caught.value


def test_heavy_armor_hinders_agility(game):
    add(game, abilities={"agility": 1}, items=["armor.heavy"])
    assert game.query({"query": "odds", "command": {**STRENGTH, "ability": "agility"}}) == {
        "ok": True,
        "odds": {"crit": "1/20", "success": "1/4", "failure": "13/20", "fumble": "1/20"},
    }


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, ["1/20", "2/5", "1/2", "1/20"]),
        ({"dr": 30}, ["1/20", "0", "9/10", "1/20"]),
        ({"omen": True}, ["1/20", "3/5", "3/10", "1/20"]),
        ({"answers": {"fate": "reroll"}}, ["31/400", "31/50", "11/40", "11/400"]),
        ({"answers": {"Vatan.Fate": "cancel"}}, ["1/20", "2/5", "11/20", "0"]),
        ({"modifiers": [{"to": "roll", "value": 2}]}, ["1/20", "1/2", "2/5", "1/20"]),
        ({"dice": [12]}, ["0", "1", "0", "0"]),
        ({"dice": [3], "answers": {"fate": "reroll"}}, ["1/20", "2/5", "1/2", "1/20"]),
        ({"ask": ["dice", "choices"]}, ["1/20", "2/5", "1/2", "1/20"]),
    ],
)
def test_what_is_brought_to_a_test_counts(game, more, expected):
    add(game, pools={"omens": 1})
    assert chances(game, **more) == expected


def test_an_omen_spent_first_cannot_also_buy_a_reroll(game):
    add(game, pools={"omens": 1})
    assert chances(game, omen=True, answers={"fate": "reroll"}) == chances(game, omen=True)


def test_the_odds_are_what_playing_every_face_gives(game):
    add(game, hp=50, abilities={"agility": -1}, items=["armor.medium"])
    luck = {"name": "Luck", "modifiers": [{"to": "roll", "value": "d4", "opt_in": "luck"}]}
    do(game, "apply", "vatan", effect=luck)
    command = {"action": "defend", "character": "vatan", "damage": "100d6", "with": ["luck"]}
    played = Counter()
    for test in range(1, 21):
        for bonus in range(1, 5):
            played[game.do({**command, "dice": [test, bonus]}).result] += Fraction(1, 80)
            game.undo()
    assert game.odds(command) == played


def test_asking_appends_nothing_and_draws_nothing(game, monkeypatch):
    add(game, pools={"omens": 1})
    monkeypatch.setattr(type(game.reader().journal), "seed", lambda *_: pytest.fail("The seed was read."))
    sheet = game.sheet("vatan")
    assert sum(game.odds({**STRENGTH, "answers": {"fate": "reroll"}}).values()) == 1
    assert (game.head, game.sheet("vatan")) == (2, sheet)


def test_a_campaign_that_rolls_at_the_table_has_odds_too(game):
    add(game)
    do(game, "configure", dice="table")
    assert chances(game) == ["1/20", "2/5", "1/2", "1/20"]


@pytest.mark.parametrize(
    "command",
    [
        {**STRENGTH, "character": "vatn"},
        {**STRENGTH, "character": "urm"},
        {**STRENGTH, "character": "grit"},
        {**STRENGTH, "omen": True},
        {**STRENGTH, "dice": [21]},
        {**STRENGTH, "with": ["sinner"]},
        {**STRENGTH, "preview": True},
        {"action": "attack", "character": "vatan"},
        {"action": "defend", "character": "vatan", "damage": "d6", "dice": [2, 7]},
        {"action": "dance"},
    ],
)
def test_what_the_command_would_refuse_is_refused_in_the_same_words(game, command):
    for name in ("Vatan", "Urm", "Grit"):
        add(game, name)
    hurt(game, 99, "urm")
    do(game, "test", "grit", ability="agility", ask=["dice"])
    with pytest.raises(Refused) as really:
        game.do(command)
    assert refusal(game, command).to_dict() == really.value.to_dict()


@pytest.mark.parametrize(
    "command",
    [
        {"action": "roll", "expression": "1000d1000"},
        {"action": "rest", "character": "vatan"},
        {"action": "undo"},
        {"action": "reveal"},
        {"action": "configure", "packs": ["by-the-book"]},
        {"action": "spend", "character": "vatan", "use": "reroll"},
    ],
)
def test_a_command_without_a_test_has_no_odds(game, command):
    add(game)
    assert refusal(game, command).message == f"`{command['action']}` makes no test here."


def test_odds_are_not_for_the_past(game):
    add(game)
    assert "explain" in refusal(game, before=2).hint


def test_too_many_dice_are_refused_unless_they_are_typed(game):
    add(game)
    do(game, "apply", "vatan", effect={"name": "Storm", "modifiers": [{"to": "roll", "value": "3d100"}]})
    assert refusal(game).code == "too-large"
    assert chances(game, dice={"bonus": [1, 1, 1]}) == ["1/20", "11/20", "7/20", "1/20"]
