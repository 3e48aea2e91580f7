"""Passing over entries by their bytes changes no answer."""

import pytest

from scvmledger import Ledger
from scvmledger.projections import log, sieve, stats
from scvmledger.tools.bench.simulation import play
from support.archives import seeded
from support.steps import do

REFS = ["m=7", "7", "a=b=c", 'say "no"', "Mörk", "absent"]


@pytest.fixture(scope="module")
def campaign():
    with seeded(3):
        play(game := Ledger(":memory:").create("Rotblack"), 300)
        do(game, "roll", expression="d6", refs={"m": 7, "a": "b=c"})
        do(game, "roll", expression="d6", refs=['say "no"', "Mörk"], secret=True)
        do(game, "start-session", before=200, later="keep")
        do(game, "disclose", entry=game.head - 1)
    return game


@pytest.mark.parametrize("player", [False, True])
def test_the_log_and_the_statistics_are_the_same_without_it(campaign, player, monkeypatch):
    game = campaign.remote(player=player)
    lines = list(game.entries())
    people = sorted({line.character for line in lines if line.character})[:6]
    filters = [
        *({"character": id} for id in people),
        *({"action": action} for action in ("attack", "secret", "undo", "roll")),
        *({"event": kind} for kind in ("Died", "SheetCorrected", "DamageTaken")),
        *({"ref": ref} for ref in REFS),
        *({"session": session} for session in range(4)),
        *({"day": day} for day in (1, 2, lines[-1].day)),
    ]

    def answers():
        pages = [[line.entry for line in game.log(**each, limit=1000)] for each in filters]
        return pages, [game.stats(character=people[0]), game.stats(session=2)]

    quick = answers()
    for module in (log, stats):
        monkeypatch.setattr(module, "sifted", lambda history, numbers, _: sieve.sifted(history, numbers, ()))
    assert quick == answers()
    assert sum(map(bool, quick[0])) > 20
