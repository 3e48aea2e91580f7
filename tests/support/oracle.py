"""The oracle: a fresh campaign that is given only the surviving commands, through the public API.

It never undoes, amends or inserts. A `spend` is sent straight after its target, as the one way to pay for it.
"""

import json
import re
from collections import Counter

from pydantic_core import to_jsonable_python

from scvmledger import Ledger

COPY_NUMBER = re.compile(r"@(\d+)(?:((?:\.\d+)?\.0\.)(\d+))?")  # and the entry that parted it from its stack


class CannotBeSent(Exception):
    """A kept ruling is applied and not run, which no command can ask for."""


def state(game, ids, at=None, *, snapshots=True, live=False):
    """All that the campaign holds, as JSON values: more than the sheets show."""
    reader = game.reader()
    world = reader.world() if live else reader.journal.world(at or reader.head, snapshots=snapshots)
    everyone = {id: who for id in sorted(ids) if (who := world.character(id)).exists}
    plain = to_jsonable_python({"campaign": world.campaign, **everyone})
    plain["campaign"]["roster order"] = list(world.campaign.roster)
    return {
        id: {name: value for name, value in each.items() if name != "version"} for id, each in plain.items()
    }


def unmarked(value):
    """Without the numbers of secret entries, which differ in the oracle."""
    if not isinstance(value, dict):
        return value
    return {name: unmarked(each) for name, each in value.items() if name != "secret"}


def survivors(game, inserted):
    """The finished actions in force, in order. `inserted` maps each `before` to the entry it precedes."""

    def place(number):
        return (
            (*place(inserted[number])[:-1], number, float("inf"))
            if number in inserted
            else (number, float("inf"))
        )

    history = game.reader().history
    lines = [line for line in game.entries() if not line.undone and history.entry(line.entry).takes_effect]
    return sorted(lines, key=lambda line: place(line.entry))


def fresh_state(game, packs, inserted, ids):
    """The state that `game` ought to be in."""
    history, numbers = game.reader().history, {}

    def renumbered(value, mapping):
        def moved(found):
            return f"@{mapping[int(found[1])]}" + (f"{found[2]}{mapping[int(found[3])]}" if found[2] else "")

        return json.loads(COPY_NUMBER.sub(moved, json.dumps(value)))

    with Ledger(":memory:") as ledger:
        fresh = ledger.create(game.name, packs)
        for line in survivors(game, inserted):
            if line.kept:
                raise CannotBeSent
            command = {**renumbered(line.command, numbers), "secret": line.secret}
            if "packs" in command:
                command["packs"] = [
                    json.loads(history.journal.shelf.content(hash)) for hash in command["packs"]
                ]
            numbers[line.entry] = _play(fresh, command, line, history.ruling(line.entry).boosts)
        return renumbered(state(fresh, ids), {new: old for old, new in numbers.items()})


def _play(fresh, command, line, boosts):
    answers = {}
    for choice in line.choices:
        answers.setdefault(f"{choice.character}.{choice.question}", []).append(choice.answer)
    if boosts or all(len(set(each)) == 1 for each in answers.values()):
        options = {"answers": {key: each[0] for key, each in answers.items()}}
    else:
        options = {"ask": ["choices"]}
    # Before its points are spent an action may want other dice than it ends with, so they go in one by one.
    options |= {"ask": ["dice"]} if boosts else {"dice": _as_typed(line.rolls)}
    outcome = fresh.do({**command, **options})
    while pending := outcome.pending:
        if pending.question:
            reply = {"answers": {pending.question: answers[f"{pending.character}.{pending.question}"].pop(0)}}
        else:
            wanted = pending.rolls[0]
            left = [roll.faces for roll in _lacking(line, outcome) if _purpose(roll) == _purpose(wanted)]
            reply = {"dice": left[0] if left else [1] * len(wanted.sides)}
        outcome = fresh.do({"action": "answer", **reply})
    number = outcome.entry
    for boost in boosts:
        spend = {"action": "spend", "character": boost.character, "use": boost.use, "entry": number}
        if boost.kind == "reroll":
            spend["roll"] = f"{boost.roller}.{boost.roll}" if boost.roller else boost.roll
        own = (boost.roll, boost.roller)
        dice = [r for r in _lacking(line, outcome) if not r.replaces or (r.replaces, r.character) == own]
        outcome = fresh.do({**spend, "dice": _as_typed(dice)})
    assert (outcome.result, _faces(outcome)) == (line.result, _faces(line)), (
        f"entry {line.entry}: {line.text}"
    )
    return number


def _purpose(roll):
    return roll.character, roll.name, roll.sides, getattr(roll, "replaces", None)


def _lacking(line, outcome):
    """The recorded rolls that the fresh campaign has not made yet."""
    made, lacking = Counter(map(_purpose, outcome.rolls)), []
    for roll in line.rolls:
        made[_purpose(roll)] -= 1
        lacking += [roll] * (made[_purpose(roll)] < 0)
    return lacking


def _as_typed(rolls):
    dice = {}
    for roll in rolls:
        dice.setdefault(f"{roll.character}.{roll.name}" if roll.character else roll.name, []).extend(
            roll.faces
        )
    return dice


def _faces(outcome):
    return [(roll.character, roll.name, roll.faces) for roll in outcome.rolls]
