"""Undo of any entry, rewind, amend, before and spend, with each way of treating later entries."""

import pytest

from support.steps import add, do, hp, hurt, refused


def faces(outcome):
    return [(roll.name, roll.faces) for roll in outcome.rolls]


def line(game, number):
    return game.log(after=number - 1, limit=1)[0]


@pytest.fixture
def bleeding(game):
    """Entries 3 and 4 bring Vatan to 0 HP, and entry 5 rolls a hemorrhage."""
    add(game, hp=5)
    hurt(game, 3)
    hurt(game, 2)
    do(game, "broken", "vatan", dice=[3, 2])
    return game


def test_undo_walks_back_and_redo_forward(game):
    add(game, hp=20)
    for amount in (1, 2, 4):
        hurt(game, amount)
    assert [(game.undo(), hp(game))[1] for _ in range(3)] == [17, 19, 20]
    assert [(game.redo(), hp(game))[1] for _ in range(3)] == [19, 17, 13]
    refused(game, "unavailable", "redo")


def test_undo_passes_over_what_is_never_undone(game):
    add(game)
    hurt(game, 3)
    reveal = do(game, "reveal")
    game.undo()
    assert hp(game) == 10
    refused(game, "unavailable", "undo", entry=reveal.entry)
    refused(game, "unavailable", "undo", entry=1)
    game.undo()
    refused(game, "unavailable", "undo")


def test_undo_takes_a_characters_latest(game):
    add(game), add(game, "Urm")
    hurt(game, 3), hurt(game, 4, "urm")
    do(game, "undo", "vatan")
    assert (hp(game), hp(game, "urm")) == (10, 6)


def test_an_undone_characters_id_is_not_given_out_again(game):
    add(game)
    game.undo()
    assert add(game).character == "vatan-2"
    assert game.sheet("Vatan").id == "vatan-2"


def test_affected_entries_are_listed_with_the_sheets_before_and_after(bleeding):
    refusal = refused(bleeding, "affects-later", "undo", entry=3)
    assert [(each["entry"], each["was"]) for each in refusal.entries] == [(4, "broken"), (5, "hemorrhage")]
    assert "#4 Vatan's damage would leave Vatan alive instead of broken" in refusal.message
    assert "#5 Vatan's broken roll would not happen" in refusal.message
    assert refused(bleeding, "affects-later", "undo", entry=3, preview=True).to_dict() == refusal.to_dict()
    changes = {each["field"]: (each["before"], each["after"]) for each in refusal.details["changes"]}
    assert changes["hp.current"] == (0, 3)


def test_a_changed_test_is_explained_by_its_numbers(game):
    add(game, items=[{"item": "armor.medium", "equipped": False}])
    wearing = do(game, "equip", "vatan", item="armor.medium")
    do(game, "defend", "vatan", damage="d4", dice=[12, 3, 1])
    refusal = refused(game, "affects-later", "undo", entry=wearing.entry)
    assert "#4 Vatan's defense would succeed instead of failing (DR 12, was 14)" in refusal.message


@pytest.mark.parametrize(
    ("later", "left", "undone"), [("undo", 5, [3, 4, 5]), ("replay", 3, [3, 5]), ("keep", 3, [3])]
)
def test_later_says_what_becomes_of_affected_entries(bleeding, later, left, undone):
    before = bleeding.sheet("vatan")
    preview = bleeding.undo(3, later=later, preview=True)
    assert (preview.preview, preview.hash, bleeding.head) == (True, None, 5)
    outcome = bleeding.undo(3, later=later)
    assert (outcome.changes, outcome.revised) == (preview.changes, preview.revised)
    assert hp(bleeding) == left
    assert [each.entry for each in bleeding.log(undone=True)] == undone
    bleeding.redo()
    assert bleeding.sheet("vatan") == before
    assert bleeding.verify().valid


def test_a_kept_ruling_lists_what_could_not_apply(game):
    add(game, pools={"omens": {"current": 0, "max": 2}})
    gift = do(game, "restore", "vatan", pool="omens", amount=1)
    test = do(game, "test", "vatan", ability="strength", omen=True, dice=[9])
    kept = game.undo(gift.entry, later="keep").revised[1]
    assert (kept.entry, kept.change, len(kept.skipped)) == (test.entry, "kept", 1)
    assert (line(game, test.entry).result, game.sheet("vatan").pools["omens"].current) == ("success", 0)


def test_a_kept_blow_that_now_kills_does_kill(game):
    add(game, hp={"current": 2, "max": 9})
    healing = do(game, "heal", "vatan", amount=5)
    hurt(game, 4)
    game.undo(healing.entry, later="keep")
    assert (game.sheet("vatan").status, hp(game)) == ("dead", -2)


def test_a_kept_ruling_stays_kept_through_later_corrections(game):
    add(game, items=["weapons.sword"]), add(game, "Grit")
    scratch = hurt(game, 1, "grit")
    typo = do(game, "edit", "vatan", set={"abilities.strength": 3})
    do(game, "attack", "vatan", target="grit", dice=[10, 4])
    game.undo(typo.entry, later="keep")
    game.undo(scratch.entry)
    assert hp(game, "grit") == 6


