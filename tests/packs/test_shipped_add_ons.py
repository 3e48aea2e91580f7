import pytest

from support.playing import Table, add_on, modifiers

FORTUNE = "fortune-and-necessity"


def tal(*packs, fortune=1, necessity=1, **sheet) -> Table:
    return Table(FORTUNE, *packs).add("Tal", pools={"fortune": fortune, "necessity": necessity}, **sheet)


@pytest.mark.parametrize(
    ("of_class", "favors", "dice"),
    [
        ("esoteric-hermit", None, ["d3", "d3"]),
        ("classless", "fortune", ["d4", "d2"]),
        ("oracle", None, ["d2", "d4"]),
        ("oracle", "balanced", ["d3", "d3"]),
    ],
)
def test_starting_dice_follow_the_leaning(of_class, favors, dice):
    table = Table(FORTUNE, add_on(classes={"oracle": {"favors": "necessity"}}, depends=[FORTUNE]))
    rolls = table.play("create-character", class_=of_class, favors=favors).rolls
    assert [roll.expression for roll in rolls if roll.name in ("fortune", "necessity", "omens")] == dice


@pytest.mark.parametrize(
    ("face", "options"),
    [
        (8, ("keep", "reroll", "lower", "succeed")),
        (7, ("keep", "reroll", "succeed")),
        (1, ("keep", "reroll", "cancel", "succeed")),
    ],
)
def test_fate_offers_only_what_would_help(face, options):
    assert tal().do("test", "tal", [face], ability="agility").choices[0].options == options


def test_fortune_lowers_the_dr_after_the_roll():
    table = tal()
    outcome = table.do("test", "tal", [8], ability="agility", answers={"fate": "lower"})
    assert (outcome.result, outcome.test.dr, modifiers(outcome)) == ("success", 8, [("dr", -4, "Fortune")])


def test_necessity_turns_a_fumble_into_a_plain_success_and_never_rerolls():
    table = tal(fortune=0, necessity=2, items=["sword"])
    outcome = table.do("attack", "tal", [1, 4], answers={"fate": "succeed"})
    assert (outcome.choices[0].options, outcome.data["damage"]) == (("keep", "succeed"), 4)
    table.refuses("unavailable", "spend", "tal", use="reroll", roll="damage")
    table.refuses("unavailable", "test", "tal", ability="agility", omen=True)


@pytest.mark.parametrize(
    ("use", "pool"), [("lucky-break", "fortune"), ("resist", "necessity"), ("intervene", "necessity")]
)
def test_some_uses_are_only_recorded(use, pool):
    table = tal()
    [event] = table.do("spend", "tal", use=use, note="The rope holds.").events
    assert (event.pool, event.use, table.pool("tal", pool)) == (pool, use, (0, 1))


def test_preventing_death_ends_the_hemorrhage_that_caused_it():
    table = tal(conditions={"hemorrhage": 1})
    table.do("advance", hours=3, answers={"death": "prevent"})
    assert (table.hp("tal"), table["tal"].conditions.hemorrhage) == (1, 0)


def test_preventing_death_works_on_the_broken_table():
    table = tal(hp=2)
    table.do("take-damage", "tal", amount=2)
    table.do("broken", "tal", [4], answers={"death": "prevent"})
    assert (table.hp("tal"), table["tal"].follow_ups) == (1, ())


def test_with_both_pools_empty_the_character_picks_one():
    table = tal(fortune=0, necessity=0)
    table.do("new-day", None, [2, 1], answers={"regain": "necessity"})
    assert (table.pool("tal", "fortune"), table.pool("tal", "necessity")) == ((0, 0), (2, 2))


def test_a_setting_refills_to_the_last_total():
    table = tal(
        add_on(pools={"fortune": {"refill": "last-total"}}, depends=[FORTUNE]),
        fortune={"current": 0, "max": 4},
    )
    table.do("new-day", None, [1])
    assert table.pool("tal", "fortune") == (4, 4)


def test_what_speaks_of_omens_works_on_any_pool():
    charm = {"name": "Charm", "use": [{"adjust": "omens", "by": 1}]}
    table = tal(necessity=2, features=["escaping-fate"], items=[charm])
    for _ in range(2):
        table.do("spend", "tal", use="resist")
    table.do("escape-fate", "tal", [1, 2])
    assert table.pool("tal", "necessity") == (1, 2)
    table.do("use", "tal", item="charm")
    assert table.pool("tal", "necessity") == (2, 2)


def test_by_the_book_a_failed_power_costs_no_use():
    table = Table("by-the-book").add("Urm", powers=1, items=["death"])
    table.do("use-power", "urm", [2, 1])
    assert (table["urm"].powers.current, table.hp("urm")) == (1, 9)


def test_by_the_book_omens_come_back_only_once_all_are_spent():
    table = Table("by-the-book").add("Urm", pools={"omens": {"current": 1, "max": 2}}).add("Bo")
    table.do("new-day", None, [1, 2, 1])
    assert (table.pool("urm"), table.pool("bo")) == ((1, 2), (2, 2))


def test_by_the_book_any_two_handed_weapon_blocks_powers():
    Table("by-the-book").add("Urm", powers=1, items=["death", "staff"]).refuses(
        "unavailable", "use-power", "urm"
    )


@pytest.mark.parametrize("packs", [(FORTUNE, "by-the-book"), ("by-the-book", FORTUNE)])
def test_the_two_add_ons_go_together_in_either_order(packs):
    assert list(Table(*packs).add("Tal")["tal"].pools) == ["fortune", "necessity"]
