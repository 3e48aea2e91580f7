"""Events from improvised play, put to sheets that they were not made for."""

import contextlib
import random
from copy import copy

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.character import Character
from scvmledger.domain.events.corrections import state_codec
from scvmledger.domain.world import subject
from support.archives import seeded
from support.improviser import Improviser


@pytest.fixture(scope="module")
@seeded(7)
def played():
    """The events of a campaign on characters, and the sheets that it went through."""
    game, rng = Ledger(":memory:").create("Rotblack"), random.Random(7)
    events, sheets = [], []
    for _ in range(800):
        improviser = Improviser(game, rng)
        sheets += map(copy, improviser.everyone[-2:])
        with contextlib.suppress(Refused):
            events += game.do(improviser.command()).events
    return [event for event in events if subject(event)], sheets


def test_any_event_leaves_any_sheet_within_its_bounds(played):
    events, sheets = played
    assert len({event.type for event in events}) > 25
    rng = random.Random(7)
    for event in events:
        for who in map(copy, rng.sample(sheets, 10)):
            event.fits(who)
            event.apply(who)
            assert who.hp <= who.max_hp and who.silver >= 0
            assert all(0 <= pool.current <= pool.max for pool in (who.powers, *who.pools.values()))
            assert all(each.quantity >= 0 and (each.uses or 0) >= 0 for each in who.inventory)
            assert event.type != "Died" or who.status == "dead"


def test_a_sheet_is_the_same_after_being_stored(played):
    codec = state_codec(Character)
    for who in played[1]:
        assert codec.validate_json(codec.dump_json(who)) == who