def test_the_log_shows_who_ruled_again_and_why_with_the_first_ruling(game):
    add(game)
    test = do(game, "test", "vatan", ability="strength", dice=[11])
    do(game, "amend", entry=test.entry, set={"dr": 10}, by="GM", note="The door was rotten.")
    now = line(game, test.entry)
    assert (now.result, now.first_text, now.undone) == ("success", test.text, False)
    assert (now.ruled_again_by.by, now.ruled_again_by.note) == ("GM", "The door was rotten.")


def test_a_sheet_at_an_entry_is_what_the_table_saw_then(game):
    add(game)
    first, second = hurt(game, 3), hurt(game, 2)
    game.undo(first.entry)
    assert (game.sheet("vatan", at=second.entry).hp.current, hp(game)) == (5, 8)


def test_a_replay_starts_before_a_correction_that_reaches_behind_it(game):
    add(game, hp=20)
    first, second, _ = hurt(game, 1), hurt(game, 2), hurt(game, 4)
    game.undo(first.entry)
    game.undo(second.entry)
    assert hp(game) == 16


def test_amends_stack_and_each_can_be_undone_alone(game):
    add(game, items=["weapons.sword"]), add(game, "Urm"), add(game, "Grit")
    swing = do(game, "attack", "vatan", target="urm", dice=[15, 4]).entry
    target = do(game, "amend", entry=swing, set={"target": "Grit"})
    do(game, "amend", entry=swing, set={"dice": {"damage": [6]}})
    assert (hp(game, "urm"), hp(game, "grit")) == (10, 4)
    game.undo(target.entry)
    assert (hp(game, "urm"), hp(game, "grit")) == (4, 10)
    assert game.verify().valid


def test_amending_the_character_keeps_the_dice_and_finds_their_weapon(game):
    add(game, items=["weapons.sword"]), add(game, "Urm", items=["weapons.sword"]), add(game, "Grit")
    swing = do(game, "attack", "vatan", target="grit", dice=[15, 4]).entry
    outcome = do(game, "amend", entry=swing, set={"character": "urm"})
    assert [(roll.character, roll.faces) for roll in outcome.rolls] == [("urm", (15,)), ("urm", (4,))]


def test_a_forgotten_omen_is_amended_in(game):
    add(game, pools={"omens": 1})
    blow = do(game, "defend", "vatan", damage="d6", dice=[3, 6]).entry
    do(game, "amend", entry=blow, set={"answers": {"ward": "reduce"}}, dice=[4])
    assert (hp(game), game.sheet("vatan").pools["omens"].current) == (8, 0)


@pytest.mark.parametrize(
    ("changes", "code"),
    [({"dr": "hard"}, "invalid"), ({"dice": [21]}, "invalid"), ({"secret": True}, "invalid"),
     ({"dice": {"tset": [3]}}, "invalid"), ({"character": "nobody"}, "not-found"), ({"rd": 3}, "invalid")],
)  # fmt: skip
def test_a_bad_amend_is_refused(game, changes, code):
    add(game)
    test = do(game, "test", "vatan", ability="strength")
    refused(game, code, "amend", entry=test.entry, set=changes)


def test_a_correction_is_not_amended(game):
    add(game)
    refused(game, "unavailable", "amend", entry=game.undo().entry, set={"entry": 1})


def test_new_dice_behind_later_entries_need_a_later_or_the_faces(game):
    add(game, hp=20), add(game, "Urm")
    dodge = do(game, "defend", "vatan", damage="d6", dice=[12]).entry
    hurt(game, 1, "urm")
    refused(game, "affects-later", "amend", entry=dodge, set={"dr": 14})
    preview = do(game, "amend", entry=dodge, set={"dr": 14}, later="replay", preview=True)
    assert (preview.status, preview.pending.rolls[0].name, faces(preview)) == (
        "pending",
        "damage",
        [("test", (12,))],
    )
    do(game, "amend", entry=dodge, set={"dr": 14}, dice=[5])
    assert hp(game) == 15


def test_amending_back_and_forth_never_rolls_a_die_twice(game):
    add(game, hp=2000)
    dodge = do(game, "defend", "vatan", damage="d1000", dice=[12]).entry
    first = do(game, "amend", entry=dodge, set={"dr": 14})
    game.undo(first.entry)
    assert hp(game) == 2000
    assert do(game, "amend", entry=dodge, set={"dr": 15}).rolls == first.rolls
    assert game.verify().rolls.sealed == 1


def test_an_evening_on_paper_goes_in_in_order(game):
    add(game, hp={"current": 9, "max": 10})
    later = do(game, "note", note="The next evening.")
    do(game, "heal", "vatan", amount=5, before=later.entry)
    blow = hurt(game, 4, before=later.entry)
    assert hp(game) == 6
    hurt(game, 1, before=blow.entry - 1)  # before the healing, which then makes up for it
    assert hp(game) == 6
    game.undo(blow.entry)
    assert (hp(game), game.verify().valid) == (10, True)


