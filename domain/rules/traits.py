"""What a sheet comes to: the traits in force on it, its load and armor, and the modifiers on a roll."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..character import Applied, Character, Copy
from ..pack import Ruleset
from ..pack.checks import NOT_TESTS
from ..pack.content import WORN, CharacterClass, Creature, Item
from ..pack.steps import Effect, Flag, Modifier, Traits
from ..pack.values import filled
from ..scene import Scene

BASE_CAPACITY = 8
_REMEMBERED = 1000
_basis = itemgetter(
    "kind",
    "class_id",
    "class_definition",
    "template",
    "template_definition",
    "features",
    "inventory",
    "effects",
)
_HINDRANCE_BY_TIER = {"defense": (0, 0, 2, 2), "agility": (0, 0, 2, 4)}


class Source(NamedTuple):
    """Traits in force, with the item or effect that brings them."""

    traits: Traits
    copy: Copy | None = None
    held: Applied | None = None
    companion: str | None = None  # a feature's, on whom its modifiers depend
    weapon: bool = False

    @property
    def name(self) -> str:
        return self.traits.name or ""


class Bonus(NamedTuple):
    source: Source
    modifier: Modifier

    @property
    def amount(self) -> str:
        """Its value, as dice."""
        held = self.source.held
        return filled(str(self.modifier.value), {"amount": held.amount or 0} if held else {})


def item_of(rules: Ruleset, copy: Copy) -> Item:
    return copy.definition or rules.items.get(copy.item) or Item(name=copy.name)


def effect_of(rules: Ruleset, held: Applied) -> Effect:
    return held.definition or rules.effects.get(held.effect) or Effect(name=held.name)


def class_of(rules: Ruleset, who: Character) -> CharacterClass | None:
    return who.class_definition or rules.classes.get(who.class_id or "")


def stat_line(rules: Ruleset, who: Character) -> Creature | None:
    if who.template_definition or not who.template:
        return who.template_definition
    return (rules.companions.get(who.template) if who.kind == "companion" else None) or rules.creatures.get(
        who.template
    )


class Outfit:
    """What follows from a character's nature, features, gear and effects, until one of them changes."""

    __slots__ = (
        "basis",
        "capacity",
        "flags",
        "hindrances",
        "load",
        "modifying",
        "moments",
        "sources",
        "worn",
    )

    def __init__(self, rules: Ruleset, who: Character, basis: object) -> None:
        self.basis = basis
        self.sources = sources = _gather(rules, who)
        self.modifying = [source for source in sources if source.traits.modifiers]
        self.flags = {flag: source.name for source in reversed(sources) for flag in source.traits.flags}
        self.moments = {trigger.when for source in sources for trigger in source.traits.triggers}
        self.capacity = [
            (source.name, int(modifier.value))
            for source in self.modifying
            for modifier in source.traits.modifiers
            if modifier.to == "capacity"
        ]
        self.load = 0
        self.worn: dict[str, list[tuple[Copy, Item]]] = {}
        for copy in who.inventory:
            item = item_of(rules, copy)
            self.load += item.load
            if copy.equipped and copy.quantity and not copy.broken:
                self.worn.setdefault(item.type, []).append((copy, item))
        self.hindrances: dict[str, list[tuple[str, int]]] = {"defense": [], "agility": []}
        for source in sources:
            if source.copy:
                item = item_of(rules, source.copy)
                for test, own in (("defense", item.defense_dr), ("agility", item.agility_dr)):
                    if value := _HINDRANCE_BY_TIER[test][item.tier] if own is None else own:
                        self.hindrances[test].append((source.name, value))


def outfit_of(rules: Ruleset, who: Character) -> Outfit:
    basis = _basis(who.__dict__)
    known: Outfit | None = rules.outfits.get(who.id)
    if known is None or known.basis != basis:
        if len(rules.outfits) > _REMEMBERED:
            rules.outfits.clear()
        known = rules.outfits[who.id] = Outfit(rules, who, basis)
    known.basis = basis  # a reloaded sheet is then compared in depth only once
    return known


def sources(rules: Ruleset, who: Character) -> list[Source]:
    """All that is in force on a character, in the order in which its triggers run. Do not change the list."""
    return outfit_of(rules, who).sources


def _gather(rules: Ruleset, who: Character) -> list[Source]:
    found = [Source(traits) for traits in rules.everyone.values()] if who.kind == "character" else []
    if nature := class_of(rules, who) or stat_line(rules, who):
        found.append(Source(nature))
    for id in who.features:
        if feature := rules.features.get(id):
            found.append(Source(feature, None, None, feature.companion))
    for copy in (copy for copy in who.inventory if copy.quantity):
        item = item_of(rules, copy)
        if item.type in WORN:
            if copy.equipped and not (copy.broken and item.type == "shield"):
                found.append(Source(item, copy, None, None, item.type == "weapon"))
        elif item.modifiers or item.triggers or item.flags or item.actions or item.counters:
            found.append(Source(item, copy))
    found += [Source(effect_of(rules, held), None, held) for held in who.effects]
    return found


