"""Random characters, rolled, made by hand and played with, leave one campaign and arrive whole in another."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from scvmledger import Refused
from scvmledger.tools.formats.characters import write_foundry, write_ocf
from support.improviser import CURSE, Improviser
from support.playing import Table, add_on
from support.travel import OURS, bring, check_ocf

RELICS = add_on(
    items={"relics.chaplet": {"name": "Chaplet", "uses": 3, "limit": {"uses": 2}, "use": [{"heal": 1}]}},
    classes={"saint": {"name": "Saint", "silver": 35, "armor": "d2+2", "weapon": 0}},
    features={"halo": {"class": "saint"}},
)
ODD_ITEMS = (
    {"name": "Sword", "damage": "2d4+strength", "price": 3},
    {"name": "Still bow", "like": "bow", "ranged": False, "ammo": None},
    {"name": "Trap", "type": "equipment", "damage": "d8", "load": False, "notes": "<b>Mind & watch</b>"},
    {"name": "Сова", "tier": 2, "reduction": ["d3", "d5"], "defense_dr": 0},
    {"name": "Darts", "type": "ammo", "kind": "darts"},
    {"name": "Slate", "type": "scroll", "kind": "tablet", "use": [{"damage": "d4"}]},
    {"name": "Stolen Mitre"},
    {"name": "Venom", "like": "black-poison"},
    {"name": "Copy", "like": "lucy-fires-levitation"},
    *("lantern", "lantern-oil", "lantern", "lard", "waterskin", "crowbar", "mace", "chaplet", "sack"),
)
ODD_SHEETS = (
    {"class": "saint", "features": ["halo", "wizard-teeth"], "counters": {"teeth": 2}},
    {"class": {"name": "Eel wife", "hit_die": "d10", "flags": ["never-hungry"]}, "refs": {"token": 7}},
    {"class": "heretical-priest", "notes": "null\n\n  1e3 <i>&amp;", "extra_load": 2},
    {"kind": "companion", "morale": 8, "armor": "d2", "attack": "d4+1"},
    {"kind": "companion", "template": "dog"},
    {"kind": "creature", "template": {"name": "Bog thing", "attack": ["d4", "d8"], "hit_dr": 14}},
)


def hand_made(rng):
    items = [
        {"item": item, "quantity": rng.randint(0, 3), "equipped": None if rng.random() < 0.7 else False}
        for item in rng.sample(ODD_ITEMS, 9)
    ]
    effects = [
        {"effect": effect, "duration": rng.choice((None, "3 rounds", "2 hours", "dawn")), "amount": 2}
        for effect in rng.sample((CURSE, "grace", "unseen", "philtre", "philtre", "clarity", "aegis"), 4)
    ]
    name = rng.choice(("No", "007", "Ødd: 'one'", "Monkey"))
    sheet = {"name": name, "hp": 6, "items": items, "effects": effects, **rng.choice(ODD_SHEETS)}
    return {"action": "import-characters", "sheets": [sheet]}


def play(table, rng, commands):
    """Every die is typed in, so a seed always gives the same story."""
    game = table.game
    for _ in range(commands):
        chance = rng.random()
        if chance < 0.1:
            command = hand_made(rng)
        elif chance < 0.15:
            command = {"action": "create-character", "name": "Rolled"}
        else:
            command = Improviser(game, rng).command()
        with suppress(Refused):
            outcome = game.do({**command, "ask": ["dice"], "secret": False})
            while outcome.pending:
                dice = {}
                for roll in outcome.pending.rolls:
                    dice.setdefault(roll.name, []).extend(rng.randint(1, sides) for sides in roll.sides)
                outcome = game.do({"action": "answer", "entry": outcome.entry, "dice": dice})


def state(table, id, company=()):
    """A character without what belongs to its campaign. It knows only the `company` that it travels in."""
    world = table.game.reader().world()
    who, now = world.character(id), world.campaign.seconds

    def left(moment):
        return None if moment is None else -(-(moment - now) // 60)

    def someone(id):
        return world.character(id).name if id in company else None

    def copy(each):
        times = {
            "expires_at": None if each.summoned else left(each.expires_at),
            "lit_until": left(each.lit_until),
            "fuel": each.fuel and -(-each.fuel // 60),
        }
        return each.model_dump(exclude={"id", "foreign"}) | times

    def effect(each):
        timed = each.unit in ("minutes", "hours", "days")
        end = {"unit": None, "ends_at": left(each.ends_at)} if timed else {"ends_at": None}
        return each.model_dump(exclude={"id"}) | end | {"by": someone(each.by)}

    return vars(
        replace(
            who,
            id="",
            version=0,
            foreign={},
            abilities={name: score for name, score in who.abilities.items() if score},
            pools={id: pool for id in table.game.rules().pools if (pool := who.pool(id)).max},
            counters={id: value for id, value in who.counters.items() if value},
            tallies={id: tally for id, tally in who.tallies.items() if tally.per == "day"},
            follow_ups=sorted((each.action, each.count) for each in who.follow_ups),
            links={slot: name for slot, id in who.links.items() if (name := someone(id))},
            inventory=[copy(each) for each in who.inventory],
            effects=[effect(each) for each in who.effects],
            bleeds_at=left(who.bleeds_at),
            cause_of_death=who.cause_of_death or ("unknown" if who.status == "dead" else None),
        )
    )


def moments(seed):
    """A campaign at several points of its story, with a maker of new campaigns on the same packs."""
    rng = random.Random(seed)
    table = Table(RELICS, *["fortune-and-necessity"] * (seed % 3 == 0))
    for _ in range(3):
        play(table, rng, 25)
        with suppress(Refused):
            if any(member.status == "broken" for member in table.game.party().characters):
                table.play("end-combat")  # nobody stays down outside a fight
        packs = [RELICS if pack.id == "add-on" else pack.id for pack in table.game.rules().packs[1:]]
        if RELICS in packs:
            yield table, lambda packs=packs: Table(*packs)


def in_play(table):
    return list(table.game.reader().world().campaign.roster)


def common_ground(table, id):
    """What both formats can say without our extension."""
    sheet = table[id]
    gear = [(line.name, line.tier) for line in sheet.inventory if line.type in ("armor", "shield")]
    return sheet.abilities, sheet.hp.current, sheet.hp.max, sheet.silver, sheet.powers, gear


@pytest.mark.parametrize("seed", range(12))
def test_a_party_comes_through_ocf_whole(seed):
    for table, elsewhere in moments(seed):
        content = write_ocf(table.game.reader(), None, yaml=seed % 2 == 1)
        there = elsewhere()
        ids, notes = bring(there, content)
        party = [id for id in in_play(table) if table[id].kind != "creature"]
        assert set(party) <= set(ids) and "Another app" not in notes
        for id in party:
            assert state(there, id, ids) == state(table, id, ids)
        check_ocf(json.loads(write_ocf(there.game.reader(), None)))

        bare = json.loads(write_ocf(table.game.reader(), None))
        check_ocf(bare)
        for each in bare.get("characters", [bare]):
            del each["extensions"][OURS]
        foreign = elsewhere()
        for id, twin in zip(ids, bring(foreign, bare)[0], strict=True):
            assert common_ground(foreign, twin) == common_ground(table, id)


@pytest.mark.parametrize("seed", range(12, 20))
def test_everyone_comes_through_foundry_whole(seed):
    for table, elsewhere in moments(seed):
        there, foreign = elsewhere(), elsewhere()
        for id in in_play(table):
            content = write_foundry(table.game.reader(), id)
            [twin], notes = bring(there, content)
            assert "Another app" not in notes
            assert state(there, twin) == state(table, id)
            [third], _ = bring(there, write_foundry(there.game.reader(), twin))
            assert state(there, third) == state(table, id)
            [stranger], _ = bring(foreign, json.loads(content) | {"flags": {}})
            assert common_ground(foreign, stranger) == common_ground(table, id)


@pytest.mark.parametrize("seed", range(20, 24))
def test_anyone_can_join_a_campaign_on_other_packs(seed):
    for table, _ in moments(seed):
        there = Table("fortune-and-necessity") if seed % 2 else Table()
        for id in in_play(table):
            [twin, *_], _ = bring(there, write_ocf(table.game.reader(), id))
            assert common_ground(there, twin) == common_ground(table, id)
            assert [line.name for line in there[twin].inventory] == [
                line.name for line in table[id].inventory
            ]
            check_ocf(json.loads(write_ocf(there.game.reader(), twin)))


@pytest.mark.parametrize("write", [write_ocf, write_foundry])
def test_timers_and_tallies_go_on_from_where_they_were(write):
    packs = (RELICS, "fortune-and-necessity")
    table, there = Table(*packs), Table(*packs)
    items = [{"item": "lantern", "hours": 2}, "chaplet"]
    pools = {"fortune": 1, "necessity": 2}
    table.add("Vatan", "gutterborn-scum", "escaping-fate", items=items, pools=pools)
    table.do("edit", "vatan", set={"conditions.hemorrhage": 2})
    for item in ("lantern", "chaplet", "chaplet"):
        table.do("use", "vatan", item=item)
    table.do("advance", minutes=45)
    table.do("spend", "vatan", use="resist")
    bring(there, write(table.game.reader(), "vatan"))
    there.refuses("unavailable", "use", "vatan", item="chaplet")
    there.do("escape-fate", "vatan", [1])
    assert there.pool("vatan", "necessity") == (2, 2)
    there.do("advance", minutes=74)
    assert (there["vatan"].status, there["vatan"].inventory[0].lit) == ("alive", True)
    there.do("advance", minutes=1)
    assert (there["vatan"].cause_of_death, there["vatan"].inventory[0].lit) == ("hemorrhage", False)
