"""Whether a later entry is affected by a correction, and how a GM would say so."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..character import Status
from ..dice.roll import Roll
from ..errors import Refused
from ..events import AnyEvent
from ..names import listed
from ..ruling import AskedRoll, Ruling
from ..world import subject
from .supply import keyed_choices, keyed_rolls

Statuses = Mapping[str, tuple[Status, Status]]  # of those left in another one: as it was, and would be
_WOULD = {"crit": "crit", "success": "succeed", "failure": "fail", "fumble": "fumble"}
_NOUNS = {
    "defend": "defense", "take-damage": "damage", "heal": "healing", "use-power": "power",
    "create-character": "creation", "add-character": "arrival", "add-creature": "arrival",
    "retire": "retirement", "rename": "renaming", "buy": "purchase", "sell": "sale", "give": "gift",
    "lose": "loss", "apply": "new effect", "equip": "equipping", "unequip": "unequipping",
    "treat": "treatment", "get-better": "advancement", "use-decoction": "decoction",
    "new-day": "new day", "advance": "passing of time", "turn-boundary": "next turn",
    "start-combat": "start of the fight", "end-combat": "end of the fight", "configure": "change of settings",
}  # fmt: skip
_DOING = {"crit": "a crit", "success": "succeeding", "failure": "failing", "fumble": "fumbling"}


class Difference(NamedTuple):
    was: str
    would: str
    hidden: bool = False  # it tells of what only the GM sees


def subject_of(ruling: Ruling) -> str:
    """`Vatan's defense`, `Vatan's broken roll`, `the new day`."""
    action = ruling.command["action"]
    what = _NOUNS.get(action, action)
    if ruling.tests:
        what = f"{ruling.tests[0].label} test" if action == "test" else ruling.tests[0].label
    elif action == "test":
        what = f"{ruling.command.get('ability', '')} test".lstrip()
    elif ruling.rolls and ruling.rolls[0].name == action:
        what = action if action == "roll" else f"{action} roll"
    who = ruling.cast.get(ruling.command.get("character") or ruling.command.get("id") or "")
    return f"{who}'s {what}" if who else f"the {what}"


def refused(old: Ruling, refusal: Refused) -> Difference:
    would = f"{subject_of(old)} would not happen ({refusal.message.rstrip('.')})"
    of_a_creature = bool(old.creatures) and old.command.get("character") in (None, *old.creatures)
    return Difference(old.result or "done", would, of_a_creature or _tells_a_secret(old))


def _tells_a_secret(*rulings: Ruling) -> bool:
    return any(ruling.secret or ruling.unseen for ruling in rulings)


def difference(old: Ruling, new: Ruling, correction: int, statuses: Statuses) -> Difference | None:
    """None where only amounts shift."""
    causes = _other_results(old, new) or _other_dice_or_answers(old, new, correction)
    return _in_words(old, new, causes, statuses)


def kept_difference(old: Ruling, new: Ruling, statuses: Statuses) -> Difference | None:
    """For a ruling that was kept before, and is applied once more."""
    lost = Counter(map(_kind, new.skipped)) - Counter(map(_kind, old.skipped))
    return _in_words(old, new, ["was kept, and would no longer apply in full"] if lost else [], statuses)


def _kind(event: AnyEvent) -> tuple[str, str | None]:
    return event.type, subject(event)


def _in_words(old: Ruling, new: Ruling, causes: list[str], statuses: Statuses) -> Difference | None:
    names = {**old.cast, **new.cast}
    causes += [
        f"would leave {names.get(id, id)} {now} instead of {was}" for id, (was, now) in statuses.items()
    ]
    if not causes:
        return None
    was = old.result or listed(was for was, _ in statuses.values()) or "done"
    return Difference(was, f"{subject_of(old)} {listed(causes)}", _tells_a_secret(old, new))


def _other_results(old: Ruling, new: Ruling) -> list[str]:
    causes: list[str] = []
    for was, now in zip(old.tests, new.tests, strict=False):
        if was.result != now.result:
            numbers = [f"DR {now.dr}, was {was.dr}"] * (now.dr != was.dr)
            numbers += [f"total {now.total}, was {was.total}"] * (now.total != was.total)
            why = f" ({'; '.join(numbers)})" if numbers and now.character not in new.creatures else ""
            causes.append(f"would {_WOULD[now.result]} instead of {_DOING[was.result]}{why}")
    if not causes and not new.pending and old.result != new.result:
        causes.append(f"would come out as {new.result or 'nothing'} instead of {old.result or 'nothing'}")
    return causes


def _other_dice_or_answers(old: Ruling, new: Ruling, correction: int) -> list[str]:
    if new.pending:
        return [f"would need {named(roll)}, which it lacks" for roll in new.pending.rolls]
    had, has = keyed_rolls(old.rolls), keyed_rolls(new.rolls)
    causes = [f"would leave {named(roll)} unused" for key, roll in had.items() if key not in has]
    causes += [f"would need {named(roll)}" for roll in has.values() if roll.entry == correction]
    chose, chooses = keyed_choices(old.choices), keyed_choices(new.choices)
    for key, choice in chose.items():
        spent = choice.given and choice.answer != choice.options[0]
        if spent and (key not in chooses or chooses[key].answer != choice.answer):
            causes.append(f"could not answer {choice.question} with {choice.answer}")
    causes += [
        f"would lose the point spent on it in #{each.entry}" for each in old.boosts if each not in new.boosts
    ]
    if "choices" in old.ask:
        unasked = [choice for key, choice in chooses.items() if key not in chose and not choice.given]
        causes += [f"would need an answer to {choice.question}" for choice in unasked]
    return list(dict.fromkeys(causes))


def named(roll: Roll | AskedRoll) -> str:
    name = f"the {roll.name}" if roll.name.endswith("roll") else f"the {roll.name} roll"
    name = "the dice" if roll.name == "roll" else name
    return name if roll.hidden else f"{name} ({roll.expression})"
