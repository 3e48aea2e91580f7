from datetime import date

import pytest

from scvmledger import Ledger
from scvmledger.projections.chapters import Evening, chapters
from support.steps import add, do, hurt


@pytest.fixture
def game():
    add(game := Ledger(":memory:").create("Rotblack"), hp=50)
    return game


def outline(game):
    """Each chapter's evening, day and fight, and its entries."""
    return [
        (
            chapter.evening.number,
            chapter.day,
            chapter.fight and chapter.fight.number,
            [line.entry for line in lines],
        )
        for chapter, lines in chapters(game.entries())
    ]


def test_evenings_days_and_a_fight_that_spans_two_evenings(game):
    do(game, "start-session", title="The pit", played_at="2026-03-01T23:30:00-05:00")
    do(game, "start-combat", order=["vatan"])
    do(game, "start-session")
    do(game, "end-combat")
    hurt(game, 1)
    do(game, "new-day", fed=True)
    assert outline(game) == [
        (0, 1, None, [1, 2]),
        (1, 1, None, [3]),
        (1, 1, 1, [4]),
        (2, 1, 1, [5, 6]),
        (2, 1, None, [7]),
        (2, 2, None, [8]),
    ]
    fought, _ = list(chapters(game.entries()))[2]
    assert (fought.evening, fought.fight.combatants) == (
        Evening(1, "The pit", date(2026, 3, 1), 3),
        ("Vatan",),
    )


def test_what_was_undone_opens_and_closes_nothing(game):
    for action, parameters in [
        ("start-session", {}),
        ("new-day", {}),
        ("start-combat", {"order": ["vatan"]}),
    ]:
        do(game, action, **parameters)
        game.undo()
    do(game, "start-combat", order=["vatan"])
    do(game, "end-combat")
    game.undo()
    hurt(game, 1)
    assert outline(game) == [(0, 1, None, [*range(1, 9)]), (0, 1, 1, [9, 10, 11, 12])]


def test_a_fight_put_into_the_past_begins_where_it_was_entered(game):
    hurt(game, 1)
    do(game, "start-combat", order=["vatan"], before=3, later="keep")
    do(game, "end-combat")
    do(game, "start-combat", order=["vatan"])
    assert outline(game) == [(0, 1, None, [1, 2, 3]), (0, 1, 1, [4, 5]), (0, 1, 2, [6])]


def test_an_evening_put_into_the_past_begins_where_it_was_entered(game):
    hurt(game, 1)
    do(game, "start-session", title="The crypt", before=3)
    hurt(game, 1)
    assert outline(game) == [(0, 1, None, [1, 2, 3]), (1, 1, None, [4, 5])]
    assert list(chapters(game.entries()))[1][0].evening.title == "The crypt"
