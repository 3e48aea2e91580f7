"""Every class feature and companion of the core pack."""

import pytest

from support.playing import Table, modifiers, types

HERMIT, DESERTER, SCUM = "esoteric-hermit", "fanged-deserter", "gutterborn-scum"
PRIEST, ROYALTY = "heretical-priest", "wretched-royalty"


def having(of_class: str, *features: str, **sheet) -> Table:
    return Table().add("Ash", of_class, *features, **sheet).add("Ally").foe()


@pytest.mark.parametrize(
    ("of_class", "feature", "action", "ability", "dr"),
    [
        (HERMIT, "master-of-fate", "find-the-way", "presence", 8),
        (SCUM, "filthy-fingersmith", "fingersmith", "agility", 6),
        (PRIEST, "list-of-sins", "read-sins", "presence", 10),
        (PRIEST, "stones-of-thel-emas", "cast-stones", "presence", 10),
    ],
)
def test_a_features_test_has_its_own_base_dr(of_class, feature, action, ability, dr):
    table = having(of_class, feature)
    test = table.do(action, "ash", [dr]).test
    assert (test.ability, test.dr, test.result) == (ability, dr, "success")
    table.refuses("unavailable", action, "ally")


@pytest.mark.parametrize(
    ("of_class", "feature", "words"),
    [(DESERTER, "crumpled-monster-mask", "morale"), (SCUM, "excretal-stealth", "DR 16")],
)
def test_features_left_to_the_gm_say_so_on_the_sheet(of_class, feature, words):
    assert words in having(of_class, feature)["ash"].feature_details[0].notes


def test_boiling_blood_once_a_day():
    table = having(HERMIT, "book-of-boiling-blood")
    data = table.do("boiling-blood", "ash", [2, 5]).data
    assert (data["slayers"], data["hostile"], data["enemy_dr"]) == (2, True, 12)
    table.refuses("unavailable", "boiling-blood", "ash")
    table.play("new-day")
    assert table.do("boiling-blood", "ash", [1, 4]).data["hostile"] is False


def test_two_clarities_add_up_and_outlast_a_reroll():
    table = having(HERMIT, "speaker-of-truths", pools={"omens": 1})
    table.do("speak-truth", "ash")
    table.do("speak-truth", "ash")
    outcome = table.do("test", "ash", [3, 4], ability="agility", answers={"fate": "reroll"})
    assert (outcome.test.total, table.effects("ash"), table.can("ash", "speak-truth")) == (12, [], False)


def test_summoned_scrolls_last_for_one_use_or_until_dawn():
    table = having(HERMIT, "initiate-of-the-invisible-college", powers=1)
    table.do("invisible-college", "ash", [2, 3, 9, 10])
    assert table.items("ash") == [("death", 1), ("foul-psychopomp", 1)]
    table.do("use-power", "ash", [2, 1], scroll="death")
    assert table.items("ash") == [("foul-psychopomp", 1)]
    table.play("new-day")
    table.do("invisible-college", "ash", [1, 2, 4])
    assert table.items("ash") == [("aegis-of-sorrow", 1)]


def test_the_bard_adds_a_d4_to_reactions():
    table = having(HERMIT, "bard-of-the-undying")
    outcome = table.do("reaction", None, [4, 4, 3])
    assert (outcome.data["total"], outcome.result) == (11, "helpful")
    assert table.do("reaction", None, [4, 4], unaided=True).result == "indifferent"


def test_the_crucifix_adds_presence_to_enemies_morale_rolls():
    table = having(PRIEST, "crucifix", abilities={"presence": 2}).foe("Imp", morale=7)
    outcome = table.do("morale", "imp", [3, 3, 4])
    assert (outcome.data["total"], outcome.result) == (8, "surrenders")


def test_the_bite_doubles_on_a_crit_and_exposes_hit_or_miss():
    table = having(DESERTER, pools={"omens": 1}).foe("Knight", armor="d4")
    outcome = table.do("bite", "ash", [20, 5, 3, 4], target="knight")
    assert (outcome.test.dr, outcome.choices, "exposed" in outcome.data) == (10, (), False)
    assert (table.hp("knight"), table["knight"].armor.die) == (24, "d4")
    assert table.do("bite", "ash", [1, 2]).data["exposed"] is True


