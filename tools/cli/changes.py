"""What a correction touches: the later entries, and each sheet before and after."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, cast

from ...projections.changes import Change
from .context import Context

_MOST_ENTRIES = 20
_UNSAID = re.compile(
    r"^(inventory|pools|conditions|abilities|counters|clock|settings)\.|\.current$|@[\d.]*\d"
)
_WHOLE_COPY = re.compile(r"@[\d.]+$")  # of an item or effect, such as lard@3.2
_CAPITALS = re.compile(r"^(hp|dr)\b")


def show_entries(cli: Context, entries: Sequence[tuple[int, str]], *, err: bool = False) -> None:
    for number, text in entries[:_MOST_ENTRIES]:
        cli.say((f"  #{number} ", "bold"), text, err=err)
    if more := len(entries[_MOST_ENTRIES:]):
        cli.say(f"  and {more:,} more, which --json lists", err=err)


def show_changes(cli: Context, changes: Iterable[Change], *, err: bool = False) -> None:
    """One line for each sheet, and one for the table."""
    sheets: dict[tuple[str | None, str | None], list[str]] = {}
    for change in changes:
        if not change.field.endswith(".tiers_lost"):  # its tier says as much
            sheets.setdefault((change.character, change.name), []).append(_told(change))
    for (_, name), told in sheets.items():
        cli.say((f"  {name or 'The table'}: ", "cyan"), "; ".join(told), err=err)


def _told(change: Change) -> str:
    if change.field == "exists":
        return "comes into the campaign" if change.after else "leaves the campaign"
    if _WHOLE_COPY.search(change.field):
        return f"gains {change.after}" if change.after else f"loses {change.before}"
    label = _CAPITALS.sub(lambda found: found[0].upper(), re.sub(r"[._]", " ", _UNSAID.sub("", change.field)))
    return f"{label} {_value(change.before)} → {_value(change.after)}"


def _value(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_value, cast(list[Any], value)))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(value).replace("-", "−")
    return "none" if value in (None, "") else str(value)