def flagged(rules: Ruleset, who: Character, flag: Flag) -> str | None:
    """The name of whatever switches a rule on for this character."""
    return outfit_of(rules, who).flags.get(flag)


def worn(rules: Ruleset, who: Character, type: str) -> Sequence[tuple[Copy, Item]]:
    """The equipped, unbroken items of a type."""
    return outfit_of(rules, who).worn.get(type, ())


def armor_die(copy: Copy, armor: Item) -> str | None:
    """What a suit takes off a hit at its current tier."""
    tier = armor.tier - copy.tiers_lost
    return str((armor.reduction or ("d2", "d4", "d6"))[tier - 1]) if tier > 0 else None


def temporary_hp(rules: Ruleset, who: Character) -> list[Applied]:
    return [held for held in who.effects if held.amount and "temporary-hp" in effect_of(rules, held).flags]


def load(who: Character, outfit: Outfit) -> int:
    return who.extra_load + outfit.load


def capacity(who: Character, outfit: Outfit) -> int:
    added = sum(value for _, value in outfit.capacity) if outfit.capacity else 0
    return BASE_CAPACITY + who.abilities.get("strength", 0) + added


def burdens(who: Character, outfit: Outfit, tags: Collection[str]) -> list[tuple[str, int]]:
    """What load and equipped gear add to a DR, by name."""
    nimble = "defense" if "defense" in tags else "agility" if "agility" in tags else None
    found = [*outfit.hindrances[nimble]] if nimble else []
    if (nimble or "strength" in tags) and load(who, outfit) > capacity(who, outfit):
        found.insert(0, ("Encumbered", 2))
    return found


def has_companion_up(scene: Scene, who: Character, companion: str | None) -> bool:
    """False only where the companion has a sheet, and is down or gone."""
    if companion is None or companion not in who.links:
        return True
    linked = scene.peek(who.links[companion])
    return not linked.exists or (linked.hp > 0 and not linked.retired)


def auras(scene: Scene, who: Character) -> dict[str, Source]:
    """The companions' auras that reach a character now, by companion."""
    rules, combat = scene.rules, scene.world.campaign.combat
    if combat is None or combat.round > rules.aura_rounds or who.kind == "creature":
        return {}
    found: dict[str, Source] = {}
    roster = scene.campaign.roster
    for id, member in roster.items():
        kind = member.companion or ""
        if (aura := rules.auras.get(kind)) is None or combat.round > aura.rounds:
            continue
        present = combat.present
        if who.id not in present or id in combat.departed or scene.peek(id).hp <= 0:
            continue
        owners = (other for other in present if other in roster and roster[other].kind != "creature")
        if id in present or any(id in scene.peek(owner).links.values() for owner in owners):
            found[kind] = Source(Traits(name=rules.companions[kind].name, modifiers=aura.modifiers))
    return found


def aims_at(modifier: Modifier, tags: frozenset[str]) -> bool:
    return not tags.isdisjoint(modifier.rolls) if modifier.rolls else tags.isdisjoint(NOT_TESTS)


def bonuses(
    scene: Scene,
    who: Character,
    tags: frozenset[str],
    opt_ins: Collection[str] = (),
    weapon: Copy | None = None,
    borrowed: tuple[Source, ...] = (),
) -> list[Bonus]:
    """The modifiers that reach a roll. In an attack, only the weapon that makes it counts."""
    own, reaching = outfit_of(scene.rules, who).modifying, auras(scene, who)
    if not (own or borrowed or reaching):
        return []
    found: list[Bonus] = []
    counted: set[str] = set()
    for source in (*own, *borrowed, *reaching.values()):
        if source.companion in reaching:
            continue
        if (held := source.held) and not held.definition and not effect_of(scene.rules, held).stacks:
            if held.effect in counted:
                continue
            counted.add(held.effect)
        idle = source.weapon and source.copy and source.copy.id != (weapon and weapon.id)
        for modifier in source.traits.modifiers:
            if not aims_at(modifier, tags) or (modifier.opt_in and modifier.opt_in not in opt_ins):
                continue
            if idle and ("attack" in tags or modifier.to == "damage"):
                continue
            spent = modifier.once and source.copy and source.copy.uses == 0
            if not spent and has_companion_up(scene, who, source.companion):
                found.append(Bonus(source, modifier))
    return found
