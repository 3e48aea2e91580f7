"""What befalls one piece of a stack leaves the other pieces as they were."""

import pytest

from support.playing import Table


def carrying(item, quantity, *more):
    return Table().add("Urm", hp=30, silver=99, items=[{"item": item, "quantity": quantity}, *more])


def entries(table, *fields):
    return [tuple(getattr(line, field) for field in ("quantity", *fields)) for line in table["urm"].inventory]


def test_a_fumble_breaks_one_knife_and_the_next_is_at_hand():
    table = carrying("knife", 3)
    assert table.do("attack", "urm", [1]).text.endswith("a fumble. Urm breaks the Knife.")
    assert entries(table, "broken") == [(1, True), (2, False)]
    assert table.do("attack", "urm", [15, 2]).result == "success"
    table.game.do({"action": "rewind", "to": 2})
    assert entries(table, "broken") == [(3, False)]
    assert table.game.verify().valid


def test_a_fumbled_bomb_leaves_the_others_whole():
    table = carrying("bomb", 3)
    table.do("attack", "urm", [1])
    assert entries(table, "broken", "equipped") == [(2, False, True)]


def test_one_shield_is_sacrificed():
    table = carrying("shield", 2)
    table.do("take-damage", "urm", amount=5, answers={"shield": "sacrifice"})
    assert entries(table, "broken") == [(1, True), (1, False)]


def test_only_the_suit_that_is_worn_loses_a_tier():
    table = carrying("armor.light", 2)
    table.do("defend", "urm", [1, 1], damage=1)
    assert entries(table, "tiers_lost", "equipped") == [(1, 1, True), (1, 0, False)]


def test_one_price_mends_one_piece():
    table = Table().add("Urm", silver=99, items=[{"item": "knife", "quantity": 3, "broken": True}])
    table.do("repair", "urm", silver=5)
    assert entries(table, "broken") == [(1, False), (2, True)]


def test_each_piece_has_its_own_charges():
    table = carrying("lard", 2)
    table.do("use", "urm", item="lard", quantity=5)
    table.do("use", "urm", item="lard")
    assert entries(table, "uses") == [(1, 0), (1, 4)]


def test_oil_fills_one_lamp_with_as_many_flasks_as_are_used():
    table = carrying("lantern", 2, {"item": "lantern-oil", "quantity": 3, "hours": 2})
    before = [copy.fuel for copy in table.game.reader().world().character("urm").inventory]
    table.do("use", "urm", item="lantern-oil", quantity=2)
    after = [(copy.quantity, copy.fuel) for copy in table.game.reader().world().character("urm").inventory]
    assert after == [(1, before[0] + 4 * 3600), (1, before[1]), (1, before[0])]


@pytest.mark.parametrize("weapon", [None, "bomb"])
def test_a_weapon_that_is_used_up_cannot_attack(weapon):
    table = carrying("bomb", 1)
    table.do("use", "urm", item="bomb")
    table.refuses("unavailable", "attack", "urm", weapon=weapon)


@pytest.mark.parametrize(
    "idle", [{"item": "torch", "omen": True}, {"item": "torch", "dr": 5}, {"item": "lantern", "quantity": 2}]
)
def test_use_refuses_a_parameter_that_would_do_nothing(idle):
    carrying("lantern", 2, "torch").refuses("invalid", "use", "urm", **idle)


def test_undoing_the_fumble_leaves_later_attacks_with_the_rest_standing():
    table = carrying("knife", 3).foe()
    fumbles = [table.do("attack", "urm", [1]).entry for _ in range(2)]
    table.do("attack", "urm", [15, 3], target="ogre")
    table.game.undo(fumbles[1])
    assert (entries(table, "broken"), table.hp("ogre")) == ([(1, True), (2, False)], 27)
    table.game.undo(fumbles[0])
    assert (entries(table, "broken"), table.hp("ogre")) == ([(3, False)], 27)


@pytest.mark.parametrize(("bought", "left"), [(0, []), (1, [(1, True)]), (5, [(1, True), (4, False)])])
def test_a_kept_fumble_parts_the_stack_that_is_there_now(bought, left):
    table = Table().add("Urm")
    gain = table.do("gain", "urm", item="knife", quantity=3).entry
    table.do("equip", "urm", item="knife")
    fumble = table.do("attack", "urm", [1]).entry
    table.game.undo(gain, later="keep")
    if bought:
        table.game.do({"action": "redo"})
        table.game.do({"action": "amend", "entry": gain, "set": {"quantity": bought}, "later": "keep"})
    assert entries(table, "broken") == left
    assert " gains " not in table.game.log(after=fumble - 1, limit=1)[0].text


def test_a_kept_fumble_with_a_lone_knife_breaks_one_of_what_is_now_a_stack():
    table = Table().add("Urm")
    gain = table.do("gain", "urm", item="knife").entry
    drawn = table.do("equip", "urm", item="knife").entry
    fumble = table.do("attack", "urm", [1]).entry
    table.game.undo(drawn, later="keep")
    table.game.do({"action": "amend", "entry": gain, "set": {"quantity": 3}, "later": "keep"})
    assert table.game.log(after=fumble - 1, limit=1)[0].kept
    assert (entries(table, "broken"), table.game.verify().valid) == ([(1, True), (2, False)], True)
