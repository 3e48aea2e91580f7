import os
import socket
import zlib
from itertools import islice
from urllib.parse import urlsplit

import pytest
from pydantic_core import to_jsonable_python

from scvmledger import Ledger
from scvmledger.tools.server.chunks import Chunk, Deflate
from support.server import events, serving
from support.steps import do, hurt


def numbers(updates, count):
    return [update["entry"] for update in islice(updates, count)]


@pytest.mark.parametrize("encoding", ["identity", "gzip, deflate"])
def test_each_audience_gets_what_python_gives_it_from_another_process(table, encoding):
    head, asked = table.game.head, {"headers": {"Accept-Encoding": encoding}}
    with table.gm.stream("GET", "/stream", **asked) as gm, table.ada.stream("GET", "/stream", **asked) as ada:
        assert gm.headers.get("content-encoding") == ("deflate" if "deflate" in encoding else None)
        streams = {False: events(gm), True: events(ada)}
        for command in (
            {"action": "take-damage", "character": "vatan", "amount": 3, "direct": True},
            {"action": "undo"},
            {"action": "take-damage", "character": "goblin", "amount": 3},
            {"action": "note", "text": "Hush", "secret": True},
            {"action": "start-combat"},
        ):
            entry = table.game.do(command).entry
            for player, stream in streams.items():
                [expected] = table.game.remote(player=player).updates(entry - 1)
                assert next(stream) == to_jsonable_python(expected)
    assert [update.sheets[0].hp.current for update in table.game.updates(head, 2)] == [27, 30]


def test_it_resumes_with_no_gap_or_repeat(table):
    table.game.do_all([{"action": "note"}] * 250)
    with table.ada.stream("GET", "/stream?after=1", headers={"Last-Event-ID": "3"}) as stream:
        table.game.do_all([{"action": "note"}] * 600)
        assert numbers(events(stream), 851) == list(range(4, 855))
    assert table.ada.get("/stream", headers={"Last-Event-ID": "soon"}).status_code == 422


def test_a_stream_says_at_once_where_it_starts(table):
    with table.viewer.stream("GET", "/stream") as stream:
        assert list(islice(stream.iter_lines(), 3)) == ["retry: 1000", f"id: {table.game.head}", ""]


def test_a_ticket_opens_and_reopens_the_stream_and_nothing_else(server, table):
    ticket, browser = table.ada.post("/tickets").json()["ticket"], server.client(path=table.path)
    for last in (1, 3):
        with browser.stream(
            "GET", f"/stream?ticket={ticket}&after=0", headers={"Last-Event-ID": str(last)}
        ) as stream:
            update = next(events(stream))
    assert (update["entry"], update["sheets"][0]["hp"]) == (4, None)  # a player's view of the goblin
    assert browser.get(f"/party?ticket={ticket}").status_code == 401
    assert server.client().get(f"/campaigns/elsewhere/stream?ticket={ticket}").status_code == 401


def test_revoking_a_token_ends_its_stream_and_no_other(server, table):
    token = table.token("viewer")
    with (
        server.client(token, table.path).stream("GET", "/stream") as revoked,
        table.viewer.stream("GET", "/stream") as other,
    ):
        server.tokens.revoke(server.tokens.grant_of(token).id)
        entry = hurt(table.game, 1).entry
        assert (list(events(revoked)), numbers(events(other), 1)) == ([], [entry])


def stalled_reader(server, path, token):
    """A stream that is opened, and then not read."""
    url, reader = urlsplit(server.url), socket.socket()
    reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    reader.settimeout(60)
    reader.connect((url.hostname, url.port))
    reader.sendall(
        f"GET {path}/stream HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
    )
    assert reader.recv(12) == b"HTTP/1.1 200"
    return reader


LONG_NOTES = [{"action": "note", "text": "ö" * 20_000}] * 50  # 4 MB of stream


def test_a_slow_reader_holds_up_nobody_and_then_catches_up(server, table):
    head = table.game.head
    with stalled_reader(server, table.path, table.token("viewer")) as slow:
        with table.viewer.stream("GET", "/stream") as quick:
            updates = events(quick)
            for _ in range(6):  # more than the sockets and the feed hold
                results = table.gm.post("/batch", json={"commands": LONG_NOTES}).json()["results"]
                assert numbers(updates, 50) == [each["entry"] for each in results]
        ids = (int(line[4:]) for line in slow.makefile("rb") if line.startswith(b"id: "))
        assert list(islice(ids, 301)) == list(range(head, head + 301))


def test_open_streams_are_limited_and_a_closed_one_frees_its_place(location):
    with serving(location, "--limit", "streams=2", "--limit", "token-streams=1") as server:
        one, two, three = (server.client(server.token("viewer"), "/campaigns/rotblack") for _ in range(3))
        with one.stream("GET", "/stream"):
            assert "One token" in one.get("/stream").json()["detail"]
            with two.stream("GET", "/stream"):
                refusal = three.get("/stream")
                assert (refusal.status_code, refusal.json()["code"]) == (429, "rate-limited")
            for _ in range(1000):
                with three.stream("GET", "/stream") as again:
                    if again.is_success:
                        break
            assert again.is_success


def test_stopping_ends_every_stream_and_leaves_no_token_in_the_log(location):
    with serving(location) as server, Ledger(location) as ledger:
        token = server.token("viewer")
        viewer = server.client(token, "/campaigns/rotblack")
        ticket = viewer.post("/tickets").json()["ticket"]
        with (
            stalled_reader(server, "/campaigns/rotblack", token),
            server.client().stream("GET", f"/campaigns/rotblack/stream?ticket={ticket}") as stream,
        ):
            updates = events(stream)
            for _ in range(3):
                ledger.campaign().do_all(LONG_NOTES)
                assert len(numbers(updates, 50)) == 50
            assert (server.stop(), list(updates)) == (0, [])
        said = server.log() + server.process.stdout.read()
        assert not [word for word in (token, ticket, server.first_token, "Traceback") if word in said]
        assert do(ledger.campaign(), "note").entry == 153


def test_shared_chunks_make_one_valid_deflate_stream():
    for chunks in ([], [Chunk(b"a"), Chunk(os.urandom(70_000)), Chunk(b"\xff" * 200_000)]):
        encoding, stream = Deflate(), b""
        for chunk in chunks:
            stream += encoding.encoded(chunk)
            encoding.sent(chunk)
        assert zlib.decompress(stream + encoding.ending()) == b"".join(chunk.text for chunk in chunks)
