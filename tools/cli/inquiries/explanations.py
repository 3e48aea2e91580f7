"""An explanation in the terminal: what the entry says, what casts doubt on it, and then the evidence."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from rich.table import Table

from ....domain.ledger.entry import PERMANENT
from ....domain.names import listed
from ....domain.ruling import Result
from ....projections.explain import Explanation
from ....projections.log import Mark
from ....projections.proofs import CheckedRoll
from ....projections.sheet import Sheet
from .. import vitals
from ..changes import show_changes
from ..context import Context
from .charts import Cell, columns, percent, show_sections

_PROOFS = {
    "proven": ("proven: recomputed from the seed revealed in #{}", "green"),
    "sealed": ("drawn and sealed: `reveal` lets anyone check it", "cyan"),
    "orphaned": ("drawn, but orphaned: it cannot be recomputed here", "yellow"),
    "typed": ("typed at the table", "yellow"),
    "false": ("FALSE: the seed gives other faces. Run `verify`", "bold red"),
}
_CHANGES = {"undone": "undone", "restored": "back in force", "ruled-again": "ruled again", "kept": "kept"}

Rows = Iterator[Sequence[Cell]]


def show_explanation(cli: Context, told: Explanation) -> None:
    cli.show(
        columns("<~", [((f"#{told.entry}", "bold"), told.text), *(("", each) for each in _remarks(told))])
    )
    sections: dict[str, Table] = {
        "Going in": columns("<~", _going_in(told)),
        "Parts": columns("<<~", ((f"#{part.entry}", part.by or "", part.text) for part in told.parts)),
        "Dice": columns("<<<~~", _dice(told)),
        "Seeds": columns("<~", _seeds(told)),
        "Choices": columns("<<<~", _choices(told)),
        "Arithmetic": columns("<~", ((each.label, each.text) for each in told.arithmetic)),
        "Odds": columns("<~", _odds(told)),
        "Tried before and undone": columns("<~", _tries(told)),
        "Rulings": columns("<<~", _rulings(told)),
        "Corrections": columns("<~", _corrections(told)),
        "What it did to earlier entries": columns("<<~", _revised(told)),
    }
    show_sections(cli, sections)
    if told.changes:
        cli.say()
        cli.say(("Changes", "bold"))
        show_changes(cli, told.changes)
    cli.say()
    cli.say(("Receipt ", "bold"), told.receipt)


def _signed(by: str | None, note: str | None) -> str:
    return f" by {by}" * bool(by) + f": “{note}”" * bool(note)


def _mark(mark: Mark) -> str:
    return f"#{mark.entry} ({mark.action}{_signed(mark.by, mark.note)})"


def _remarks(told: Explanation) -> Iterator[Cell]:
    sent = f" through {told.via}" * bool(told.via) + _signed(told.by, told.note)
    played = f", played {told.played_at}" * bool(told.played_at)
    yield f"Day {told.day}. Recorded {told.at[:19].replace('T', ' ')} UTC{played}{sent}", "dim"
    if told.secret:
        yield "Made in secret.", "magenta"
    if told.undone:
        yield f"Undone by {listed(map(_mark, told.undone_by))}.", "red"
    if told.kept:
        yield "Kept: this ruling stands although the past before it was changed.", "yellow"
    elif told.ruled_again_by:
        yield f"Ruled again by {_mark(told.ruled_again_by)}.", "yellow"
    if told.tried_before:
        yield (
            f"The same roll was undone in {listed(f'#{each.entry}' for each in told.tried_before)}.",
            "yellow",
        )
    elif told.rolls and told.looked_back:
        yield f"No undone try at this roll since #{_first(told) - told.looked_back}.", "dim"


def _first(told: Explanation) -> int:
    return told.parts[0].entry if told.parts else told.entry


def _going_in(told: Explanation) -> Rows:
    if told.sheets:
        yield from map(_glance, told.sheets)
        yield "", (told.state.text, "dim" if told.state.ruled_on else "yellow")


def _glance(sheet: Sheet) -> Sequence[Cell]:
    facts = [sheet.status] * (sheet.status != "alive" or sheet.masked)
    facts += [vitals.hit_points(sheet.hp)[0]] if sheet.hp else []
    facts += vitals.gauges(sheet)
    if sheet.kind == "character" or any(sheet.abilities.values()):
        facts.append(" ".join(f"{name[:3].title()} {value:+}" for name, value in sheet.abilities.items()))
    facts += vitals.armor(sheet.armor)
    facts += ["encumbered"] if sheet.load and sheet.load.encumbered else []
    facts += vitals.afflictions(sheet.conditions)
    return sheet.name, " · ".join((*facts, *(effect.name for effect in sheet.effects)))


def _faces(roll: CheckedRoll) -> str:
    faces = " ".join(map(str, roll.faces))
    return faces if roll.faces == (roll.total,) else f"{faces} → {roll.total}"


def _dice(told: Explanation) -> Rows:
    for roll in told.rolls:
        words, style = _PROOFS[roll.proof]
        words = words.format(roll.revealed_in) + f" (in #{roll.entry})" * (roll.entry != told.entry)
        name = f"{roll.replaces} again" if roll.replaces else roll.name
        who = told.names.get(roll.character or "", "")
        yield who, name, roll.expression, (_faces(roll), "bold"), (words + ", hidden" * roll.hidden, style)
    for name, faces in told.unused_dice.items():
        yield "", name * (name != "list"), "", " ".join(map(str, faces)), ("typed, and not used", "dim")


def _seeds(told: Explanation) -> Rows:
    if told.action in PERMANENT:
        yield from (("revealed", seed) for seed in told.data.get("seeds", ()))
        yield from (("sealed as", told.data[key]) for key in told.data.keys() & {"seal"})


def _choices(told: Explanation) -> Rows:
    for choice in told.choices:
        passed_up = listed((option for option in choice.options if option != choice.answer), "or")
        how = f"{'chosen' if choice.given else 'by default'}, over {passed_up}"
        yield (
            told.names.get(choice.character or "", ""),
            choice.question,
            (choice.answer, "bold"),
            (how, "dim"),
        )
    for question, answer in told.unused_answers.items():
        yield "", question, str(answer), ("sent, but not asked or not on offer", "dim")


def _odds(told: Explanation) -> Rows:
    def line(odds: Mapping[Result, Fraction]) -> str:
        return " · ".join(f"{result} {chance}" for result, chance in odds.items())

    for odds, when in ((told.odds, "on the die alone"), (told.odds_as_answered, "with its answers")):
        if odds:
            yield f"{percent(odds['crit'] + odds['success'])} to pass {when}", line(odds)


def _tries(told: Explanation) -> Rows:
    for each in told.tried_before:
        yield f"#{each.entry}", each.text
        yield "", (f"Undone by {listed(map(_mark, each.undone_by))}.", "dim")


def _rulings(told: Explanation) -> Rows:
    for index, version in enumerate(told.rulings):
        label = "stands" if version.current and not told.undone else "later" if index else "first"
        yield f"#{version.entry}", label, (version.text, "" if version.current else "dim")


def _corrections(told: Explanation) -> Rows:
    for touch in told.corrections:
        what = f"{_CHANGES[touch.change]} ({touch.action}{_signed(touch.by, touch.note)})"
        yield f"#{touch.entry}", (f"{what}, since undone", "dim") if touch.undone else what
        if touch.because and not touch.undone:
            yield "", (f"In the corrected past, {touch.because}.", "dim")


def _revised(told: Explanation) -> Rows:
    for each in told.revised:
        yield f"#{each.entry}", _CHANGES[each.change], each.text
