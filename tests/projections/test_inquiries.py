"""The inquiries together: that they keep secrets, and agree with the ledger on improvised campaigns."""

import json
import random
import re
from contextlib import ExitStack, suppress

import pytest

from scvmledger import Ledger, Refused
from scvmledger.projections.arithmetic import total_of
from scvmledger.projections.sheet_fields import field_names
from support.archives import seeded
from support.improviser import Improviser
from support.steps import add, do, hurt

HASHES_AND_TIMES = re.compile(r"[0-9a-f]{64}|\d{4}-\d\d-\d\dT[\d:.]+Z")
ATTACK = {"action": "attack", "character": "vatan"}


def with_secrets(game, n):
    """Campaigns that differ with `n` only in what players may not know."""
    add(game, hp=30, items=["weapons.sword"])
    do(game, "add-creature", name="Goblin", hp=40 + n, armor=f"d{4 + 2 * n}", attack="d4", morale=5 + n)
    lurker = do(game, "add-creature", name=("Lurker", "Stalker")[n], hp=9 + n, attack="d6", secret=True).entry
    do(game, "start-combat", order=["vatan", "goblin", ("lurker", "stalker")[n]], secret=True)
    swing = game.do({**ATTACK, "target": "goblin", "dice": [15, 6, 1 + n]}).entry
    for _ in range(2):
        do(game, "test", "vatan", ability="presence", dice=[3 + 14 * n], secret=True, note=f"Trap {n}.")
        game.undo()
    do(game, "test", "vatan", ability="presence", dice=[9])
    do(game, "test", "goblin", ability="agility", dice=[15 + n])
    do(game, "defend", "vatan", attacker=("lurker", "stalker")[n], dice=[2, 3], secret=True)
    trap = hurt(game, f"d{6 + 2 * n}", dice=[2], secret=True).entry
    do(game, "amend", entry=trap, set={"amount": f"d{10 + 2 * n}", "dice": [4]})
    do(game, "amend", entry=swing, set={"dice": {"armor": [3 + n]}})
    do(game, "amend", entry=lurker, set={"hp": 20 + n})
    do(game, "edit", "goblin", set={"silver": 7 + n})
    hurt(game, 1 + n, "goblin", direct=True, before=swing, secret=True)
    hurt(game, 50, ("lurker", "stalker")[n], secret=True)
    hurt(game, 50, "goblin", direct=True)
    return game


def everything_asked(game):
    names = ("vatan", "goblin", "lurker", "stalker", "lurkr")
    entries = range(1, game.head + 1)
    fields = ("hp", "status", "name", "silver", "armor", "morale", "effects", "dr", "nothing")
    queries = [
        *({"query": "explain", "entry": entry} for entry in entries),
        *({"query": "diff", "start": entry, "end": entry + 1} for entry in entries),
        *({"query": "diff", "start": 5, "character": name} for name in names),
        *({"query": "why", "character": name, "field": field} for name in names for field in fields),
        *({"query": "stats", "character": name} for name in (None, *names)),
        *({"query": "odds", "command": {**ATTACK, "target": name}} for name in names),
        *({"query": "odds", "command": {"action": "morale", "character": name}} for name in names),
    ]
    for query in queries:
        try:
            reply = game.query(query)
        except Refused as refusal:
            reply = refusal.to_dict()
        yield query, json.loads(HASHES_AND_TIMES.sub("", json.dumps(reply)))


def test_a_player_gets_the_same_answers_whatever_the_secrets_are():
    with Ledger(":memory:") as one, Ledger(":memory:") as other:
        games = [with_secrets(ledger.create("Rotblack"), n) for n, ledger in enumerate((one, other))]
        for seen, also_seen in zip(
            *(everything_asked(game.remote(player=True)) for game in games), strict=True
        ):
            assert seen == also_seen
        to_the_gm = zip(*map(everything_asked, games), strict=True)
        assert {a[0]["query"] for a, b in to_the_gm if a != b} == {"explain", "diff", "why", "stats", "odds"}


