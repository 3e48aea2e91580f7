"""Carrying out a correction: replaying the past, refusing before any die is drawn, and making its entry.

The net difference to the present goes to each aggregate as one correcting event.
"""

from typing import Any

from ..errors import REBUILD_INTO, Refused
from ..events.base import Event
from ..events.corrections import CampaignCorrected, SheetCorrected, difference
from ..names import listed
from ..ruling import Pending
from ..world import World
from . import differences, pauses
from .calls import Call
from .entry import Revision
from .journal import Moment
from .occasion import Decision, Occasion
from .replay import Replay, Target, Unfinished
from .standings import Standings

_NOT_READ_BY_A_PAUSE = {"roster", "retired", "session"}
_MOST_AFFECTED_NAMED = 5
_FOR_THE_GM = "The GM can make this correction, and say what becomes of them."


class AffectsLater(Refused):
    """Carries the world that the correction would have left, so that the sheets can be compared."""

    moment: Moment
    world: World
    characters: list[str]


def correct(
    occasion: Occasion,
    call: Call,
    standings: Standings,
    target: Target | None = None,
    back_to: int | None = None,
) -> Decision:
    command, moment = call.command, occasion.moment
    paused = _paused_afterwards(occasion, standings)
    typed_only = moment.world.campaign.dice == "table" or "dice" in (command.ask or ())
    may_draw = not (command.preview or typed_only)
    # A paused action could refuse the correction after a die is drawn, so the first try draws none.
    replay = Replay(
        occasion, standings.copy(), command.later, occasion.typed(command.dice), may_draw and not paused
    )
    try:
        try:
            corrected = replay.run(target, back_to=back_to)
        except Unfinished as unfinished:
            if not (may_draw and paused):
                raise
            _require_out_of_reach(occasion, paused, replay, unfinished)
            replay = Replay(occasion, standings, command.later, occasion.typed(command.dice), may_draw)
            corrected = replay.run(target, back_to=back_to)
    except Unfinished as unfinished:
        if command.preview:
            return _stopped_preview(occasion, unfinished)
        raise _lacking_a_die(occasion, unfinished, typed_only=typed_only) from None
    _require_arrival(replay.old, moment.world)
    if replay.affected and command.later == "refuse":
        raise _affects_later(occasion, replay, corrected)
    events = _net_difference(moment.world, corrected, replay.differing)
    if not occasion.drew:
        _require_pauses_hold(occasion, paused, events, corrected)
    after = moment.world.fork()
    after.apply_all(events)
    fields = {**_fields(occasion, replay, after), "corrected": events, "open": paused}
    if replay.restored and back_to and all(number <= back_to for number in paused):
        fields["restores"] = back_to
    return Decision(fields, after)


def _require_arrival(replayed: World, present: World) -> None:
    """The entries as they stood must lead to the present, or the index of what is in force is damaged."""
    pairs = [(who, present.character(id)) for id, who in replayed.characters.items()]
    if replayed.campaign != present.campaign or any(one != other for one, other in pairs):
        raise Refused("storage", "The stored record of which entries are in force is damaged.", REBUILD_INTO)


def _fields(occasion: Occasion, replay: Replay, after: World) -> dict[str, Any]:
    before, standings = occasion.moment.world, replay.standings
    revised = {**{number: standings.of(number) for number in replay.affected}, **standings.changed()}
    revisions = [
        Revision(
            entry=number,
            standing=standing,
            ruling=replay.rulings.get(number),
            secret=occasion.history.entry(number).secret,
            **(found._asdict() if (found := replay.affected.get(number)) else {}),
        )
        for number, standing in sorted(revised.items())
    ]
    touched = [who if who.exists else before.character(id) for id, who in after.drafts.items()]
    secrets = {id: member.secret for world in (before, after) for id, member in world.campaign.roster.items()}
    secrets.update((who.id, who.secret) for who in touched)
    unused = replay.brought and replay.brought.unused()
    fields: dict[str, Any] = {
        "reach": replay.reach,
        "retires": standings.retires,
        "keeps": standings.keeps,
        "revisions": revisions,
        "ruling": replay.rulings.get(occasion.number),
        "cast": {who.id: who.name for who in touched},
        "creatures": [who.id for who in touched if who.kind == "creature"],
        "unseen": occasion.journal.indexes.unseen(secrets, occasion.moment.head),
        "data": {"unused": unused} if unused else {},
    }
    if fields["ruling"] and replay.target_clock:
        fields["seconds"], fields["session"] = replay.target_clock
    return fields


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


