"""The log's filters and paging, and the feed that subscribers follow."""

from itertools import islice

import pytest

from scvmledger import Ledger, Refused
from support.steps import add, do, hurt


@pytest.fixture
def game():
    with Ledger(":memory:") as ledger:
        game = ledger.create("Rotblack")
        add(game), add(game, "Urm")  # 2, 3
        hurt(game, 1, by="Ash", refs={"message": 771})  # 4
        do(game, "start-session", title="The crypt", played_at="2020-05-01T19:00:00+02:00")  # 5
        do(game, "new-day")  # 6
        do(game, "heal", "urm", amount=1, note="Ödön's soup", by="Elm", refs=["m2"])  # 7
        game.undo(4)  # 8
        yield game


@pytest.mark.parametrize(
    ("filters", "entries"),
    [
        ({"character": "URM"}, [3, 6, 7]),
        ({"character": "vatan"}, [2, 4, 6, 8]),
        ({"action": "Take-Damage"}, [4]),
        ({"event": "damagetaken"}, [4]),
        ({"by": "ash"}, [4]),
        ({"ref": "771"}, [4]),
        ({"ref": "message=771"}, [4]),
        ({"ref": "m2"}, [7]),
        ({"session": 0}, [1, 2, 3, 4]),
        ({"day": 2}, [6, 7, 8]),
        ({"since": "2020-05-01T17:00", "until": "2020-05-01T17:01"}, [5]),
        ({"text": "odons SOUP"}, [7]),
        ({"undone": True}, [4]),
        ({"limit": 2}, [7, 8]),
        ({"limit": 2, "before": 7}, [5, 6]),
        ({"limit": 2, "after": 0}, [1, 2]),
        ({"limit": "2", "after": 2, "character": "vatan"}, [4, 6]),
        ({"after": 99}, []),
    ],
)
def test_filters_and_pages(game, filters, entries):
    assert [line.entry for line in game.log(**filters)] == entries


def test_a_mistyped_filter_is_refused(game):
    with pytest.raises(Refused) as refusal:
        game.log(charcter="urm")
    assert refusal.value.hint == "Did you mean character?"


def test_an_undo_names_what_it_took_back(game):
    blow, undo = game.log(undone=True)[0], game.log()[-1]
    assert undo.text == f"Undo #4: {blow.text}"
    assert [mark.entry for mark in blow.undone_by] == [8]


def test_the_feed_gives_each_entry_with_the_sheets_it_changed(game):
    updates = list(islice(game.follow(after=3), 5))
    assert [update.entry for update in updates] == [4, 5, 6, 7, 8]
    assert [[sheet.hp.current for sheet in updates[n].sheets] for n in (0, 4)] == [[9], [10]]
    assert (updates[0].party, updates[2].party.clock.day) == (None, 2)


def test_the_feed_tells_of_a_character_who_is_no_more(game):
    feed = game.follow()
    add(game, "Grit"), game.undo()
    assert [update.removed for update in islice(feed, 2)] == [(), ("grit",)]


def test_a_misspelt_event_is_refused_and_not_an_empty_page(game):
    with pytest.raises(Refused) as refusal:
        game.log(event="DamageTakn")
    assert (refusal.value.code, "DamageTaken" in refusal.value.hint) == ("not-found", True)


def test_a_mistyped_action_is_not_taken_for_one_that_never_happened(game):
    assert game.log(action="attack") == []
    with pytest.raises(Refused) as refusal:
        game.log(action="atack")
    assert refusal.value.hint == "Did you mean attack?"
