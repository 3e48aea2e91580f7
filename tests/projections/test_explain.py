"""One entry in full."""

import sqlite3
from contextlib import closing
from fractions import Fraction

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger.chain import Link
from scvmledger.domain.ledger.journal import Journal
from scvmledger.projections import explain
from support.steps import add, do, hurt


def sums(explanation):
    return [f"{each.label}: {each.text}" for each in explanation.arithmetic]


def proofs(game, entry):
    return [roll.proof for roll in game.explain(entry).rolls]


def strength(game, character="vatan", **more):
    return do(game, "test", character, ability="strength", **more)


def test_a_blow_is_followed_from_the_dr_down_to_hp(game):
    add(game, "Vatan", 20, abilities={"agility": 1}, pools={"omens": 1}, items=["armor.medium", "shield"])
    blow = do(game, "defend", "vatan", damage="d6", dice=[1, 5, 3, 2], answers={"ward": "reduce"})
    hurt(game, 5, direct=True)
    told = game.explain(blow.entry)
    assert sums(told) == [
        "Vatan's DR: 12 base + 2 Medium armor = 14",
        "Vatan's roll: 1 on the d20 + 1 Agility = 2",
        "Damage: 5 on d6 × 2 for the fumble − 3 warded off = 7",
        "Vatan's wound: 7 damage − 2 armor − 1 shield = 4",
        "Vatan's HP: 20 before − 4 lost = 16",
    ]
    assert [(each.question, each.answer, each.given) for each in told.choices] == [
        ("fate", "keep", False),
        ("ward", "reduce", True),
        ("shield", "keep", False),
    ]
    assert (told.sheets, told.state.kind) == ((game.sheet("vatan", at=2),), "played")
    assert (told.odds["success"], told.odds_as_answered) == (Fraction(7, 20), None)
    assert ("armor.tier", 2, 1) in [(each.field, each.before, each.after) for each in told.changes]
    assert game.verify([told.receipt]).receipts == 1


def test_bounds_are_part_of_the_arithmetic(game):
    add(game, hp={"current": 8, "max": 10}, items=["armor.heavy"])
    assert sums(game.explain(hurt(game, 2, dice=[6]).entry)) == [
        "Vatan's wound: 2 damage − 6 armor + 4 to stop at 0 = 0"
    ]
    assert sums(game.explain(do(game, "heal", "vatan", amount=5).entry)) == [
        "Vatan's HP: 8 before + 5 healed − 3 over the maximum = 10"
    ]


def test_a_reroll_has_both_odds(game):
    add(game, pools={"omens": 1})
    told = game.explain(strength(game, dice=[2, 15], answers={"fate": "reroll"}).entry)
    assert (told.odds["success"], told.odds_as_answered["success"]) == (Fraction(2, 5), Fraction(31, 50))


def test_a_drawn_face_is_sealed_until_its_own_seed_is_revealed(game):
    add(game, hp=50)
    first = do(game, "defend", "vatan", damage="d6", dice={"test": 2}, nonce="ash").entry
    assert proofs(game, first) == ["typed", "sealed"]
    reveal = do(game, "reveal").entry
    second = do(game, "roll", expression="3d6", secret=True).entry
    assert (proofs(game, first), proofs(game, second)) == (["typed", "proven"], ["sealed"])
    do(game, "reveal")
    assert (game.explain(first).rolls[1].revealed_in, proofs(game, second)) == (reveal, ["proven"])


def test_dice_whose_seed_stayed_behind_are_orphaned(game, tmp_path):
    proven = do(game, "roll", expression="d20").entry
    do(game, "reveal")
    left = do(game, "roll", expression="d20").entry
    game.export("archive", tmp_path / "moved")
    with Ledger(":memory:") as other:
        other.import_file(tmp_path / "moved")
        moved = other.campaign()
        new = do(moved, "roll", expression="d20").entry
        do(moved, "reveal")
        assert [proofs(moved, each) for each in (proven, left, new)] == [["proven"], ["orphaned"], ["proven"]]


def test_a_forged_face_is_false(tmp_path):
    path = tmp_path / "forged.scvm"
    with Ledger(path) as ledger:
        (face,) = do(ledger.create("Rotblack"), "roll", expression="d20").rolls[0].faces
    with closing(sqlite3.connect(path)) as connection, connection:
        forgery = "UPDATE scvm_entries SET state = CAST(replace(state, ?, ?) AS BLOB) WHERE topic != 'Pack'"
        connection.execute(forgery, (f'"faces":[{face}]', f'"faces":[{face % 20 + 1}]'))
    with Ledger(path) as ledger, pytest.raises(Refused, match="Entry 2 is missing or damaged"):
        ledger.campaign().explain(2)
    with closing(sqlite3.connect(path)) as connection, connection:
        rows = connection.execute("SELECT originator_version, state FROM scvm_entries WHERE topic != 'Pack'")
        first, forged = (Link.from_bytes(*row) for row in rows)
        connection.execute(forgery, (forged.hash, forged.hash_after(first.hash)))
    with Ledger(path) as ledger:
        assert proofs(ledger.campaign(), 2) == ["false"]


