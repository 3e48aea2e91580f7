"""`later: keep`. The oracle cannot play a kept ruling, so each result here is worked out by hand."""

import pytest

from support.steps import add, do, hp, hurt, refused


@pytest.fixture(autouse=True)
def verified(game):
    yield
    assert game.verify().problem is None


def skipped(outcome):
    return [text for each in outcome.revised for text in each.skipped]


def clock(game):
    now = game.party().clock
    return now.day, now.minutes


def test_a_price_takes_what_silver_there_is(game):
    add(game, silver=20)
    typo = do(game, "gain", "vatan", silver=100)
    do(game, "lose", "vatan", silver=30)
    [shortfall] = skipped(game.undo(typo.entry, later="keep"))
    assert (game.sheet("vatan").silver, "10 silver" in shortfall) == (0, True)


def test_a_loss_takes_what_is_left_of_a_stack(game):
    add(game, items=[{"item": "torch", "quantity": 2}])
    typo = do(game, "gain", "vatan", item="torch", quantity=5)
    do(game, "lose", "vatan", item="torch", quantity=4)
    assert (len(skipped(game.undo(typo.entry, later="keep"))), game.sheet("vatan").inventory) == (1, ())


def test_a_death_stands(game):
    add(game, hp=5)
    first = hurt(game, 3)
    hurt(game, 4)
    game.undo(first.entry, later="keep")
    assert game.sheet("vatan").status == "dead"


def test_nobody_returns_who_never_joined(game):
    created = add(game)
    do(game, "retire", "vatan"), do(game, "return", "vatan")
    game.undo(created.entry, later="keep")
    assert game.party().characters == ()


def test_a_creature_that_lives_after_all_is_not_cleared_away(game):
    add(game), do(game, "add-creature", name="Rat", hp=3)
    blow, dawn = hurt(game, 4, "rat"), do(game, "new-day")
    add(game, "Urm", before=dawn.entry, later="keep")
    game.undo(blow.entry, later="keep")
    assert [each.id for each in game.party().characters] == ["vatan", "rat", "urm"]


def test_a_kept_creation_gives_nothing_to_whoever_has_its_id_now(game):
    second = add(game, "Urm", id="x", items=["sword"], silver=5)
    add(game, "Vatan", id="x", before=second.entry, later="keep")
    assert ([each.name for each in game.party().characters], game.sheet("x").inventory) == (["Vatan"], ())


@pytest.mark.parametrize("hours", [1, 7])
def test_a_kept_new_day_still_ends_at_dawn(game, hours):
    add(game)
    wait = do(game, "advance", hours=3)
    dawn = do(game, "new-day")
    add(game, "Urm", before=dawn.entry, later="keep")
    do(game, "amend", entry=wait.entry, set={"hours": hours})
    assert clock(game) == (2, 0)


def test_a_kept_wait_keeps_its_length_and_loses_a_dawn_that_it_no_longer_reaches(game):
    add(game)
    first = do(game, "advance", hours=20)
    do(game, "advance", hours=5)
    assert (skipped(game.undo(first.entry, later="keep")), clock(game)) == (["Day 2 dawns."], (1, 300))


def test_a_kept_ruling_starts_its_timers_from_the_corrected_clock(game):
    add(game, hp=5)
    wait, first = do(game, "advance", hours=9), hurt(game, 3)
    hurt(game, 2)
    do(game, "broken", "vatan", dice=[3, 2])
    game.undo(first.entry, later="keep")
    game.undo(wait.entry)
    do(game, "advance", hours=1)
    assert game.sheet("vatan").conditions.hemorrhage == 1


def test_only_one_suit_is_worn(game):
    add(game, items=["armor.light"])
    off = do(game, "unequip", "vatan", item="armor.light")
    on = do(game, "equip", "vatan", item="armor.light")
    game.undo(off.entry, later="keep")
    for action in ("gain", "equip"):
        do(game, action, "vatan", item="armor.heavy", before=on.entry)
    assert [each.item for each in game.sheet("vatan").inventory if each.equipped] == ["armor.light"]


@pytest.fixture
def strong(game):
    """Entry 4 is a typo, without which the attack in entry 5 misses."""
    add(game, items=["sword"], pools={"omens": 1}), add(game, "Grit")
    do(game, "edit", "vatan", set={"abilities.strength": 3})
    do(game, "attack", "vatan", target="grit", dice=[10, 4])
    return game


@pytest.mark.parametrize(
    "change",
    [
        {"action": "amend", "entry": 5, "set": {"dice.damage": 6}},
        {"action": "spend", "character": "vatan", "use": "reroll", "roll": "damage", "dice": [6]},
    ],
)
def test_undoing_a_change_to_a_kept_entry_keeps_the_ruling_before_it(strong, change):
    changed = strong.do(change)
    strong.undo(4, later="keep")
    assert hp(strong, "grit") == 4
    undone = strong.undo(changed.entry)
    assert (hp(strong, "grit"), strong.sheet("vatan").pools["omens"].current) == (6, 1)
    hurt(strong, 1)
    strong.undo(undone.entry)
    assert hp(strong, "grit") == 4


@pytest.mark.parametrize(("later", "left"), [("keep", -1), ("replay", -1), ("undo", 3)])
def test_a_kept_entry_is_affected_when_it_comes_to_something_else(strong, later, left):
    strong.undo(4, later="keep")
    refusal = refused(strong, "affects-later", "take-damage", "grit", amount=7, before=5)
    assert "#5 Vatan's attack would leave Grit dead instead of alive" in refusal.message
    hurt(strong, 7, "grit", before=5, later=later)
    assert hp(strong, "grit") == left


def test_a_kept_entry_is_affected_when_less_of_it_applies(strong):
    strong.undo(4, later="keep")
    assert "#5 Vatan's attack was kept, and" in refused(strong, "affects-later", "undo", entry=3).message
