"""The rules, one module a subject. Importing this package declares every built-in action."""

from ..commands import ACTIONS, Action
from ..pack import Ruleset
from . import (
    attacks,
    clock,
    combat,
    companions,
    configuring,
    creation,
    edits,
    effects,
    gear,
    lookups,
    roster,
    sheets,
    table,
    using,
    wounds,
)
from .luck import retroactive
from .pack_actions import pack_action
from .settling import pay_for, perform, settle_kept

__all__ = [
    "action_named",
    "all_actions",
    "attacks",
    "clock",
    "combat",
    "companions",
    "configuring",
    "creation",
    "edits",
    "effects",
    "gear",
    "lookups",
    "pay_for",
    "perform",
    "retroactive",
    "roster",
    "settle_kept",
    "sheets",
    "table",
    "using",
    "wounds",
]


def action_named(rules: Ruleset, name: str) -> Action | None:
    """A built-in action, or one of the packs' own."""
    return ACTIONS.get(name) or pack_action(rules, name)


def all_actions(rules: Ruleset) -> list[Action]:
    return [*ACTIONS.values(), *filter(None, (pack_action(rules, id) for id in rules.actions))]
