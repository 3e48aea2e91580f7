"""Every scroll and decoction of the core pack."""

import pytest

from support.playing import Table


def reader(scroll: str, *packs, **sheet) -> Table:
    sheet = {"powers": 3, **sheet, "items": [scroll, *sheet.get("items", [])]}
    return (
        Table(*packs)
        .add("Urm", **sheet)
        .add("Ally", hp={"current": 5, "max": 20})
        .foe()
        .foe("Imp", armor="d2")
    )


@pytest.mark.parametrize(
    ("scroll", "dice", "expressions"),
    [
        ("palms-open-the-southern-gate", [2, 5, 1], ["d2", "d8"]),
        ("nine-violet-signs-unknot-the-storm", [2, 5, 1], ["d2", "d6"]),
        ("roskoes-consuming-glare", [2, 5, 1], ["d4", "d8"]),
    ],
)
def test_one_amount_hits_every_target_within_the_rolled_count(scroll, dice, expressions):
    table = reader(scroll)
    outcome = table.do("use-power", "urm", [20, *dice], targets=["ogre", "imp", "ally"])
    assert [roll.expression for roll in outcome.rolls[1:3]] == expressions
    assert [table.hp(id) for id in ("ogre", "imp", "ally")] == [25, 26, 5]
    assert (outcome.data["amount"], outcome.data["left_out"], table["urm"].powers.current) == (5, ["ally"], 2)


def test_death_is_shared_with_the_remainder_to_the_first_and_can_be_direct():
    table = reader("death")
    table.do("use-power", "urm", [12, 1, 2, 3, 5], targets=["imp", "ogre"], direct=True)
    assert (table.hp("imp"), table.hp("ogre")) == (24, 25)


@pytest.mark.parametrize(
    ("scroll", "dice", "effect"),
    [
        ("tongue-of-eris", [], ("confused", 10, "minutes")),
        ("te-le-kin-esis", [7, 4], ("telekinesis", 4, "minutes")),
        ("lucy-fires-levitation", [9], ("levitating", 11, "rounds")),
        ("metzhuotl-blind-your-eye", [6], ("unseen", 6, "rounds")),
        ("bestial-speech", [19], ("bestial-speech", 19, "minutes")),
        ("false-dawn-nights-chariot", [10, 10, 3], ("false-dawn", 23, "minutes")),
        ("hermetic-step", [10, 3], ("hermetic-step", 13, "minutes")),
    ],
)
def test_a_scrolls_duration_runs_on_the_clock(scroll, dice, effect):
    table = reader(scroll, abilities={"presence": 2})
    assert table.do("use-power", "urm", [12, *dice]).data["duration"] == effect[1]
    assert table.effects("urm") == []
    table.do("use-power", "urm", [12, *dice], targets=["ally"])
    assert table.effects("ally") == [effect]
    table.do("advance", **{effect[2]: effect[1] - 1})
    assert table.effects("ally") == [(effect[0], 1, effect[2])]
    table.do("advance", **{effect[2]: 1})
    assert table.effects("ally") == []


@pytest.mark.parametrize(
    ("scroll", "dice", "data"),
    [
        ("te-le-kin-esis", [7, 4], {"amount": 7, "feet": 70}),
        ("foul-psychopomp", [3, 4], {"amount": 3, "summoned": "zombies"}),
        ("whispers-pass-the-gate", [], {"questions": 3}),
        ("unmet-fate", [], {"days_dead": 7}),
        ("enochian-syntax", [], {"commands": 1}),
    ],
)
def test_scrolls_that_only_report(scroll, dice, data):
    assert data.items() <= reader(scroll).do("use-power", "urm", [12, *dice]).data.items()


def test_only_scrolls_for_the_dead_may_name_them():
    table = reader("unmet-fate", items=["death"])
    table.do("take-damage", "ally", amount=9)
    table.refuses("dead", "use-power", "urm", scroll="death", targets=["ally"])
    table.do("use-power", "urm", [12], scroll="unmet-fate", targets=["ally"])
    assert table["ally"].status == "dead"


