import pytest

from support.playing import Table, add_on


@pytest.mark.parametrize(
    ("dice", "result"), [([3, 4], "holds"), ([4, 4, 3], "flees"), ([4, 4, 4], "surrenders")]
)
def test_morale_fails_only_above_its_value(dice, result):
    assert Table().foe(morale=7).do("morale", "ogre", dice).result == result


def test_a_creature_without_morale_never_breaks():
    assert Table().foe().do("morale", "ogre", [6, 6]).result == "holds"


@pytest.mark.parametrize(
    ("dice", "result"),
    [
        ([1, 2], "attacks"),
        ([2, 2], "angry"),
        ([3, 3], "angry"),
        ([3, 4], "indifferent"),
        ([5, 5], "nearly-friendly"),
        ([5, 6], "helpful"),
    ],
)
def test_reactions(dice, result):
    assert Table().do("reaction", None, dice).result == result


def test_a_lookup_gives_numbers_and_a_packs_words():
    table = Table(add_on(tables={"terrible-traits": {"words": {"1-10": "Sulks"}}}))
    lookups = table.do("lookup", None, [10, 11], table="terrible traits").data["lookups"]
    assert [(each["number"], each.get("words")) for each in lookups] == [(10, "Sulks"), (11, None)]


def test_a_roll_with_an_ability_needs_a_character():
    table = Table().add("Ash", abilities={"presence": 2})
    assert table.do("roll", "ash", [3], expression="presence+d4").data["total"] == 5
    table.refuses("invalid", "roll", expression="presence+d4")


def test_settings_and_sessions_show_in_the_party():
    table = Table()
    table.do("start-session", title="The bridge")
    table.game.do({"action": "configure", "dice": "table", "misery_die": 20, "players_roll": True})
    party = table.game.party()
    assert (party.session, party.settings.dice, party.settings.misery_die) == (1, "table", "d20")
    table.refuses("invalid", "configure")


def test_names_follow_the_language_with_english_in_the_gaps():
    table = Table(add_on(text={"sv": {"items.armor.medium": "Ringbrynja"}})).add(
        "Ash", items=["armor.medium", "rope"]
    )
    table.refuses("not-found", "configure", language="fi")
    table.do("configure", language="sv")
    assert [line.name for line in table["ash"].inventory] == ["Ringbrynja", "Rope"]
    assert table.do("defend", "ash", [20], damage="d4").test.modifiers[0].source == "Ringbrynja"


def test_changing_packs_swaps_pools_and_leaves_the_past():
    table = Table().add("Ash", pools={"omens": 2})
    before = table.game.head
    table.do("configure", None, [3, 1], packs=["fortune-and-necessity"])
    assert (list(table["ash"].pools), table.pool("ash", "fortune")) == (["fortune", "necessity"], (3, 3))
    assert table.game.sheet("ash", at=before).pools["omens"].current == 2


def test_a_pack_cannot_be_dropped_while_someone_holds_its_things():
    table = Table(add_on(items={"idol": {"name": "Idol"}})).add("Ash", items=["idol"])
    assert "Idol" in table.refuses("unavailable", "configure", drop=["add-on"]).message
    table.do("lose", "ash", item="idol")
    table.do("configure", drop=["add-on"])
    assert [pack.id for pack in table.game.party().packs] == ["mork-borg-core"]
