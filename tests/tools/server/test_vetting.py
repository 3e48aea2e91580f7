"""The allow-list's bounds, and the ways that a player might try to get round them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from scvmledger import Refused
from scvmledger.tools.server import seat
from scvmledger.tools.server.tokens import Grant
from support.steps import add, do, hp

STRENGTH = {"action": "test", "character": "vatan", "ability": "strength"}
FORBIDDEN = [
    {**STRENGTH, "character": "urm"},
    {**STRENGTH, "character": " URM "},
    {**STRENGTH, "character": "goblin"},
    {**STRENGTH, "dr": 11},
    {**STRENGTH, "dr": "6"},
    {**STRENGTH, "modifiers": [{"to": "dr", "value": -1}]},
    {**STRENGTH, "modifiers": [{"to": "dr", "value": 1}, {"to": "Roll", "value": 9}]},
    {**STRENGTH, "dice": [20]},
    {**STRENGTH, "dice": {"test": 20}},
    {**STRENGTH, "secret": True},
    {**STRENGTH, "secret": "yes"},
    {**STRENGTH, "before": 3},
    {**STRENGTH, "by": "GM"},
    {**STRENGTH, "played_at": "2020-01-01T00:00:00Z"},
    {**STRENGTH, "answers": {"Urm.fate": "reroll"}},
    {"action": "HEAL", "character": "vatan", "amount": 3},
    {"action": "Get Better", "character": "vatan"},
    {"action": "attack", "character": "vatan", "target": "goblin", "dr": 11},
    {"action": "defend", "character": "vatan", "attacker": "goblin", "dr": 11},
    {"action": "defend", "character": "vatan", "attacker": "goblin", "damage": 0},
    {"action": "use-power", "character": "vatan", "direct": True},
    {"action": "use-decoction", "character": "vatan", "dr": 12},
    {"action": "use-decoction", "character": "vatan", "target": "urm", "omen": True},
    {
        "action": "use",
        "character": "vatan",
        "item": "red-poison",
        "target": "urm",
        "modifiers": [{"to": "dr", "value": 9}],
    },
    {"action": "bite", "character": "vatan", "dr": 2},
    {"action": "bite", "character": "urm"},
    {"action": "treat", "character": "vatan"},
    {"action": "give", "character": "urm", "target": "vatan", "all": True},
    {"action": "buy", "character": "vatan", "item": "rope", "silver": 0},
    {"action": "buy", "character": "vatan", "item": "femur"},
    {"action": "buy", "character": "vatan", "item": {"name": "Doom", "damage": "9d20", "price": 1}},
    {"action": "sell", "character": "vatan", "item": "rope", "silver": 900},
    {"action": "sell", "character": "vatan", "item": "medicine-chest"},
    {"action": "repair", "character": "vatan", "silver": 0},
    {"action": "create-companion", "character": "vatan", "companion": "urm"},
    {"action": "create-companion", "character": "vatan", "companion": "hamfund"},
    {"action": "create-companion", "character": "vatan", "sheet": "goblin"},
    {"action": "create-companion", "character": "vatan", "companion": {"name": "Dragon", "hp": 99}},
    {"action": "roll", "character": "urm", "expression": "d6"},
    {"action": "spend", "character": "urm", "use": "reroll"},
    {"action": "spend", "character": "vatan", "use": "reroll", "later": "undo"},
    {"action": "undo"},
    {"action": "undo", "entry": 4},
]
INVALID = [
    {"action": "give", "character": "vatan", "target": "urm", "silver": -5},
    {"action": "lose", "character": "vatan", "silver": -5},
    {"action": "buy", "character": "vatan", "item": "rope", "quantity": -3},
    {"action": "defend", "character": "vatan", "damage": "-5"},
    {**STRENGTH, "via": "GM"},
    {**STRENGTH, "expect": True},
]
ALLOWED = [
    {**STRENGTH, "action": "TEST", "character": "VATAN", "dr": 14, "omen": True, "by": "Ada", "nonce": "x"},
    {**STRENGTH, "secret": False, "later": "refuse", "dice": None, "dr": None, "note": "n", "refs": ["m1"]},
    # Unarmed, as a fumble would break the sword that the next attack needs.
    {"action": "attack", "character": "vatan", "weapon": "unarmed", "modifiers": [{"to": "dr", "value": 2}]},
    {"action": "attack", "character": "vatan", "target": "goblin", "dr": 14},
    {"action": "defend", "character": "vatan", "attacker": "goblin"},
    {"action": "treat", "character": "vatan", "target": "urm", "item": "medicine-chest"},
    {"action": "give", "character": "vatan", "target": "urm", "silver": 5},
    {"action": "buy", "character": "vatan", "item": "torch", "quantity": 2},
    {"action": "sell", "character": "vatan", "item": "rope"},
    {"action": "roll", "expression": "d66"},
]


def test_commands_alone_and_in_a_batch(table):
    head, commands = table.game.head, FORBIDDEN + INVALID
    codes = ["forbidden"] * len(FORBIDDEN) + ["invalid"] * len(INVALID)
    alone = [table.ada.post("/commands", json=each).json().get("code") for each in commands]
    assert list(zip(commands, alone, strict=True)) == list(zip(commands, codes, strict=True))
    assert table.game.head == head
    results = table.ada.post("/batch", json={"commands": commands + ALLOWED}).json()["results"]
    assert [each.get("error", {}).get("code") for each in results] == codes + [None] * len(ALLOWED)
    assert table.game.head == head + len(ALLOWED)


def omens(table, character):
    return table.game.sheet(character).pools["omens"].current


def let_players_roll(table):
    assert not table.ada.get("/me").json()["dice"]
    do(table.game, "configure", players_roll=True)
    assert table.ada.get("/me").json()["dice"]


def test_answers_and_dice_speak_only_for_the_players_own(table):
    let_players_roll(table)
    add(table.game, "Grit", hp=30, items=["armor.heavy", "shield"])
    attack = {"target": "grit", "answers": {"shield": "sacrifice", "maximum": "omen"}}
    table.refused(table.ada, "attack", "vatan", **attack, dice=[15, 1])
    table.refused(table.ada, "attack", "vatan", **attack, dice={"test": 15, "grit.armor": 1})
    outcome = table.send(table.ada, "attack", "vatan", **attack, dice={"test": 15, "armor": 1})
    assert {each["question"]: each["answer"] for each in outcome["choices"]} == {
        "maximum": "omen",
        "shield": "keep",
    }
    assert {each["name"]: each["source"] for each in outcome["rolls"]} == {"test": "table", "armor": "ledger"}


def test_typed_dice_never_decide_a_creatures_roll(table):
    let_players_roll(table)
    entry = table.send(table.ada, "defend", "vatan", attacker="goblin", dice=[2, 1])["entry"]
    table.send(table.ada, "spend", "vatan", use="reroll", roll="damage", dice=[1])
    [line] = table.game.log(after=entry - 1, limit=1)
    assert [(roll.name, roll.source) for roll in line.rolls] == [
        ("test", "table"),
        ("damage", "ledger"),
        ("reroll", "ledger"),
    ]


def test_a_player_answers_what_the_gm_started_but_not_for_others(table):
    entry = do(table.game, "attack", "vatan", target="urm", ask=["choices"], dice={"test": 15}).entry
    table.refused(table.bo, "answer", entry=entry, answers={"maximum": "omen"})
    table.refused(table.bo, "answer", "urm")
    table.refused(table.bo, "answer")
    table.refused(table.ada, "answer", answers={"maximum": "omen"}, ask=[])
    table.refused(table.ada, "answer", answers={"maximum": "omen", "urm.shield": "sacrifice"})
    asked = table.send(table.ada, "answer", answers={"maximum": "omen", "shield": "sacrifice"})["pending"]
    assert (asked["character"], asked["question"]) == ("urm", "shield")
    table.refused(table.ada, "answer", entry=entry)
    assert table.send(table.bo, "answer", answers={"shield": "keep"})["status"] == "done"
    assert (omens(table, "vatan"), hp(table.game, "urm")) == (1, 25)
    table.refused(table.bo, "undo")


def test_each_player_types_their_own_dice_of_a_shared_action(table):
    let_players_roll(table)
    do(table.game, "start-combat", combatants=["vatan", "urm"], ask=["dice"])
    table.refused(table.bo, "answer", dice=[6])
    assert table.send(table.ada, "answer", dice=[6, 1])["pending"]["character"] == "urm"
    rolls = table.send(table.bo, "answer", dice=[5])["rolls"]
    assert [(each["character"], each["faces"]) for each in rolls] == [("vatan", [6]), ("urm", [5])]


def test_a_player_does_not_take_over_the_rest_of_a_new_day(table):
    let_players_roll(table)
    do(table.game, "new-day", ask=["dice"])
    table.refused(table.ada, "answer", ask=[])
    outcome = table.send(table.ada, "answer", dice=[1] * 9)
    while outcome["pending"]["character"] == "vatan":
        outcome = table.send(table.ada, "answer", dice=[1] * 9)
    assert {each["character"] for each in outcome["rolls"]} == {"vatan"}


def test_the_gms_hidden_roll_and_secret_question_are_not_the_players(table):
    entry = do(table.game, "defend", "vatan", attacker="goblin", ask=["dice"], dice=[2]).entry
    table.refused(table.ada, "answer", entry=entry)
    table.game.undo()
    entry = do(table.game, **STRENGTH, ask=["choices"], dice=[2], secret=True).entry
    table.refused(table.ada, "answer", entry=entry)
    table.refused(table.ada, "answer", code="unavailable")


def test_a_player_guides_the_character_that_the_gm_began_for_them(server, table):
    do(table.game, "create-character", name="Old Grit", guided=True)
    cy = table.seat("player", characters=["old grit"])
    while table.game.paused():
        table.send(cy, "answer")
    assert table.send(cy, "test", "old-grit", ability="agility")["by"] == "old-grit"


def test_companions_come_with_their_owner(table):
    add(table.game, "Rex", features=["ancient-gore-hound"], **{"class": "fanged-deserter"})
    cy = table.seat("player", characters=["rex"])
    table.send(cy, "create-companion", "rex", name="Tooth")
    assert cy.get("/me").json()["characters"] == ["rex", "tooth"]
    table.send(cy, "companion-attack", "tooth", target="goblin")
    table.refused(table.ada, "companion-attack", "tooth")
    table.refused(cy, "create-companion", "rex", companion="ancient-gore-hound")


def test_only_armor_is_mended_at_a_listed_price(table):
    add(table.game, "Rex", silver=200, items=["sword", {"item": "armor.medium", "tiers_lost": 1}])
    do(table.game, "attack", "rex", dice=[1])
    cy = table.seat("player", characters=["rex"])
    table.refused(cy, "repair", "rex", item="sword")
    table.refused(cy, "sell", "rex", item="armor.medium")
    table.send(cy, "repair", "rex", item="armor.medium")
    table.refused(cy, "repair", "rex")
    assert table.game.sheet("rex").silver < 200


def test_a_spend_reaches_only_the_latest_roll(table):
    let_players_roll(table)
    first = do(table.game, **STRENGTH, dice=[2]).entry
    latest = do(table.game, "test", "urm", ability="agility", dice=[3]).entry
    table.refused(table.ada, "spend", "vatan", use="reroll", entry=first)
    table.refused(table.ada, "spend", "vatan", use="reroll", dice=[20])
    assert table.send(table.ada, "spend", "vatan", use="reroll")["command"]["entry"] == latest
    table.refused(table.ada, "undo")


def test_no_dr_is_easier_than_the_opponents_own(table):
    do(table.game, "add-creature", creature="goblin", id="quick")
    for action, role in (("attack", "target"), ("defend", "attacker")):
        table.refused(table.ada, action, "vatan", **{role: "quick"}, dr=13)
    assert table.send(table.ada, "defend", "vatan", attacker="quick", dr=14)["test"]["base"] == 14


def test_a_spend_is_not_held_up_by_what_others_do(table):
    entry = do(table.game, **STRENGTH, dice=[2]).entry
    table.send(table.bo, "lose", "urm", silver=1), table.send(table.ada, "note", "vatan", text="No!")
    spent = table.send(table.ada, "spend", "vatan", use="reroll", key="k")
    assert (spent["command"]["entry"], spent["rolls"][-1]["source"]) == (entry, "ledger")
    assert table.send(table.ada, "spend", "vatan", use="reroll", key="k") == spent
    table.send(table.ada, "lose", "vatan", silver=1)
    assert "GM" in table.refused(table.ada, "spend", "vatan", use="reroll", code="affects-later")["hint"]


def test_faces_cannot_be_tried_out_on_a_creature(table):
    let_players_roll(table)
    do(table.game, "edit", "goblin", set={"hp.current": 4})
    table.send(table.ada, "attack", "vatan", target="goblin", dice=[15, 1])
    spend = {"use": "reroll", "roll": "damage"}
    table.refused(table.ada, "spend", "vatan", **spend, dice=[6], preview=True)
    do(table.game, "heal", "goblin", amount=1)
    killing, other = (table.refused(table.ada, "spend", "vatan", **spend, dice=[face]) for face in (6, 2))
    assert killing == other


def test_undo_takes_only_the_players_own_latest_entry_without_dice(table):
    older = table.send(table.ada, "lose", "vatan", silver=1)["entry"]
    latest = table.send(table.ada, "lose", "vatan", silver=2)["entry"]
    table.send(table.gm, "lose", "vatan", silver=4, by="Ada")
    do(table.game, "lose", "vatan", silver=8, by="Ada")
    table.refused(table.ada, "undo", entry=older)
    table.refused(table.ada, "undo", "vatan")
    table.refused(table.ada, "undo", later="undo")
    table.refused(table.bo, "undo", entry=latest)
    assert table.send(table.ada, "undo", preview=True)["preview"]
    assert table.send(table.ada, "undo")["command"]["entry"] == latest
    assert table.game.sheet("vatan").silver == 87
    do(table.game, "amend", entry=older, set={"silver": 3})
    table.refused(table.ada, "undo")
    table.send(table.ada, **STRENGTH)
    table.refused(table.ada, "undo")


def test_a_retry_gets_its_first_outcome_after_the_state_has_moved_on(table):
    do(table.game, **STRENGTH, ask=["choices"], dice=[2])
    answer = {"action": "answer", "answers": {"fate": "reroll"}, "key": "a", "expect": table.game.head}
    firsts = [table.send(table.ada, **answer)]
    table.send(table.ada, "lose", "vatan", silver=1)
    firsts.append(table.send(table.ada, "undo", key="u"))
    table.send(table.ada, "lose", "vatan", silver=2)
    head = table.game.head
    assert [table.send(table.ada, **answer), table.send(table.ada, "undo", key="u")] == firsts
    table.refused(table.ada, "lose", "vatan", silver=1, key="u", code="key-reused")
    table.refused(table.ada, "undo", key="u", preview=True, code="key-reused")
    table.refused(table.ada, "note", text="Late", expect=head - 1, code="conflict")
    table.refused(table.ada, "note", text="Early", expect=head + 1, code="conflict")
    assert table.game.head == head


def test_a_command_is_judged_again_if_the_campaign_moves_under_it(table, monkeypatch):
    do(table.game, "configure", players_roll=True)
    vetted, overtaken = seat.vetted, []

    def vetted_then_overtaken(*arguments):
        command = vetted(*arguments)
        overtaken.append(overtaken or do(table.game, "configure", players_roll=False))
        return command

    monkeypatch.setattr(seat, "vetted", vetted_then_overtaken)
    ada = Grant(id="a", name="Ada", role="player", campaign=table.game.id, characters=("vatan",), created="")
    with pytest.raises(Refused, match="do not type their dice"):
        seat.Seat(table.game, ada).do({**STRENGTH, "dice": [20]})
    assert len(overtaken) == 1


def test_players_who_send_at_once_all_get_through(table):
    head, players = table.game.head, [table.ada, table.bo] * 20
    with ThreadPoolExecutor(8) as threads:
        entries = threads.map(lambda client: table.send(client, "roll", expression="d6")["entry"], players)
    assert sorted(entries) == list(range(head + 1, head + 41))
