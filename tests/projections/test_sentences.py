from typing import get_args

from scvmledger.domain.events import AnyEvent
from scvmledger.projections.event_sentences import PREDICATES, SENTENCES
from support.playing import Table


def test_every_event_has_its_words_and_its_docstring():
    events = get_args(get_args(AnyEvent)[0])
    assert sorted([*PREDICATES, *SENTENCES]) == sorted(event.model_fields["type"].default for event in events)
    assert [event for event in events if not event.__doc__] == []


def test_a_defense_shows_its_arithmetic():
    outcome = Table().add("Vatan", items=["armor.medium"]).do("defend", "vatan", [1, 4, 2], damage="d6")
    assert outcome.text == (
        "Vatan defends: d20 1 + 0 = 1 against DR 14, a fumble. "
        "d6 4 ×2 = 8, armor −2: loses 6 HP (10 → 4). Medium armor drops to tier 1."
    )


def test_a_player_is_told_a_fight_without_the_creatures_numbers():
    table = Table().add("Vatan", items=["sword"]).foe(hp=3, armor="d2", attack="d8")
    table.do("defend", "vatan", [5, 7], attacker="ogre")
    table.do("attack", "vatan", [15, 6, 2], target="ogre")
    assert [line.text for line in table.game.remote(player=True).entries(3)] == [
        "Ogre appears.",
        "Vatan defends against Ogre: d20 5 + 0 = 5 against DR 12, a failure. 7 damage: loses 7 HP (10 → 3).",
        "Vatan attacks Ogre with Sword: d20 15 + 0 = 15 against DR 12, a success. "
        "d6 6 damage. Ogre dies (Sword).",
    ]


def test_a_long_wait_tells_only_its_last_morning():
    table = Table().add("Vatan")
    outcome = table.do("advance", None, [1, 1] * 29 + [2, 3], days=30)
    assert outcome.text == "The clock moves 30 days. Day 31 dawns. Vatan has omens 2 and powers 3."


def told_to_players(table):
    return list(table.game.remote(player=True).entries(table.game.head))[-1].text


def test_a_player_is_never_told_that_something_hidden_had_no_effect():
    table = Table().foe()
    for action, parameters, told in [
        ("take-damage", {"amount": 3}, "Ogre is hit."),
        ("heal", {"amount": 1}, "Ogre is healed."),
        ("edit", {"set": {"silver": 7}}, "Ogre is edited by the GM."),
        ("gain", {"item": "rope"}, "Ogre: gain."),
        ("test", {"ability": "agility", "dice": [15]}, "Ogre tests an ability: success."),
    ]:
        table.do(action, "ogre", **parameters)
        assert told_to_players(table) == told


def test_each_change_of_hp_has_its_own_before_and_after():
    table = Table().add("Rex", items=["snake-skin-dagger"]).foe()
    assert "Ogre loses 1 HP (30 → 29)." in table.do("attack", "rex", [15, 1], target="ogre").text
    table.do("apply", "rex", effect="infection")
    assert table.do("advance", None, [1, 1, 2] * 2, days=2).text == (
        "The clock moves 2 days. Day 2 dawns. Rex has omens 1 and powers 1, and loses 2 HP to infection "
        "(10 → 8). Day 3 dawns. Rex has omens 1 and powers 1, and loses 2 HP to infection (8 → 6)."
    )


def test_a_doubled_sum_is_in_brackets():
    table = Table().add("Vatan", items=["sword"])
    table.do("apply", "vatan", effect="grace", amount=4)
    assert (
        "(d6 2 +4 (Grace for a Sinner)) ×2 = 12" in table.do("attack", "vatan", [20, 2], grace="damage").text
    )


def test_a_success_that_the_numbers_do_not_give_says_so():
    table = Table().add("Vatan")
    table.do("apply", "vatan", effect="horn")
    assert (
        "= 3 against DR 12, a success all the same." in table.do("test", "vatan", [3], ability="agility").text
    )


def test_a_timer_is_told_where_it_ends_up():
    table = Table().add("Vatan")
    table.do("apply", "vatan", effect="daemon", duration="4 rounds")
    assert table.do("advance", None, [1, 2], rounds=2).text == (
        "The clock moves 2 rounds. Vatan loses 1 HP to Daemon of Capillaries (10 → 9), has 2 rounds of "
        "Daemon of Capillaries left and loses 2 HP to Daemon of Capillaries (9 → 7)."
    )


def test_trade_and_gifts_take_one_sentence():
    table = Table().add("Vatan", silver=50, items=["rope"]).add("Urm")
    assert table.do("buy", "vatan", item="arrows").text == "Vatan buys Arrows ×20 for 10 silver."
    chests = table.do("buy", "vatan", item="medicine-chest", quantity=2)
    assert chests.text == "Vatan buys Medicine chest ×2 for 30 silver."
    assert table.do("give", "vatan", target="urm", all=True).text == (
        "Vatan gives Rope, Arrows ×20, Medicine chest, Medicine chest and 10 silver to Urm."
    )


def test_a_crowd_shares_a_sentence():
    table = Table().add("Agnes", "heretical-priest", "blasphemous-nechrubel-bible").add("Urm").add("Vatan")
    assert (
        "Each of Agnes, Urm and Vatan gets Blessing until dawn." in table.do("read-bible", "agnes", [2]).text
    )


def test_a_packs_action_is_told_in_its_own_words():
    table = Table().add("Scum", "gutterborn-scum", "abominable-gob-lobber").foe()
    assert table.do("gob-lob", "scum", [2], target="ogre").text.startswith("Scum lobs a gob at Ogre: d20 2")
    assert table.do("gob-lob", "scum", [2]).text.startswith("Scum lobs a gob: d20 2")


def test_only_the_test_that_was_rerolled_says_so():
    table = Table().add("Vatan", pools={"omens": 1})
    table.do("add-creature", creature="scum")
    outcome = table.do("defend", "vatan", [2, 3, 4, 15], attacker="scum", answers={"fate": "reroll"})
    assert outcome.text == (
        "Vatan defends against Scum: d20 2, rerolled 3 + 0 = 3 against DR 12, a failure. d4 4: loses 4 HP "
        "(10 → 6). Vatan tests Toughness: d20 15 + 0 = 15 against DR 10, a success. "
        "Vatan spends 1 from omens (reroll)."
    )


def test_a_follow_up_is_offered_once_and_each_of_its_dice_is_told():
    table = Table().add("Scum", "gutterborn-scum", "escaping-fate", pools={"omens": 2})
    tested = table.do("test", "scum", [2, 3], ability="strength", omen=True, answers={"fate": "reroll"})
    assert tested.text.count("may escape fate") == 1
    assert table.do("escape-fate", "scum", [1, 2]).text == (
        "Scum tries to escape fate. Escape d2 1 and d2 2. Scum regains 1 from omens."
    )


def test_an_effect_held_twice_ends_once():
    table = Table().add("Vatan", effects=[{"effect": "blind"}] * 2)
    assert table.do("dispel", "vatan", effect="blind").text == "Vatan no longer has Blindness."
