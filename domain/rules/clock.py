"""The clock: moving it on, and playing all that falls due on the way, in time order.

It jumps from one due moment to the next, so a long wait costs only what happens in it.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..campaign import LAST_MISERY, SECONDS_A_DAY
from ..character import Character
from ..commands import Command, action
from ..errors import Refused
from ..events.gear import ItemUsed, LampWentOut
from ..events.table import RosterLeft
from ..events.time import DayDawned, MiseryFell, TimePassed
from ..events.wounds import HemorrhageTicked, HungerEnded, WentHungry
from ..model import Name
from ..pack.values import SECONDS, about
from ..scene import Scene
from .effects import count_rounds, end_effect
from .inventory import about_copy, take_away
from .limits import renew_uses
from .luck import renew_at_dawn
from .traits import effect_of, flagged, item_of
from .triggers import fire
from .wounds import hurt, kill

ROUND = SECONDS["rounds"]
MOST_DAYS = 366
_MOST_DAWN_ROLLS = 20_000  # days times characters
_MOST_EVENTS = 200_000  # where triggers keep each other going, the clock stops short and says so
_DAYS_BEFORE_HUNGER_HURTS = 2

Meal = bool | Literal["rations"]
Fed = Meal | Annotated[dict[Name, Meal], Field(max_length=1000)]


def in_play(scene: Scene) -> list[Character]:
    return [scene.character(id) for id in scene.campaign.roster]


def pass_time(scene: Scene, seconds: int, meals: Mapping[str, Meal] | None = None) -> None:
    """Move the clock. In a fight, rounds are counted by turns and not here."""
    everyone, counting = in_play(scene), scene.campaign.combat is None
    end = scene.campaign.seconds + seconds
    while (now := scene.campaign.seconds) < end:
        if len(scene.events) > _MOST_EVENTS:
            scene.result, scene.data["seconds_left"] = "stopped-early", end - now
            return
        dawn = scene.campaign.next_dawn
        due = min([end, dawn, *(moment for who in everyone for moment in _timers(scene, who, counting))])
        step = max(ROUND, due - now)
        scene.emit(TimePassed(seconds=step))
        for who, effects in [(who, who.effects) for who in everyone]:
            for held in effects if counting else ():
                count_rounds(scene, who, held, step // ROUND)
            _play_timers(scene, who, now + step)
        if now + step >= dawn:
            _dawn(scene, everyone, meals or {})


def _timers(scene: Scene, who: Character, counting: bool) -> Iterator[int]:
    moments = [who.bleeds_at, *(held.ends_at for held in who.effects)]
    for copy in who.inventory:
        moments += copy.expires_at, copy.lit_until
    yield from (moment for moment in moments if moment is not None)
    for held in who.effects:
        if counting and held.rounds:
            acts = any(trigger.when == "round" for trigger in effect_of(scene.rules, held).triggers)
            yield scene.campaign.seconds + ROUND * (1 if acts and who.status != "dead" else held.rounds)


def _play_timers(scene: Scene, who: Character, now: int) -> None:
    for held in who.effects:
        if held.ends_at is not None and held.ends_at <= now:
            end_effect(scene, who, held, "expired")
    for copy in who.inventory:
        if copy.expires_at is not None and copy.expires_at <= now:
            take_away(scene, who, copy, "expired")
        elif copy.lit_until is not None and copy.lit_until <= now:
            scene.emit(LampWentOut(**about_copy(scene, who, copy), at=now))
    if who.bleeds_at is not None and who.bleeds_at <= now:
        scene.emit(HemorrhageTicked(character=who.id, left=who.hemorrhage - 1))
        if not who.hemorrhage:
            kill(scene, who, "hemorrhage")


def _dawn(scene: Scene, everyone: list[Character], meals: Mapping[str, Meal]) -> None:
    scene.emit(DayDawned(day=scene.campaign.day))
    for who in everyone:
        renew_uses(scene, who, "day")
        if who.kind == "character" and who.status != "dead":
            renew_at_dawn(scene, who)
            if who.infected:
                hurt(scene, who, scene.roll("infection", "d6", who), "infection", direct=True)
            if who.id in meals:
                _eat(scene, who, meals[who.id])
        if who.status != "dead":
            fire(scene, who, "dawn")
    _roll_misery(scene)


def _eat(scene: Scene, who: Character, meal: Meal) -> None:
    if who.status == "dead":
        return
    fed = meal is True or flagged(scene.rules, who, "never-hungry")
    if meal == "rations" and not fed:
        food = (
            copy for copy in who.inventory if copy.quantity and "food" in item_of(scene.rules, copy).flags
        )
        if fed := next(food, None):
            scene.emit(ItemUsed(**about_copy(scene, who, fed), quantity=1))
    if not fed:
        scene.emit(WentHungry(character=who.id, days=who.hungry_days + 1))
        if who.hungry_days > _DAYS_BEFORE_HUNGER_HURTS:
            hurt(scene, who, scene.roll("hunger", "d4", who), "hunger", direct=True)
    elif who.starving or who.hungry_days:
        scene.emit(HungerEnded(character=who.id))


def _roll_misery(scene: Scene) -> None:
    die, past = scene.campaign.misery_die, scene.campaign.miseries
    if not die or len(past) >= LAST_MISERY or scene.roll("misery", f"d{die}") != 1:
        return
    misery = (LAST_MISERY, LAST_MISERY) if len(past) == LAST_MISERY - 1 else None
    while misery is None or misery in past:
        misery = scene.roll("psalm", "d6"), scene.roll("verse", "d6")
    scene.emit(MiseryFell(number=len(past) + 1, psalm=misery[0], verse=misery[1]))


def clear_dead_creatures(scene: Scene) -> None:
    for id, member in scene.campaign.roster.items():
        if member.kind == "creature" and scene.peek(id).status == "dead":
            scene.emit(RosterLeft(member=id))


def _wait(scene: Scene, seconds: int, fed: Fed | None) -> None:
    campaign = scene.campaign
    if campaign.combat:
        raise Refused(
            "unavailable", "A fight is on, and time moves by turns.", "Use `turn-boundary` or `end-combat`."
        )
    most_days = min(MOST_DAYS, max(1, _MOST_DAWN_ROLLS // max(1, len(campaign.roster))))
    if seconds > most_days * SECONDS_A_DAY:
        raise Refused(
            "too-large", f"One command can move the clock {most_days} days at most.", "Do it in parts."
        )
    if isinstance(fed, dict):
        meals: dict[str, Meal] = {scene.world.find(name): meal for name, meal in fed.items()}
        scene.pin(fed=meals)
    else:
        meals = {} if fed is None else dict.fromkeys(campaign.roster, fed)
    pass_time(scene, seconds, meals)
    clear_dead_creatures(scene)


class Waiting(Command):
    fed: Fed | None = about(
        "Whether people eat each day: true, false, rations (their own food), or a map by character. "
        "Left out: hunger is untouched.",
        None,
    )


class Advance(Waiting):
    """Move the clock on, by a year at most, playing every timer and dawn on the way."""

    action: Literal["advance"] = "advance"
    rounds: int = about("Rounds, of 6 seconds.", 0, ge=0, le=10**15)
    minutes: int = about("Minutes.", 0, ge=0, le=10**15)
    hours: int = about("Hours.", 0, ge=0, le=10**15)
    days: int = about("Days.", 0, ge=0, le=10**15)


@action("days", whole_table=True, examples=({"hours": 2}, {"days": 3, "fed": "rations"}))
def advance(scene: Scene, command: Advance) -> None:
    if not (seconds := sum(getattr(command, unit) * length for unit, length in SECONDS.items())):
        raise Refused("invalid", "Say how long.", "Give `rounds`, `minutes`, `hours` or `days`.")
    _wait(scene, seconds, command.fed)


class NewDay(Waiting):
    """Move the clock to the next dawn, when luck and powers are rolled and infection and hunger bite."""

    action: Literal["new-day"] = "new-day"


@action("days", whole_table=True, examples=({"fed": True}, {"fed": {"vatan": False, "urm": "rations"}}))
def new_day(scene: Scene, command: NewDay) -> None:
    _wait(scene, scene.campaign.next_dawn - scene.campaign.seconds, command.fed)
