"""The benchmarks stand on a party that really plays, and on rivals that do what they claim."""

from scvmledger import Ledger
from scvmledger.tools.bench import simulation
from scvmledger.tools.bench.baseline import Recipe
from support.archives import seeded


def test_the_simulated_party_fights_sleeps_and_corrects_itself():
    with seeded(0), Ledger(":memory:") as ledger:
        game = ledger.create("Bench")
        simulation.play(game, 1500)
        lines = list(game.entries())
        assert (len(lines), game.verify().valid) == (1500, True)
        assert {"attack", "defend", "new-day", "undo", "reveal"} <= {line.action for line in lines}
        assert "Died" in {event.type for line in lines for event in line.events}


def test_the_baseline_saves_three_events_an_action(tmp_path):
    recipe = Recipe.on_sqlite(tmp_path / "recipe.db")
    id = recipe.create()
    recipe.act(id), recipe.act(id)
    assert Recipe.on_sqlite(tmp_path / "recipe.db", cached=False).rebuild(id) == 1 + 2 * 3
