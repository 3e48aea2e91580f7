"""Corrections: `undo`, `redo`, `rewind`, `amend`, `before`, and a `spend` on a roll already made.

Each says what it retires, changes or inserts, and `correcting` works out the rest.
"""

import re
from typing import Any, Literal, cast

from ..commands import OPTIONS, Command
from ..errors import Refused
from ..names import listed
from ..ruling import Boost, Ruling
from ..validation import validated
from . import pauses, targets
from .calls import Call, resolve_characters
from .correcting import correct
from .entry import PERMANENT
from .intent import Intent
from .occasion import Decision, Occasion
from .referee import same_ruling
from .replay import Replay, Target
from .standings import Standings
from .supply import Draw, TypedFaces, keyed_choices

_COPY = re.compile(r"([\w.-]+)@[0-9]+(?:\.[0-9]+)*")


def undo(occasion: Occasion, call: Call) -> Decision:
    entry = targets.to_undo(occasion, call.command.entry, call.command.character)
    call.parameters = {"entry": entry.entry}
    return _retiring(occasion, call, [entry.entry], back_to=entry.entry - 1)


def redo(occasion: Occasion, call: Call) -> Decision:
    entry = targets.to_redo(occasion.history)
    return _retiring(occasion, call, [entry.entry], back_to=entry.entry - 1)


def rewind(occasion: Occasion, call: Call) -> Decision:
    history = occasion.history
    last = history.require(call.command.to)
    numbers = [n for n in range(last + 1, history.head + 1) if history.entry(n).action not in PERMANENT]
    if not numbers:
        raise Refused("unavailable", f"Nothing after entry {last} can be taken back.")
    return _retiring(occasion, call, numbers, back_to=last)


def _retiring(occasion: Occasion, call: Call, numbers: list[int], back_to: int) -> Decision:
    standings = Standings(occasion.history)
    standings.retire(numbers)
    return correct(occasion, call, standings, back_to=back_to)


def amend(occasion: Occasion, call: Call) -> Decision:
    history = occasion.history
    entry = targets.to_change(occasion, call.command.entry)
    changes: dict[str, Any] = _changes_sent(call)
    if fixed := sorted(changes.keys() & (OPTIONS | {"action"}) - {"answers", "dice"}):
        hint = "Undo the entry, and put the right one in its place with `before`."
        raise Refused("invalid", f"An amend cannot change {listed(f'`{name}`' for name in fixed)}.", hint)
    sent = validated(
        Command, {"action": "", **{name: changes.get(name) for name in ("answers", "dice")}}, "amend"
    )
    if sent.answers:
        changes["answers"] = pauses.answers_sent(occasion, sent.answers)

    unused: dict[str, tuple[int, ...]] = {}

    def rule(replay: Replay, draw: Draw | None) -> Ruling:
        intent = Intent.of(history, entry.entry, history.standing(entry.entry))
        before = intent.command
        intent.amend({**_unpinned(before, changes), **changes})
        faces = TypedFaces.sent(sent.dice, replay.new)
        ruling, _ = replay.rerun(intent, draw, exact=False, replacing=faces)
        unused.clear()
        unused.update(faces.unused() if faces else {})
        if same_ruling(ruling, history.ruling(entry.entry)) and not occasion.drew:
            hint = f"It has no roll called {listed(unused, 'or')}." if unused else None
            raise Refused("invalid", f"That would change nothing in entry {entry.entry}.", hint)
        # Record what names resolved to, and which parameters went, so that a replay means the same.
        resolved = {
            name: ruling.command.get(name)
            for name in {**before, **ruling.command}
            if name in changes or before.get(name) != ruling.command.get(name)
        }
        call.parameters = {"entry": entry.entry, "set": {**changes, **resolved}}
        return ruling

    decision = _changing(occasion, call, Target(entry.entry, entry.place, rule))
    if unused:
        decision.fields["data"] = {"unused": {**unused, **decision.fields.get("data", {}).get("unused", {})}}
    return decision


def _changes_sent(call: Call) -> dict[str, Any]:
    """An amend's `set`, which may also be written as `dice.damage`, or as the command's own options."""
    changes: dict[str, Any] = {}
    for name, value in call.parameters.get("set", {}).items():
        group, _, part = name.partition(".")
        if part and group in ("dice", "answers") and isinstance(changes.setdefault(group, {}), dict):
            changes[group] = {**changes[group], part: value}
        else:
            changes[name] = value
    if call.command.answers and isinstance(answers := changes.get("answers") or {}, dict):
        changes["answers"] = {**call.options.pop("answers"), **cast(dict[str, Any], answers)}
    if not changes and call.command.dice:
        changes["dice"] = call.options.pop("dice")
        call.command = call.command.model_copy(update={"dice": None})
    if not changes:
        raise Refused("invalid", "An amend needs something to `set`.", 'Such as {"dr": 14}.')
    return changes


