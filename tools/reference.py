"""The reference page, from the declarations. `python -m scvmledger.tools.reference FILE` writes it."""

import sys
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ..domain.commands import ACTIONS, OPTIONS, Action, Command, summary_of
from ..domain.events import AnyEvent
from ..domain.rules import all_actions
from ..packs.loader import core_rules
from .cli.actions import ActionCommand
from .cli.shapes import Shape, fields_of, spelled
from .queries import QUERIES

_INTRODUCTION = """\
# Reference

`make docs` generates this page from the declarations. The Python API, `scvm run` and HTTP use these names as
they are. On the [command line](cli.md), `played_at` is `--played-at`.

[Options](#options-of-every-action) · [Actions](#actions) ·
[The core pack's actions](#the-core-packs-actions) ·
[Nested values](#nested-values) · [Queries](#queries) · [Events](#events)"""


def reference() -> str:
    return "\n\n".join(filter(None, _blocks())) + "\n"


def _blocks() -> Iterator[str]:
    rules = core_rules()
    yield _INTRODUCTION
    yield "## Options of every action"
    yield _parameters(Command, but={"action"})
    yield "## Actions"
    for group, actions in groupby(sorted(ACTIONS.values(), key=_group), _group):
        yield f"### {rules.text(f'groups.{group}')}"
        for action in actions:
            yield from _action(action)
    yield "## The core pack's actions"
    yield "Each is for a `character` whose sheet offers it. `dr` and the like are as in `test`."
    yield _table(
        ("Action", "Does", "Parameters"),
        [
            (
                f"`{action.name}`",
                action.summary,
                _names(action.command, but={*OPTIONS, "action", "character"}),
            )
            for action in all_actions(rules)
            if action.name not in ACTIONS
        ],
    )
    yield "## Nested values"
    yield "Inline items, effects and creatures are written as in a [pack](packs.md)."
    for model in _nested():
        yield from (f"### {model.__name__}", summary_of(model), _parameters(model))
    yield "## Queries"
    for name, query in QUERIES.items():
        yield from (f"### `{name}`", summary_of(query.parameters), _parameters(query.parameters))
    yield "## Events"
    yield "Each has its name in `type`. Those that happen to a character have its id in `character`."
    events = [
        (f"`{each.__name__}`", summary_of(each), _names(each, but={"type"})) for each in Shape(AnyEvent).forms
    ]
    yield _table(("Event", "Means", "Fields"), events)


def _group(action: Action) -> str:
    return action.group


def _action(action: Action) -> Iterator[str]:
    yield f"#### `{action.name}`"
    yield action.summary
    yield _parameters(action.command, but={"action", *OPTIONS})
    if action.examples:
        yield "\n".join(("```sh", *map(ActionCommand(action).line_for, action.examples), "```"))


def _nested() -> list[type[BaseModel]]:
    """The models inside the actions' parameters, short of the packs' own vocabulary."""
    found: dict[type[BaseModel], None] = {}
    shapes = [Shape(action.command) for action in ACTIONS.values()]
    for shape in shapes:  # it grows
        for form in shape.forms:
            if isinstance(form, type) and issubclass(form, BaseModel):
                if form not in found and ".domain.pack." not in form.__module__:
                    found[form] = None
                    shapes += (Shape(field.annotation) for field in form.model_fields.values())
            elif (inner := Shape(form)).list or inner.map:
                shapes.append(inner.item if inner.list else inner.under(""))
    return [model for model in found if not issubclass(model, Command)]


def _names(model: type[BaseModel], but: Collection[str]) -> str:
    return ", ".join(f"`{name}`" for name in fields_of(model) if name not in but)


def _parameters(model: type[BaseModel], but: Collection[str] = ()) -> str:
    rows = [
        (f"`{name}`", Shape(field.annotation).describe(), _default(field), field.description or "")
        for name, field in fields_of(model).items()
        if name not in but
    ]
    return _table(("Parameter", "Type", "Default", "Meaning"), rows) if rows else ""


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return f"`{spelled(field.default)}`" if field.default and isinstance(field.default, int | str) else ""


def _table(headings: tuple[str, ...], rows: Collection[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8")