def test_nobody_acts_before_they_exist(game):
    created = add(game)
    refusal = refused(game, "not-found", "take-damage", "vatan", amount=1, before=created.entry)
    assert refusal.message == "Vatan is not in the campaign then."
    refused(game, "invalid", "note", note="Earlier still.", before=1)


def test_rewind_takes_back_corrections_too(game):
    add(game, hp=20)
    first, second = hurt(game, 1), hurt(game, 2)
    do(game, "amend", entry=first.entry, set={"amount": 5})
    game.undo(second.entry)
    hurt(game, 8)
    do(game, "rewind", to=second.entry)
    assert game.sheet("vatan") == game.sheet("vatan", at=second.entry)
    game.redo()
    assert hp(game) == 7


def test_undo_redo_and_rewind_run_no_rule(bleeding, monkeypatch):
    monkeypatch.setattr("scvmledger.domain.ledger.referee.perform", None)
    bleeding.undo()
    do(bleeding, "rewind", to=2)
    bleeding.redo(), bleeding.redo()
    assert bleeding.sheet("vatan").conditions.hemorrhage == 2


def test_a_spend_saves_someone_whom_the_roll_killed(game):
    add(game, hp=4, pools={"omens": 1})
    do(game, "defend", "vatan", damage="d8", dice=[4, 8])
    outcome = do(game, "spend", "vatan", use="reroll", roll="damage", dice=[2])
    assert faces(outcome) == [("test", (4,)), ("damage", (8,)), ("reroll", (2,))]
    assert (game.sheet("vatan").status, hp(game), game.sheet("vatan").pools["omens"].current) == (
        "alive",
        2,
        0,
    )
    game.undo()
    assert (game.sheet("vatan").status, game.verify().valid) == ("dead", True)


def test_a_spend_cancels_anothers_fumble(game):
    add(game, items=["weapons.sword"]), add(game, "Urm", pools={"omens": 1})
    do(game, "attack", "vatan", dice=[1])
    assert do(game, "spend", "urm", use="cancel").result == "failure"
    assert (game.sheet("vatan").inventory[0].broken, game.sheet("urm").pools["omens"].current) == (False, 0)
    refused(game, "unavailable", "spend", "urm", use="cancel")


@pytest.mark.parametrize("spending", [{"answers": {"ward": "reduce"}}, {"omen": True}])
def test_a_point_that_the_action_spent_is_not_spent_again(game, spending):
    add(game, hp=20, pools={"omens": 1})
    do(game, "defend", "vatan", damage="d8", dice=[2, 8, 1], **spending)
    refused(game, "unavailable", "spend", "vatan", use="reroll", roll="damage")


def test_a_spend_names_its_roll_where_there_are_several(game):
    add(game, hp=20, pools={"omens": 1})
    do(game, "defend", "vatan", damage="d8", dice=[2, 8])
    assert "test or damage" in refused(game, "ambiguous", "spend", "vatan", use="reroll").hint


def test_undoing_a_spend_does_not_buy_another_roll(game):
    add(game, pools={"omens": 1})
    do(game, "roll", "vatan", expression="d1000000")
    first = do(game, "spend", "vatan", use="reroll")
    game.undo()
    assert do(game, "spend", "vatan", use="reroll").rolls == first.rolls


def test_a_spend_left_with_nothing_to_change_costs_nothing(game):
    add(game, pools={"omens": 1})
    fumble = do(game, "test", "vatan", ability="strength", dice=[1])
    do(game, "spend", "vatan", use="cancel")
    do(game, "amend", entry=fumble.entry, set={"dice": [11]})
    assert (game.sheet("vatan").pools["omens"].current, game.verify().valid) == (1, True)


def test_a_spend_whose_payer_is_gone_falls_away_and_the_blow_stands(game):
    add(game)
    payer = add(game, "Urm", pools={"omens": 1})
    do(game, "defend", "vatan", damage="d8", dice=[2, 8])
    do(game, "spend", "urm", use="reroll", roll="damage", dice=[1])
    assert "would lose the point spent on it in #5" in refused(game, "affects-later", "undo", entry=3).message
    game.undo(payer.entry, later="replay")
    assert (hp(game), game.verify().valid) == (2, True)


@pytest.mark.parametrize(
    "written", [{"set": {"dice.damage": 2}}, {"dice": {"damage": [2]}}, {"dice": [3, 2]}]
)
def test_a_mistyped_die_is_amended_as_people_write_it(game, written):
    add(game)
    do(game, "amend", entry=do(game, "defend", "vatan", damage="d6", dice=[3, 6]).entry, **written)
    assert (hp(game), game.verify().valid) == (8, True)


def test_a_cancelled_fumble_is_not_rolled_again(game):
    add(game, pools={"omens": 2})
    do(game, "test", "vatan", ability="strength", dice=[1])
    do(game, "spend", "vatan", use="cancel")
    assert "undo entry 4" in refused(game, "unavailable", "spend", "vatan", use="reroll", dice=[20]).hint
