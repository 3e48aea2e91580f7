import pytest

from support.playing import Table, modifiers, types


@pytest.mark.parametrize(
    ("face", "strength", "result"),
    [(11, 1, "success"), (10, 1, "failure"), (20, -3, "crit"), (1, 6, "fumble")],
)
def test_a_test_meets_its_dr_or_is_decided_by_a_natural_face(face, strength, result):
    table = Table().add("Vatan", abilities={"strength": strength})
    dr = {20: 30, 1: 2}.get(face, 12)
    assert table.do("test", "vatan", [face], ability="strength", dr=dr).result == result


@pytest.mark.parametrize(
    ("of_class", "sheet", "expected"),
    [
        (None, {"items": ["armor.light"]}, [12, 12, 12, 12, 12]),
        (None, {"items": [{"item": "armor.medium", "tiers_lost": 2}]}, [12, 14, 12, 12, 14]),
        (None, {"items": ["armor.heavy"]}, [12, 16, 12, 12, 14]),
        (None, {"items": [{"item": "armor.heavy", "equipped": False}]}, [12, 12, 12, 12, 12]),
        (None, {"extra_load": 8}, [12, 12, 12, 12, 12]),
        (None, {"extra_load": 9}, [14, 14, 12, 12, 14]),
        ("fanged-deserter", {}, [12, 14, 12, 12, 12]),
        ("gutterborn-scum", {}, [12, 10, 10, 12, 12]),
        (
            "gutterborn-scum",
            {"conditions": {"hemorrhage": 2}, "items": ["armor.heavy"]},
            [16, 18, 16, 16, 18],
        ),
        (None, {"conditions": {"hemorrhage": 1}}, [18, 18, 18, 18, 18]),
    ],
)
def test_the_sheet_shows_the_dr_that_a_roll_meets(of_class, sheet, expected):
    table = Table().add("Vatan", of_class, **sheet)
    assert list(table["vatan"].dr.values()) == expected
    abilities = ("strength", "agility", "presence", "toughness")
    rolled = [table.do("test", "vatan", [20], ability=ability).test.dr for ability in abilities]
    assert [*rolled, table.do("defend", "vatan", [20], damage="d4").test.dr] == expected


def test_a_hemorrhage_swallows_a_weapons_lower_dr_but_not_an_omen():
    table = Table().add(
        "Rex", pools={"omens": 1}, conditions={"hemorrhage": 2}, items=["blade-of-your-ancestors"]
    )
    outcome = table.do("attack", "rex", [11], omen=True)
    assert modifiers(outcome) == [
        ("dr", -2, "The Blade of Your Ancestors"),
        ("dr", 6, "Hemorrhage"),
        ("dr", -4, "Omens"),
    ]
    assert (outcome.test.dr, outcome.result, table.pool("rex")) == (12, "failure", (0, 1))


def test_an_omen_that_is_not_there_is_refused_before_the_roll():
    Table().add("Vatan").refuses("unavailable", "test", "vatan", ability="strength", omen=True)


def test_a_reroll_stands_even_as_a_fumble_and_fate_is_asked_once():
    table = Table().add("Vatan", pools={"omens": 2})
    outcome = table.do("test", "vatan", [5, 1], ability="agility", answers={"fate": "reroll"})
    assert (outcome.result, len(outcome.choices), table.pool("vatan")) == ("fumble", 1, (1, 2))


def test_a_cancelled_fumble_breaks_no_weapon():
    table = Table().add("Vatan", pools={"omens": 1}, items=["sword"])
    outcome = table.do("attack", "vatan", [1], answers={"fate": "cancel"})
    assert (outcome.result, types(outcome)) == ("failure", ["OmenSpent"])


def test_one_off_modifiers_show_under_their_own_names():
    given = [{"to": "dr", "value": 3, "source": "Fog"}, {"to": "roll", "value": 1, "source": "Help"}]
    outcome = Table().add("Vatan").do("test", "vatan", [14], ability="presence", modifiers=given)
    assert (outcome.result, modifiers(outcome)) == ("success", [("dr", 3, "Fog"), ("roll", 1, "Help")])


def test_an_opt_in_that_is_not_held_is_refused():
    Table().add("Vatan").refuses("unavailable", "defend", "vatan", damage="d4", with_=["sinner"])


def test_an_omen_cancels_a_fumble_after_the_fact():
    table = Table().add("Vatan", pools={"omens": 1}, items=["armor.light"])
    table.do("defend", "vatan", [1, 4, 1], damage="d6")
    table.do("spend", "vatan", use="cancel")
    assert (table.hp("vatan"), table["vatan"].armor.tier, table.pool("vatan")) == (7, 1, (0, 1))


def test_a_use_that_belongs_to_an_action_cannot_be_spent_alone():
    table = Table().add("Vatan", pools={"omens": 1})
    assert "maximum: omen" in table.refuses("invalid", "spend", "vatan", use="maximum").hint
    table.refuses("invalid", "spend", "vatan", use="lucky-break")


def test_restore_stops_at_todays_total():
    table = Table().add("Vatan", pools={"omens": {"current": 0, "max": 2}}, powers={"current": 0, "max": 3})
    table.do("restore", "vatan", pool="omens", amount=5)
    table.do("restore", "vatan", pool="powers", amount=1)
    assert (table.pool("vatan"), table["vatan"].powers.current) == ((2, 2), 1)