def test_the_daemon_deals_a_d4_in_each_of_its_rounds():
    table = reader("daemon-of-capillaries")
    table.do("start-combat", order=["urm", "imp"])
    table.do("use-power", "urm", [12, 4, 3], targets=["imp"], direct=True)
    table.do("turn-boundary", None, [2], round=True)
    table.do("end-combat")
    table.do("advance", None, [1], minutes=5)
    assert (table.hp("imp"), table.effects("imp")) == (23, [])


def test_the_eyelid_puts_to_sleep_those_who_fail():
    table = reader("eyelid-blinds-the-mind")
    outcome = table.do("use-power", "urm", [12, 5, 14, 13], targets=["ogre", "ally"])
    assert (outcome.rolls[1].expression, table.effects("ogre"), table.effects("ally")) == (
        "d5",
        [],
        [("asleep", 1, "hours")],
    )
    table.refuses("unavailable", "rest", "ally")


def test_grace_of_a_dead_saint_heals_each_target():
    table = reader("grace-of-a-dead-saint", hp={"current": 1, "max": 5})
    table.do("use-power", "urm", [12, 2, 9], targets=["urm", "ally"])
    assert (table.hp("urm"), table.hp("ally")) == (5, 14)


def test_grace_for_a_sinner_waits_for_the_roll_that_its_holder_names():
    table = reader("grace-for-a-sinner", items=["sword"])
    table.do("use-power", "urm", [12, 5], targets=["urm"])
    assert table.do("attack", "urm", [7]).result == "failure"
    assert table.do("test", "urm", [7], ability="strength", grace="test").result == "success"
    table.refuses("unavailable", "attack", "urm", grace="damage")
    table.do("use-power", "urm", [12, 3], targets=["urm"])
    assert table.do("attack", "urm", [20, 4], grace="damage").data["damage"] == 14
    assert table.effects("urm") == []


def test_aegis_goes_first_and_lasts_ten_rounds():
    table = reader("aegis-of-sorrow")
    table.do("use-power", "urm", [12, 3, 4], targets=["ally"])
    table.do("take-damage", "ally", amount=5)
    assert (table.hp("ally"), table["ally"].hp.temporary, table.effects("ally")) == (
        5,
        2,
        [("aegis", 10, "rounds")],
    )
    table.do("take-damage", "ally", amount=3, direct=True)
    assert (table.hp("ally"), table.effects("ally")) == (4, [])


def test_two_invisibilities_count_once_and_end_on_damage_that_armor_stops():
    table = reader("metzhuotl-blind-your-eye", items=["armor.light"])
    for _ in range(2):
        table.do("use-power", "urm", [12, 6], targets=["urm"])
    assert table.do("defend", "urm", [5, 1, 2], damage="d4").test.total == 11
    assert (table.hp("urm"), table.effects("urm")) == (10, [])


def test_a_fumbled_power_reports_the_catastrophe_and_doubles_nothing():
    table = reader("death")
    [lookup] = table.do("use-power", "urm", [1, 2, 19, 3]).data["lookups"]
    assert (lookup["number"], lookup["then"], table.hp("urm")) == (19, 3, 8)
    assert table.effects("urm") == [("dizzy", 1, "hours")]


@pytest.mark.parametrize(
    ("sheet", "allowed"),
    [
        ({"items": ["armor.light", "staff"]}, True),
        ({"items": [{"item": "armor.medium", "tiers_lost": 2}]}, False),
        ({"items": ["armor.medium"], "class": "heretical-priest"}, True),
        ({"items": ["armor.heavy"], "class": "heretical-priest"}, False),
        ({"items": [{"item": "zweihander", "broken": True}]}, False),
        ({"items": [{"item": "zweihander", "equipped": False}]}, True),
        ({"class": "fanged-deserter"}, False),
        ({"powers": 0}, False),
    ],
)
def test_what_blocks_powers(sheet, allowed):
    table = reader("enochian-syntax", **sheet)
    assert table.can("urm", "use-power") == allowed
    if allowed:
        table.do("use-power", "urm", [12])
    else:
        table.refuses("unavailable", "use-power", "urm")