def test_the_scimitars_sepsis_kills_in_ten_minutes():
    table = having(DESERTER, "brown-scimitar", items=["brown-scimitar"])
    outcome = table.do("attack", "ash", [10, 2, 1], target="ogre")
    assert (outcome.data["sepsis"], table["ash"].dr["defense"]) == (True, 10)
    table.do("advance", minutes=9)
    assert table.hp("ogre") == 28
    table.do("advance", minutes=1)
    assert table["ogre"].cause_of_death == "Sepsis"


def test_wizard_teeth_buy_maximum_damage_and_old_charges_are_lost():
    table = having(DESERTER, "wizard-teeth", items=["flail"])
    table.do("rattle-teeth", "ash", [6, 6, 6, 5])
    assert table.do("attack", "ash", [12], answers={"maximum": "tooth"}).data["damage"] == 8
    assert table["ash"].counters["teeth"].current == 2
    table.do("rattle-teeth", "ash", [1, 2, 3, 4])
    assert table.do("attack", "ash", [12, 1]).choices == ()


@pytest.mark.parametrize(
    ("weapon", "dice", "ability", "dr", "data"),
    [
        ("old-sigurds-sling", [12, 3, 4], "presence", 12, {"damage": 7}),
        ("shoe-of-deaths-horse", [10, 3, 1], "presence", 10, {"damage": 3, "skull_smashed": True}),
        ("shepherds-crook", [12, 1, 4], "strength", 12, {"damage": 5}),
        ("blade-of-your-ancestors", [10, 6], "strength", 10, {"damage": 7}),
    ],
)
def test_feature_weapons(weapon, dice, ability, dr, data):
    outcome = Table().add("Ash", items=[weapon]).do("attack", "ash", dice)
    assert (outcome.test.ability, outcome.test.dr) == (ability, dr)
    assert {key: value for key, value in outcome.data.items() if key != "weapon"} == data


def test_the_dagger_kills_on_a_rolled_one_through_any_armor():
    table = having(ROYALTY, "snake-skin-gift", pools={"omens": 1}, items=["snake-skin-dagger"]).foe(
        "Knight", armor="d6"
    )
    table.do("attack", "ash", [12, 6], target="knight", answers={"maximum": "omen"})
    assert table["knight"].status == "alive"
    table.do("attack", "ash", [20, 1, 6], target="knight")
    assert table.hp("knight") == -1


def test_the_jab_adds_three_and_ignores_the_weapons_own_tricks():
    table = having(SCUM, "cowards-jab", pools={"omens": 1}, items=["brown-scimitar", "bow", "staff"])
    outcome = table.do("cowards-jab", "ash", [20, 2])
    assert (outcome.test.dr, outcome.data["damage"]) == (8, 10)
    assert table.do("cowards-jab", "ash", [8], answers={"maximum": "omen"}).data["damage"] == 9
    assert types(table.do("cowards-jab", "ash", [1])) == []
    table.refuses("unavailable", "cowards-jab", "ash", weapon="staff")


def test_a_gob_blinds_and_tests_the_witnesses():
    table = having(SCUM, "abominable-gob-lobber").foe("Imp")
    outcome = table.do("gob-lob", "ash", [6, 3, 10, 11], target="ogre", allies=["ally"], enemies=["imp"])
    results = [(test.character, test.dr, test.result) for test in outcome.tests]
    assert results == [("ash", 6, "success"), ("ally", 10, "success"), ("imp", 12, "failure")]
    assert table.effects("ogre") == [("blind", 3, "rounds")]


def test_a_fight_has_d2_gobs():
    table = having(SCUM, "abominable-gob-lobber")
    table.do("start-combat", order=["ash", "ogre"])
    table.do("gob-lob", "ash", [2, 2])
    table.do("gob-lob", "ash", [2])
    table.refuses("unavailable", "gob-lob", "ash")
    table.do("end-combat")
    assert table.can("ash", "gob-lob")


