"""A ruling's events as running prose: joined by character, each change of HP with its before and after."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..domain.events.base import Event
from ..domain.events.effects import EffectEnded, EffectTicked
from ..domain.events.gear import ArmorTierLost, is_parting
from ..domain.events.lives import MaxHpChanged
from ..domain.events.points import FollowUpOffered
from ..domain.events.wounds import DamageTaken, DeathPrevented, Healed, HemorrhageTicked, Recovered, Revived
from ..domain.names import listed
from ..domain.ruling import Ruling
from ..domain.world import subject
from .event_sentences import PREDICATES, counted, figure, tell_event

# Each is said once for clauses in a row.
_SHARED_VERBS = ("no longer has", "has", "gains", "loses", "gets", "spends")
_MOST_TOLD = 60
_CROWD = 3  # characters to whom the same thing happens, and who share a sentence


def hp_steps(ruling: Ruling) -> dict[int, str]:
    """Such as ` (10 → 4)`, by the `id()` of each event that changed HP whose start is known."""
    hp = {character: before for character, (before, _) in ruling.hp.items()}
    steps: dict[int, str] = {}
    for event in ruling.events:
        if (character := subject(event)) is None or character not in hp:
            continue
        if isinstance(event, DamageTaken | Healed):
            before = hp[character]
            after = hp[character] = before + (event.gained if isinstance(event, Healed) else -event.lost)
            steps[id(event)] = f" ({figure(before)} → {figure(after)})" if after != before else ""
        elif isinstance(event, Recovered | Revived):
            hp[character] = event.hp
        elif isinstance(event, DeathPrevented):
            hp[character] = 1
        elif isinstance(event, MaxHpChanged) and event.change < 0:
            del hp[character]
    return steps


def without_partings(events: Sequence[Event]) -> list[Event]:
    """That a stack was parted is nothing to tell."""
    told: list[Event] = []
    for event in events:
        if told and is_parting(told[-1], event):
            told.pop()
        else:
            told.append(event)
    return told


def _topic(event: Event) -> tuple[str, str] | None:
    if isinstance(event, FollowUpOffered):
        return event.character, event.action
    if isinstance(event, EffectTicked | EffectEnded):
        return event.character, event.effect
    return (event.character, "") if isinstance(event, HemorrhageTicked) else None


def _latest(events: Sequence[Event]) -> list[Event]:
    """Of a timer that ticked several times, or a follow-up offered again, only the last word."""
    last = {topic: event for event in events if (topic := _topic(event))}
    return [event for event in events if (topic := _topic(event)) is None or last[topic] is event]


def _shared_verb(clause: str) -> str | None:
    return next((verb for verb in _SHARED_VERBS if clause.startswith(f"{verb} ")), None)


def _joined(clauses: list[str]) -> str:
    merged: list[str] = []
    for verb, alike in groupby(clauses, _shared_verb):
        run = list(alike)
        run = list(dict.fromkeys(run)) if verb == "no longer has" else run
        merged += [f"{verb} {listed(clause.removeprefix(f'{verb} ') for clause in run)}"] if verb else run
    crowded = len(merged) > 1 and any(" and " in clause for clause in merged)
    return f"{', '.join(merged[:-1])}, and {merged[-1]}" if crowded else listed(merged)


def _statements(ruling: Ruling, events: Sequence[Event]) -> Iterator[tuple[str | None, str]]:
    """A character's name with what they did, or None with a whole sentence."""
    steps = hp_steps(ruling)
    for (character, joins), run in groupby(events, lambda e: (subject(e), vars(e)["type"] in PREDICATES)):
        name = ruling.cast.get(character or "", character)
        if joins:
            yield name, _joined([PREDICATES[vars(e)["type"]](e) + steps.get(id(e), "") for e in run])
            continue
        for event in run:
            own = (
                isinstance(event, ArmorTierLost)
                and event.item
                and character == ruling.command.get("character")
            )
            told = tell_event(event, ruling.cast)
            yield None, told.removeprefix(f"{name}'s ") if own else told


def consequences(ruling: Ruling, events: Sequence[Event]) -> Iterator[str]:
    """Sentences for those of a ruling's events that its opening has not told."""
    events = _latest(events)
    for told, alike in groupby(_statements(ruling, events[:_MOST_TOLD]), lambda statement: statement[1]):
        names = [name for name, _ in alike]
        if len(names) >= _CROWD and all(names):
            yield f"Each of {listed(filter(None, names))} {told}."
        else:
            yield from (f"{name} {told}." if name else told for name in names)
    if len(events) > _MOST_TOLD:
        yield f"And {counted(len(events) - _MOST_TOLD, 'more event')}."
