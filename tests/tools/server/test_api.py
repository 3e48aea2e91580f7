"""Commands, queries and problems over HTTP."""

import json

import pytest
from jsonschema import Draft202012Validator

from scvmledger import Ledger
from support.server import serving
from support.steps import do, hp

HURT = {"action": "take-damage", "character": "vatan", "amount": 2, "direct": True}
PACK = {"id": "extra", "name": "Extra", "actions": {"command": {"steps": [{"test": "presence"}]}}}


def problem(response):
    body = response.json()
    assert response.headers["content-type"] == "application/problem+json"
    assert body.keys() >= {"type", "title", "detail", "hint"} and body["status"] == response.status_code
    return response.status_code, body["code"]


def test_replies_are_those_of_the_python_api(table):
    outcome = table.send(table.gm, **HURT)
    assert outcome.items() <= table.game.log()[-1].to_dict().items()
    asked = {
        "/characters/Vatan/sheet?at=2": {"query": "sheet", "character": "vatan", "at": 2},
        "/party": {"query": "party"},
        "/log?after=1&limit=2&undone=false": {"query": "log", "after": 1, "limit": 2},
        "/entries/5/explain": {"query": "explain", "entry": 5},
        f"/verify?receipts=5:{outcome['hash']}": {"query": "verify", "receipts": [f"5:{outcome['hash']}"]},
    }
    for url, query in asked.items():
        assert table.gm.get(url).json() == table.game.query(query)[query["query"]]
    test = json.dumps({"action": "test", "character": "vatan", "ability": "strength"})
    assert table.gm.get("/odds", params={"command": test}).json()["crit"] == "1/20"


def test_a_key_counts_once_and_belongs_to_its_token(table):
    def hurt(client, header, **more):
        return client.post("/commands", json={**HURT, **more}, headers={"Idempotency-Key": header})

    first = hurt(table.gm, "k").json()
    assert hurt(table.gm, '"k"').json() == first == table.send(table.gm, **HURT, key="k")
    assert problem(hurt(table.gm, "k", amount=3)) == (422, "key-reused")
    assert problem(hurt(table.gm, "k", key="other")) == (422, "invalid")
    assert problem(hurt(table.gm, "k" * 256)) == (413, "too-large")
    assert hp(table.game) == 28
    assert hurt(table.seat("gm"), "k").json()["entry"] == first["entry"] + 1  # another token called GM
    assert do(table.game, **HURT, key="k", by="GM").entry == first["entry"] + 2
    assert hurt(table.gm, "k" * 255).json() == hurt(table.gm, "k" * 255).json()


def test_a_batch_keeps_refusals_in_place_and_can_be_retried(table):
    batch = {"json": {"commands": [HURT, {"action": "nap"}, 7, HURT]}, "headers": {"Idempotency-Key": "b"}}
    results = table.gm.post("/batch", **batch).json()["results"]
    assert [each.get("entry") or each["error"]["code"] for each in results] == [5, "invalid", "invalid", 6]
    assert (table.gm.post("/batch", **batch).json()["results"], hp(table.game)) == (results, 26)


