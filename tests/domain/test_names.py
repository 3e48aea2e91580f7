"""Names that have the same ASCII slug still name different things."""

import pytest

from scvmledger import Ledger, Refused
from scvmledger.domain.names import slug
from support.playing import Table

pytestmark = pytest.mark.parametrize(
    "names", [("Рог", "Камень"), ("Рог 2", "Камень 2"), ("角", "石"), ("a" * 60 + "b", "a" * 60 + "c")]
)


def test_dispelling_one_effect_leaves_the_other(names):
    table = Table().add("Urm")
    for name in names:
        table.do("apply", "urm", effect={"name": name})
    table.do("dispel", "urm", effect=names[0])
    assert [line.name for line in table["urm"].effects] == [names[1]]


def test_each_item_has_its_own_daily_limit(names):
    table = Table().add("Urm", items=[{"name": name, "limit": {"uses": 1}} for name in names])
    for name in names:
        table.do("use", "urm", item=name)
    table.refuses("unavailable", "use", "urm", item=names[0])


def test_creatures_are_numbered_within_their_kind(names):
    table = Table().add("Иван").foe(names[0]).foe(names[1]).foe(names[0])
    assert [each.name for each in table.game.party().characters] == ["Иван", *names, f"{names[0]} 2"]


def test_a_ledger_holds_a_campaign_of_each_name_once(names):
    ledger = Ledger(":memory:")
    ids = [ledger.create(name).id for name in names]
    assert [ledger.campaign(name).id for name in names] == ids
    assert len(set(ids)) == 2
    with pytest.raises(Refused, match="already holds"):
        ledger.create(names[1].upper())


def test_supplies_join_a_stack_that_was_stored_under_the_bare_slug(names, monkeypatch):
    table, bolts = Table().add("Urm"), {"name": names[0], "type": "ammo", "kind": "bolt"}
    with monkeypatch.context() as earlier:
        earlier.setattr("scvmledger.domain.rules.inventory.inline_id", slug)
        table.do("gain", "urm", item=bolts, quantity=5)
    table.do("gain", "urm", item=bolts, quantity=5)
    assert [line.quantity for line in table["urm"].inventory] == [10]
