"""The baseline: what an integrator would otherwise write with the `eventsourcing` library's own recipe.

A declarative aggregate with a ten-item inventory, the default mapper, the aggregate cache on, and SQLite with
the same durability. An action saves three events and runs no rules.
"""

from pathlib import Path
from typing import Any, Self
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class Scvm(Aggregate):
    @event("Created")
    def __init__(self, name: str, inventory: list[dict[str, Any]]) -> None:
        self.name = name
        self.inventory = inventory
        self.hp = self.omens = 0

    @event("OmenSpent")
    def spend_omen(self, use: str) -> None:
        self.omens -= 1

    @event("DamageTaken")
    def take_damage(self, damage: int, lost: int) -> None:
        self.hp -= lost

    @event("ArmorTierLost")
    def lose_tier(self, slot: int) -> None:
        self.inventory[slot]["tiers_lost"] += 1


def _suffer(scvm: Scvm) -> None:
    scvm.spend_omen("ward")
    scvm.take_damage(5, 3)
    scvm.lose_tier(0)


class Recipe:
    def __init__(self, settings: dict[str, str], cached: bool = True) -> None:
        self.application = Application[UUID]({**settings, "AGGREGATE_CACHE_MAXSIZE": "100" if cached else ""})

    @classmethod
    def on_sqlite(cls, file: Path, *, cached: bool = True) -> Self:
        return cls({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(file)}, cached)

    @classmethod
    def on_postgres(cls, url: str) -> Self:
        from psycopg.conninfo import conninfo_to_dict

        parts = {"host": "localhost", "password": "", **conninfo_to_dict(url)}
        settings = {f"POSTGRES_{name.upper()}": str(value) for name, value in parts.items()}
        return cls({"PERSISTENCE_MODULE": "eventsourcing.postgres", **settings})

    def create(self) -> UUID:
        items = [{"name": f"item {n}", "quantity": 1, "equipped": False, "tiers_lost": 0} for n in range(10)]
        scvm = Scvm("Vatan", items)
        self.application.save(scvm)
        return scvm.id

    def act(self, id: UUID) -> None:
        scvm: Scvm = self.application.repository.get(id)
        _suffer(scvm)
        self.application.save(scvm)

    def create_with_history(self, actions: int) -> UUID:
        scvm: Scvm = self.application.repository.get(self.create())
        for _ in range(actions):
            _suffer(scvm)
        self.application.save(scvm)
        return scvm.id

    def rebuild(self, id: UUID) -> int:
        """Load the aggregate from its events, and give how many there were."""
        scvm: Scvm = self.application.repository.get(id)
        return scvm.version
