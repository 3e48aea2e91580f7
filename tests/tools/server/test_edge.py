"""Who may reach the server at all, and what its files and headers allow."""

import pytest

from scvmledger import Refused
from scvmledger.tools.server.edge import origin_of


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("LOCALHOST", 200),
        ("192.0.2.7:80", 200),
        ("[::1]:80", 200),
        ("vtt.example", 200),
        ("rebound.example", 403),
        ("127.0.0.1.rebound.example", 403),
        ("localhost.rebound.example:80", 403),
    ],
)
def test_the_host_header_must_be_an_address_or_a_given_name(server, host, status):
    assert server.client(server.first_token).get("/me", headers={"Host": host}).status_code == status


def test_only_given_origins_may_call(server, table):
    def post(origin):
        return table.gm.post("/commands", json={"action": "note"}, headers={"Origin": origin})

    def preflight(origin):
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        return server.client().options(f"{table.path}/commands", headers={"Origin": origin, **asked})

    head = table.game.head
    for origin in ("https://other.example", "http://vtt.example", "null", "http://127.0.0.1:1"):
        for reply in (post(origin), preflight(origin)):
            assert reply.json()["code"] == "forbidden" and "access-control-allow-origin" not in reply.headers
    assert table.game.head == head
    assert post(server.url).is_success
    refusal = server.client().get("/me", headers={"Origin": "https://vtt.example"})
    for reply in (post("https://vtt.example"), preflight("https://vtt.example"), refusal):
        assert reply.headers["access-control-allow-origin"] == "https://vtt.example"
    assert (refusal.status_code, refusal.headers["www-authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    "text", ["*", "vtt.example", "https://*.example", "https://a.example/game", "http://a:x"]
)
def test_what_is_not_an_origin_is_refused(text):
    with pytest.raises(Refused, match="is not an origin"):
        origin_of(text)


def test_the_page_is_public_under_a_strict_policy_and_nothing_else_is_served(server):
    client = server.client()
    page = client.get("/")
    assert page.headers["content-type"].startswith("text/html") and "<html" in page.text
    for reply in (page, client.get("/nothing"), client.get("/openapi.json")):
        policy = reply.headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert reply.headers["x-content-type-options"] == "nosniff"
    for path in ("/docs", "/redoc", "/__init__.py", "/%2e%2e/game.py", "/parts"):
        assert client.get(path).status_code == 404
