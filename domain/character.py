"""The character aggregate: a player's character, a companion or a creature.

Only events change one. Every field holds a value that is replaced and never changed in place (a number, a
tuple, a frozen model, a dict that is copied), so a shallow copy is a whole copy.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from .model import Model
from .pack.content import CharacterClass, Creature, Item, Period
from .pack.steps import Effect
from .pack.values import Unit

Kind = Literal["character", "companion", "creature"]
Status = Literal["alive", "broken", "dead"]
RefValues = dict[str, str | int] | list[str | int]

LOWEST_ABILITY, HIGHEST_ABILITY = -3, 6
POWERS = "powers"  # the day's power uses are kept and restored like a pool
BROKEN = "broken"  # the follow-up that is owed at exactly 0 HP


class Pool(Model):
    """What is left of today's total."""

    current: int = 0
    max: int = 0


class Copy(Model):
    """One entry in an inventory. Times are campaign seconds."""

    id: str  # such as rope@12
    item: str  # the pack's id for it; an inline item's is made from its name
    name: str
    definition: Item | None = None  # only an inline item carries its own
    quantity: int = 1
    equipped: bool = False
    broken: bool = False
    tiers_lost: int = 0
    uses: int | None = None
    fuel: int | None = None  # a lamp's seconds of light, while it is out
    lit_until: int | None = None
    expires_at: int | None = None
    summoned: bool = False  # gone after one use
    refs: RefValues | None = None
    foreign: dict[str, str] | None = None

    @property
    def damaged(self) -> bool:
        return self.broken or self.tiers_lost > 0


class Applied(Model):
    """An effect on its holder. It ends by `rounds`, at `ends_at`, with the fight (by its unit), or never."""

    id: str
    effect: str
    name: str
    definition: Effect | None = None  # only an inline effect carries its own
    by: str | None = None  # whose turn counts its rounds
    amount: int | None = None
    unit: Unit | None = None
    rounds: int | None = None
    ends_at: int | None = None
    direct: bool | None = None  # the damage that it deals is not a hit


class Down(Model):
    """Out of a fight at 0 HP, and due back with `hp`."""

    rounds: int
    hp: int


class Tally(Model):
    """How much of a limit is used."""

    used: int
    of: int
    per: Period


class FollowUp(Model):
    """An action that the rules have called for. With a `status`, it lapses once that changes."""

    action: str
    status: Status | None = None
    pool: str | None = None
    count: int = 1


NO_POINTS = Pool.model_construct()


@dataclass
class Character:
    id: str
    version: int = field(default=0, compare=False)  # events folded so far
    exists: bool = False  # false before its creation, and once that is undone
    name: str = ""
    kind: Kind = "character"
    secret: int = 0  # the secret entry that brought in this creature
    retired: bool = False
    retired_at: int = 0  # when its timers stopped
    class_id: str | None = None
    class_definition: CharacterClass | None = None  # an inline class
    features: tuple[str, ...] = ()
    favors: str | None = None
    template: str | None = None  # the pack's creature or companion that it is
    template_definition: Creature | None = None  # an inline one
    morale: int | None = None
    armor_die: str | None = None  # its own hide, as against worn armor
    attack: tuple[str, ...] = ()
    links: dict[str, str] = field(default_factory=dict[str, str])  # slot to a companion's id
    abilities: dict[str, int] = field(default_factory=dict[str, int])
    hp: int = 1
    max_hp: int = 1
    pools: dict[str, Pool] = field(default_factory=dict[str, Pool])
    powers: Pool = field(default_factory=lambda: NO_POINTS)
    silver: int = 0
    extra_load: int = 0  # carried things that have no entry
    inventory: tuple[Copy, ...] = ()
    effects: tuple[Applied, ...] = ()
    counters: dict[str, int] = field(default_factory=dict[str, int])
    tallies: dict[str, Tally] = field(default_factory=dict[str, Tally])  # by action or item id
    follow_ups: tuple[FollowUp, ...] = ()
    infected: bool = False
    starving: bool = False
    hungry_days: int = 0
    hemorrhage: int = 0  # hours left
    bleeds_at: int | None = None  # when the next of them is gone
    down: Down | None = None
    injuries: tuple[str, ...] = ()
    cause_of_death: str | None = None
    death_prevented: bool = False
    notes: str = ""
    refs: RefValues | None = None
    foreign: dict[str, str] = field(default_factory=dict[str, str])  # other apps' JSON, by format

    @property
    def status(self) -> Status:
        if self.hp > 0:
            return "alive"
        return "broken" if self.hp == 0 and self.kind != "creature" else "dead"

    def clock(self, seconds: int) -> int:
        """The time that its timers go by, given the campaign's."""
        return self.retired_at if self.retired else seconds

    def pool(self, id: str) -> Pool:
        return self.powers if id == POWERS else self.pools.get(id, NO_POINTS)

    def carried(self, id: str) -> Copy | None:
        return next((copy for copy in self.inventory if copy.id == id), None)

    def applied(self, id: str) -> Applied | None:
        return next((effect for effect in self.effects if effect.id == id), None)

    def owes(self, action: str) -> bool:
        return any(follow_up.action == action for follow_up in self.follow_ups)

    # The rest is for events to call.

    def set_hp(self, hp: int) -> None:
        """Set HP, and drop whatever belonged to the status that is left behind."""
        self.hp = min(hp, self.max_hp)
        status = self.status
        if self.follow_ups:
            self.follow_ups = tuple(each for each in self.follow_ups if each.status in (None, status))
        if status != "broken":
            self.down = None
        if status != "dead":
            self.cause_of_death = None

    def set_pool(self, id: str, current: int, total: int) -> None:
        pool = Pool(current=max(0, min(current, total)), max=max(0, total))
        if id == POWERS:
            self.powers = pool
        else:
            self.pools = {**self.pools, id: pool}

    def set_ability(self, ability: str, value: int) -> None:
        self.abilities = {**self.abilities, ability: max(LOWEST_ABILITY, min(HIGHEST_ABILITY, value))}

    def change_copy(self, id: str, **changes: Any) -> None:
        self.inventory = tuple(c.model_copy(update=changes) if c.id == id else c for c in self.inventory)

    def change_effect(self, id: str, **changes: Any) -> None:
        self.effects = tuple(e.model_copy(update=changes) if e.id == id else e for e in self.effects)
