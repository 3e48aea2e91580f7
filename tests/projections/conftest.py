import pytest

from scvmledger import Ledger


@pytest.fixture
def game():
    with Ledger(":memory:") as ledger:
        yield ledger.create("Rotblack")