def _require_out_of_reach(
    occasion: Occasion, paused: tuple[int, ...], replay: Replay, unfinished: Unfinished
) -> None:
    """Refuse unless no fall of the new dice could change what the paused actions have read."""
    history = occasion.history
    reached = {id for id in replay.differing if id} | {*unfinished.ruling.cast}
    if unfinished.number <= history.head:
        reached.update(history.ruling(unfinished.number).cast)
    table = _moves_the_table(replay.old, replay.new) or pauses.holds_the_table(unfinished.ruling)
    for ruling in map(history.ruling, unfinished.later):
        if not reached.isdisjoint(ruling.cast):
            reached.update(ruling.cast)
            table = table or pauses.holds_the_table(ruling)
    reopened = not {*paused} <= {*occasion.moment.open}
    pauses.require_undisturbed(history, paused, reached, table or reopened)


def _moves_the_table(before: World, after: World) -> bool:
    return bool(difference(before.campaign, after.campaign).keys() - _NOT_READ_BY_A_PAUSE)


def _require_pauses_hold(
    occasion: Occasion, paused: tuple[int, ...], events: list[Event], corrected: World
) -> None:
    history, moment = occasion.history, occasion.moment
    if undisturbed := [number for number in paused if number in moment.open]:
        characters = [event.character for event in events if isinstance(event, SheetCorrected)]
        pauses.require_undisturbed(
            history, undisturbed, characters, _moves_the_table(moment.world, corrected)
        )
    for number in paused:
        if number in undisturbed:
            continue
        ruling, then = history.ruling(number), history.journal.world(number)
        acting = [id for id in ruling.cast if id not in ruling.watched]
        pauses.require_undisturbed(history, undisturbed, acting, pauses.holds_the_table(ruling))
        changed = [ruling.cast[id] for id in acting if then.character(id) != corrected.character(id)]
        if changed or then.campaign.packs != corrected.campaign.packs:
            message = (
                f"Entry {number} cannot wait for its answer again: {listed(changed) or 'the packs'} changed."
            )
            raise Refused("unavailable", message, "Undo what has happened since, or play the action anew.")


def _affects_later(occasion: Occasion, replay: Replay, corrected: World) -> AffectsLater:
    player = occasion.caller.player
    entries = [
        {"entry": number, "was": "secret", "would": "would change in a way that only the GM sees"}
        if player and found.hidden
        else {"entry": number, "was": found.was, "would": found.would}
        for number, found in replay.affected.items()
    ]
    shown = [f"#{each['entry']} {each['would']}" for each in entries[:_MOST_AFFECTED_NAMED]]
    more = f"; and {len(entries) - len(shown)} more" * (len(entries) > len(shown))
    hint = "Say what becomes of them with `later`: keep (they stand), replay (rule them again) or undo."
    message = f"That would change later entries: {'; '.join(shown)}{more}."
    refusal = AffectsLater("affects-later", message, _FOR_THE_GM if player else hint, entries=entries)
    refusal.moment, refusal.world = occasion.moment, corrected
    refusal.characters = sorted(id for id in replay.differing if id)
    return refusal


def _stopped_preview(occasion: Occasion, unfinished: Unfinished) -> Decision:
    """A preview never draws, so it shows the ruling that wants a die, as far as that got."""
    fields = {"ruling": unfinished.ruling, "secret": unfinished.ruling.secret}
    return Decision(fields, occasion.moment.world.fork())


def _lacking_a_die(occasion: Occasion, unfinished: Unfinished, *, typed_only: bool) -> Refused:
    ruling, player = unfinished.ruling, occasion.caller.player
    rolls = listed(map(differences.named, (ruling.pending or Pending()).rolls))
    needs = f"{differences.subject_of(ruling)} needs {rolls}"
    if player and ruling.secret:
        needs = "a secret entry needs a roll"
    if typed_only:
        message = f"A correction cannot pause for dice rolled at the table, and {needs}."
        return Refused("invalid", message, "Give the faces as `dice`.")
    entries = [
        {"entry": n, "was": "done", "would": "might change with the new dice"} for n in unfinished.later
    ]
    hint = "Bring the faces as `dice`, or name `later` (keep, replay or undo) before anything is drawn."
    message = f"Later entries stand behind this one, and {needs}."
    return Refused("affects-later", message, _FOR_THE_GM if player else hint, entries=entries)
