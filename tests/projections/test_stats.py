"""The dice and the record."""

import pytest

from scvmledger.projections import fairness, stats
from support.steps import add, do, hurt


def histogram(found, sides, roller=None, source="table"):
    (one,) = (
        each for each in found.dice if (each.sides, each.roller, each.source) == (sides, roller, source)
    )
    return one


def roller(found, id):
    return next(each for each in found.rollers if each.id == id)


def typed(game, sides, counts, character=None, **more):
    faces = [face for face, count in enumerate(counts, 1) for _ in range(count)]
    do(game, "roll", character, expression=f"{len(faces)}d{sides}", dice=faces, **more)


@pytest.mark.parametrize(
    ("statistic", "freedom", "p"),
    [  # critical values of the chi-squared distribution
        (3.841, 1, 0.05),
        (10.828, 1, 0.001),
        (5.991, 2, 0.05),
        (11.345, 3, 0.01),
        (11.070, 5, 0.05),
        (18.307, 10, 0.05),
        (10.117, 19, 0.95),
        (43.820, 19, 0.001),
        (0, 19, 1),
        (1e9, 19, 0),
    ],
)
def test_p_values_match_the_tables(statistic, freedom, p):
    assert fairness.p_value(statistic, freedom) == pytest.approx(p, rel=1e-3)


def test_holms_correction():
    assert fairness.corrected([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("sides", [2, 20, 21, 30, 100, 997])
def test_every_face_is_in_its_bin(sides):
    bins = fairness.bins_of(sides)
    assert [face for faces in bins for face in faces] == list(range(1, sides + 1))
    assert all(face in bins[fairness.bin_of(face, sides)] for face in range(1, sides + 1))


def test_a_verdict_needs_enough_faces(game):
    typed(game, 6, [0, 0, 0, 0, 0, 29])
    fit = histogram(game.stats(), 6).fit
    assert (fit.verdict, fit.needed, fit.p) == ("too-few", 30, None)
    typed(game, 6, [1])
    assert histogram(game.stats(), 6).fit.verdict == "suspect"


def test_more_comparisons_ask_for_more_evidence(game):
    add(game)
    typed(game, 2, [36, 64], "vatan")
    found = game.stats()
    fit = histogram(found, 2, "vatan").fit
    assert (found.comparisons, fit.verdict) == (1, "suspect")
    assert (fit.chi_squared, fit.p) == pytest.approx((7.84, 0.00511), rel=1e-3)
    typed(game, 4, [5, 5, 5, 5], "vatan")
    fit = histogram(game.stats(), 2, "vatan").fit
    assert (fit.verdict, fit.p_corrected) == ("plausible", pytest.approx(0.01022, rel=1e-3))


def test_each_face_counts_once_whatever_became_of_it(game):
    add(game, pools={"omens": 1})
    add(game, "Urm")
    roll = do(game, "test", "vatan", ability="strength", dice=[5]).entry
    for change in ({"dr": 14}, {"character": "urm"}, {"dice": {"test": [6]}}, {"dr": 4}):
        do(game, "amend", entry=roll, set=change)
    do(game, "test", "vatan", ability="strength", dice=[2], ask=["choices"])
    do(game, "answer", answers={"fate": "reroll"}, dice=[2])
    game.undo()
    found = game.stats()
    assert {bin.low: bin.count for bin in histogram(found, 20).bins if bin.count} == {2: 2, 5: 1, 6: 1}
    assert (found.rolls, found.undone_rolls, histogram(found, 20).undone) == (4, 3, 3)
    assert (roller(found, "urm").tests["success"], roller(found, "vatan").undone_tests["failure"]) == (1, 1)
    assert roller(found, "vatan").omens_spent == {}


def test_crits_fumbles_and_streaks(game):
    add(game)
    for face in (20, 15, 1, 2, 3, 12):
        do(game, "test", "vatan", ability="strength", dice=[face])
    vatan = roller(game.stats(), "vatan").model_dump()
    assert vatan["tests"] == {"crit": 1, "success": 2, "failure": 2, "fumble": 1}
    assert vatan["streaks"] == {
        "passed": {"length": 2, "first": 3, "last": 4},
        "failed": {"length": 3, "first": 5, "last": 7},
    }


def test_the_record_is_that_of_the_rulings_in_force(game):
    add(game, pools={"omens": 1}, items=["weapons.sword"])
    do(game, "add-creature", name="Goblin", hp=3, armor="d2", attack="d4", count=2)
    do(game, "attack", "vatan", target="goblin", omen=True, dice=[15, 5, 1])
    do(game, "attack", "vatan", dice=[15, 2])
    do(game, "defend", "vatan", attacker="goblin-2", dice=[2, 3])
    do(game, "heal", "vatan", amount=9)
    hurt(game, 50, cause="a mistake")
    game.undo()
    last = hurt(game, 11, cause="a fall").entry
    found = game.stats()
    vatan, creatures = found.rollers
    assert (vatan.damage_dealt, vatan.damage_taken, vatan.healed, vatan.omens_spent) == (
        7,
        14,
        3,
        {"omens": 1},
    )
    assert (creatures.name, creatures.damage_dealt, creatures.damage_taken) == ("Creatures", 3, 4)
    assert [(each.entry, each.name, each.cause) for each in found.deaths] == [(last, "Vatan", "a fall")]
    assert (found.causes_of_death, found.creatures_slain_by) == ({"a fall": 1}, {"Sword": 1})


def test_filters(game):
    add(game)
    typed(game, 6, [1], "vatan", by="Ásh")
    do(game, "start-session")
    typed(game, 8, [2])
    do(game, "roll", expression="4d8")
    filters = ({}, {"character": "Vatan"}, {"by": "ash"}, {"session": 1}, {"sides": 6}, {"source": "ledger"})
    assert [game.stats(**each).faces for each in filters] == [7, 1, 1, 6, 1, 4]


def test_the_answer_stays_small_whatever_was_rolled(game, monkeypatch):
    monkeypatch.setattr(stats, "MOST_ROLLERS", 3)
    do(game, "roll", expression="1000d1000000")
    do(game, "add-creature", name="Goblin", hp="d6", count=50)
    game.do_all({"action": "roll", "expression": f"d{sides}"} for sides in range(1000, 1050))
    for name in "ABCD":
        add(game, name)
        typed(game, 20, [1], name)
    found = game.stats()
    assert [each.id for each in found.rollers] == ["a", "(table)", "(creatures)", "(others)"]
    huge = histogram(found, 1_000_000, source="ledger")
    assert (len(huge.bins), huge.bins[-1].low, huge.bins[-1].expected) == (20, 950_001, 50)
    assert found.faces_left_out == 11


def test_progress_is_reported(game):
    game.do_all([{"action": "note"}] * 149)
    reports = []
    game.stats(progress=lambda *report: reports.append(report))
    assert reports == [(100, 150), (150, 150)]
