"""Calls: a command as it was sent, parsed by its declaration and with its characters found."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

from ..commands import ACTIONS, OPTIONS, Action, Command
from ..errors import Refused
from ..names import did_you_mean, folded
from ..pack import Ruleset
from ..rules import action_named, all_actions
from ..validation import validated
from ..world import World
from . import commands as _history_actions  # noqa: F401  # pyright: ignore[reportUnusedImport]

_SCALARS = frozenset({str, int, bool})
_NEVER_TWICE = frozenset({"key", "expect", "nonce", "note"})
_LONGEST_KEPT = 200


@dataclass(slots=True)
class Call:
    """A parsed command: its declaration, its model, and its parameters and options as JSON values."""

    action: Action
    command: Any
    parameters: dict[str, Any]
    options: dict[str, Any]


def as_dict(sent: Command | Mapping[str, Any]) -> Mapping[str, Any]:
    if type(sent) is not dict and isinstance(sent, Command):
        return {**sent.model_dump(exclude_unset=True), "action": sent.action}
    return cast(Mapping[str, Any], sent)


def not_a_command() -> Refused:
    return Refused("invalid", "A command is an object with an `action`.", 'Such as {"action": "new-day"}.')


def parse_call(rules: Ruleset, sent: Command | Mapping[str, Any]) -> Call:
    sent = as_dict(sent)
    name = sent.get("action") if hasattr(sent, "get") else None
    if not isinstance(name, str):
        raise not_a_command()
    if not (action := ACTIONS.get(name)):
        if not (action := action_named(rules, folded(name[:200]))):
            hint = did_you_mean(name, [each.name for each in all_actions(rules)])
            raise Refused("invalid", f"There is no action called {name[:200]!r}.", hint)
        sent = {**sent, "action": action.name}
    if not (_NEVER_TWICE.isdisjoint(sent) and _are_scalars(sent)):
        return _parsed(action, sent)
    try:
        known = _remembered(action, *sent, *sent.values())
    except _NotKept as once:
        return once.args[0]
    return Call(action, known.command, known.parameters.copy(), known.options.copy())


def _are_scalars(fields: Mapping[str, Any]) -> bool:
    return _SCALARS.issuperset(map(type, fields.values()))


class _NotKept(Exception):
    """Carries a call past the cache: it is long, or holds a list that a caller could change."""


@lru_cache(maxsize=1024, typed=True)
def _remembered(action: Action, *names_then_values: Any) -> Call:
    """Play repeats most of its commands, and those need not be validated again."""
    values = names_then_values[len(names_then_values) // 2 :]
    call = _parsed(action, dict(zip(names_then_values, values, strict=False)))
    is_long = any(type(value) is str and len(value) > _LONGEST_KEPT for value in values)
    if is_long or not _are_scalars(call.parameters | call.options):
        raise _NotKept(call)
    return call


def _parsed(action: Action, sent: Mapping[str, Any]) -> Call:
    command = validated(action.command, sent, action.name)
    own, shared = _given(action, frozenset(command.__pydantic_fields_set__))
    values = command.__dict__
    parameters: dict[str, Any] = {name: values.get(name) for name in (*own, *shared)}
    if not _are_scalars(parameters):  # an alias finds no value, and so it too goes to the serializer
        parameters = _as_json(command)
    options = {name: parameters.pop(name) for name in shared}
    return Call(action, command, parameters, options)


@lru_cache(maxsize=1024)
def _given(action: Action, given: frozenset[str]) -> tuple[list[str], list[str]]:
    """The names of the parameters that were given, and of the options."""
    fields, own = action.command.model_fields, given - OPTIONS
    return [field.alias or name for name, field in fields.items() if name in own], sorted(given & OPTIONS)


def _as_json(command: Command) -> dict[str, Any]:
    try:
        return command.__pydantic_serializer__.to_python(command, mode="json", exclude_unset=True)
    except ValueError as error:
        message = f"In {command.action}, a value is not plain JSON, or is nested too deep."
        raise Refused("invalid", message) from error


def resolve_characters(call: Call, world: World, unseen: Container[str] = (), *, exact: bool = False) -> None:
    """Replace the characters' names in a call by their ids. A replay's are `exact`: they are ids already."""
    find = _existing if exact else World.find

    for field in call.action.character_fields:
        if named := call.parameters.get(field):
            if isinstance(named, str):
                ids = find(world, named, unseen)
            else:
                ids = [find(world, name, unseen) for name in named]
            if ids != named:
                call.parameters[field] = ids
                call.command = call.command.model_copy(update={field: ids})


def _existing(world: World, id: str, unseen: Container[str]) -> str:
    if not world.character(id).exists:
        raise Refused("not-found", f"There is no character called {id!r}.")
    return id


def named_characters(action: Action, parameters: Mapping[str, Any]) -> list[str]:
    ids: list[str] = []
    for field in action.character_fields:
        if named := parameters.get(field):
            ids += [named] if isinstance(named, str) else named
    return ids
