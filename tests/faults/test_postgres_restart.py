"""PostgreSQL is restarted, gently and by a crash, while several clients write."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from scvmledger import Ledger, Refused
from support.cli import scvm
from support.faults import BLOW, PATIENCE, blows_in, started
from support.postgres import cluster, postgres_url  # noqa: F401


def keep_writing(game, name, size, replies, stop):
    """As a careful client does: every command has a key, and is sent again after a fault."""
    for number in itertools.count():
        commands = [{**BLOW, "key": f"{name}-{number}-{index}"} for index in range(size)]
        while True:
            try:
                outcomes = game.do_all(commands) if size > 1 else [game.do(*commands)]
                break
            except Refused as refusal:
                assert refusal.code == "storage" and "`key`" in refusal.hint, refusal.message
                time.sleep(0.02)
        replies += [outcome.to_dict() for outcome in outcomes]
        if stop.wait(0.005):
            return


@pytest.mark.parametrize("restarts", [2, pytest.param(30, marks=pytest.mark.soak)])
def test_each_command_counts_once_through_restarts(cluster, postgres_url, restarts):  # noqa: F811
    rng, stop, replies = random.Random(restarts), threading.Event(), ([], [], [])
    with Ledger(started(postgres_url)) as one, Ledger(postgres_url) as other, ThreadPoolExecutor(3) as pool:
        clients = zip(
            (one.campaign(), one.campaign(), other.campaign()), "abc", (1, 1, 5), replies, strict=True
        )
        running = [pool.submit(keep_writing, *client, stop) for client in clients]

        def until_each_has_written():
            counts, deadline = [len(each) for each in replies], time.monotonic() + PATIENCE
            while any(len(each) == count for each, count in zip(replies, counts, strict=True)):
                assert time.monotonic() < deadline
                assert not [each.result() for each in running if each.done()]
                time.sleep(0.01)

        try:
            for restart in range(restarts):
                until_each_has_written()
                time.sleep(rng.uniform(0, 0.05))
                cluster.restart(("immediate", "fast")[restart % 2])
            until_each_has_written()
        finally:
            stop.set()
        assert [each.result() for each in running] == [None] * 3
    acknowledged = [reply for each in replies for reply in each]
    assert blows_in(postgres_url, acknowledged) == len(acknowledged)


def test_a_stopped_database_is_a_clear_error_and_the_next_command_works(cluster, postgres_url):  # noqa: F811
    line = ("take-damage vatan --amount 1 --json --ledger", started(postgres_url))
    cluster.stop()
    try:
        error = scvm(*line, status=1).json["error"]
    finally:
        cluster.start()
    assert (error["code"], error["message"].startswith("PostgreSQL failed")) == ("storage", True)
    assert blows_in(postgres_url, [scvm(*line).json]) == 1
