"""The pack schema, and the ruleset that a campaign's packs make together."""

from .manifest import Pack
from .ruleset import Ruleset

__all__ = ["Pack", "Ruleset"]
