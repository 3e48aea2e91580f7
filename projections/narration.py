"""The ledger's own entries in plain sentences: pauses, corrections, seals and secrets."""

from typing import Literal

from ..domain.ledger.differences import named, subject_of
from ..domain.ledger.entry import DISCLOSE, REVEAL, SEAL, START, Entry, Revision
from ..domain.ledger.history import History
from ..domain.ledger.referee import VOID
from ..domain.ledger.secrecy import SECRET
from ..domain.model import Model
from ..domain.names import listed
from ..domain.ruling import Pending, Ruling
from .event_sentences import tell_event
from .sentences import tell

StandingChange = Literal["undone", "restored", "ruled-again", "kept"]
_MOST_NUMBERS_NAMED = _MOST_OPTIONS_NAMED = 8


class Revised(Model):
    """What a correction did to one earlier entry."""

    entry: int
    change: StandingChange
    text: str  # the entry, as it now reads
    was: str | None = None  # for an affected entry
    would: str | None = None
    skipped: tuple[str, ...] = ()  # what of a kept ruling could not apply


def narrate_ruling(ruling: Ruling) -> str:
    if ruling.command["action"] == SECRET:
        effects = (tell_event(event, ruling.cast) for event in ruling.events)
        return " ".join(("Something happens in secret.", *filter(None, effects)))
    if ruling.pending:
        return _paused(ruling, ruling.pending)
    if ruling.result == VOID:
        cause = ruling.data.get("refusal", "")
        return f"{_sentence(subject_of(ruling))} is void after its dice were drawn. {cause}".strip()
    return tell(ruling)


def _paused(ruling: Ruling, pending: Pending) -> str:
    so_far = ", ".join(
        f"{roll.name} {roll.expression} {roll.total}".removeprefix("test ") for roll in ruling.rolls[-3:]
    )
    if pending.question:
        few = len(pending.options) <= _MOST_OPTIONS_NAMED
        wanted = f"an answer to {pending.question}" + f": {listed(pending.options, 'or')}" * few
    else:
        wanted = listed(map(named, pending.rolls)) or "the GM"
    return f"{_sentence(subject_of(ruling))}{f' ({so_far})' * bool(so_far)} waits for {wanted}."


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def revisions_of(history: History, entry: Entry) -> list[Revised]:
    revised = (_revised(history, entry, revision) for revision in entry.revisions) if entry.reach else ()
    return [each for each in revised if each]


def change_made(history: History, correction: Entry, revision: Revision) -> StandingChange | None:
    """What a revision comes to, if it is worth telling."""
    number, now = revision.entry, revision.standing
    before = history.standing(number, correction.entry - 1)
    if now.continued_in or not (before.in_force or now.in_force):
        return None
    if before.in_force != now.in_force:
        return "restored" if now.in_force else "undone"
    if now.ruled_in == before.ruled_in and not revision.would and number not in correction.keeps:
        return None
    return "kept" if now.kept_since and now.amended_by == before.amended_by else "ruled-again"


def _revised(history: History, correction: Entry, revision: Revision) -> Revised | None:
    if not (change := change_made(history, correction, revision)):
        return None
    number, now, earlier = revision.entry, revision.standing, history.entry(revision.entry)
    if earlier.ruling:
        ruling = revision.ruling or history.ruling(number, now)
        text, skipped = (
            narrate_ruling(ruling),
            tuple(tell_event(event, ruling.cast) for event in ruling.skipped),
        )
    else:
        text, skipped = f"The {earlier.action}.", ()
    return Revised(
        entry=number, change=change, text=text, was=revision.was, would=revision.would, skipped=skipped
    )


def narrate(history: History, entry: Entry, ruling: Ruling, revised: list[Revised]) -> str:
    """An entry that is not plain play."""
    if entry.action == START:
        return f"The campaign {ruling.command['name']} begins."
    if entry.action == SEAL:
        return "A new seed is sealed for the dice."
    if entry.action == REVEAL:
        published = (
            "The seed behind the dice so far is revealed"
            if entry.data["seeds"]
            else "No seed is here to reveal"
        )
        return f"{published}, and a new one is sealed."
    if entry.action == DISCLOSE:
        return f"#{entry.request['entry']} is disclosed."
    lead, told = _lead(history, entry, ruling, revised)
    others = [each for each in revised if each.entry not in told]
    groups = {"undone": "Undone", "restored": "Back in force", "ruled-again": "Ruled again", "kept": "Kept"}
    notes = [
        f"{label}: {_numbers(numbers)}."
        for change, label in groups.items()
        if (numbers := [each.entry for each in others if each.change == change])
    ]
    return " ".join((lead, *notes))


def _lead(history: History, entry: Entry, ruling: Ruling, revised: list[Revised]) -> tuple[str, set[int]]:
    """A correction's first sentence, and the entries that it has spoken of."""
    if entry.inserted:
        return f"Before #{entry.inserted[-1]}: {narrate_ruling(ruling)}", set()
    if entry.amends:
        verb = "Amend" if entry.action == "amend" else "After the fact,"
        return f"{verb} #{entry.amends}: {narrate_ruling(ruling) if ruling.command else ''}".strip(), {
            entry.amends
        }
    if entry.action == "rewind":
        return f"Rewind to #{entry.request['to']}.", set()
    target = entry.retires[0]
    if entry.action == "redo":
        restored = [each for each in revised if each.change == "restored"]
        if len(restored) == 1 and not (back := history.entry(restored[0].entry)).ruling:
            return f"Redo the {back.action} in #{back.entry}.", {target, back.entry}
        if len(restored) == 1:
            return f"Redo #{restored[0].entry}: {restored[0].text}", {target, restored[0].entry}
        return f"Redo what #{target} took back.", {target}
    if history.entry(target).ruling:
        return f"Undo #{target}: {next(each.text for each in revised if each.entry == target)}", {target}
    return f"Undo the {history.entry(target).action} in #{target}.", {target}


def _numbers(numbers: list[int]) -> str:
    if len(numbers) > _MOST_NUMBERS_NAMED:
        return f"{len(numbers)} entries from #{numbers[0]} to #{numbers[-1]}"
    return listed(f"#{number}" for number in numbers)
