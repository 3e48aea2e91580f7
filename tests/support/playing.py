"""Playing the rules through the public API, with every die scripted."""

from typing import Any

import pytest

from scvmledger import Ledger, Outcome, Refused, Sheet


class Table:
    """A campaign in memory. `do` fails on a die that was not scripted, and on a face or answer left over."""

    def __init__(self, *packs: Any) -> None:
        self.game = Ledger(":memory:").create("Rotblack", packs=list(packs))

    def add(self, name: str, of_class: str | None = None, *features: str, **sheet: Any) -> "Table":
        sheet = {"hp": 10, "features": list(features), **({"class": of_class} if of_class else {}), **sheet}
        self.game.do({"action": "add-character", "name": name, **sheet})
        return self

    def foe(self, name: str = "Ogre", **numbers: Any) -> "Table":
        self.do("add-creature", name=name, **{"hp": 30, **numbers})
        return self

    def do(self, action: str, character: str | None = None, dice: Any = None, **parameters: Any) -> Outcome:
        outcome = self.play(action, character, dice, **parameters)
        assert [roll.name for roll in outcome.rolls if roll.source != "table"] == []
        assert (outcome.unused_dice, outcome.unused_answers) == ({}, {})
        assert outcome.text
        return outcome

    def play(self, action: str, character: str | None = None, dice: Any = None, **parameters: Any) -> Outcome:
        """Like `do`, but dice that are not given are drawn."""
        command = {"action": action, "character": character, "dice": dice, **parameters}
        return self.game.do({key.rstrip("_"): value for key, value in command.items() if value is not None})

    def refuses(self, code: str, action: str, character: str | None = None, **parameters: Any) -> Refused:
        head = self.game.head
        with pytest.raises(Refused) as caught:
            self.play(action, character, **parameters)
        assert (caught.value.code, self.game.head) == (code, head), caught.value.message
        return caught.value

    def turns(self, count: int) -> None:
        for _ in range(count):
            self.do("turn-boundary")

    def __getitem__(self, character: str) -> Sheet:
        return self.game.sheet(character)

    def hp(self, character: str) -> int:
        return self[character].hp.current

    def pool(self, character: str, pool: str = "omens") -> tuple[int, int]:
        return self[character].pools[pool].current, self[character].pools[pool].max

    def items(self, character: str) -> list[tuple[str, int]]:
        return [(line.item.rpartition(".")[2], line.quantity) for line in self[character].inventory]

    def effects(self, character: str) -> list[tuple[str, int | None, str | None]]:
        return [(line.effect, line.remaining, line.unit) for line in self[character].effects]

    def can(self, character: str, action: str) -> bool:
        return any(offer.action == action for offer in self[character].actions)


def modifiers(outcome: Outcome) -> list[tuple[str, int, str]]:
    return [(each.to, each.value, each.source) for each in outcome.test.modifiers]


def types(outcome: Outcome) -> list[str]:
    return [event.type for event in outcome.events]


def add_on(**sections: Any) -> dict[str, Any]:
    return {"id": "add-on", "name": "Add-on", "depends": ["mork-borg-core"], **sections}
