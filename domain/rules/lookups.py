"""Rolling on a pack's tables, for a number, words or an item."""

from typing import Any, Literal, NamedTuple

from ..character import Character
from ..commands import Command, action, names
from ..model import Name
from ..pack import Ruleset
from ..pack.content import Grant
from ..pack.ruleset import stem
from ..pack.values import about, on_roll
from ..scene import Scene


class Drawn(NamedTuple):
    item: str
    quantity: int = 1


def roll_on(scene: Scene, who: Character | None, id: str) -> int:
    table = scene.rules.tables[id]
    return scene.roll(stem(id), str(table.roll or f"d{len(table.items)}"), who)


def row(rules: Ruleset, id: str, total: int) -> str | Grant | None:
    """A total past the end reads the last row."""
    items = rules.tables[id].items
    return items[min(total, len(items)) - 1] if items and total > 0 else None


def follow(scene: Scene, who: Character | None, grant: str | Grant | None) -> Drawn | None:
    """The item that a row comes to, after any further table and its quantity are rolled."""
    if not isinstance(grant, Grant):
        return Drawn(grant) if grant else None
    if grant.table:
        return follow(scene, who, row(scene.rules, grant.table, roll_on(scene, who, grant.table)))
    item = grant.item or ""
    quantity = scene.roll(stem(item), str(grant.quantity), who) if who else 1
    return Drawn(item, max(0, quantity))


def look_up(scene: Scene, who: Character | None, id: str) -> Drawn | None:
    """Roll on a table, report what came up, and give its item if it has one."""
    table, total = scene.rules.tables[id], roll_on(scene, who, id)
    found: dict[str, Any] = {"table": id, "name": table.name, "number": total}
    if (again := on_roll(table.again, total)) is not None:
        found["then"] = scene.roll(f"{stem(id)}-again", str(again), who)
    drawn = follow(scene, who, row(scene.rules, id, total))
    if words := on_roll(table.words, total) or (drawn and scene.rules.items[drawn.item].name):
        found["words"] = words
    scene.data.setdefault("lookups", []).append(found)
    return drawn


def pick_instead(scene: Scene, who: Character, question: str, drawn: Drawn) -> Drawn:
    """In guided creation, offer all the gear of a drawn item's type, with that item recommended."""
    rules = scene.rules
    rolled = rules.items[drawn.item]
    heirlooms = {id for feature in rules.features.values() for id in feature.items}
    others = [
        id
        for id, item in rules.items.items()
        if item.type == rolled.type
        and (item.type != "ammo" or item.kind == rolled.kind)
        and id not in (drawn.item, *heirlooms)
        and "always-at-hand" not in item.flags
    ]
    options = [drawn.item, *others]

    def label(id: str) -> str:
        item = rules.items[id]
        return f"{item.name} ({item.damage})" if item.type == "weapon" else item.name or id

    picked = scene.choose(
        question,
        who,
        options,
        lambda: (f"The dice give {rolled.name}. Take it?", {id: label(id) for id in options}),
    )
    return drawn if picked == drawn.item else Drawn(picked, drawn.quantity if rolled.type == "ammo" else 1)


class Lookup(Command):
    """Roll on one of the packs' tables. It gives the number, and the words if a pack supplies them."""

    action: Literal["lookup"] = "lookup"
    table: Name = names("table", "The table.")
    character: Name | None = names("character", "Who rolls.", default=None)
    times: int | None = about("How many rolls, instead of the table's usual number.", None, ge=1, le=100)


@action("table", reads_only=True, examples=({"table": "bad-habits"},))
def lookup(scene: Scene, command: Lookup) -> None:
    id = scene.rules.find("tables", command.table)
    scene.pin(table=id)
    who = scene.peek(command.character) if command.character else None
    for _ in range(command.times or scene.rules.tables[id].times):
        look_up(scene, who, id)