def test_an_entry_ruled_again_shows_the_corrected_past_and_both_rulings(game):
    add(game)
    typo = do(game, "edit", "vatan", set={"abilities.strength": 3}).entry
    roll = strength(game, dice=[10]).entry
    fix = game.undo(typo, later="replay", by="Ash", note="It was 0.").entry
    told = game.explain(roll)
    assert (told.state.kind, told.state.entry, told.sheets[0].abilities["strength"]) == ("corrected", fix, 0)
    assert [(each.entry, each.result, each.current) for each in told.rulings] == [
        (roll, "success", False),
        (fix, "failure", True),
    ]
    (touch,) = told.corrections
    assert (touch.change, touch.by, touch.note) == ("ruled-again", "Ash", "It was 0.")
    assert "would fail" in touch.because
    assert told.odds["success"] == Fraction(2, 5)


def test_a_kept_ruling_has_the_odds_that_it_was_made_with(game):
    add(game)
    typo = do(game, "edit", "vatan", set={"abilities.strength": 3}).entry
    roll = strength(game, dice=[10]).entry
    game.undo(typo, later="keep")
    told = game.explain(roll)
    assert (told.corrections[0].change, told.odds["success"]) == ("kept", Fraction(11, 20))


def test_an_action_put_into_the_past_shows_the_sheet_at_its_place(game):
    add(game)
    mistake, second = hurt(game, 1).entry, hurt(game, 2).entry
    third = hurt(game, 3).entry
    game.undo(mistake)
    told = game.explain(do(game, "heal", "vatan", amount=1, before=third).entry)
    assert (told.state.kind, told.sheets[0].hp.current, game.sheet("vatan", second).hp.current) == (
        "corrected",
        8,
        7,
    )
    assert [(each.before, each.after) for each in told.changes] == [(5, 6)]


def test_a_past_too_far_back_to_rebuild_is_said_to_be_the_played_one(game, monkeypatch):
    monkeypatch.setattr(explain, "MOST_REFOLDED", 1)
    add(game)
    typo = do(game, "edit", "vatan", set={"abilities.strength": 3}).entry
    roll = strength(game, dice=[10]).entry
    game.undo(typo, later="replay")
    told = game.explain(roll)
    assert (told.state.kind, told.state.ruled_on, told.odds) == ("played", False, None)
    assert told.sheets[0].abilities["strength"] == 3


def test_a_point_spent_afterwards_is_explained_with_the_roll_that_it_changed(game):
    add(game, pools={"omens": 1})
    blow = do(game, "defend", "vatan", damage="d6", dice=[2, 6]).entry
    spent = do(game, "spend", "vatan", use="reroll", roll="damage").entry
    for told in map(game.explain, (blow, spent)):
        assert [roll.proof for roll in told.rolls] == ["typed", "typed", "sealed"]
        assert f"Damage: {told.rolls[2].total} on d6" in sums(told)
        assert told.sheets[0].hp.current == 10


def test_any_part_of_a_paused_action_explains_all_of_it(game):
    add(game, pools={"omens": 1})
    paused = strength(game, dice=[2], ask=["choices"], by="Ash").entry
    assert (game.explain(paused).status, game.explain(paused).odds) == ("pending", None)
    last = do(game, "answer", answers={"fate": "reroll"}, by="Bo").entry
    told = game.explain(paused)
    assert told == game.explain(last)
    assert [(part.entry, part.by) for part in told.parts] == [(paused, "Ash"), (last, "Bo")]
    assert [roll.proof for roll in told.rolls] == ["typed", "sealed"]


def test_earlier_tries_that_were_undone_are_listed(game):
    add(game, pools={"omens": 1})
    add(game, "Urm")
    strength(game, dice=[4])
    failed = strength(game, dice=[3], dr=14).entry
    game.undo(by="Ash")
    abandoned = strength(game, dice=[2], ask=["choices"]).entry
    game.undo()
    for other in ({"character": "urm", "ability": "strength"}, {"character": "vatan", "ability": "agility"}):
        do(game, "test", **other)
        game.undo()
    tries = game.explain(strength(game, dice=[19]).entry).tried_before
    assert [(each.entry, each.result) for each in tries] == [(failed, "failure"), (abandoned, None)]
    assert tries[0].undone_by[0].by == "Ash"


def test_the_entries_read_do_not_grow_with_the_campaign(game, monkeypatch):
    add(game)
    roll = {"action": "test", "character": "vatan", "ability": "strength"}
    game.do_all([roll] * 1200)
    read, links = [], Journal.unchecked_links
    monkeypatch.setattr(
        Journal, "unchecked_links", lambda *span: read.extend(range(span[1], span[2] + 1)) or links(*span)
    )
    assert game.explain(600).looked_back == explain.LOOK_BACK
    assert 0 < len(read) < 150


def test_there_is_no_entry_past_the_head(game):
    with pytest.raises(Refused, match="There is no entry 2"):
        game.explain(2)
