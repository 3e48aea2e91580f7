import pytest

from scvmledger import Ledger
from support.steps import add, do


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    return tmp_path


@pytest.fixture
def table(folder):
    """campaign.scvm, with Vatan (#2), Urm (#3) and a goblin (#4)."""
    with Ledger("campaign.scvm") as ledger:
        game = ledger.create("Rotblack")
        deserter = {"class": "fanged-deserter", "items": ["sword", "armor.medium", "torch"]}
        add(game, "Vatan", hp=8, abilities={"strength": 2}, pools={"omens": 2}, silver=30, **deserter)
        add(game, "Urm", hp=3)
        do(game, "add-creature", creature="goblin")
        yield game