def test_what_a_secret_did_to_a_character_is_public_and_the_rest_waits_for_disclosure(game):
    add(game)
    trap, player = hurt(game, "d6", secret=True).entry, game.remote(player=True)
    assert player.why("vatan", "hp")[-1].value == game.sheet("vatan").hp.current
    assert (player.explain(trap).rolls, player.stats().faces) == ((), 0)
    do(game, "disclose", entry=trap)
    do(game, "reveal")
    assert ([roll.proof for roll in player.explain(trap).rolls], player.stats().faces) == (["proven"], 1)


def test_a_player_may_ask_about_a_creature_only_from_outside(game):
    add(game, items=["weapons.sword"])
    do(game, "add-creature", name="Goblin", hp=3)
    player, its_test = (
        game.remote(player=True),
        {"action": "test", "character": "goblin", "ability": "agility"},
    )
    assert player.odds({**ATTACK, "target": "goblin"}) == game.odds(its_test)
    assert [cause.value for cause in player.why("goblin", "status")] == ["alive"]
    for ask in (lambda: player.odds(its_test), lambda: player.why("goblin", "hp")):
        with pytest.raises(Refused) as caught:
            ask()
        assert caught.value.code == "forbidden"


@pytest.fixture(scope="module", params=range(3))
def improvised(request):
    rng = random.Random(request.param)
    with Ledger(":memory:") as ledger, ExitStack() as playing:
        playing.enter_context(seeded(request.param))
        game = ledger.create("Rotblack")
        while game.head < 120:
            improviser, entry = Improviser(game, rng), rng.randint(max(1, game.head - 8), game.head)
            later = {"later": rng.choice(("keep", "replay", "undo"))}
            command = rng.choice(
                [improviser.command()] * 12
                + [
                    {"action": "undo", "entry": entry, **later},
                    {
                        "action": "amend",
                        "entry": entry,
                        "set": improviser.change_to(game.explain(entry)),
                        **later,
                    },
                    {**improviser.command(), "before": entry, **later},
                ]
            )
            with suppress(Refused):
                game.do({"action": "answer"} if game.paused() else command)
        playing.close()
        yield game


def test_every_entry_is_explained_and_adds_up(improvised):
    for entry in range(1, improvised.head + 1):
        told, to_a_player = improvised.explain(entry), improvised.remote(player=True).explain(entry)
        for each in (*told.arithmetic, *to_a_player.arithmetic):
            assert total_of(each.terms) == each.total
        assert {roll.proof for roll in (*told.rolls, *to_a_player.rolls)} <= {"sealed", "typed"}
        if told.tests and told.character and told.status == "done" and not told.kept:
            assert (sum(told.odds.values()), told.odds[told.test.result] > 0) == (1, True)
        going_in = {sheet.id: sheet.hp.current for sheet in told.sheets}
        for each in told.arithmetic:
            assert each.kind != "hp" or each.terms[0].value == going_in[each.character]


def test_why_agrees_with_the_sheet_at_every_entry(improvised):
    for member in improvised.party().characters[:2]:
        sheets = [{}]
        for entry in range(1, improvised.head + 1):
            reader = improvised.reader()
            exists = (world := reader.world(entry)).character(member.id).exists
            sheets.append(reader.sheet_in(world, member.id).model_dump(mode="json") if exists else {})
        names = field_names(improvised.rules(), improvised.sheet(member.id))
        for section in {each.section for each in names.values()} - {"hp", "powers", "load"}:
            values = [sheet.get(section) for sheet in sheets]
            expected = [(n, value) for n, value in enumerate(values) if n and value != values[n - 1]]
            assert [(each.entry, each.value) for each in improvised.why(member.id, section)] == expected, (
                section
            )


def test_the_statistics_count_every_drawn_roll_once(improvised):
    assert improvised.stats(source="ledger").rolls == improvised.verify().rolls.sealed > 0
