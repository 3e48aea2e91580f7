from typing import get_args

import pytest

from scvmledger.domain.pack.steps import Moment
from support.playing import Table, add_on

AVERAGE = [3, 3, 4] * 4
PLAIN_GEAR = [1, 1, 1, 5]  # a day's food, no container, rope and perfume


@pytest.mark.parametrize(
    ("number", "of_class", "abilities", "dice"),
    [
        (1, "esoteric-hermit", [-1, 0, 0, 0], "d4 d4 d6x10 d4 d2"),
        (2, "fanged-deserter", [0, 0, 0, 0], "d10 d2 2d6x10 d10 d4"),
        (3, "gutterborn-scum", [-1, 0, 0, 0], "d6 d2 d6x10 d6 d2"),
        (4, "heretical-priest", [-1, 0, 0, 0], "d8 d4 3d6x10 d8 d4"),
        (5, "occult-herbmaster", [-1, 0, 0, 0], "d6 d2 2d6x10 d6 d2"),
        (6, "wretched-royalty", [0, 0, 0, 0], "d6 d2 4d6x10 d8 d3"),
    ],
)
def test_each_class_rolls_its_own_dice(number, of_class, abilities, dice):
    table = Table()
    faces = {
        "class": [number],
        **{name: [3, 3, 4] for name in ("strength", "agility", "presence", "toughness")},
    }
    rolled = {
        roll.name: roll.expression for roll in table.play("create-character", None, faces, name="Ash").rolls
    }
    assert " ".join(rolled[name] for name in ("hp", "omens", "silver", "weapon", "armor")) == dice
    assert (table["ash"].class_id, list(table["ash"].abilities.values())) == (of_class, abilities)


@pytest.mark.parametrize(
    ("total", "ability"),
    [
        (4, -3),
        (5, -2),
        (6, -2),
        (7, -1),
        (8, -1),
        (9, 0),
        (12, 0),
        (13, 1),
        (14, 1),
        (15, 2),
        (16, 2),
        (17, 3),
    ],
)
def test_the_ability_table(total, ability):
    table = Table()
    faces = [(total + extra) // 3 for extra in range(3)]
    table.play("create-character", None, {"strength": faces}, name="Ash", class_="wretched-royalty")
    assert table["ash"].abilities["strength"] == ability


def test_royalty_draws_its_second_feature_among_those_left_and_a_bow_brings_arrows():
    table = Table()
    dice = [*AVERAGE, 6, 2, 4, 1, 1, 1, 1, 1, 1, 2, 9, 7, 3, 4, 1]
    table.do("create-character", None, dice, name="Rex", class_="wretched-royalty")
    assert table["rex"].features == ("hamfund", "blade-of-your-ancestors")
    assert [(line.name, line.quantity, line.equipped) for line in table["rex"].inventory] == [
        ("Bow", 1, True),
        ("Arrows", 10, False),
        ("Medium armor", 1, True),
        ("Waterskin", 1, False),
        ("Dried food", 1, False),
        ("Torch", 4, False),
        ("Shield", 1, False),
        ("The Blade of Your Ancestors", 1, False),
        ("Eurekia", 1, False),
    ]


def test_a_classless_character_with_a_scroll_rolls_smaller_dice():
    outcome = Table().play(
        "create-character", None, {"equipment-2": [1], "equipment-3": [2]}, class_="classless"
    )
    assert [roll.expression for roll in outcome.rolls[-2:]] == ["d6", "d2"]


def test_guided_creation_pauses_at_each_pick_and_offers_add_on_content():
    hook = {"type": "weapon", "damage": "d6", "name": "Hook"}
    table = Table(add_on(items={"weapons.hook": hook}, features={"gills": {"class": "fanged-deserter"}}))
    dice = [*AVERAGE, 5, 1, 1, 1, 1, *PLAIN_GEAR, 1, 2, 7]
    outcome = table.play("create-character", None, dice, name="Ash", guided=True)
    picks, asked = {"class": "fanged-deserter", "weapon": "weapons.hook"}, []
    while pending := outcome.pending:
        asked.append((pending.question, pending.options[0]))
        answer = picks.get(pending.question, pending.options[0])
        assert answer in pending.labels
        outcome = table.play("answer", entry=outcome.entry, answers={pending.question: answer})
    assert asked == [
        ("class", "esoteric-hermit"),
        ("equipment-2", "equipment.rope"),
        ("equipment-3", "equipment.perfume"),
        ("weapon", "weapons.femur"),
        ("armor", "armor.light"),
        ("feature", "gills"),
    ]
    assert (table["ash"].features, table.items("ash")[0]) == (("gills",), ("hook", 1))


def test_creation_asks_nothing_unless_guided():
    assert Table().play("create-character", ask=["choices"]).choices == ()


@pytest.mark.parametrize(
    ("find", "silver", "found"),
    [
        ([3], 0, "nothing"),
        ([4, 1, 2, 10], 13, "silver"),
        ([5], 0, "unclean scroll"),
        ([6], 0, "sacred scroll"),
    ],
)
def test_getting_better_finds_things(find, silver, found):
    table = Table().add("Ash")
    outcome = table.do("get-better", "ash", [1, 1, 1, 1, 1, 4, 1, 2, 2, 2, *find])
    assert (outcome.data["find"], table["ash"].silver, table["ash"].hp.max, table.items("ash")) == (
        found,
        silver,
        10,
        [],
    )
    assert list(table["ash"].abilities.values()) == [-1, 1, 1, 1]


def test_a_scum_counts_on_to_a_second_specialty_once():
    table = Table().add("Ash", "gutterborn-scum", "escaping-fate")
    nothing_else = [1] * 6 + [2] * 5
    table.do("get-better", "ash", [*nothing_else, 3])
    table.do("get-better", "ash", nothing_else)
    assert table["ash"].features == ("escaping-fate", "cowards-jab")


@pytest.mark.parametrize(
    ("third_table", "weapon", "points"),
    [
        (9, 7, "class abilities scores equipment ammo weapon armor scroll shield gear features"),
        (12, 6, "class abilities scores equipment weapon armor scroll gear features"),
    ],
)
def test_a_packs_steps_run_at_each_tagged_point_that_creation_reaches(third_table, weapon, points):
    tagged = [moment for moment in get_args(Moment) if moment.startswith("creation.")]
    triggers = [{"when": at, "steps": [{"roll": "d6", "as": "at_" + at.split(".")[1]}]} for at in tagged]
    table = Table(add_on(everyone={"marks": {"triggers": triggers}}))
    dice = {"equipment-2": [1], "equipment-3": [third_table], "weapon": [weapon]}
    outcome = table.play("create-character", None, dice, class_="classless")
    assert [roll.name[3:] for roll in outcome.rolls if roll.name.startswith("at-")] == points.split()


def test_the_priests_first_feature_brings_the_crook():
    table = Table()
    table.play("create-character", None, {"feature": [1]}, name="Agnes", class_="heretical-priest")
    assert table["agnes"].features == ("sacred-shepherds-crook",)
    table.do("equip", "agnes", item="crook")
    assert table.do("attack", "agnes", [20, 3, 4], weapon="crook").data["damage"] == 14
