"""The threads behind the routes."""

import asyncio
import threading

import httpx

from scvmledger import Game, Ledger
from scvmledger.tools.server.app import create_app
from scvmledger.tools.server.feeds import Feeds
from scvmledger.tools.server.limits import Limits
from scvmledger.tools.server.service import Service
from scvmledger.tools.server.tokens import NewToken


def test_a_queue_of_long_reads_holds_up_no_command(location, monkeypatch):
    released, verify = threading.Event(), Game.verify
    monkeypatch.setattr(Game, "verify", lambda *arguments: released.wait(20) and verify(*arguments))

    async def crowd(service):
        token = service.tokens.create(NewToken(role="gm")).token
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(create_app(service, Feeds(service), "127.0.0.1", ())),
            base_url="http://127.0.0.1/campaigns/rotblack",
            headers={"Authorization": f"Bearer {token}"},
        ) as client:
            reads = [asyncio.create_task(client.get("/verify")) for _ in range(40)]
            await asyncio.sleep(0.2)
            played = await client.post("/commands", json={"action": "new-day"})
            waiting = sum(not read.done() for read in reads)
            released.set()
            return (
                played.status_code,
                waiting,
                {each.json()["valid"] for each in await asyncio.gather(*reads)},
            )

    with Ledger(location) as ledger:
        service = Service(ledger, Limits())
        assert asyncio.run(crowd(service)) == (200, 40, {True})
        service.close()
