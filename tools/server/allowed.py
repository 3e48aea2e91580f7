"""The allow-list: the actions, parameters and options that a player may send. All else is the GM's."""

from collections.abc import Collection

from ...domain.commands import Action
from ...domain.pack import Ruleset
from ...domain.pack.steps import every_step

_OPTIONS = frozenset({"answers", "ask", "note", "refs", "key", "expect", "nonce", "preview"})
# How a test is made. They are paid for, and profited from, by whoever makes it.
TESTING = frozenset({"omen", "grace", "opt_ins", "modifiers"})
_PARAMETERS: dict[str, Collection[str]] = {
    "test": {"ability", "dr", *TESTING},
    "attack": {"weapon", "target", "dr", *TESTING},
    "defend": {"damage", "attacker", "dr", *TESTING},
    "use-power": {"scroll", "targets", "dr", *TESTING},
    "use-decoction": {"decoction", "target", *TESTING},
    "use": {"item", "quantity", "target", *TESTING},
    "treat": {"item", "target"},
    "broken": (),
    "initiative": (),
    "dismiss": {"follow_up"},
    "create-companion": {"companion", "name"},
    "equip": {"item"},
    "unequip": {"item"},
    "give": {"item", "quantity", "silver", "target", "all"},
    "lose": {"item", "quantity", "silver"},
    "buy": {"item", "quantity"},
    "sell": {"item", "quantity"},
    "repair": {"item"},
    "roll": {"expression"},
    "note": {"text"},
    "spend": {"use", "roll", "entry"},
    "answer": {"entry"},
    "undo": {"entry"},
}
_OF_A_PACKS_ACTION = frozenset({"target", "allies", "enemies", "weapon", *TESTING})
_GIFTS = frozenset({"heal", "give", "draw", "learn", "revive"})
_RISKS = frozenset({"test", "attack", "damage", "lose"})


def player_options(*, dice: bool) -> frozenset[str]:
    return _OPTIONS | {"dice"} if dice else _OPTIONS


def player_parameters(action: Action, rules: Ruleset) -> frozenset[str] | None:
    """The command's fields that a player may fill in, or None if the action is the GM's."""
    if action.name in _PARAMETERS:
        return frozenset({"character", *_PARAMETERS[action.name]})
    if (own := rules.actions.get(action.name)) is None:
        return None
    verbs = {step.verb for step in every_step(own.steps)}
    is_free_and_endless = verbs & _GIFTS and not (own.limit or own.follow_up or verbs & _RISKS)
    return None if is_free_and_endless else _OF_A_PACKS_ACTION | {"character"}
