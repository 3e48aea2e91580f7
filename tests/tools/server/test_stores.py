"""Several servers on one store, and PostgreSQL's own promises."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice

import pytest

from scvmledger import Ledger
from support.cli import scvm
from support.server import PATIENCE, events, serving
from support.steps import add, do, hp, hurt

PATH = "/campaigns/rotblack"
CLIENTS, COMMANDS = 8, 12


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
def test_two_servers_and_eight_clients_race(store, request, tmp_path):
    location = tmp_path / "game.scvm" if store == "sqlite" else request.getfixturevalue("postgres_url")
    with ExitStack() as stack:
        game = stack.enter_context(Ledger(location)).create("Rotblack")
        add(game, hp=1000, silver=1000, pools={"omens": 1})
        servers = [stack.enter_context(serving(location)) for _ in range(2)]
        tokens = [
            servers[0].token("player", characters=["vatan"]) if n % 2 else servers[0].token("gm")
            for n in range(CLIENTS)
        ]
        ticket = servers[0].client(tokens[1], PATH).post("/tickets").json()["ticket"]
        streams = [
            stack.enter_context(server.client(token, PATH).stream("GET", f"/stream?ticket={ticket}"))
            for server in servers
            for token in (tokens[0], None)
        ]
        threads = stack.enter_context(ThreadPoolExecutor(CLIENTS))
        retries = stack.enter_context(ThreadPoolExecutor(2 * CLIENTS))

        def play(number):
            """Every command goes to both servers at once, as from a client that gave up waiting."""
            clients = [server.client(tokens[number], PATH) for server in servers]
            commands = [{"action": "lose", "silver": 1, "refs": [f"{number}-{n}"]} for n in range(COMMANDS)]
            commands.insert(
                random.Random(number).randrange(3), {"action": "test", "ability": "agility", "omen": True}
            )
            replies = []
            for key, command in enumerate(commands):
                sent = {"json": {**command, "character": "vatan"}, "headers": {"Idempotency-Key": str(key)}}
                one, other = retries.map(
                    lambda client, sent=sent: client.post("/commands", **sent).json(), clients
                )
                assert one == other
                replies.append(one)
            return replies

        replies = [reply for each in threads.map(play, range(CLIENTS)) for reply in each]
        done = sorted((reply["entry"], reply["hash"]) for reply in replies if reply.get("ok"))
        assert [reply["code"] for reply in replies if "code" in reply] == ["unavailable"] * (CLIENTS - 1)
        assert done == [(line.entry, line.hash) for line in game.entries(3)]
        assert len(done) == CLIENTS * COMMANDS + 1
        assert game.sheet("vatan").silver == 1000 - CLIENTS * COMMANDS
        assert len(game.log(event="OmenSpent")) == 1
        for stream in streams:
            assert [
                (each["entry"], each["line"]["hash"]) for each in islice(events(stream), len(done))
            ] == done
        assert game.verify().valid


def test_campaigns_are_written_in_parallel(postgres_url):
    with Ledger(postgres_url) as ledger, ThreadPoolExecutor(1) as threads:
        held, free = ledger.create("Held"), ledger.create("Free")
        add(held), add(free)
        with serving(postgres_url) as server:
            admin = server.client(server.first_token, "/campaigns")
            assert admin.get(server.url + "/me").json()["role"] == "admin"
            note = {"action": "note"}
            with ledger.store().atomic():  # an entry that is written, and not yet committed
                hurt(held, 1)
                waiting = threads.submit(admin.post, "/held/commands", json=note)
                assert [admin.post("/free/commands", json=note).json()["entry"] for _ in range(5)] == [
                    3,
                    4,
                    5,
                    6,
                    7,
                ]
                assert not waiting.done()
            assert waiting.result(PATIENCE).json()["entry"] == 4


def test_an_archive_moves_a_campaign_to_postgresql_and_back(location, postgres_url):
    with Ledger(postgres_url) as ledger:
        ledger.create("Elsewhere")
    with serving(location) as small, serving(postgres_url) as large:
        here, there = (server.client(server.token("admin")) for server in (small, large))

        def play_and_move(source, target):
            commands = [{"action": "defend", "character": "vatan", "damage": "d2"}] * 2
            commands += [
                {"action": "undo"},
                {"action": "note", "text": "a\0b", "secret": True},
                {"action": "reveal"},
            ]
            assert all(
                each["ok"]
                for each in source.post(f"{PATH}/batch", json={"commands": commands}).json()["results"]
            )
            change = target.post(
                "/import", content=source.get(f"{PATH}/export?format=archive").content
            ).json()["change"]
            for url in ("/log", "/party", "/characters/vatan/sheet", "/verify", "/export?format=archive"):
                assert target.get(PATH + url).text == source.get(PATH + url).text
            return change

        assert [play_and_move(here, there), play_and_move(there, here)] == ["created", "appended"]
        verified = here.get(f"{PATH}/verify").json()
        assert verified["valid"] and verified["rolls"]["proven"] >= 4 and not verified["rolls"]["orphaned"]
        assert large.client(small.first_token).get("/me").status_code == 401
        assert there.get(f"{PATH}/characters/%00/sheet").status_code == 404


def test_a_server_and_its_streams_outlive_a_restart_of_the_database(cluster, postgres_url):
    with Ledger(postgres_url) as ledger:
        add(ledger.create("Rotblack"))
        with serving(postgres_url) as server:
            gm = server.client(server.first_token, PATH)
            blow = {"action": "take-damage", "character": "vatan", "amount": 1}
            with ThreadPoolExecutor(6) as threads:  # so that the pool has several connections to lose
                assert all(threads.map(lambda _: gm.get("/verify").is_success, range(12)))
            cluster.restart()
            assert gm.post("/commands", json=blow).json()["entry"] == 3
            with gm.stream("GET", "/stream?after=2") as stream:
                cluster.restart("immediate")
                do(ledger.campaign(), "note")
                assert [each["entry"] for each in islice(events(stream), 2)] == [3, 4]
        assert hp(ledger.campaign()) == 9


def test_the_cli_moves_a_campaign_to_postgresql_and_plays_there(location, postgres_url, tmp_path):
    scvm("export --format archive -o", tmp_path / "rotblack.jsonl", "--ledger", location)
    assert "holds no campaign" in scvm("party --ledger", postgres_url, status=1).err
    scvm("import", tmp_path / "rotblack.jsonl", "--ledger", postgres_url)
    for line in ("defend vatan --damage d2", "undo", "token create --role gm", "verify"):
        scvm(f"{line} --ledger", postgres_url)
    assert scvm("sheet vatan --json --ledger", postgres_url).json["sheet"]["hp"]["current"] == 10
