"""Corrections: `undo`, `redo`, `rewind`, `amend`, `before`, and a `spend` on a roll already made.

Each says what it retires, changes or inserts. The replay works out the rest, and the net difference goes to
each aggregate as one correcting event.
"""

from typing import Any, Literal

from ..commands import OPTIONS, Command
from ..errors import Refused
from ..events.base import Event
from ..events.corrections import CampaignCorrected, SheetCorrected, difference
from ..names import listed
from ..ruling import Boost, Pending, Ruling
from ..validation import validated
from ..world import World
from . import differences, pauses, targets
from .entry import PERMANENT, Revision
from .intent import Intent
from .journal import Moment
from .occasion import Decision, Occasion
from .referee import Call, resolve_characters, same_ruling
from .replay import Replay, Target, Unfinished
from .standings import Standings
from .supply import Draw, TypedFaces, keyed_choices

_NOT_READ_BY_A_PAUSE = {"roster", "retired", "session"}


class AffectsLater(Refused):
    """Carries the world that the correction would have left, so that the sheets can be compared."""

    moment: Moment
    world: World
    characters: list[str]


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
    return _correct(occasion, call, standings, back_to=back_to)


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

    def rule(replay: Replay, draw: Draw | None) -> Ruling:
        intent = Intent.of(history, entry.entry, history.standing(entry.entry))
        intent.amend({**_unpinned(intent.command, changes), **changes})
        faces = TypedFaces.sent(sent.dice, replay.new)
        ruling, _ = replay.rerun(intent, draw, exact=False, replacing=faces)
        if same_ruling(ruling, history.ruling(entry.entry)):
            unused = (
                f"It has no roll called {listed(faces.unused(), 'or')}." if faces and faces.unused() else None
            )
            raise Refused("invalid", f"That would change nothing in entry {entry.entry}.", unused)
        # Record what names resolved to, and which parameters went, so that a replay means the same.
        before = Intent.of(history, entry.entry, history.standing(entry.entry)).command
        for name in {**before, **ruling.command}:
            if name in changes or before.get(name) != ruling.command.get(name):
                changes[name] = ruling.command.get(name)
        call.parameters = {"entry": entry.entry, "set": changes}
        return ruling

    return _changing(occasion, call, Target(entry.entry, entry.place, rule))


def _changes_sent(call: Call) -> dict[str, Any]:
    """An amend's `set`, which may also be written as `dice.damage`, or as the command's own options."""
    changes: dict[str, Any] = {}
    for name, value in call.parameters.get("set", {}).items():
        group, _, part = name.partition(".")
        if part and group in ("dice", "answers") and isinstance(changes.setdefault(group, {}), dict):
            changes[group] = {**changes[group], part: value}
        else:
            changes[name] = value
    if "answers" not in changes and call.command.answers:
        changes["answers"] = call.options.pop("answers")
    if not changes and call.command.dice:
        changes["dice"] = call.options.pop("dice")
        call.command = call.command.model_copy(update={"dice": None})
    if not changes:
        raise Refused("invalid", "An amend needs something to `set`.", 'Such as {"dr": 14}.')
    return changes


