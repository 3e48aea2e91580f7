"""Paused actions: what they hold until they are answered, and carrying them on."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..character import Character
from ..commands import ACTIONS, Action
from ..errors import Refused
from ..names import folded, listed
from ..ruling import Answer, Ask, Choice, Pending, Ruling
from .calls import Call, parse_call, resolve_characters
from .entry import Entry, Revision, Standing
from .history import History
from .occasion import Decision, Occasion
from .supply import LedgerSupply, TypedFaces, addressed, keyed_choices, keyed_rolls, option_meant


def holds_the_table(ruling: Ruling) -> bool:
    action = ACTIONS.get(ruling.command["action"])
    return action is not None and action.whole_table


def waiting(number: int, who: str = "The table") -> Refused:
    hint = f"Answer it, or take it back with `undo` and entry {number}."
    return Refused("pending", f"{who} is waiting on the paused action in entry {number}.", hint, entry=number)


def gate(
    history: History, paused: Sequence[int], action: Action, *, resuming: bool = False
) -> Callable[[Character], None] | None:
    """Refuse an action that clashes with the paused ones, or give the check for each character it touches."""
    held: dict[str, int] = {}
    for number in paused:
        ruling = history.ruling(number)
        if action.whole_table or (holds_the_table(ruling) and not action.reads_only):
            raise waiting(number)
        # Two paused actions may have read each other's characters, and one has to be able to finish.
        held.update((id, number) for id in ruling.cast if not (resuming and id in ruling.watched))

    def admit(who: Character) -> None:
        if who.id in held:
            raise waiting(held[who.id], who.name or who.id)

    return admit if held else None


def require_undisturbed(
    history: History, paused: Iterable[int], characters: Iterable[str], table: bool
) -> None:
    """Refuse a correction that would change something that a paused action has read."""
    for number in paused:
        ruling = history.ruling(number)
        if table or any(id in ruling.cast or holds_the_table(ruling) for id in characters):
            raise waiting(number)


def play(occasion: Occasion, call: Call) -> Decision:
    """Rule a new action, which may pause."""
    moment, command, number = occasion.moment, call.command, occasion.number
    world, unseen = moment.world, occasion.unseen()
    resolve_characters(call, world, unseen)
    ask: tuple[Ask, ...] = command.ask or ()
    if "guided" in call.parameters and command.guided and "choices" not in ask:
        ask = (*ask, "choices")
    supply = LedgerSupply(
        number,
        None if "dice" in ask or world.campaign.dice == "table" else occasion.draw_for(number),
        occasion.typed(command.dice),
        answers_sent(occasion, command.answers),
        "choices" in ask,
    )
    admit = gate(occasion.history, moment.open, call.action) if moment.open else None
    ruling, after = occasion.referee().rule(
        world, call, supply, number, secret=command.secret, ask=ask, admit=admit
    )
    still_open = (*moment.open, number) if ruling.pending else moment.open
    return Decision({"ruling": ruling, "open": still_open}, after)


def answers_sent(occasion: Occasion, answers: dict[str, Answer] | None) -> dict[str, Answer]:
    if not answers:
        return {}
    return {addressed(key, occasion.addressees, occasion.unseen()): answer for key, answer in answers.items()}


def resume(occasion: Occasion, call: Call) -> Decision:
    """Run a paused action again with what it has so far, and what the `answer` adds."""
    moment, command, number = occasion.moment, call.command, occasion.number
    world, referee = moment.world, occasion.referee()
    paused = paused_action(occasion, command.entry, command.character)
    so_far = occasion.history.ruling(paused.entry)
    action = parse_call(referee.ruleset(world.campaign.packs), so_far.command)
    pending, occasion.creating = so_far.pending or Pending(), action.action.creates
    answers = answers_sent(occasion, command.answers)
    choices = (*so_far.choices, _answered(pending, answers)) if pending.question else so_far.choices
    ask = so_far.ask if command.ask is None else command.ask
    supply = LedgerSupply(
        number,
        None if world.campaign.dice == "table" else occasion.draw_for(number),
        occasion.typed(command.dice),
        {**so_far.answers, **answers},
        "choices" in ask,
        keyed_rolls(so_far.rolls),
        keyed_choices(choices),
        spare=TypedFaces(so_far.unused, players=occasion.history.has_players_dice(paused.entry)),
        spare_entry=number,
        draws_left=int(bool(pending.rolls) and not command.dice) if "dice" in ask else -1,
    )
    resolve_characters(action, world, exact=True)
    others = tuple(each for each in moment.open if each != paused.entry)
    admit = gate(occasion.history, others, action.action, resuming=True)
    secret = so_far.secret
    ruling, after = referee.rule(world, action, supply, number, secret=secret, ask=ask, admit=admit)
    if ruling.pending and (ruling.rolls, ruling.choices) == (so_far.rolls, so_far.choices):
        name = ruling.pending.rolls[0].name if ruling.pending.rolls else ruling.pending.question
        raise Refused(
            "invalid", f"Entry {paused.entry} is waiting for the {name} roll.", "Give its faces as `dice`."
        )
    parts = (*paused.parts, paused.entry)
    call.parameters = {"entry": paused.entry}
    fields: dict[str, Any] = {
        "ruling": ruling,
        "open": (*others, number) if ruling.pending else others,
        "parts": parts,
        "revisions": [Revision(entry=part, standing=Standing(continued_in=number)) for part in parts],
        "secret": secret,
    }
    return Decision(fields, after)


def _answered(pending: Pending, answers: dict[str, Answer]) -> Choice:
    """Take the pending question's answer out of `answers`, so that it binds this asking only."""
    question = pending.question or ""
    given = answers.pop(f"{pending.character}.{question}", None)
    given = answers.pop(question, None) if given is None else given
    offered = f"Choose {listed(pending.options, 'or')}."
    if given is None and answers:
        raise Refused("invalid", f"The question that is waiting is `{question}`.", offered)
    answer = pending.options[0] if given is None else option_meant(given, pending.options)
    if answer is None:
        raise Refused("invalid", f"{given!r} is not on offer for `{question}`.", offered)
    return Choice(
        question=question,
        character=pending.character,
        options=pending.options,
        answer=answer,
        given=given is not None,
    )


def paused_action(occasion: Occasion, number: int | None, character: str | None) -> Entry:
    history = occasion.history
    if number is not None:
        entry = history.whole(number)
        if entry.entry not in occasion.moment.open:
            raise Refused("unavailable", f"Entry {number} is not waiting for an answer.")
        return entry
    found = [history.entry(each) for each in occasion.moment.open]
    if occasion.caller.player:
        found = [entry for entry in found if not entry.secret]
    if character is not None:
        found = _involving(occasion, found, character)
    if len(found) > 1:
        numbers = listed(str(entry.entry) for entry in found)
        raise Refused("ambiguous", f"Entries {numbers} are all waiting for an answer.", "Name the `entry`.")
    if not found:
        raise Refused(
            "unavailable", f"Nothing {f'of {character} ' if character else ''}is waiting for an answer."
        )
    return found[0]


def _involving(occasion: Occasion, paused: list[Entry], name: str) -> list[Entry]:
    rulings = [(entry, entry.ruling) for entry in paused if entry.ruling]
    being_created = [
        entry
        for entry, ruling in rulings
        if (id := ruling.command.get("id")) and folded(name) in (id, folded(ruling.cast.get(id, "")))
    ]
    if being_created:
        return being_created
    id = occasion.moment.world.find(name, occasion.unseen())
    return [entry for entry, ruling in rulings if id in ruling.cast and id not in ruling.watched]
