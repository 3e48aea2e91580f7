"""Which entry, and which roll, a correction is aimed at."""

from ..dice.roll import Roll
from ..errors import Refused
from ..names import listed
from ..ruling import Ruling
from .entry import PERMANENT, Entry
from .history import History
from .occasion import Occasion
from .pauses import waiting
from .supply import addressed


def to_undo(occasion: Occasion, number: int | None, character: str | None) -> Entry:
    history = occasion.history
    id = character and occasion.moment.world.find(character, occasion.unseen())
    if number is not None:
        entry = history.whole(number)
        if entry.action in PERMANENT:
            raise Refused("unavailable", f"Entry {number} ({entry.action}) can never be undone.")
        if id and not _is_about(history, entry, id):
            raise Refused(
                "invalid", f"Entry {number} is not {character}'s.", "Name the entry or the character."
            )
        return _in_force(history, entry)
    for entry in history.unwound():
        if entry.ordinary and _is_live(history, entry) and (not id or _is_about(history, entry, id)):
            return entry
    raise Refused("unavailable", f"There is nothing {f'of {character} ' if character else ''}left to undo.")


def _is_live(history: History, entry: Entry) -> bool:
    return not history.standing(entry.entry).continued_in and not history.undone_by(entry)


def _is_about(history: History, entry: Entry, id: str) -> bool:
    if entry.boost:
        return entry.boost.character == id
    if not entry.ruling:
        return id in entry.cast
    command = history.ruling(entry.entry).command
    return id in (command.get("character"), command.get("id"), *command.get("ids", ()))


def _in_force(history: History, entry: Entry) -> Entry:
    if by := history.undone_by(entry):
        hint = f"To bring it back, undo entry {by[-1]}."
        raise Refused("unavailable", f"Entry {entry.entry} was already undone by entry {by[-1]}.", hint)
    return entry


def to_redo(history: History) -> Entry:
    for entry in history.backwards():
        if entry.ordinary:
            break
        if entry.action in ("undo", "rewind") and history.standing(entry.entry).in_force:
            return entry
    hint = "Redo works until something new is played. After that, undo the undo by its number."
    raise Refused("unavailable", "There is nothing to redo.", hint)


def to_change(occasion: Occasion, number: int) -> Entry:
    """A finished action that is in force."""
    entry = _in_force(occasion.history, occasion.history.whole(number))
    if entry.entry in occasion.moment.open:
        raise waiting(entry.entry)
    if not entry.takes_effect:
        hint = None if entry.action in PERMANENT else "A correction can be undone by its number."
        raise Refused("unavailable", f"Entry {number} ({entry.action}) cannot be changed.", hint)
    return entry


def latest_with_dice(occasion: Occasion) -> Entry:
    history = occasion.history
    for entry in history.unwound():
        visible = not (entry.secret and occasion.caller.player)
        if entry.ruling and visible and _is_live(history, entry) and history.ruling(entry.entry).rolls:
            return to_change(occasion, entry.entry)
    raise Refused("unavailable", "Nothing has been rolled yet.")


def roll_to_make_again(
    occasion: Occasion, ruling: Ruling, name: str | None, spender: str
) -> tuple[Roll, int]:
    """The roll, and how many of the same name and roller came before it."""
    unseen = occasion.unseen()
    rolls = [roll for roll in ruling.rolls if not roll.replaces and (roll.character or "") not in unseen]
    if not rolls:
        raise Refused("unavailable", "That entry rolled no dice.")
    shared = len({roll.character for roll in rolls}) > 1
    offered = dict.fromkeys(f"{roll.character}.{roll.name}" if shared else roll.name for roll in rolls)
    hint = f"Name the `roll`: {listed(offered, 'or')}."
    if name is not None:
        key = addressed(name, occasion.moment.world, unseen)
        rolls = [roll for roll in rolls if key in (roll.name, f"{roll.character}.{roll.name}")]
        rolls = [roll for roll in rolls if roll.character == spender] or rolls
        if not rolls:
            raise Refused("not-found", f"That entry has no roll called {name!r}.", hint)
    if len({(roll.character, roll.name) for roll in rolls}) > 1:
        raise Refused("ambiguous", "That entry has several rolls.", hint)
    return rolls[-1], len(rolls) - 1
