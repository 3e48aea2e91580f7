import itertools
from functools import cached_property

import pytest

from scvmledger import Ledger
from support.postgres import cluster, postgres_url  # noqa: F401
from support.server import serving
from support.steps import add, do

_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    location = tmp_path_factory.mktemp("served") / "game.scvm"
    with Ledger(location) as ledger:
        ledger.create("Elsewhere")
    with serving(location, "--origin", "HTTPS://vtt.example:443/") as running:
        yield running
        assert "Traceback" not in running.log()


@pytest.fixture
def location(tmp_path):
    """A ledger file with one campaign, for a test that starts its own server."""
    with Ledger(tmp_path / "game.scvm") as ledger:
        add(ledger.create("Rotblack"))
    return tmp_path / "game.scvm"


class Table:
    """A campaign of its own on the shared server. Ada plays Vatan, and Bo plays Urm."""

    def __init__(self, server, ledger):
        self.server = server
        self.game = ledger.create(f"Table {next(_numbers)}")
        self.path = f"/campaigns/{self.game.id}"
        gear = ["sword", "shield", "rope", "medicine-chest", "red-poison"]
        for name in ("Vatan", "Urm"):
            add(self.game, name, hp=30, pools={"omens": 2}, silver=100, items=gear)
        do(self.game, "add-creature", name="Goblin", hp=50, attack="d4", morale=7)

    def token(self, role, **about):
        return self.server.token(role, campaign=None if role == "admin" else self.game.id, **about)

    def seat(self, role, **about):
        return self.server.client(self.token(role, **about), self.path)

    gm = cached_property(lambda self: self.seat("gm"))
    viewer = cached_property(lambda self: self.seat("viewer"))
    ada = cached_property(lambda self: self.seat("player", name="Ada", characters=["Vatan"]))
    bo = cached_property(lambda self: self.seat("player", name="Bo", characters=["urm"]))

    def send(self, client, action, character=None, **parameters):
        response = client.post("/commands", json=_command(action, character, parameters))
        assert response.status_code == 200, response.text
        return response.json()

    def refused(self, client, action, character=None, *, code="forbidden", **parameters):
        """The problem, having checked its code and that nothing was appended."""
        head = self.game.head
        response = client.post("/commands", json=_command(action, character, parameters))
        assert (response.json().get("code"), self.game.head) == (code, head), response.text
        return response.json()


def _command(action, character, parameters):
    return {"action": action, **({"character": character} if character else {}), **parameters}


@pytest.fixture
def table(server):
    with Ledger(server.location) as ledger:
        yield Table(server, ledger)
