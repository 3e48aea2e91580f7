"""Statistics in the terminal: the verdict on the dice, their histograms, the tests and the record."""

from collections.abc import Iterator, Mapping, Sequence

from rich.table import Table

from ....domain.names import listed
from ....projections.histograms import Histogram
from ....projections.stats import Roller, Statistics, Streak
from ..context import Context
from .charts import Cell, columns, show_sections, skyline

_SOURCES = {"ledger": "drawn", "table": "typed"}
_CHART_ROWS = 4
_MOST_LISTED = 10

Rows = Iterator[Sequence[Cell]]


def show_statistics(cli: Context, found: Statistics, sides: int) -> None:
    """Dice of `sides` are charted, and listed roller by roller."""
    names = {roller.id: roller.name for roller in found.rollers}
    cli.say(
        (f"{_many(found.rolls, 'roll')}, {_many(found.faces, 'face')}", "bold"),
        f", {found.undone_rolls:,} undone.",
    )
    if found.dice:
        cli.say(_verdict(found, names))
    if found.faces_left_out:
        cli.say((f"In no histogram: {_many(found.faces_left_out, 'face')} of d1s and unusual dice.", "dim"))
    if found.partial:
        cli.say(("Secret rolls and creatures' numbers are left out.", "dim"))
    charted = [each for each in found.dice if each.sides == sides and each.roller is None]
    tested = [each for each in found.rollers if any(each.tests.values()) or any(each.undone_tests.values())]
    deaths = found.deaths[-_MOST_LISTED:]
    sections = {
        **{f"d{sides}, {_SOURCES[each.source]}": _chart(each) for each in charted},
        "Dice": columns(
            "<~<>>~", _dice(found, names, sides), ("Die", "Roller", "Low to high", "Faces", "Mean", "Fair?")
        ),
        "Tests": columns(
            "~>>>>~~~",
            map(_tests, tested),
            ("", "Crit", "Success", "Failure", "Fumble", "Best run", "Worst run", "Undone"),
        ),
        "Record": columns(
            "~>>>>~>",
            map(_record, found.rollers),
            ("", "Dealt", "Taken", "Healed", "Deaths", "Spent", "Rolls undone"),
        ),
        "Deaths" if deaths == found.deaths else "Latest deaths": columns(
            "><~~", ((f"#{each.entry}", f"day {each.day}", each.name, each.cause) for each in deaths)
        ),
        "Causes of death": columns("<~", _causes(found)),
    }
    show_sections(cli, sections)


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _verdict(found: Statistics, names: Mapping[str, str]) -> tuple[str, str]:
    if not found.comparisons:
        return "Too few rolls to tell whether any die is fair.", "yellow"
    allowing = f"allowing for {_many(found.comparisons, 'comparison')}"
    suspects = [each for each in found.dice if each.fit.verdict == "suspect"]
    blamed = {(each.sides, each.source) for each in suspects if each.roller}
    dice = [
        f"{names.get(each.roller or '', 'everyone')}'s {_SOURCES[each.source]} d{each.sides}"
        for each in suspects
        if each.roller or (each.sides, each.source) not in blamed
    ]
    if dice:
        return f"More uneven than chance explains, {allowing}: {listed(dice)}.", "bold red"
    return f"No die is more uneven than chance explains, {allowing}.", "green"


def _heights(histogram: Histogram) -> list[float]:
    """Bins may differ in width by one face, so each is drawn against what it is due."""
    return [each.count / each.expected for each in histogram.bins]


def _chart(histogram: Histogram) -> Table:
    width = 2
    bars = skyline(_heights(histogram), _CHART_ROWS, width)
    first, last = histogram.bins[0], histogram.bins[-1]
    axis = " ".join(f"{each.low:>{width}}" for each in histogram.bins)
    if len(histogram.bins) < histogram.sides:
        axis = f"{first.low}{last.high:>{len(bars[0]) - 1},}"
    counts = [each.count for each in histogram.bins]
    notes = (
        f"most {max(counts):,}",
        f"due {histogram.count / len(counts):,.1f}",
        f"least {min(counts):,}",
        "",
    )
    rows = [((bar, "cyan"), (note, "dim")) for bar, note in zip(bars, notes, strict=True)]
    return columns("<~", [*rows, ((axis, "dim"),)])


def _fairness(histogram: Histogram) -> Cell:
    fit = histogram.fit
    if fit.p_corrected is None:
        return f"too few: needs {fit.needed}", "dim"
    p = "p < 0.0001" if fit.p_corrected < 0.0001 else f"p = {fit.p_corrected:.2g}"
    return f"{fit.verdict}, {p}", "bold red" if fit.verdict == "suspect" else "green"


def _dice(found: Statistics, names: Mapping[str, str], sides: int) -> Rows:
    groups: dict[tuple[int, str], list[Histogram]] = {}
    for each in found.dice:
        groups.setdefault((each.sides, _SOURCES[each.source]), []).append(each)
    for (size, source), (everyone, *rollers) in groups.items():
        singled_out = [each for each in rollers if size == sides or each.fit.verdict == "suspect"]
        for index, each in enumerate(rollers if len(rollers) == 1 else (everyone, *singled_out)):
            yield (
                "" if index else f"d{size} {source}",
                names.get(each.roller or "", "Everyone"),
                (skyline(_heights(each))[0], "cyan"),
                f"{each.count:,}",
                f"{each.mean:,.2f}",
                _fairness(each),
            )


def _run(streak: Streak | None) -> str:
    return f"{streak.length} from #{streak.first}" if streak else ""


def _tests(roller: Roller) -> Sequence[Cell]:
    undone = roller.undone_tests
    passed, failed = undone["crit"] + undone["success"], undone["failure"] + undone["fumble"]
    return (
        roller.name,
        *(f"{count:,}" for count in roller.tests.values()),
        _run(roller.streaks.get("passed")),
        _run(roller.streaks.get("failed")),
        f"{failed:,} failed, {passed:,} passed" if passed or failed else "",
    )


def _record(roller: Roller) -> Sequence[Cell]:
    totals = (roller.damage_dealt, roller.damage_taken, roller.healed, roller.deaths)
    spent = ", ".join(f"{pool} {count:,}" for pool, count in roller.omens_spent.items())
    return (
        roller.name,
        *(f"{each:,}" for each in totals),
        spent,
        f"{roller.undone_rolls:,} of {roller.rolls:,}",
    )


def _causes(found: Statistics) -> Rows:
    for whose, causes in (("The party", found.causes_of_death), ("Creatures", found.creatures_slain_by)):
        if counted := [f"{cause} {count:,}" for cause, count in causes.items()]:
            rest = len(counted) - _MOST_LISTED
            yield whose, " · ".join(counted[:_MOST_LISTED]) + f" · {rest} more" * (rest > 0)