def test_escaping_fate_rolls_a_d2_for_each_omen_spent():
    table = having(SCUM, "escaping-fate", pools={"omens": 2})
    table.refuses("unavailable", "escape-fate", "ash")
    table.do("test", "ash", [2, 3], ability="strength", omen=True, answers={"fate": "reroll"})
    assert table["ash"].follow_ups == ("escape-fate",)
    table.do("escape-fate", "ash", [2, 1])
    assert (table.pool("ash"), table["ash"].follow_ups) == ((1, 2), ())
    table.do("test", "ash", [9], ability="strength", omen=True)
    table.do("dismiss", "ash", follow_up="escape-fate")
    assert table["ash"].follow_ups == ()


@pytest.mark.parametrize(("dice", "hp"), [([1, 4], 3), ([2], -2)])
def test_dodging_death_is_tried_once(dice, hp):
    table = having(SCUM, "dodging-death", hp=3)
    table.do("take-damage", "ash", amount=5)
    assert table["ash"].follow_ups == ("dodge-death",)
    table.do("dodge-death", "ash", dice)
    assert (table.hp("ash"), table["ash"].follow_ups, table.can("ash", "dodge-death")) == (hp, (), False)


def test_dodging_death_in_a_fight_takes_ten_rounds():
    table = having(SCUM, "dodging-death")
    table.do("start-combat", order=["ash", "ogre"])
    table.do("take-damage", "ash", amount=11)
    table.do("dodge-death", "ash", [1, 2])
    table.turns(19)
    assert (table.hp("ash"), table["ash"].follow_ups) == (0, ())
    table.turns(1)
    assert table.hp("ash") == 2


def test_the_mitre_lowers_the_defense_dr():
    assert having(PRIEST, "stolen-mitre").do("defend", "ash", [10], damage="d4").result == "success"


def test_a_revealed_sinner_is_easier_to_defend_against():
    table = having(PRIEST, "list-of-sins")
    assert modifiers(table.do("defend", "ash", [10], damage="d4", with_=["sinner"])) == [
        ("roll", 2, "List of Sins")
    ]
    table.refuses("unavailable", "test", "ash", ability="agility", with_=["sinner"])


def test_the_bible_gives_the_party_quick_rests_until_dawn_or_haunts():
    table = having(PRIEST, "blasphemous-nechrubel-bible")
    table.do("take-damage", "ally", amount=5)
    assert table.do("read-bible", "ash", [4]).result == "blessed"
    table.do("quick-rest", "ally", [3])
    assert (table.hp("ally"), table.effects("ogre"), table.can("ash", "read-bible")) == (8, [], False)
    table.play("new-day")
    table.refuses("unavailable", "quick-rest", "ally")
    outcome = table.do("read-bible", "ash", [5, 3])
    assert (outcome.result, outcome.data["hallucinations"]) == ("haunted", 3)


def test_the_stones_answer_until_a_failure():
    table = having(PRIEST, "stones-of-thel-emas")
    for face in (10, 15, 9):
        table.do("cast-stones", "ash", [face])
    table.refuses("unavailable", "cast-stones", "ash")
    table.play("new-day")
    assert table.can("ash", "cast-stones")


def test_the_horn_makes_the_next_test_outside_combat_succeed():
    table = having(ROYALTY, "horn-of-the-schleswig-lords")
    table.do("blow-horn", "ash", [12], target="ally")
    assert table.do("defend", "ally", [2, 1], damage="d4").result == "failure"
    assert table.do("test", "ally", [1], ability="toughness").result == "success"
    assert table.effects("ally") == []


def test_a_failed_blow_uses_up_the_horn_for_the_day():
    table = having(ROYALTY, "horn-of-the-schleswig-lords")
    table.do("blow-horn", "ash", [11])
    assert (table.effects("ash"), table.can("ash", "blow-horn")) == ([], False)


def test_a_brew_is_split_as_asked_and_an_empty_share_is_no_entry():
    table = having("occult-herbmaster")
    table.do("brew", "ash", [8, 6, 4], answers={"split": 0})
    assert table.items("ash") == [("fernors-philtre", 4)]


