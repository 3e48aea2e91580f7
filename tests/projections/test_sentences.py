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
