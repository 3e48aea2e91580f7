"""What is in an entry's public part, and so what a player can be shown."""

import json

import pytest

from scvmledger import Refused
from scvmledger.domain.dice.sealed import draw_nonce, sealed_faces
from support.leaks import leaked
from support.steps import add, do, hurt, refused

HIDDEN = ("Lurker", "lurker", "7717", "d97", "d89", "behind the altar")


@pytest.fixture
def player(game):
    return game.remote(player=True)


def all_that_a_player_reads(game):
    player = game.remote(player=True)
    links = game.reader().journal.links(1, game.head)
    read = [player.query({"query": "log"}), player.query({"query": "party"})]
    read += [update.model_dump(mode="json") for update in player.updates(0)]
    return json.dumps(read) + "".join(link.public.decode() for link in links)


def test_nothing_hidden_reaches_a_player_through_play_or_corrections(game):
    add(game, hp=5000, items=["weapons.sword"], pools={"omens": 2})
    do(game, "add-creature", name="Troll", hp=7717, armor="d97", attack="d89")
    do(game, "add-creature", name="Lurker", hp=7717, attack="d4", secret=True, note="behind the altar")
    do(game, "start-combat", order=["vatan", "troll"])
    do(game, "join-combat", "lurker", secret=True)
    swing = do(game, "attack", "vatan", target="troll", dice=[19])
    do(game, "defend", "vatan", attacker="troll", dice=[2])
    do(game, "defend", "vatan", attacker="troll", dice=[2], ask=["dice"])
    do(game, "answer")
    ambush = do(game, "defend", "vatan", attacker="lurker", dice=[2], secret=True)
    for _ in range(3):
        do(game, "turn-boundary")
    do(game, "amend", entry=ambush.entry, set={"damage": "d97"}, later="replay")
    do(game, "amend", entry=3, set={"armor": "d89"}, later="replay")
    game.undo(swing.entry, later="keep")
    do(game, "rewind", to=2)
    game.redo()
    do(game, "end-combat"), do(game, "new-day")
    seen = all_that_a_player_reads(game)
    assert leaked(HIDDEN, seen) == []
    assert ("Troll" in seen, game.verify().valid) == (True, True)


def test_a_secret_blow_shows_only_its_effect_until_it_is_disclosed(game, player):
    add(game)
    blow = hurt(game, "d4", secret=True, dice=[3], note="A trap.", by="GM")
    line = player.log()[-1]
    assert (line.action, line.rolls, line.note, line.hash) == ("secret", (), None, blow.hash)
    assert ([event.type for event in line.events], player.sheet("vatan").hp.current) == (["DamageTaken"], 7)
    do(game, "disclose", entry=blow.entry)
    assert player.log(action="take-damage")[0].rolls == blow.rolls
    refused(game, "unavailable", "disclose", entry=blow.entry)


def test_a_secret_creature_is_unknown_to_players_until_it_is_disclosed(game, player):
    lurker = do(game, "add-creature", name="Lurker", hp=9, secret=True)
    for name in ("lurker", "Lurkr"):
        with pytest.raises(Refused) as refusal:
            player.sheet(name)
        assert (refusal.value.code, "urker" in refusal.value.hint) == ("not-found", False)
    do(game, "disclose", entry=lurker.entry)
    assert [each.id for each in player.party().characters] == ["lurker"]


def test_a_player_cannot_type_a_creatures_dice(game, player):
    add(game, items=["weapons.sword"])
    do(game, "add-creature", name="Troll", hp=50, armor="d6")
    outcome = do(player, "attack", "vatan", target="troll", dice=[19, 6, 1])
    assert [roll.name for roll in outcome.rolls] == ["test", "damage"]
    assert (game.log()[-1].rolls[-1].source, game.verify().valid) == ("ledger", True)


def test_a_revealed_seed_gives_open_dice_and_not_secret_ones(game):
    rolls = [do(game, "roll", expression="4d1000000", secret=secret) for secret in (False, True)]
    seed = bytes.fromhex(do(game, "reveal").data["seeds"][0])
    hashes = {line.entry: line.hash for line in game.log()}

    def guessed(number):
        label = {"entry": number, "previous": hashes[number - 1], "action": number, "character": None}
        nonce = draw_nonce(None, None, hidden=False)
        return sealed_faces(seed, **label, name="roll", sides=[10**6] * 4, position=0, nonce=nonce)

    assert [guessed(each.entry) == each.rolls[0].faces for each in rolls] == [True, False]