def _unpinned(command: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """What was resolved for the old command and has to be found again for the new one."""
    again: dict[str, Any] = {"ids": None} if "count" in changes else {}
    for name, value in command.items() if "character" in changes else ():
        if name != "text" and isinstance(value, str) and (copy := _COPY.fullmatch(value)):
            again[name] = copy[1]
    return again


def spend(occasion: Occasion, call: Call, kind: Literal["reroll", "cancel"]) -> Decision:
    history, command = occasion.history, call.command
    resolve_characters(call, occasion.moment.world, occasion.unseen())
    spender = call.parameters["character"]
    entry = (
        targets.to_change(occasion, command.entry) if command.entry else targets.latest_with_dice(occasion)
    )
    if entry.secret and occasion.caller.player:
        raise Refused("forbidden", f"Entry {entry.entry} is secret.")
    present = history.ruling(entry.entry)
    price = Boost(entry=occasion.number, character=spender, use=command.use, kind="reroll")
    if kind == "reroll":
        roll, occurrence = targets.roll_to_make_again(occasion, present, command.roll, spender)
        if roll.sides == (20,):
            _require_uncancelled(Intent.of(history, entry.entry, history.standing(entry.entry)))
        boost = price.model_copy(
            update={"roll": roll.name, "roller": roll.character, "occurrence": occurrence}
        )
    elif any(test.result in ("crit", "fumble") for test in present.tests):
        boost = price.model_copy(update={"kind": kind})
    else:
        raise Refused("unavailable", f"Entry {entry.entry} has no crit or fumble to cancel.")
    call.parameters["entry"] = entry.entry
    if answers := pauses.answers_sent(occasion, command.answers):
        call.options["answers"] = answers

    def rule(replay: Replay, draw: Draw | None) -> Ruling:
        intent = Intent.of(history, entry.entry, history.standing(entry.entry))
        # First with the price alone, so that a point which the action itself spent is not spent twice.
        intent.boosts.append(price)
        brought, replay.brought = replay.brought, None
        paid = keyed_choices(replay.rule(intent, None)[0].choices)
        for key, choice in keyed_choices(present.choices).items():
            if choice.answer != choice.options[0] and (key not in paid or paid[key].answer != choice.answer):
                raise Refused("unavailable", f"The last point was already spent in entry {entry.entry}.")
        intent.boosts.pop()
        intent.spend(boost, answers)
        replay.brought = brought
        return replay.rerun(intent, draw)[0]

    decision = _changing(occasion, call, Target(entry.entry, entry.place, rule))
    decision.fields["boost"] = boost
    return decision


def _require_uncancelled(intent: Intent) -> None:
    """A cancel was paid for one face, and must not fall on the crit that a reroll brings."""
    if cancel := next((boost for boost in intent.boosts if boost.kind == "cancel"), None):
        message = f"The d20 of entry {intent.number} has had its crit or fumble cancelled, so it stands."
        raise Refused("unavailable", message, f"To roll it again instead, undo entry {cancel.entry} first.")


def _changing(occasion: Occasion, call: Call, target: Target) -> Decision:
    standings = Standings(occasion.history)
    standings.amend(target.number)
    decision = correct(occasion, call, standings, target)
    decision.fields["amends"] = target.number
    return decision


def insert(occasion: Occasion, call: Call) -> Decision:
    """Put a forgotten action before an entry."""
    command, number = call.command, occasion.number
    follower = occasion.history.whole(command.before)
    if follower.entry == 1:
        raise Refused("invalid", "Nothing can go before the start of the campaign.", "Put it before entry 2.")
    if command.ask or call.parameters.get("guided"):
        hint = "Give its `answers` and `dice` with it, or `amend` them afterwards."
        raise Refused("invalid", "An action that is put into the past cannot pause to ask.", hint)
    inserted = (*follower.inserted, follower.entry)

    def rule(replay: Replay, draw: Draw | None) -> Ruling:
        replay.resolve(call)
        supply = replay.supply(draw)
        supply.answers = pauses.answers_sent(occasion, command.answers)
        return replay.referee.rule(replay.new, call, supply, number, secret=command.secret)[0]

    place = (*inserted, number, float("inf"))
    decision = correct(occasion, call, Standings(occasion.history), Target(number, place, rule))
    decision.fields["inserted"] = inserted
    return decision