@pytest.mark.parametrize(
    ("method", "url", "body", "expected"),
    [
        ("GET", "/nothing", b"", (404, "not-found")),
        ("GET", "/characters/vatn/sheet", b"", (404, "not-found")),
        ("GET", "/entries/first/explain", b"", (422, "invalid")),
        ("GET", "/log?limt=3", b"", (422, "invalid")),
        ("GET", "/log?limit=3&limit=4", b"", (422, "invalid")),
        ("GET", "/odds?command={", b"", (400, "invalid")),
        ("GET", "/export?format=pdf", b"", (422, "invalid")),
        ("GET", "/export?format=foundry", b"", (422, "invalid")),
        ("GET", "/stream?after=99", b"", (409, "conflict")),
        ("PUT", "/commands", b"", (405, "invalid")),
        ("POST", "/commands", b"", (400, "invalid")),
        ("POST", "/commands", b'{"action": ', (400, "invalid")),
        ("POST", "/commands", b'{"action": "note", "text": "\xff"}', (400, "invalid")),
        ("POST", "/commands", b'{"action": "note", "text": "\\ud800"}', (400, "invalid")),
        ("POST", "/commands", b'{"action": "rewind", "to": NaN}', (400, "invalid")),
        ("POST", "/commands", b"[]", (422, "invalid")),
        ("POST", "/commands", b"[" * 100_000, (413, "too-large")),
        ("POST", "/commands", b'{"action": "redo"}', (409, "unavailable")),
        ("POST", "/commands", b'{"action": "new-day", "expect": 9}', (409, "conflict")),
        ("POST", "/batch", b"[]", (422, "invalid")),
        ("POST", "/import", b"Dear diary", (422, "invalid")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_error_is_a_problem(server, method, url, body, expected):
    client = server.client(server.first_token, "/campaigns/elsewhere")
    assert problem(client.request(method, url, content=body)) == expected


def test_a_body_saved_on_windows_is_read(table):
    body = "\ufeff" + json.dumps({**HURT, "amount": "2"}, indent=1).replace("\n", "\r\n")
    assert table.gm.post("/commands", content=body.encode()).json()["data"]["damage"] == 2


def test_replies_and_problems_fit_the_openapi_document(table):
    document = table.gm.get("/openapi.json").json()

    def check(name, value):
        Draft202012Validator({**document, "$ref": f"#/components/schemas/{name}"}).validate(value)

    check("Outcome", table.send(table.gm, "create-character", name="Grit"))
    check("Outcome", entry := table.send(table.gm, **{**HURT, "amount": 29}))
    check("Outcome", table.send(table.gm, **HURT))
    check("Problem", refusal := table.refused(table.gm, "undo", entry=entry["entry"], code="affects-later"))
    assert refusal["entries"] and refusal["changes"]
    check("Outcome", table.send(table.gm, "undo"))
    check("BatchReply", table.gm.post("/batch", json={"commands": [{"action": "new-day"}, {}]}).json())
    for client in (table.gm, table.viewer):
        check("Party", client.get("/party").json())
        check("Statistics", client.get("/stats").json())
        for name in ("grit", "goblin"):
            check("Sheet", client.get(f"/characters/{name}/sheet").json())
    for action in table.game.actions():
        for example in action.examples:
            check("Command", {"action": action.name, **example})


def test_an_admin_starts_a_campaign_with_packs_but_names_no_file(server, tmp_path):
    admin = server.client(server.token("admin"))
    (tmp_path / "pack.yaml").write_text(json.dumps(PACK))
    from_disk = {"packs": [str(tmp_path / "pack.yaml")]}
    assert problem(admin.post("/campaigns", json={"name": "Mörk", **from_disk})) == (404, "not-found")
    made = admin.post("/campaigns", json={"name": "Mörk", "packs": ["by-the-book", PACK]})
    assert (made.status_code, made.json()) == (201, {"id": "mork", "name": "Mörk"})
    assert problem(admin.post("/campaigns", json={"name": "mork"})) == (409, "conflict")
    assert (
        problem(admin.post("/campaigns/mork/commands", json={"action": "configure", **from_disk}))[0] == 404
    )
    for url, known in (("/openapi.json", False), ("/campaigns/mork/openapi.json", True)):
        schemas = admin.get(url).json()["components"]["schemas"]
        assert ("command" in schemas["Command"]["discriminator"]["mapping"]) is known
    assert schemas["CommandAction"]["required"] == ["action", "character"]
    assert {"id": "omens", "name": "Omens"} in admin.get("/campaigns/mork/names").json()["pool"]


def test_a_character_goes_out_and_comes_back_as_a_file(table):
    file = table.ada.get("/export?format=ocf&character=vatan")
    assert file.headers["content-disposition"] == f'attachment; filename="{table.game.id}.json"'
    imported = table.gm.post("/import", content=file.content).json()
    assert (imported["characters"], table.game.log()[-1].by) == ({"vatan-2": "Vatan"}, "GM")


def test_sizes_have_limits(location):
    with serving(location, "--limit", "body=300", "--limit", "batch=2", "--limit", "upload=1000") as server:
        gm = server.client(server.first_token, "/campaigns/rotblack")
        note = json.dumps({"action": "note"}).encode()
        assert gm.post("/commands", content=note.ljust(300)).is_success
        assert problem(gm.post("/commands", content=note.ljust(301))) == (413, "too-large")
        assert problem(gm.post("/commands", content=iter([note, b" " * 300]))) == (413, "too-large")
        assert problem(gm.post("/import", content=b" " * 1001)) == (413, "too-large")
        assert gm.post("/batch", json={"commands": [HURT] * 2}).is_success
        assert problem(gm.post("/batch", json={"commands": [HURT] * 3})) == (413, "too-large")
    with Ledger(location) as ledger:
        assert ledger.campaign().head == 5


def test_the_rate_is_limited_for_each_token_and_for_strangers(location):
    with serving(location, "--limit", "rate=1") as server:
        for client, usual in ((server.client(server.token("viewer")), 200), (server.client("wrong"), 401)):
            replies = [client.get("/me") for _ in range(60)]
            assert [reply.status_code for reply in replies[:10]] == [usual] * 10
            limited = next(reply for reply in replies if reply.status_code != usual)
            assert (problem(limited), limited.headers["retry-after"]) == ((429, "rate-limited"), "1")
        assert server.client(server.first_token).get("/me").is_success
