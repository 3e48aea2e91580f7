import pytest

from scvmledger import Ledger
from support.postgres import cluster, postgres_url  # noqa: F401


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty store of each kind."""
    return (
        str(tmp_path / "game.scvm") if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    )


@pytest.fixture
def stored_game(location):
    with Ledger(location) as ledger:
        yield ledger.create("Rotblack")


@pytest.fixture
def game():
    with Ledger(":memory:") as ledger:
        yield ledger.create("Rotblack")
