"""What `why` can follow on a sheet, by any name that people use, and what each of those depends on."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, cast

from pydantic_core import to_jsonable_python

from ..domain.character import Applied, Character, Copy
from ..domain.errors import Refused
from ..domain.model import inside
from ..domain.names import did_you_mean, folded, listed
from ..domain.pack import Ruleset
from ..domain.pack.ruleset import stem
from ..domain.rules.inventory import matching_copies, only_copy
from ..domain.rules.traits import auras, has_companion_up
from ..domain.world import World
from .offers import looking_at
from .sheet import (
    EffectLine,
    InventoryLine,
    Sheet,
    armor_of,
    conditions_of,
    follow_ups_of,
    hp_of,
    pools_of,
)

_NOT_FOLLOWED = ("id", "masked", "actions", "breakdowns", "groups")
_STANDS_FOR = {"hp": "hp.current", "powers": "powers.current", "load": "load.items", "max-hp": "hp.max"}
_LINES = {"inventory": InventoryLine, "effects": EffectLine}

# The parts of a sheet that can be had without making all of it.
_AS_RECORDED = (
    "name", "kind", "status", "retired", "template", "features", "powers", "silver", "morale", "attack",
    "cause_of_death", "links", "notes", "refs",
)  # fmt: skip
_QUICK: dict[str, Callable[[Ruleset, Character], object]] = {
    "hp": hp_of,
    "pools": pools_of,
    "armor": armor_of,
    "follow_ups": follow_ups_of,
    "conditions": lambda rules, who: conditions_of(who),
}
# What the other parts are worked out from.
_nature = attrgetter(
    "kind",
    "class_id",
    "class_definition",
    "template",
    "template_definition",
    "features",
    "favors",
    "abilities",
)
_holdings = attrgetter("inventory", "effects", "extra_load", "hemorrhage", "counters")
_OF_NATURE = ("class", "class_name", "feature_details", "favors", "abilities", "traits")
_OF_COMPANY = ("dr", "opt_ins")


@dataclass(frozen=True, slots=True)
class Followed:
    """A path into the sheet. For items and effects, `thing` is a copy's id or a pack's id."""

    section: str
    path: tuple[str, ...] = ()
    thing: str | None = None

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.section, self.thing, *self.path)))

    @property
    def depends_on_others(self) -> bool:
        return self.section in _OF_COMPANY

    def inputs(self, world: World, rules: Ruleset, who: Character) -> object:
        """The value cannot have changed while this stays equal, and this is far quicker to get."""
        section = self.section
        if section in _AS_RECORDED:
            return getattr(who, section)
        if section in _QUICK:
            return _QUICK[section](rules, who)
        if section in _OF_NATURE:
            return _nature(who)
        if section in _LINES:
            things = who.inventory if section == "inventory" else who.effects
            held = [each for each in things if self._is_meant(each.__dict__)]
            return held, any(map(_runs_out, held)) and (who.clock(world.campaign.seconds))
        company = None
        if self.depends_on_others and (who.links or world.campaign.combat):
            scene = looking_at(world, rules)
            company = (
                [*auras(scene, who)],
                [slot for slot in who.links if not has_companion_up(scene, who, slot)],
            )
        return _nature(who), _holdings(who), company if company and any(company) else None

    def value(self, inputs: object, sheet: Callable[[], Sheet]) -> Any:
        """As in the sheet's JSON. An item or effect is its lines, or None while there is none."""
        if self.section in _AS_RECORDED or self.section in _QUICK:
            part = to_jsonable_python(inputs)
        else:
            field = "class_id" if self.section == "class" else self.section
            part = to_jsonable_python(getattr(sheet(), field))
        if self.thing is None:
            return inside(part, self.path)
        found = [inside(line, self.path) for line in part if self._is_meant(line)]
        return found[0] if self.path and len(found) == 1 else found or None

    def _is_meant(self, held: Mapping[str, Any]) -> bool:
        return self.thing is None or self.thing in (held["id"], held.get("item") or held.get("effect"))


def _runs_out(held: Copy | Applied) -> bool:
    ends = (held.ends_at,) if isinstance(held, Applied) else (held.lit_until, held.expires_at)
    return any(end is not None for end in ends)


def _paths(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict):
        for key, each in cast(dict[str, Any], value).items():
            if path or key not in _NOT_FOLLOWED:
                yield (*path, key)
                yield from _paths(each, (*path, key))


def field_names(rules: Ruleset, sheet: Sheet) -> dict[str, Followed]:
    """Every path, and its short names: `strength`, `omens`, `infected`. The first to claim a name has it."""
    form = sheet.model_dump(mode="json")
    form["counters"] = {id: {"current": 0, "max": 0} for id in rules.counters}
    paths = {".".join(path): Followed(path[0], path[1:]) for path in _paths(form)}
    names = {name: paths[path] for name, path in _STANDS_FOR.items()}
    for section, gauges in (("pools", rules.pools), ("counters", rules.counters)):
        for id, gauge in gauges.items():
            for name in (id, gauge.name or id, f"{section}.{id}"):
                names.setdefault(name, Followed(section, (id, "current")))
            names.update({f"{id}.{part}": Followed(section, (id, part)) for part in ("current", "max")})
    for name, followed in paths.items():
        names.setdefault(name, followed)
    for followed in paths.values():
        if followed.path and followed.section in ("abilities", "load", "dr", "conditions"):
            names.setdefault(followed.path[0], followed)
    return names


def find_field(rules: Ruleset, sheet: Sheet, name: str, ever_held: Callable[[], Character]) -> Followed:
    """`ever_held` gives the character with one of every item and effect that they have had."""
    names = field_names(rules, sheet)
    for known, followed in names.items():
        if folded(known) == folded(name):
            return followed
    who = ever_held()
    section, _, rest = name.partition(".")
    sections, wanted = ([section.lower()], rest) if section.lower() in _LINES and rest else ([*_LINES], name)
    thing, _, part = wanted.rpartition(".")
    for section in sections:
        path = (part.lower(),) if thing and part.lower() in _LINES[section].model_fields else ()
        if found := (_item if section == "inventory" else _effect)(rules, who, thing if path else wanted):
            return Followed(section, path, found)
    things = [each.name for each in (*who.inventory, *who.effects)]
    hint = (
        did_you_mean(name, [*names, *things]) or "Name an item, or a field such as hp, omens or dr.defense."
    )
    raise Refused("not-found", f"{sheet.name}'s sheet has never had anything called {name!r}.", hint)


def _item(rules: Ruleset, who: Character, name: str) -> str | None:
    if "@" in name and not who.carried(name.lower()):
        return None
    if not (copies := matching_copies(rules, who, name.lower())):
        return None
    return name.lower() if "@" in name else only_copy(copies, repr(name)).item


def _effect(rules: Ruleset, who: Character, name: str) -> str | None:
    if held := who.applied(name.lower()):
        return held.id
    ids = rules.lookup("effects", name)
    found = dict.fromkeys(
        held.effect
        for held in who.effects
        if held.effect in ids or folded(name) in map(folded, (held.effect, stem(held.effect), held.name))
    )
    if len(found) > 1:
        raise Refused("ambiguous", f"{name!r} could be {listed(found, 'or')}.", "Use the full id.")
    return next(iter(found), None)