@pytest.mark.parametrize(
    ("of_class", "feature", "hp", "die", "defense"),
    [(DESERTER, "ancient-gore-hound", 10, "d6", 12), (HERMIT, "hawk-as-weapon", 8, "d4", 10)],
)
def test_fighting_companions(of_class, feature, hp, die, defense):
    table = having(of_class, feature).foe("Knight", armor="d4")
    assert table["ash"].follow_ups == ("create-companion",)
    table.do("create-companion", "ash", name="Pet")
    assert (table["ash"].follow_ups, table.hp("pet"), table["pet"].dr["defense"]) == ((), hp, defense)
    outcome = table.do("companion-attack", "pet", [20, 4, 1], target="knight")
    assert (outcome.test.dr, outcome.rolls[1].expression) == (10, die)
    assert (table.hp("knight"), table["knight"].armor.die) == (23, "d2")
    table.refuses("unavailable", "get-better", "pet")
    assert "pet" not in {roll.character for roll in table.play("new-day").rolls}


def test_poltroon_capers_for_two_rounds_and_never_counts_twice():
    table = having(ROYALTY, "poltroon").add("Absent")
    table.do("create-companion", "ash")
    table.do("start-combat", order=["ash", "ally", "ogre"])

    def bonus(character, **parameters):
        return table.do("defend", character, [15], damage="d4", **parameters).test.total - 15

    assert [bonus("ash"), bonus("ash", with_=["poltroon"]), bonus("ally"), bonus("absent")] == [2, 2, 2, 0]
    assert table.do("test", "ogre", [15], ability="agility").test.total == 15
    table.turns(5)
    assert bonus("ally") == 2
    table.turns(1)
    assert bonus("ally") == 0


def test_poltroon_without_a_sheet_is_opted_in_to_and_a_fallen_one_is_no_help():
    table = having(ROYALTY, "poltroon")
    assert table.do("defend", "ally", [10], damage="d4", with_=["poltroon"]).result == "success"
    table.do("create-companion", "ash")
    table.do("take-damage", "poltroon", amount=1)
    table.do("start-combat", order=["ash", "poltroon"])
    assert table.do("defend", "ash", [15], damage="d4").test.total == 15
    table.refuses("unavailable", "defend", "ash", damage="d4", with_=["poltroon"])


def test_barbarister_helps_while_he_stands():
    table = having(ROYALTY, "barbarister")
    table.do("create-companion", "ash", companion="barbarister")
    assert table.do("test", "ash", [10], ability="presence", with_=["barbarister"]).test.dr == 10
    table.do("take-damage", "barbarister", amount=1)
    table.refuses("unavailable", "test", "ash", ability="presence", with_=["barbarister"])


def test_eurekia_deals_its_damage_even_as_its_curse_falls():
    table = having(ROYALTY, "hamfund", items=["eurekia"])
    table.do("create-companion", "ash")
    table.do("attack", "ash", [12, 3, 4, 2], target="ogre")
    assert table.hp("hamfund") == 1
    table.do("attack", "ash", [12, 1, 1, 1], target="ogre")
    assert (table.hp("ogre"), table.hp("hamfund"), table.items("ash")) == (21, -1, [])


def test_eurekia_is_drawn_once_a_fight():
    table = having(ROYALTY, "hamfund", items=[{"item": "eurekia", "equipped": False}])
    for _ in range(2):
        table.do("start-combat", order=["ash"])
        table.do("equip", "ash", item="eurekia")
        table.do("unequip", "ash", item="eurekia")
        table.refuses("unavailable", "equip", "ash", item="eurekia")
        table.do("end-combat")


def test_drawing_eurekia_before_a_fight_is_not_that_fights_drawing():
    table = having(ROYALTY, "hamfund", items=["eurekia"])
    table.do("start-combat", order=["ash"])
    for action in ("unequip", "equip", "unequip"):
        table.do(action, "ash", item="eurekia")
    table.refuses("unavailable", "equip", "ash", item="eurekia")


def test_a_companions_luck_and_powers_stay_at_0():
    table = having(ROYALTY, "hamfund")
    table.do("create-companion", "ash")
    table.play("new-day")
    assert (table.pool("hamfund"), table["hamfund"].powers.max) == ((0, 0), 0)


def test_a_paused_squire_holds_up_the_cursed_sword_before_any_die():
    table = having(ROYALTY, "hamfund", items=["eurekia"])
    table.do("create-companion", "ash")
    table.play("test", "hamfund", ability="agility", ask=["dice"])
    table.refuses("pending", "attack", "ash")


def test_taking_an_existing_sheet_as_a_companion_verifies():
    table = Table().add("Ash").foe("Porter")
    table.do("create-companion", "ash", companion="porter")
    assert table.game.verify().valid
