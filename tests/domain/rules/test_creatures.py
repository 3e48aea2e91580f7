"""The special attacks of the core pack's creatures, and what a secret creature leaves on players' sheets."""

import pytest

from support.playing import Table


def facing(creature, **sheet):
    table = Table().add("Vatan", items=["sword", "armor.light"], **sheet)
    table.do("add-creature", creature=creature, id="foe")
    return table


def wounded(table, *more):
    """A failed defense against a die that shows 2, of which the armor stops 1."""
    return table.do("defend", "vatan", [2, 2, 1, *more], attacker="foe")


@pytest.mark.parametrize(
    ("creature", "dice", "infected"),
    [("scum", [9], True), ("scum", [10], False), ("wickhead", [1], True), ("wickhead", [2], False)],
)
def test_a_filthy_wound_may_infect(creature, dice, infected):
    table = facing(creature)
    assert wounded(table, *dice).result == "failure"
    assert (table.hp("vatan"), table["vatan"].conditions.infected) == (9, infected)
    assert table.game.verify().valid


def test_a_blow_that_the_armor_stops_does_nothing_more():
    table = facing("scum")
    assert [roll.name for roll in table.do("defend", "vatan", [2, 2, 2], attacker="foe").rolls] == [
        "test",
        "damage",
        "armor",
    ]


def test_a_zombies_bite_kills_in_two_days():
    table = facing("zombie")
    wounded(table, 8)
    assert table.effects("vatan") == []
    wounded(table, 7)
    table.play("advance", hours=47)
    assert table["vatan"].status == "alive"
    table.play("advance", hours=1)
    assert table["vatan"].cause_of_death == "Grave rot"


def test_a_wyvern_stings_four_times_in_ten():
    table = facing("wyvern")
    wounded(table, 6)
    wounded(table, 7, 14)
    assert table.effects("vatan") == []
    wounded(table, 7, 13)
    assert table.effects("vatan") == [("paralysis", 1, "hours")]


def test_each_touch_of_a_wraith_costs_one_for_the_fight():
    table = facing("wraith")
    table.do("start-combat", order=["foe", "vatan"])
    wounded(table)
    wounded(table)
    totals = [table.do("test", "vatan", [10], ability=each).test.total for each in ("strength", "toughness")]
    assert totals == [8, 10]
    table.do("end-combat")
    assert table.effects("vatan") == []


def test_a_lichs_victim_tests_each_round_to_break_free():
    table = facing("lich")
    table.do("start-combat", order=["foe", "vatan"])
    wounded(table)
    table.do("turn-boundary", None, [13], round=True)
    table.refuses("unavailable", "attack", "vatan")
    table.do("turn-boundary", None, [14], round=True)
    assert table.can("vatan", "attack")


@pytest.mark.parametrize(("damage", "status"), [(4, "alive"), (5, "dead")])
def test_one_blow_of_five_destroys_a_skeleton(damage, status):
    table = facing("skeleton")
    table.do("attack", "vatan", [15, damage], target="foe")
    assert table["foe"].status == status


def test_a_grotesques_beam_needs_no_defense():
    table = facing("grotesque")
    table.do("beam", "foe", [3], target="vatan")
    table.do("beam", "foe", [2, 8, 1], target="vatan")
    assert table.hp("vatan") == 3


def test_an_undead_doll_costs_rounds():
    table = facing("undead-doll")
    table.do("dread", "foe", [11, 3], target="vatan")
    assert table.effects("vatan") == [("paralysis", 3, "rounds")]


def all_that_players_see(table):
    players = table.game.remote(player=True)
    seen = [*players.entries(), players.sheet("vatan"), players.party()]
    return " ".join(each.model_dump_json() for each in seen).lower()


@pytest.mark.parametrize(
    "steps",
    [
        [{"kill": "target"}],
        [{"damage": 30, "direct": True}],
        [{"heal": 1, "to": "target"}],
        [{"apply": {"name": "The Lurker's venom", "duration": "3 rounds"}, "to": "target"}],
        [{"apply": "blind", "to": "target"}],
    ],
)
def test_nothing_that_a_secret_creature_does_names_it(steps):
    table = Table().add("Vatan")
    lurker = {"name": "Lurker", "hp": 5, "attack": "d4", "triggers": [{"when": "drew-blood", "steps": steps}]}
    table.do("add-creature", creature=lurker, secret=True)
    table.do("defend", "vatan", [2, 3], attacker="lurker", secret=True)
    assert "lurker" not in all_that_players_see(table)
    table.game.undo()
    table.do("redo")
    assert "lurker" not in all_that_players_see(table)
    assert table.game.verify().valid


def test_an_effect_from_a_secret_creature_counts_down_and_is_corrected_without_naming_it():
    table = Table().add("Vatan").foe("Lurker", secret=True)
    table.do(
        "apply", "vatan", effect={"name": "Lurker bite"}, duration="9 rounds", applier="lurker", secret=True
    )
    table.do("advance", rounds=1)
    table.do("apply", "vatan", effect="blind")
    table.game.undo()
    table.game.undo()
    assert [(line.name, line.by) for line in table["vatan"].effects] == [("Something unknown", "lurker")]
    assert "lurker" not in all_that_players_see(table)


def test_the_cause_of_secret_damage_stays_with_the_gm():
    table = Table().add("Vatan")
    outcome = table.do("take-damage", "vatan", amount=11, cause="the lurker", secret=True)
    assert outcome.text == "11 damage: Vatan loses 11 HP to the lurker (10 → −1). Vatan dies."
    assert "lurker" not in all_that_players_see(table)