@pytest.mark.parametrize(
    ("decoction", "dice", "hp", "effects", "infected"),
    [
        ("red-poison", [4, 11], 1, [], True),
        ("red-poison", [10, 12], 5, [], True),
        ("black-poison", [3, 13], 2, [("blind", 1, "hours")], True),
        ("black-poison", [6, 14], 5, [], True),
        ("ezumiels-vapor", [3, 13], 5, [("hallucinating", 3, "hours")], True),
        ("southern-frog-stew", [2, 13], 5, [("vomiting", 2, "hours")], True),
        ("elixir-vitalis", [6], 11, [], False),
        ("spider-owl-soup", [], 5, [("spider-owl", 30, "minutes")], True),
        ("fernors-philtre", [4], 5, [("philtre", 4, "hours")], False),
        ("hyphos-enervating-snuff", [], 5, [("berserk", None, "fight")], True),
    ],
)
def test_decoctions(decoction, dice, hp, effects, infected):
    table = Table().add("Moss", items=[decoction])
    table.add("Ally", hp={"current": 5, "max": 20}, conditions={"infected": True}, items=["armor.light"])
    table.do("use-decoction", "moss", dice, target="ally")
    assert (table.hp("ally"), table.effects("ally"), table["ally"].conditions.infected) == (
        hp,
        effects,
        infected,
    )
    assert table.items("moss") == []


def test_the_drinker_spends_their_own_omen():
    table = Table().add("Moss", items=[{"item": "red-poison", "quantity": 2}]).add("Ally", pools={"omens": 1})
    assert table.do("use-decoction", "moss", [9, 8], target="ally", omen=True).result == "success"
    assert (table.pool("ally"), table.items("moss")) == ((0, 1), [("red-poison", 1)])


def test_the_philtre_wears_off_and_berserk_lasts_through_the_next_fight():
    table = Table().add("Moss", items=["fernors-philtre", "hyphos-enervating-snuff"])
    table.do("use-decoction", "moss", [1], decoction="philtre")
    table.do("use-decoction", "moss")
    assert (table["moss"].dr["presence"], table["moss"].dr["defense"]) == (10, 14)
    table.do("advance", hours=1)
    table.do("start-combat", order=["moss"])
    assert (table["moss"].dr["presence"], table["moss"].dr["defense"]) == (12, 14)
    table.do("end-combat")
    assert table["moss"].dr["defense"] == 12


def test_a_lantern_burns_only_while_lit_and_takes_more_oil():
    table = Table().add("Urm", items=[{"item": "lantern", "hours": 2}, "lantern-oil"])
    table.do("use", "urm", item="lantern")
    table.do("advance", minutes=90)
    table.do("use", "urm", item="lantern")
    table.do("advance", hours=5)
    table.do("use", "urm", item="lantern")
    table.do("advance", minutes=29)
    assert table["urm"].inventory[0].lit
    table.do("advance", minutes=1)
    table.refuses("unavailable", "use", "urm", item="lantern")
    table.do("use", "urm", item="oil")
    assert [(line.hours, line.lit) for line in table["urm"].inventory] == [(6, False)]


def test_use_spends_charges_and_supplies_but_not_tools():
    table = Table().add("Urm", items=[{"name": "Wand", "uses": 2}, {"item": "torch", "quantity": 2}, "rope"])
    table.do("use", "urm", item="wand", quantity=2)
    table.refuses("unavailable", "use", "urm", item="wand")
    table.do("use", "urm", item="torch")
    table.do("use", "urm", item="rope")
    assert table.items("urm") == [("wand", 1), ("torch", 1), ("rope", 1)]
