"""A sweep of everything that a player or a viewer can ask for, for what only the GM should know."""

import json
import re
from itertools import islice

import pytest

from scvmledger import Ledger
from scvmledger.tools.formats import FORMATS
from support.server import events
from support.steps import do

# The creature's HP before and after its wounds, its armor and attack dice, and the secret roll.
NUMBERS = ("73519", "73514", "d877", "d9413", "d60917", "41263")
WORDS = ("traitor", "Lurker", "lurker", "quietly")


def play(game):
    """Gives the entries that hide something."""
    numbers = {"hp": 73519, "morale": 9, "armor": "d877", "attack": "d9413"}
    return [
        outcome.entry
        for outcome in (
            do(game, "note", text="The priest is a traitor.", note="quietly", secret=True),
            do(game, "roll", expression="d60917", dice=[41263], secret=True),
            do(game, "add-creature", name="Ogre", **numbers),
            do(game, "add-creature", name="Lurker", hp=5, attack="d4", secret=True),
            do(game, "attack", "vatan", target="ogre", dice=[15, 6, 1]),
            do(game, "defend", "urm", attacker="ogre", dice=[3, 2]),
            do(game, "defend", "vatan", attacker="lurker", dice=[3, 2], secret=True),
            do(game, "start-combat", order=["vatan", "ogre", "urm"]) and do(game, "heal", "ogre", amount=1),
            game.undo(),
        )
    ]


def sweep(client, head):
    """The text of every reply, by what was asked."""
    characters, entries = ("vatan", "urm", "ogre"), range(1, head + 1)
    urls = ["/me", "/party", "/log", "/paused", "/stats", "/verify", "/names", "/diff?start=1"]
    urls += [f"/export?format={name}{more}" for name in FORMATS for more in ("", "&secrets=true")]
    urls += [f"/export?format={name}&character=ogre" for name in ("ocf", "foundry")]
    urls += [f"/entries/{n}/explain" for n in entries] + [f"/party?at={n}" for n in entries]
    urls += [f"/diff?start={n - 1}&end={n}" for n in entries] + [
        f"/characters/ogre/sheet?at={n}" for n in entries
    ]
    urls += [f"/characters/{name}/sheet" for name in (*characters, "lurke", "lurkr")]
    urls += [
        f"/characters/{name}/why?field={f}"
        for name in characters
        for f in ("hp", "attack", "armor", "status")
    ]
    urls += [f"/{query}?character={name}" for query in ("log", "stats") for name in characters]
    urls += ["/log?text=priest", "/log?action=note", "/log?action=roll", "/log?event=CharacterCreated"]
    commands = [
        {"action": "attack", "character": "vatan", "target": "ogre"},
        {"action": "defend", "character": "vatan", "attacker": "ogre"},
        {"action": "attack", "character": "vatan", "target": "lurkr"},
    ]
    urls += [f"/odds?command={json.dumps(command)}" for command in commands]
    replies = {url: client.get(url).text for url in urls}
    looks = [commands[2], *({"action": "undo", "entry": n, "preview": True} for n in entries[1:])]
    looks += [{"action": "spend", "character": "vatan", "use": "reroll", "roll": "armor", "preview": True}]
    replies |= {str(look): client.post("/commands", json=look).text for look in looks}
    with client.stream("GET", "/stream?after=0") as stream:
        replies["stream"] = json.dumps(list(islice(events(stream), head)))
    return replies


def leaks(replies):
    """Each secret that shows, and where. A number counts only on its own, and not inside a hash."""
    found = {}
    for asked, text in replies.items():
        for secret in (*NUMBERS, *WORDS):
            if re.search(rf"(?<![0-9a-z.])1?{secret}(?![0-9a-z])", text):
                found.setdefault(secret, []).append(asked)
    return found


@pytest.mark.parametrize("role", ["player", "viewer"])
def test_nothing_hidden_shows_until_it_is_disclosed(table, role, tmp_path):
    client = table.ada if role == "player" else table.viewer
    hidden = play(table.game)
    do(table.game, "reveal")
    assert set(leaks(sweep(table.gm, table.game.head))) == {*NUMBERS, *WORDS}
    assert leaks(sweep(client, table.game.head)) == {}

    (tmp_path / "theirs.jsonl").write_bytes(client.get("/export?format=archive").content)
    with Ledger(":memory:") as ledger:
        assert ledger.import_file(tmp_path / "theirs.jsonl").hash == table.game.reader().moment.hash

    for entry in hidden:
        table.send(table.gm, "disclose", entry=entry)
    assert set(leaks(sweep(client, table.game.head))) >= {"73519", "d877", "d9413", "d60917", "41263", *WORDS}


def test_a_players_own_outcomes_and_refusals_hide_the_creature(table):
    play(table.game)
    do(table.game, "configure", players_roll=True)
    fight = [
        {"action": "attack", "character": "vatan", "target": "ogre", "dice": [15, 6]},
        {"action": "spend", "character": "vatan", "use": "reroll"},
        {"action": "spend", "character": "vatan", "use": "reroll", "roll": "damage"},
        {
            "action": "defend",
            "character": "vatan",
            "attacker": "ogre",
            "dice": [2],
            "ask": ["dice"],
            "key": "k",
        },
    ]
    replies = [table.ada.post("/commands", json=command) for command in (*fight, fight[-1])]
    assert [reply.is_success for reply in replies] == [True, False, True, True, True]
    replies += [table.ada.get("/paused"), table.ada.post("/batch", json={"commands": [{"action": "answer"}]})]
    assert leaks({number: reply.text for number, reply in enumerate(replies)}) == {}


def test_a_secret_creature_is_as_absent_as_one_that_never_was(table):
    def replies():
        return [
            table.ada.get("/characters/lurker/sheet").json(),
            table.ada.post(
                "/commands", json={"action": "attack", "character": "vatan", "target": "lurker"}
            ).json(),
            table.ada.post("/commands", json={"action": "initiative", "character": "lurker"}).json(),
            table.refused(table.ada, "initiative", "vatan", answers={"lurker.fate": "keep"}),
        ]

    before = replies()
    do(table.game, "add-creature", name="Lurker", hp=5, secret=True)
    assert replies() == before
