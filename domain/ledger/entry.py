"""An entry: one command as it was ruled. A campaign is the stream of its entries."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import Field

from ..commands import Refs
from ..events import AnyEvent
from ..events.base import Event
from ..model import Model
from ..ruling import Boost, Ruling

START, SEAL, REVEAL, DISCLOSE = "start-campaign", "seal", "reveal", "disclose"
PERMANENT = frozenset({START, SEAL, REVEAL, DISCLOSE})  # never undone


class Standing(Model):
    """What later entries have made of one. Each list names only corrections that are in force."""

    retired_by: tuple[int, ...] = ()
    amended_by: tuple[int, ...] = ()  # amends, and points spent after the fact
    kept_by: tuple[int, ...] = ()
    ruled_in: int = 0  # the correction that holds its present ruling; 0 for its first
    continued_in: int = 0  # for part of a paused action: that action's latest entry
    clock: tuple[int, int] | None = None  # its seconds and session, once it is in another day or evening

    @property
    def in_force(self) -> bool:
        return not self.retired_by

    @property
    def kept_since(self) -> int:
        """The correction since which it is applied and not run, or 0."""
        latest = max(self.kept_by, default=0)
        return latest if latest > max(self.amended_by, default=0) else 0


UNTOUCHED = Standing()


class Revision(Model):
    """An entry's new standing, with its new ruling if it has one."""

    entry: int
    standing: Standing
    ruling: Ruling | None = None
    was: str | None = None  # in words, where the difference matters
    would: str | None = None
    secret: bool = False  # the revised entry is
    hidden: bool = False  # `was` and `would` tell of what only the GM sees


class Entry(Model):
    """As in a ruling, every default is empty, because empty fields are left out of the stored form."""

    entry: int
    format: int
    rules: int
    action: str
    at: str  # when it was recorded, in UTC
    tag: str | None = None  # random, so that a writer knows its own entry from another's of the same command
    played_at: str | None = None
    seconds: int = 0  # the game's clock afterwards
    session: int = 0
    request: dict[str, Any] = Field(default_factory=dict)  # what of the command `ruling` lacks
    refs: Refs | None = None
    ruling: Ruling | None = None
    data: dict[str, Any] = Field(default_factory=dict)
    parts: tuple[int, ...] = ()  # the earlier entries of a paused action
    open: tuple[int, ...] = ()  # the latest entry of each action that is paused afterwards
    secret: bool = False
    limited: bool = False  # a player sent it, so its typed faces were not used for hidden rolls

    # Corrections
    reach: int = 0  # the earliest place that it changed
    restores: int = 0  # the entry after which all stood as it does after this one
    inserted: tuple[int, ...] = ()  # the place of an action put into the past
    retires: tuple[int, ...] = ()
    keeps: tuple[int, ...] = ()
    amends: int = 0
    boost: Boost | None = None
    revisions: tuple[Revision, ...] = ()
    corrected: tuple[AnyEvent, ...] = ()
    cast: dict[str, str] = Field(default_factory=dict)
    creatures: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()

    salt: str | None = None  # of the GM's part, and the secret nonce of its hidden rolls

    # The personal part
    by: str | None = None
    via: str | None = None  # who sent it on `by`'s behalf
    note: str | None = None
    key: str | None = None
    fingerprint: str | None = None  # of the command that came with `key`

    @property
    def effects(self) -> Sequence[Event]:
        """The events that this entry adds to the aggregates' streams."""
        return self.ruling.events if self.ruling and not self.reach else self.corrected

    @property
    def takes_effect(self) -> bool:
        """Whether this is a finished action, with a place in the campaign's timeline."""
        return self.ruling is not None and self.ruling.pending is None and self.action not in PERMANENT

    @property
    def ordinary(self) -> bool:
        """Whether bare `undo` takes it: play, a pause or a `spend`, but no other correction."""
        return self.boost is not None or not (self.reach or self.action in PERMANENT)

    @property
    def place(self) -> tuple[float, ...]:
        """Its position in the timeline. What was put before an entry sorts just ahead of it."""
        return (*self.inserted, self.entry, float("inf"))

    @cached_property
    def new_rulings(self) -> dict[int, Ruling]:
        """The rulings that this correction gave to earlier entries, by their number."""
        return {revision.entry: revision.ruling for revision in self.revisions if revision.ruling}