@pytest.mark.parametrize(("typist", "source"), [("gm", "table"), ("player", "ledger")])
def test_a_face_for_a_hidden_roll_outlasts_a_pause_only_if_the_gm_typed_it(game, player, typist, source):
    add(game, pools={"omens": 1})
    do(game, "add-creature", name="Troll", hp=50, attack="d6")
    starter, answerer = (game, player) if typist == "gm" else (player, game)
    do(starter, "defend", "vatan", attacker="troll", dice={"test": [2], "damage": [1]}, ask=["choices"])
    do(answerer, "answer", ask=[])
    assert (game.log()[-1].rolls[-1].source, game.verify().valid) == (source, True)


def test_a_disclosed_action_shows_all_its_parts_and_its_later_rulings(game, player):
    add(game)
    scratch = hurt(game, 1)
    first = hurt(game, "d4", secret=True, ask=["dice"])
    do(game, "answer", dice=[3])
    game.undo(scratch.entry)
    do(game, "disclose", entry=first.entry)
    do(game, "amend", entry=first.entry, set={"dice": [2]})
    assert [line.text for line in player.log()[3:5]] == [line.text for line in game.log()[3:5]]
    assert [each.rolls[0].faces for each in player.explain(first.entry).rulings] == [(3,), (3,), (2,)]


def test_amending_a_disclosed_attack_does_not_disclose_its_new_target(game):
    add(game, items=["sword"])
    do(game, "add-creature", name="Rat", hp=9), do(game, "add-creature", name="Troll", hp=7717, armor="d97")
    swing = do(game, "attack", "vatan", target="rat", dice=[19, 2])
    do(game, "disclose", entry=swing.entry)
    do(game, "amend", entry=swing.entry, set={"target": "troll"}, later="replay")
    assert leaked(HIDDEN, all_that_a_player_reads(game)) == []


def test_why_an_entry_was_undone_does_not_name_an_unseen_creature(game):
    add(game)
    do(game, "add-creature", name="Lurker", hp=7717, secret=True)
    bleeding = do(game, "edit", "lurker", set={"conditions.hemorrhage": 1}, secret=True)
    do(game, "advance", hours=2)
    assert "Lurker alive" in game.undo(bleeding.entry, later="undo").revised[-1].would
    assert leaked(HIDDEN, all_that_a_player_reads(game)) == []


def test_why_does_not_name_the_unseen_creature_behind_an_effect(game, player):
    add(game), do(game, "add-creature", name="Lurker", hp=9, secret=True)
    do(
        game,
        "apply",
        "vatan",
        effect={"name": "Chill", "duration": "3 rounds"},
        applier="lurker",
        secret=True,
    )
    assert [each.why("vatan", "chill")[0].value[0]["by"] for each in (game, player)] == ["lurker", None]


def test_a_secret_fight_names_those_whom_players_see_in_it(game, player):
    add(game), do(game, "add-creature", name="Lurker", hp=9, secret=True)
    do(game, "start-combat", order=["vatan", "lurker"], secret=True)
    assert player.log()[-1].names == {"vatan": "Vatan"}


def test_a_players_verify_counts_no_hidden_roll(game, player):
    for secret in (True, True, False):
        (
            do(game, "roll", expression="d6", secret=secret),
            do(game, "roll", expression="d6", secret=secret, dice=[1]),
        )
    assert [(each.verify().rolls.sealed, each.verify().rolls.table) for each in (game, player)] == [
        (3, 3),
        (1, 1),
    ]


def test_the_stored_campaign_is_the_gms(player):
    with pytest.raises(Refused, match="Only the GM"):
        player.rebuild()


def test_an_edit_of_a_creatures_hp_tells_only_whether_it_lives(game, player):
    do(game, "add-creature", name="Troll", hp=50)
    do(game, "edit", "troll", set={"hp.current": 31})
    assert player.log()[-1].text == "Troll is edited by the GM: alive = true."
