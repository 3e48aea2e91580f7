"""Makes the files that every later version must open: `python tests/compatibility/generate.py`.

It writes a folder named for this version. Once a version is released, its folder is never changed.
"""

import json
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from scvmledger import Ledger  # noqa: E402
from scvmledger.tools.bench.simulation import play  # noqa: E402
from support.archives import eventful, seeded  # noqa: E402
from support.steps import do  # noqa: E402

ENTRIES = 120
# Facts only: a later version may reword its sentences, and offer other actions.
OF_A_SHEET = ("id", "name", "class", "features", "status", "abilities", "hp", "pools", "powers", "silver")
OF_AN_ITEM = ("id", "item", "quantity", "equipped")
OF_A_LINE = ("entry", "hash", "action", "character", "result", "by", "note", "undone", "secret", "day")


def only(model, fields):
    whole = model.model_dump(mode="json")
    return {field: whole[field] for field in fields}


def sheets(game):
    found = (game.sheet(each.id) for each in game.party().characters)
    return [
        {**only(sheet, OF_A_SHEET), "inventory": [only(item, OF_AN_ITEM) for item in sheet.inventory]}
        for sheet in found
    ]


def line_facts(line):
    rolls = [only(roll, ("name", "faces", "source")) for roll in line.rolls]
    return {
        **only(line, OF_A_LINE),
        "rolls": rolls,
        "events": [{"type": event.type} for event in line.events],
    }


def generate(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with seeded(1), Ledger(folder / "campaign.scvm") as ledger:
        game = eventful(ledger)
        do(game, "answer", "odon", dice=[12])
        midway = {"entry": game.head, "sheets": sheets(game)}
        play(game, ENTRIES)
        for line in game.paused():
            do(game, "answer", entry=line.entry, ask=[])
        do(game, "roll", expression="d20")
        game.export("archive", folder / "campaign.jsonl")
        game.export("archive", folder / "redacted.jsonl", redact=["gm", "Ash"])
        expected = {
            "rolls": game.verify().rolls.model_dump(),
            "midway": midway,
            "sheets": sheets(game),
            "log": [line_facts(line) for line in game.entries()],
        }
    text = json.dumps(expected, ensure_ascii=False).replace('{"entry"', '\n{"entry"').replace(" \n", "\n")
    (folder / "expected.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    generate(HERE / version("scvmledger"))