def _unpinned(command: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """What was resolved for the old command and has to be found again for the new one."""
    again: dict[str, Any] = {"ids": None} if "count" in changes else {}
    if "character" in changes:
        copies = {name: value for name, value in command.items() if isinstance(value, str) and "@" in value}
        again.update({name: value.partition("@")[0] for name, value in copies.items() if " " not in value})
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
        boost = price.model_copy(
            update={"roll": roll.name, "roller": roll.character, "occurrence": occurrence}
        )
    elif any(test.result in ("crit", "fumble") for test in present.tests):
        boost = price.model_copy(update={"kind": kind})
    else:
        raise Refused("unavailable", f"Entry {entry.entry} has no crit or fumble to cancel.")
    call.parameters["entry"] = entry.entry

    def rule(replay: Replay, draw: Draw | None) -> Ruling:
        intent = Intent.of(history, entry.entry, history.standing(entry.entry))
        # First with the price alone, so that a point which the action itself spent is not spent twice.
        intent.boosts.append(price)
        brought, replay.brought = replay.brought, None
        paid = keyed_choices(replay.rule(intent, None)[0].choices)
        for key, choice in keyed_choices(present.choices).items():
            if choice.answer != choice.options[0] and (key not in paid or paid[key].answer != choice.answer):
                raise Refused("unavailable", f"The last point was already spent in entry {entry.entry}.")
        intent.boosts[-1], replay.brought = boost, brought
        return replay.rerun(intent, draw)[0]

    decision = _changing(occasion, call, Target(entry.entry, entry.place, rule))
    decision.fields["boost"] = boost
    return decision


def _changing(occasion: Occasion, call: Call, target: Target) -> Decision:
    standings = Standings(occasion.history)
    standings.amend(target.number)
    decision = _correct(occasion, call, standings, target)
    decision.fields["amends"] = target.number
    return decision


def insert(occasion: Occasion, call: Call) -> Decision:
    """Put a forgotten action before an entry."""
    command, number = call.command, occasion.number
    follower = occasion.history.whole(command.before)
    if follower.entry == 1:
        raise Refused("invalid", "Nothing can go before the start of the campaign.", "Put it before entry 2.")
    inserted = (*follower.inserted, follower.entry)

    def rule(replay: Replay, draw: Draw | None) -> Ruling:
        replay.resolve(call)
        supply = replay.supply(draw)
        supply.answers = pauses.answers_sent(occasion, command.answers)
        return replay.referee.rule(replay.new, call, supply, number, secret=command.secret)[0]

    place = (*inserted, number, float("inf"))
    decision = _correct(occasion, call, Standings(occasion.history), Target(number, place, rule))
    decision.fields["inserted"] = inserted
    return decision


def _correct(
    occasion: Occasion,
    call: Call,
    standings: Standings,
    target: Target | None = None,
    back_to: int | None = None,
) -> Decision:
    command, moment, history = call.command, occasion.moment, occasion.history
    # Whatever could refuse the correction after a die is drawn stops it from drawing.
    may_draw = not (
        command.preview or _paused_afterwards(occasion, standings) or moment.world.campaign.dice == "table"
    )
    brought = occasion.typed(command.dice)
    replay = Replay(occasion, standings, command.later, brought, may_draw)
    try:
        corrected = replay.run(target, back_to=back_to)
    except Unfinished as unfinished:
        if command.preview:
            return _stopped_preview(occasion, unfinished)
        raise _lacking_a_die(occasion, standings, unfinished) from None
    if replay.affected and command.later == "refuse":
        raise _affects_later(occasion, replay, corrected)
    events = _net_difference(moment.world, corrected, replay.differing)
    still_open = _paused_afterwards(occasion, standings)
    _require_pauses_hold(occasion, still_open, events)
    after = moment.world.fork()
    after.apply_all(events)
    revisions = [
        Revision(
            entry=number,
            standing=standing,
            ruling=replay.rulings.get(number),
            secret=history.entry(number).secret,
            **(found._asdict() if (found := replay.affected.get(number)) else {}),
        )
        for number, standing in {
            **{n: standings.of(n) for n in replay.affected},
            **standings.changed(),
        }.items()
    ]
    touched = [
        after.character(id) if after.character(id).exists else moment.world.character(id)
        for id in after.drafts
    ]
    secrets = {
        id: member.secret for world in (moment.world, after) for id, member in world.campaign.roster.items()
    }
    fields: dict[str, Any] = {
        "reach": replay.reach,
        "retires": standings.retires,
        "keeps": standings.keeps,
        "revisions": sorted(revisions, key=lambda revision: revision.entry),
        "ruling": replay.rulings.get(occasion.number),
        "corrected": events,
        "open": still_open,
        "cast": {who.id: who.name for who in touched},
        "creatures": [who.id for who in touched if who.kind == "creature"],
        "unseen": occasion.journal.unseen(
            {**secrets, **{who.id: who.secret for who in touched}}, moment.head
        ),
        "data": {"unused": brought.unused()} if brought and brought.unused() else {},
    }
    if fields["ruling"] and replay.target_clock:
        fields["seconds"], fields["session"] = replay.target_clock
    return Decision(fields, after)


def _net_difference(present: World, corrected: World, differing: set[str | None]) -> list[Event]:
    events: list[Event] = []
    if changes := difference(present.campaign, corrected.campaign):
        events.append(CampaignCorrected(changes=changes))
    for id in sorted(id for id in differing if id):
        if changes := difference(present.character(id), corrected.character(id)):
            events.append(SheetCorrected(character=id, changes=changes))
    return events


def _paused_afterwards(occasion: Occasion, standings: Standings) -> tuple[int, ...]:
    def is_paused(number: int) -> bool:
        ruling, standing = occasion.history.entry(number).ruling, standings.of(number)
        return bool(ruling and ruling.pending) and standing.in_force and not standing.continued_in

    return tuple(sorted(filter(is_paused, {*occasion.moment.open, *standings.changed()})))


def _require_pauses_hold(occasion: Occasion, still_open: tuple[int, ...], events: list[Event]) -> None:
    history = occasion.history
    undisturbed = [number for number in still_open if number in occasion.moment.open]
    characters = [event.character for event in events if isinstance(event, SheetCorrected)]
    table = any(
        isinstance(event, CampaignCorrected) and event.changes.keys() - _NOT_READ_BY_A_PAUSE
        for event in events
    )
    pauses.require_undisturbed(history, undisturbed, characters, table)
    for number in still_open:
        if number not in undisturbed:
            ruling = history.ruling(number)
            acting = [id for id in ruling.cast if id not in ruling.watched]
            pauses.require_undisturbed(history, undisturbed, acting, pauses.holds_the_table(ruling))


def _affects_later(occasion: Occasion, replay: Replay, corrected: World) -> AffectsLater:
    entries = [{"entry": number, **found._asdict()} for number, found in replay.affected.items()]
    if occasion.caller.player:
        for listed_entry, number in zip(entries, replay.affected, strict=True):
            ruling = occasion.history.ruling(number)
            if ruling.secret or ruling.unseen:
                listed_entry.update(was="secret", would="a secret entry would change")
    shown = [f"#{each['entry']} {each['would']}" for each in entries[:5]]
    more = f"; and {len(entries) - len(shown)} more" * (len(entries) > len(shown))
    hint = "Say what becomes of them with `later`: keep (they stand), replay (rule them again) or undo."
    refusal = AffectsLater(
        "affects-later", f"That would change later entries: {'; '.join(shown)}{more}.", hint, entries=entries
    )
    refusal.moment, refusal.world = occasion.moment, corrected
    refusal.characters = sorted(id for id in replay.differing if id)
    return refusal


def _stopped_preview(occasion: Occasion, unfinished: Unfinished) -> Decision:
    """A preview never draws, so it shows the ruling that wants a die, as far as that got."""
    fields = {"ruling": unfinished.ruling, "secret": unfinished.ruling.secret}
    return Decision(fields, occasion.moment.world.fork())


def _lacking_a_die(occasion: Occasion, standings: Standings, unfinished: Unfinished) -> Refused:
    ruling = unfinished.ruling
    rolls = listed(map(differences.named, (ruling.pending or Pending()).rolls))
    needs = f"{differences.subject_of(ruling)} needs {rolls}"
    if occasion.caller.player and ruling.secret:
        needs = "a secret entry needs a roll"
    if paused := _paused_afterwards(occasion, standings):
        return pauses.waiting(paused[0], "A correction that needs new dice")
    if occasion.moment.world.campaign.dice == "table":
        return Refused(
            "invalid", f"This campaign rolls at the table, and {needs}.", "Give the faces as `dice`."
        )
    entries = [
        {"entry": n, "was": "done", "would": "it might change with the new dice"} for n in unfinished.later
    ]
    hint = "Bring the faces as `dice`, or name `later` (keep, replay or undo) before anything is drawn."
    return Refused(
        "affects-later", f"Later entries stand behind this one, and {needs}.", hint, entries=entries
    )
