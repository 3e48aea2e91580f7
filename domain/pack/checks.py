"""Cross-references and bounds that the schema alone cannot check. Every mistake is reported at once."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..dice.notation import ABILITIES, parse
from ..errors import Refused
from ..names import did_you_mean
from .content import NEEDED, CharacterClass, Creature, Feature, Grant, Item, Table
from .steps import (
    GROUPS,
    AdjustStep,
    ApplyStep,
    AttackStep,
    DispelStep,
    DrawStep,
    Effect,
    GiveStep,
    KillStep,
    LearnStep,
    LoseStep,
    Modifier,
    OfferStep,
    Path,
    Step,
    Steps,
    TestStep,
    Traits,
    every_step,
)
from .values import VARIABLE, lasting

if TYPE_CHECKING:
    from .ruleset import Ruleset

NOT_TESTS = frozenset({"initiative", "reaction", "morale", "rest"})
SHEET_NUMBERS = (*ABILITIES, "max-hp", "silver", "powers", "uses", "pool")
CONDITIONS = ("infection", "hemorrhage")
BUILT_IN_ACTIONS = frozenset(
    """
    add-character add-creature advance amend answer apply attack broken buy configure create-character
    create-companion defend disclose dismiss dispel edit end-combat equip gain get-better give heal
    import-characters initiative join-combat leave-combat lookup lose morale new-day note reaction redo rename
    repair rest restore retire return reveal rewind roll sell side-initiative spend start-combat start-session
    take-damage test treat turn-boundary undo unequip use use-decoction use-power
    """.split()  # noqa: SIM905
)
_TAGS = frozenset({*ABILITIES, *NOT_TESTS, "test", "attack", "defense", "combat", "noncombat", "power"})
_MAX_NESTING = 8
_MAX_STEPS = 200
MOST_PROBLEMS = 200
_MOST_COMPARED = 10_000_000  # pairs of letters, in looking for suggestions


class Suggestions:
    """Near names for one report, until looking for them has cost too much."""

    def __init__(self) -> None:
        self._compared = 0

    def near(self, id: str, among: Collection[str]) -> str | None:
        if self._compared <= _MOST_COMPARED:
            self._compared += len(id) * sum(map(len, among))
        return did_you_mean(id, among) if self._compared <= _MOST_COMPARED else None


class Checker:
    def __init__(self, rules: "Ruleset") -> None:
        self.rules = rules
        self.problems: list[dict[str, Any]] = []
        self.reached: set[str] = set()
        self.tags: set[str] = set(_TAGS)
        self._aimed: list[tuple[Path, str]] = []  # tags are checked last, once all are known
        self._steps = 0
        self._pools = {id for section, id in rules.origins if section == "pools"}  # removed ones too
        self._suggestions = Suggestions()

    @cached_property
    def _follow_ups(self) -> list[str]:
        return [id for id, action in self.rules.actions.items() if action.follow_up]

    @cached_property
    def _ammunition(self) -> list[str]:
        return sorted({each.kind or "" for each in self.rules.items.values() if each.type == "ammo"})

    def check_packs(self) -> None:
        rules = self.rules
        self.tags |= {*rules.actions, *(item.kind for item in rules.items.values() if item.kind)}
        for section, definitions in rules.sections.items():
            for id, definition in definitions.items():
                if isinstance(definition, Traits):
                    self.traits((section, id), definition)
        for id, action in rules.actions.items():
            if id in BUILT_IN_ACTIONS:
                self.note(("actions", id), f"{id!r} is a built-in action.", "Give it another id.")
            self.script(("actions", id, "steps"), action.steps, ())
        self.effect_loops()
        for id, table in rules.tables.items():
            self.table(id, table)
        self.table_loops()
        for section in ("pools", "counters"):
            for id in rules.sections[section]:
                if id in SHEET_NUMBERS or (section == "counters" and id in rules.pools):
                    self.note((section, id), f"{id!r} already names a number on the sheet.", "Rename it.")
        self.creation()
        self.finish()

    def check_inline(self, definition: Traits) -> None:
        self.tags |= self.rules.tags
        self.traits((), definition)
        for companion in sorted(self.reached - self.rules.reachable):
            self.note((), f"Only a pack's own steps can reach {companion!r}.", "Aim the step at a target.")
        self.finish()

    def finish(self) -> None:
        for path, tag in self._aimed:
            self.known(path, tag, self.tags, "roll tag")
        if not self.problems:
            return
        first, more = self.problems[0], len(self.problems) - 1
        place = ": ".join(filter(None, (first["pack"], ".".join(map(str, first["path"])))))
        message = f"{place}: {first['message']}" if place else first["message"]
        raise Refused(
            "invalid", message + (f" ({more} more)" if more else ""), first["hint"], problems=self.problems
        )

    def note(self, path: Path, message: str, hint: str | None = None) -> None:
        section, id = map(str, (*path, "", "")[:2])
        pack = self.rules.origins.get((section, "" if section == "creation" else id))
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append({"pack": pack, "path": list(path), "message": message, "hint": hint})

    def known(self, path: Path, id: str | None, among: Collection[str], noun: str) -> None:
        if id is not None and id not in among:
            self.note(path, f"There is no {noun} {id!r}.", self._suggestions.near(id, among))

    def each_known(self, path: Path, ids: Iterable[str], among: Collection[str], noun: str) -> None:
        for index, id in enumerate(ids):
            self.known((*path, index), id, among, noun)

    def traits(self, path: Path, traits: Traits, depth: int = 0) -> None:
        rules = self.rules
        self.modifiers((*path, "modifiers"), traits.modifiers)
        self.each_known((*path, "actions"), traits.actions, rules.actions, "action")
        self.each_known((*path, "counters"), traits.counters, rules.counters, "counter")
        for index, trigger in enumerate(traits.triggers):
            at = (*path, "triggers", index)
            if trigger.when in ("round", "expire") and not isinstance(traits, Effect):
                self.note((*at, "when"), f"Only an effect has the moment {trigger.when!r}.")
            if any(reach(step) == "party" for step in every_step(trigger.steps)):
                self.note(at, "A trigger cannot reach the whole party.", "Make it an action.")
            self.script((*at, "steps"), trigger.steps, ("amount", "die", "damage"), depth)
        match traits:
            case Item():
                self.item(path, traits)
            case CharacterClass():
                self.known((*path, "favors"), traits.favors, self._pools, "pool")
                for pool in traits.pools:
                    self.known((*path, "pools", pool), pool, self._pools, "pool")
            case Feature():
                self.known((*path, "class"), traits.class_id, rules.classes, "class")
                self.known((*path, "companion"), traits.companion, rules.companions, "companion")
                self.each_known((*path, "items"), traits.items, rules.items, "item")
            case Creature() if traits.aura:
                self.modifiers((*path, "aura", "modifiers"), traits.aura.modifiers)
            case _:
                pass

    def modifiers(self, path: Path, modifiers: Iterable[Modifier]) -> None:
        for index, modifier in enumerate(modifiers):
            self._aimed += [((*path, index, "rolls"), tag) for tag in modifier.rolls]
            self.variables((*path, index, "value"), modifier.value, ("amount",))
            fixed = modifier.to in ("capacity", "armor-limit")
            if fixed and not isinstance(modifier.value, int):
                self.note((*path, index, "value"), f"A modifier to {modifier.to} must be a plain number.")

    def item(self, path: Path, item: Item) -> None:
        self.known((*path, "like"), item.like, self.rules.items, "item")
        if path[:1] == ("items",) and len(path) == 2 and item.like in self.rules.items:
            order = list(self.rules.items)
            if order.index(item.like) >= order.index(str(path[1])):
                self.note((*path, "like"), f"{item.like!r} must be defined before what is like it.")
        needed = NEEDED.get(item.type)
        if needed and not getattr(item, needed):
            self.note(path, f"An item of type {item.type} needs `{needed}`.")
        if item.reduction and len(item.reduction) < item.tier:
            self.note((*path, "reduction"), f"Tier {item.tier} armor needs dice for each of its tiers.")
        if item.ammo and path:
            self.known((*path, "ammo"), item.ammo, self._ammunition, "kind of ammunition")
        self.script((*path, "use"), item.use, ("targets",))

    def script(self, path: Path, steps: Steps, given: Iterable[str], depth: int = 0) -> None:
        if depth == 0:
            self._steps = 0
        self.steps(path, steps, set(given), depth)
        if depth == 0 and self._steps > _MAX_STEPS:
            self.note(path, f"This has {self._steps} steps, and {_MAX_STEPS} is the most.")

    def steps(self, path: Path, steps: Steps, named: set[str], depth: int) -> None:
        if steps and depth > _MAX_NESTING:
            self.note(path, f"Steps may be nested {_MAX_NESTING} deep at most.")
            return
        for index, step in enumerate(steps):
            self._steps += 1
            for field in (
                "roll",
                "damage",
                "heal",
                "amount",
                "quantity",
                "times",
                "share",
                "by",
                "set",
                "revive",
            ):
                self.variables((*path, index, field), step.__dict__.get(field), named)
            for field in ("duration", "expires"):
                if duration := step.__dict__.get(field):
                    self.variables((*path, index, field), lasting(duration).amount, named)
            if (expires := step.__dict__.get("expires")) and lasting(expires).unit == "fight":
                self.note((*path, index, "expires"), "An item expires by the clock, and not with a fight.")
            if name := step.__dict__.get("name"):
                named.add(name)
            if (whom := reach(step)) not in GROUPS:
                self.known((*path, index), whom, [*GROUPS, *self.rules.companions], "one to aim at called")
                self.reached.add(whom)
            self.step((*path, index, step.verb), step, depth)
            for place, branch in step.branches():
                self.steps((*path, index, *place), branch, named, depth + 1)

    def variables(self, path: Path, value: object, named: Collection[str]) -> None:
        if isinstance(value, str):
            for name in VARIABLE.findall(value):
                self.known(path, name, sorted(named), "earlier roll named")

    def step(self, path: Path, step: Step, depth: int) -> None:
        rules = self.rules
        match step:
            case TestStep():
                self.tags.update(step.tags)
            case AttackStep():
                self.tags.update(step.attack.tags)
            case ApplyStep(apply=str(effect)):
                self.known(path, effect, [*rules.effects, "infection"], "effect")
            case ApplyStep(apply=Effect() as effect):
                if not effect.name:
                    self.note(path, "An effect written in place needs a `name`.")
                self.traits(path, effect, depth + 1)
            case DispelStep():
                self.known(path, step.dispel, [*rules.effects, *CONDITIONS, "this"], "effect")
            case GiveStep():
                self.known(path, step.give, rules.items, "item")
            case LoseStep():
                self.known(path, step.lose, [*rules.items, "this"], "item")
            case DrawStep():
                self.known(path, step.draw, rules.tables, "table")
            case AdjustStep():
                numbers = [*SHEET_NUMBERS, *sorted(self._pools), *rules.counters]
                self.known(path, step.adjust, numbers, "number to adjust called")
            case OfferStep():
                self.known(path, step.offer, self._follow_ups, "follow-up action")
            case LearnStep():
                self.known(path, step.learn, [*rules.features, "next"], "feature")
            case _:
                pass

    def effect_loops(self) -> None:
        """An effect whose triggers lead to applying it again would never let the clock rest."""
        applies = {id: set(_applied_by(effect)) for id, effect in self.rules.effects.items()}
        for id in applies:
            seen, latest = set[str](), applies[id]
            while latest and id not in seen:
                seen |= latest
                latest = set[str]().union(*(applies.get(each, ()) for each in latest)) - seen
            if id in seen:
                hint = "For something that recurs, use a `round` or `dawn` trigger."
                message = "Its triggers lead to applying it again, without end."
                self.note(("effects", id, "triggers"), message, hint)

    def grant(self, path: Path, grant: str | Grant | None) -> None:
        if isinstance(grant, Grant):
            if (grant.item is None) == (grant.table is None):
                self.note(path, "Give either `item` or `table`.")
            self.known((*path, "item"), grant.item, self.rules.items, "item")
            self.known((*path, "table"), grant.table, self.rules.tables, "table")
        else:
            self.known(path, grant, self.rules.items, "item")

    def table(self, id: str, table: Table) -> None:
        if table.roll is None and not table.items:
            self.note(("tables", id), "A table without items needs `roll`.")
        if any(parse(str(dice)).abilities for dice in (table.roll or 0, *table.again.values())):
            self.note(("tables", id), "A table's dice cannot use an ability.")
        for index, grant in enumerate(table.items):
            self.grant(("tables", id, "items", index), grant)

    def table_loops(self) -> None:
        leads_to = {
            id: {row.table for row in table.items if isinstance(row, Grant) and row.table}
            for id, table in self.rules.tables.items()
        }
        deep = {id for id in leads_to if leads_to[id]}
        for _ in range(_MAX_NESTING - 1):
            deep = {id for id in deep if not deep.isdisjoint(leads_to[id])}
        for id in filter(deep.__contains__, leads_to):
            self.note(("tables", id), f"Its rows lead in a circle, or through over {_MAX_NESTING} tables.")

    def creation(self) -> None:
        rules, creation = self.rules, self.rules.creation
        self.known(("creation", "default_class"), creation.default_class, rules.classes, "class")
        self.each_known(("creation", "tables"), creation.tables, rules.tables, "table")
        self.known(("creation", "weapons"), creation.weapons, rules.tables, "table")
        self.known(("creation", "armor"), creation.armor, rules.tables, "table")
        for index, grant in enumerate(creation.gear):
            self.grant(("creation", "gear", index), grant)


def _applied_by(effect: Effect) -> Iterator[str]:
    for step in (each for trigger in effect.triggers for each in every_step(trigger.steps)):
        if isinstance(step, ApplyStep):
            yield from _applied_by(step.apply) if isinstance(step.apply, Effect) else [step.apply]


def reach(step: Step) -> str:
    """Whom a step is aimed at."""
    if isinstance(step, KillStep):
        return step.kill
    return (
        "target" if step.verb == "attack" else step.__dict__.get("to") or step.__dict__.get("who") or "self"
    )
