import time
from concurrent.futures import ThreadPoolExecutor

from scvmledger import Ledger
from scvmledger.tools.server.tokens import NewToken, Tokens


def test_a_token_is_made_reassigned_and_revoked_over_http(server, table):
    gm = server.client(table.token("gm"))
    issued = gm.post("/tokens", json={"role": "Player", "name": "Cy", "characters": ["Vatan"]}).json()
    cy, url = server.client(issued["token"], table.path), f"/tokens/{issued['id']}"
    table.send(cy, "initiative", "vatan")
    assert gm.patch(url, json={"characters": ["urm"]}).json()["characters"] == ["urm"]
    table.refused(cy, "initiative", "vatan")
    table.send(cy, "initiative", "urm")
    assert gm.patch(url, json={"characters": ["nobody"]}).status_code == 404
    assert gm.post("/tokens", json={"role": "viewer", "characters": ["urm"]}).status_code == 422
    assert issued["token"] not in gm.get("/tokens").text
    assert (gm.delete(url).status_code, gm.delete(url).status_code) == (204, 404)
    table.refused(cy, "initiative", "urm", code="unauthorized")


def test_only_a_hash_is_stored_and_no_archive_has_even_that(location):
    with Ledger(location) as ledger:
        issued = Tokens(ledger).create(NewToken(role="gm", name="Unheard-of"))
        ledger.campaign().export("archive", location.with_suffix(".jsonl"))
    assert b"Unheard-of" in location.read_bytes() and issued.token.encode() not in location.read_bytes()
    assert "Unheard-of" not in location.with_suffix(".jsonl").read_text()


def test_tokens_made_at_once_are_all_kept(location):
    with Ledger(location) as one, Ledger(location) as other, ThreadPoolExecutor(4) as threads:
        keepers = [Tokens(one), Tokens(other)]
        made = list(threads.map(lambda tokens: tokens.create(NewToken(role="viewer")), keepers * 10))
        assert [set(tokens.grants()) for tokens in keepers] == [{each.id for each in made}] * 2


def test_a_ticket_is_for_one_campaign_and_a_short_while(location, monkeypatch):
    with Ledger(location) as ledger:
        tokens, elsewhere = Tokens(ledger), Tokens(ledger)
        issued = tokens.create(NewToken(role="admin"))
        ticket = tokens.ticket(tokens.grant_of(issued.token), "rotblack", 60)
        id, expiry, signature = ticket.split(".")
        assert elsewhere.grant_of_ticket(ticket, "rotblack").id == issued.id
        assert elsewhere.grant_of_ticket(ticket, "another") is None
        assert elsewhere.grant_of(ticket) is None
        for forged in (f"{id}.{int(expiry) + 99}.{signature}", f"{id}.{expiry}.é", "", issued.token):
            assert elsewhere.grant_of_ticket(forged, "rotblack") is None
        with monkeypatch.context() as later:
            later.setattr(time, "time", lambda: int(expiry) + 1)
            assert elsewhere.grant_of_ticket(ticket, "rotblack") is None
        tokens.revoke(issued.id)
        assert elsewhere.grant_of_ticket(ticket, "rotblack") is None
