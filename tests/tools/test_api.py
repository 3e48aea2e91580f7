"""The Python API's own surface: typed commands, and input as people type it."""

import pickle

import pytest

import scvmledger
from scvmledger import AddCharacter, Configure, Defend, Ledger, Refused
from scvmledger.domain.commands import ACTIONS
from support.steps import add, hp


@pytest.fixture
def game():
    with Ledger(":memory:") as ledger:
        yield ledger.create("Rotblack")


def test_every_action_has_a_public_model():
    assert {action.command for action in ACTIONS.values()} <= {
        getattr(scvmledger, name) for name in scvmledger.__all__
    }


def test_typed_commands_do_what_dicts_do(game):
    game.do(AddCharacter(name="Vatan", hp=9, class_="gutterborn-scum"))
    game.do(Defend(character="Vatan", damage="d6", dice=[2, 4]))
    game.do(Configure(dice_source="table"))
    assert (hp(game), game.sheet("vatan").model_dump()["class"], game.verify().valid) == (
        5,
        "gutterborn-scum",
        True,
    )


def test_letter_case_accents_and_numbers_as_text_do_not_matter(game):
    add(game, "Ödön the Red", abilities={"Strength": "2"})
    outcome = game.do(
        {"action": "Test", "character": "ODON", "ability": "STRENGTH", "dr": "14", "dice": {"Test": "12"}}
    )
    assert (outcome.character, outcome.result, outcome.test.total) == ("odon-the-red", "success", 14)


@pytest.mark.parametrize(
    ("command", "message", "hint"),
    [
        ({"action": "defned"}, "There is no action called 'defned'.", "Did you mean defend?"),
        ({"action": "rest"}, "In rest, `character` is needed.", None),
        (
            {"action": "rest", "character": "x", "lenght": "long"},
            "In rest, there is no `lenght`.",
            "Did you mean length?",
        ),
        (["rest"], "A command is an object with an `action`.", 'Such as {"action": "new-day"}.'),
    ],
)
def test_a_mistake_is_named(game, command, message, hint):
    with pytest.raises(Refused) as refusal:
        game.do(command)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert copy.to_dict() == {"ok": False, "error": {"code": "invalid", "message": message, "hint": hint}}


def test_an_id_means_its_character_even_when_another_has_taken_the_name(game):
    add(game)
    game.do({"action": "retire", "character": "vatan"})
    add(game)
    assert (game.sheet("vatan").id, game.sheet("Vatan").id) == ("vatan", "vatan-2")


def test_following_from_before_the_start_gives_each_entry_once(game):
    add(game)
    stops = iter([False, False, True])
    assert [update.entry for update in game.follow(-1, poll=0, stop=lambda: next(stops))] == [1, 2]


def test_nobody_sends_on_their_own_behalf(game):
    bot = game.remote(player=False, via="Bot")
    outcomes = bot.do_all([{"action": "note", "by": by} for by in ("Bot", "Ada")])
    assert [(each.by, each.via) for each in outcomes] == [("Bot", None), ("Ada", "Bot")]


def test_a_repeated_command_is_untouched_by_what_became_of_the_first(game):
    add(game)
    for _ in range(2):
        fight = game.do({"action": "start-combat", "order": "vatan", "by": "Ash"})
        blow = game.do({"action": "take-damage", "character": "Vatan", "amount": 1, "by": "Ash"})
        assert (fight.command["order"], blow.command["amount"], blow.by) == (["vatan"], 1, "Ash")
        fight.command["order"].clear()
        blow.command.clear()
        game.do({"action": "end-combat"})
    assert (hp(game), game.verify().valid) == (8, True)
