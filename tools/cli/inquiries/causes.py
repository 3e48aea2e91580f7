"""A field's history in the terminal: one line an entry, with the value before and after."""

from collections.abc import Sequence
from typing import Any, cast

from ....projections.changes import fields_of
from ....projections.why import Cause
from ..context import Context
from .charts import Cell, columns


def show_causes(cli: Context, causes: Sequence[Cause]) -> None:
    if not causes:
        cli.say("No entry changed it.")
        return
    cli.say((causes[0].field, "bold"))
    numbers = all(
        type(each) is int or each is None for cause in causes for each in (cause.before, cause.value)
    )
    if numbers:
        cli.show(columns(">><~", ((*_number(each), _told(each)) for each in causes)))
    else:
        rows = ((f"#{each.entry}", (_change(each), "bold"), _told(each)) for each in causes)
        cli.show(columns(">~~", rows))


def _number(cause: Cause) -> tuple[Cell, Cell, Cell]:
    step = 0 if cause.before is None or cause.value is None else cause.value - cause.before
    shift = (f"{step:+}".replace("-", "−") if step else "", "green" if step > 0 else "red")
    return f"#{cause.entry}", shift, (f"→ {_plain(cause.value)}", "bold")


def _told(cause: Cause) -> Cell:
    remarks = [f"by {cause.by}"] * bool(cause.by) + [f"“{cause.note}”"] * bool(cause.note)
    remarks += ["since undone"] if cause.undone else ["since ruled again"] * cause.ruled_again
    return cause.text + f" [{', '.join(remarks)}]" * bool(remarks), "dim" * cause.undone


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_plain(each)}" for key, each in fields_of(value).items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_plain, cast(list[Any], value))) or "none"
    return (
        {True: "yes", False: "no"}[value]
        if isinstance(value, bool)
        else "none"
        if value is None
        else str(value)
    )


def _lines(value: Any) -> dict[str, dict[str, Any]]:
    """Items, effects or features, by id."""
    listed = cast(list[Any], value) if isinstance(value, list) else []
    return {line["id"]: line for line in listed if isinstance(line, dict) and "id" in line}


def _differences(before: Any, after: Any) -> list[str]:
    was, now = fields_of(before), fields_of(after)
    return [
        f"{key} {_plain(was.get(key))} → {_plain(now.get(key))}".strip()
        for key in {**was, **now}
        if was.get(key) != now.get(key)
    ]


def _counted(line: dict[str, Any]) -> str:
    return line["name"] + f" ×{line.get('quantity')}" * (line.get("quantity", 1) != 1)


def _change(cause: Cause) -> str:
    was, now = _lines(cause.before), _lines(cause.value)
    if not (was or now):
        both = type(cause.before) is type(cause.value) is dict
        return ", ".join(_differences(cause.before, cause.value)) if both else _plain(cause.value)
    said = [f"− {_counted(line)}" for id, line in was.items() if id not in now]
    for id, line in now.items():
        if id not in was:
            said.append(f"+ {_counted(line)}")
        elif found := _differences(was[id], line):
            said.append(f"{line['name']}: " * (len(now) > 1) + ", ".join(found))
    return ", ".join(said)
