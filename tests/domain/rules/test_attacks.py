from support.playing import Table, types


def test_melee_adds_strength_and_a_shot_presence_and_spends_ammunition_hit_or_miss():
    arrows = [{"item": "arrows", "quantity": 0}, {"item": "arrows", "quantity": 2}]
    table = Table().add("Urm", abilities={"strength": 1, "presence": 3}, items=["sword", "bow", *arrows])
    assert table.do("attack", "urm", [5], weapon="sword").test.total == 6
    assert table.do("attack", "urm", [5], weapon="bow").test.total == 8
    assert table.items("urm")[2:] == [("arrows", 0), ("arrows", 1)]
    table.refuses("ambiguous", "attack", "urm")


def test_a_fumble_breaks_the_weapon_which_leaves_bare_hands():
    table = Table().add("Urm", items=["sword"])
    assert types(table.do("attack", "urm", [1])) == ["WeaponBroken"]
    assert "unarmed" in table.refuses("unavailable", "attack", "urm").hint
    assert table.do("attack", "urm", [12, 2], weapon="unarmed").data["damage"] == 2
    assert types(table.do("attack", "urm", [1], weapon="unarmed")) == []


def test_a_thrown_bomb_is_gone():
    table = Table().add("Urm", items=["bomb"])
    assert table.do("attack", "urm", [12, 9]).data["damage"] == 9
    assert table.items("urm") == []


def test_crits_step_a_creatures_armor_down_after_it_soaks():
    table = Table().add("Urm", items=["sword"]).foe(armor="d6")
    for die, soak in (("d4", 6), ("d2", 4), (None, 2)):
        table.do("attack", "urm", [20, 3, soak], target="ogre")
        assert table["ogre"].armor.die == die
    assert table.hp("ogre") == 30 - 0 - 2 - 4


def test_a_creature_dies_at_zero_and_its_dr_comes_from_its_stat_line():
    table = Table().add("Urm", items=["flail"])
    table.do("add-creature", creature="goblin")
    assert table.do("defend", "urm", [13, 3], attacker="goblin").test.dr == 14
    assert table.do("attack", "urm", [14, 8, 2], target="goblin").test.dr == 14
    assert (table.hp("urm"), table["goblin"].status, table["goblin"].follow_ups) == (7, "dead", ())
    table.refuses("dead", "attack", "urm", target="goblin")


def test_a_creature_with_several_attacks_has_a_die_pick_one_out_of_the_players_sight():
    table = Table().add("Urm", hp=20)
    table.do("add-creature", creature="berserker")
    outcome = table.do("defend", "urm", [2, 4, 10], attacker="berserker")
    assert [(roll.expression, roll.hidden) for roll in outcome.rolls] == [
        ("d20", False),
        ("d4", True),
        ("d10", True),
    ]
    table.refuses("unavailable", "defend", "berserker", damage="d4")


def test_a_defense_crit_reports_a_free_attack():
    assert Table().add("Urm").do("defend", "urm", [20], damage="d6").data == {"free_attack": True}


def test_a_fumble_costs_a_tier_even_when_the_ward_stops_everything():
    table = Table().add("Urm", pools={"omens": 1}, items=["armor.light"])
    outcome = table.do("defend", "urm", [1, 2, 5], damage="d6", answers={"ward": "reduce"})
    assert (outcome.data["damage"], types(outcome)) == (0, ["OmenSpent", "ArmorTierLost"])


def test_one_attack_can_take_three_omens():
    table = Table().add("Urm", pools={"omens": 3}, items=["flail"])
    outcome = table.do("attack", "urm", [7, 8], omen=True, answers={"fate": "reroll", "maximum": "omen"})
    assert (outcome.data["damage"], table.pool("urm")) == (8, (0, 3))


def test_a_magic_weapon_helps_only_its_own_attacks():
    edge = [{"to": "roll", "rolls": "attack", "value": 2}, {"to": "damage", "value": "d4"}]
    table = Table().add("Urm", items=["knife", {"name": "Grief", "like": "sword", "modifiers": edge}])
    assert table.do("attack", "urm", [10, 6, 3], weapon="grief").data["damage"] == 9
    assert table.do("attack", "urm", [10], weapon="knife").result == "failure"
    assert table.do("attack", "urm", [12, 1], weapon="knife").data["damage"] == 1


def test_a_charge_pays_for_an_items_one_off_bonus():
    flare = {"to": "damage", "value": 5, "opt_in": "flare", "once": True}
    table = Table().add("Urm", items=[{"name": "Ember", "damage": "d4", "uses": 1, "modifiers": [flare]}])
    assert table.do("attack", "urm", [12, 1], with_=["flare"]).data["damage"] == 6
    table.refuses("unavailable", "attack", "urm", with_=["flare"])
