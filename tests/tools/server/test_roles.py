"""Each role against each route and each action."""

import json

import pytest

from scvmledger.tools import formats
from scvmledger.tools.server import app  # noqa: F401  # which declares every route
from scvmledger.tools.server.routes import ROUTES

ALL, SENDERS = "admin gm player viewer", "admin gm player"
NOTE = {"action": "note", "text": "Hm."}
TEST = json.dumps({"action": "test", "character": "vatan", "ability": "strength"})
C = "/campaigns/{campaign}"
WHO_MAY = {
    ("GET", "/me"): (ALL, {}),
    ("GET", "/campaigns"): (ALL, {}),
    ("POST", "/campaigns"): ("admin", {"json": {"name": "Made over HTTP"}}),
    ("POST", "/import"): ("admin", {"content": "archive"}),
    ("GET", "/tokens"): ("admin gm", {}),
    ("POST", "/tokens"): ("admin gm", {"json": "token"}),
    ("PATCH", "/tokens/{id}"): ("admin gm", {"json": {"characters": ["urm"]}}),
    ("DELETE", "/tokens/{id}"): ("admin gm", {}),
    ("POST", f"{C}/commands"): (SENDERS, {"json": NOTE}),
    ("POST", f"{C}/batch"): (SENDERS, {"json": {"commands": [NOTE]}}),
    ("POST", f"{C}/import"): ("admin gm", {"content": "archive"}),
    ("POST", f"{C}/tickets"): (ALL, {}),
    ("GET", f"{C}/export"): (ALL, {"params": {"format": "csv"}}),
    ("GET", f"{C}/diff"): (ALL, {"params": {"start": 2}}),
    ("GET", f"{C}/odds"): (ALL, {"params": {"command": TEST}}),
    ("GET", C + "/characters/{character}/sheet"): (ALL, {}),
    ("GET", C + "/characters/{character}/why"): (ALL, {"params": {"field": "hp"}}),
    ("GET", C + "/entries/{entry}/explain"): (ALL, {}),
    **{
        ("GET", f"{C}/{name}"): (ALL, {})
        for name in "me actions names party log paused stats verify stream openapi.json".split()  # noqa: SIM905
    },
}
PLAYERS_OWN = """
    test attack defend use-power use-decoction use treat broken initiative dismiss create-companion
    equip unequip give lose buy sell repair roll note spend answer undo
    bite rattle-teeth cowards-jab gob-lob companion-attack fingersmith escape-fate dodge-death find-the-way
    boiling-blood speak-truth invisible-college read-sins read-bible cast-stones blow-horn brew beam dread
""".split()  # noqa: SIM905


def test_the_table_has_every_route():
    assert set(WHO_MAY) == {(route.method, route.path) for route in ROUTES}


@pytest.mark.parametrize("who", ["admin", "gm", "player", "viewer", "nobody", "revoked", "another gm"])
def test_each_role_on_each_route(server, table, who):
    if who == "another gm":
        token = server.token("gm", campaign="elsewhere")
    else:
        token = None if who == "nobody" else table.token("gm" if who == "revoked" else who)
    if who == "revoked":
        server.tokens.revoke(server.tokens.grant_of(token).id)
    client, victim = server.client(token), server.tokens.grant_of(table.token("player")).id
    made = {
        "archive": b"".join(formats.export(table.game, "archive")),
        "token": {"role": "viewer", "campaign": table.game.id},
    }
    found, expected = {}, {}
    for (method, path), (roles, request) in WHO_MAY.items():
        url = path.format(campaign=table.game.id, character="vatan", entry=2, id=victim)
        sent = {part: made[value] if isinstance(value, str) else value for part, value in request.items()}
        with client.stream(method, url, **sent) as response:
            found[method, path] = "ok" if response.is_success else response.status_code
        if who in ("nobody", "revoked"):
            expected[method, path] = 401
        elif who == "another gm":
            own = method == "GET" and path in ("/me", "/campaigns", "/tokens")
            expected[method, path] = "ok" if own else 404 if "{id}" in path else 403
        else:
            expected[method, path] = "ok" if who in roles.split() else 403
    assert found == expected


@pytest.mark.parametrize("role", ["admin", "gm", "player", "viewer"])
def test_each_role_with_each_action(table, role):
    client = table.seat(role, **({"characters": ["vatan"]} if role == "player" else {}))
    examples = {action.name: next(iter(action.examples), {}) for action in table.game.actions()}
    examples |= {"treat": {"item": "medicine-chest"}, "sell": {"item": "rope"}, "undo": {}}
    examples |= {"spend": {"use": "reroll"}, "give": {"target": "urm", "silver": 1}}
    passed = set()
    for name, example in examples.items():
        own = (
            {"character": "vatan"}
            if "character" in example or name in ("treat", "sell", "spend", "give")
            else {}
        )
        client.post("/commands", json=NOTE)  # something of their own to undo
        head = table.game.head
        reply = client.post("/commands", json={**example, **own, "action": name}).json()
        if reply.get("code") != "forbidden":
            passed.add(name)
        assert reply.get("code") != "internal"
        if table.game.head > head:
            assert reply["ok"]
            table.gm.post("/commands", json={"action": "rewind", "to": head})
    allowed = {"player": set(PLAYERS_OWN), "viewer": set()}.get(role, set(examples))
    assert passed == allowed
    assert set(client.get("/me").json()["actions"]) == allowed
    assert {each["name"] for each in client.get("/actions").json()} == allowed


def test_a_players_forms_offer_only_what_they_may_send(table):
    def schema(client, name):
        return next(each["schema"] for each in client.get("/actions").json() if each["name"] == name)

    assert set(schema(table.gm, "buy")["properties"]) == {"character", "item", "quantity", "silver"}
    assert set(schema(table.ada, "buy")["properties"]) == {"character", "item", "quantity"}
    assert schema(table.ada, "test")["properties"]["dr"]["anyOf"][0]["minimum"] == 12
    assert schema(table.gm, "test")["properties"]["dr"]["anyOf"][0]["minimum"] < 12


def test_a_gm_stays_within_their_campaign(server, table):
    gm = server.client(table.token("gm"))
    assert gm.post("/tokens", json={"role": "admin"}).status_code == 403
    assert gm.post("/tokens", json={"role": "gm", "campaign": "elsewhere"}).status_code == 403
    assert [each["id"] for each in gm.get("/campaigns").json()] == [table.game.id]
    assert {each["campaign"] for each in gm.get("/tokens").json()} == {table.game.id}
    assert gm.get("/campaigns/elsewhere/party").json() == gm.get("/campaigns/nowhere/party").json()
    other = server.client(server.first_token).get("/campaigns/elsewhere/export?format=archive").content
    assert gm.post(f"{table.path}/import", content=other).json()["code"] == "conflict"


def test_by_comes_from_the_token_and_a_gm_may_speak_for_others(table):
    def signed(outcome):
        return outcome["by"], outcome["via"]

    assert signed(table.send(table.ada, "note", text="a")) == ("Ada", None)
    assert signed(table.send(table.gm, "note", text="b")) == ("GM", None)
    assert signed(table.send(table.gm, "note", text="c", by="Ada")) == ("Ada", "GM")
    [result] = table.gm.post("/batch", json={"commands": [{**NOTE, "by": "Bo"}]}).json()["results"]
    assert signed(result) == ("Bo", "GM")
