"""What a sheet comes to: the traits in force on it, its load and armor, and the modifiers on a roll."""

from collections.abc import Collection, Iterator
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


def sources(rules: Ruleset, who: Character) -> list[Source]:
    """All that is in force on a character, in the order in which its triggers run. Do not change the list."""
    nature = who.kind, who.class_id, who.class_definition, who.template, who.template_definition
    basis = nature, who.features, who.inventory, who.effects
    known = rules.in_force.get(who.id)
    if known is None or known[0] != basis:
        if len(rules.in_force) > _REMEMBERED:
            rules.in_force.clear()
        known = basis, _gather(rules, who)
    rules.in_force[who.id] = basis, known[1]  # a reloaded sheet is then compared in depth only once
    return known[1]


def _gather(rules: Ruleset, who: Character) -> list[Source]:
    found = [Source(traits) for traits in rules.everyone.values()] if who.kind == "character" else []
    if nature := class_of(rules, who) or stat_line(rules, who):
        found.append(Source(nature))
    for id in who.features:
        if feature := rules.features.get(id):
            found.append(Source(feature, None, None, feature.companion))
    for copy in who.inventory:
        item = item_of(rules, copy)
        if item.type in WORN:
            if copy.equipped and not (copy.broken and item.type == "shield"):
                found.append(Source(item, copy, None, None, item.type == "weapon"))
        elif copy.quantity and (
            item.modifiers or item.triggers or item.flags or item.actions or item.counters
        ):
            found.append(Source(item, copy))
    found += [Source(effect_of(rules, held), None, held) for held in who.effects]
    return found


def flagged(rules: Ruleset, who: Character, flag: Flag) -> str | None:
    """The name of whatever switches a rule on for this character."""
    for source in sources(rules, who):
        if flag in source.traits.flags:
            return source.name
    return None


def worn(rules: Ruleset, who: Character, type: str) -> Iterator[tuple[Copy, Item]]:
    """The equipped, unbroken items of a type."""
    for copy in who.inventory:
        if copy.equipped and not copy.broken and (item := item_of(rules, copy)).type == type:
            yield copy, item


def armor_die(copy: Copy, armor: Item) -> str | None:
    """What a suit takes off a hit at its current tier."""
    tier = armor.tier - copy.tiers_lost
    return str((armor.reduction or ("d2", "d4", "d6"))[tier - 1]) if tier > 0 else None


def temporary_hp(rules: Ruleset, who: Character) -> list[Applied]:
    return [held for held in who.effects if held.amount and "temporary-hp" in effect_of(rules, held).flags]


def load(rules: Ruleset, who: Character) -> int:
    return who.extra_load + sum([item_of(rules, copy).load for copy in who.inventory])


def capacity_bonuses(in_force: list[Source]) -> list[tuple[str, int]]:
    return [
        (source.name, int(modifier.value))
        for source in in_force
        for modifier in source.traits.modifiers
        if modifier.to == "capacity"
    ]


def capacity(who: Character, in_force: list[Source]) -> int:
    return BASE_CAPACITY + who.abilities.get("strength", 0) + sum([n for _, n in capacity_bonuses(in_force)])


def burdens(
    rules: Ruleset, who: Character, in_force: list[Source], tags: Collection[str]
) -> list[tuple[str, int]]:
    """What load and equipped gear add to a DR, by name."""
    defense, agility = "defense" in tags, "agility" in tags
    found: list[tuple[str, int]] = []
    if (defense or agility or "strength" in tags) and load(rules, who) > capacity(who, in_force):
        found.append(("Encumbered", 2))
    if defense or agility:
        for source in in_force:
            if source.copy:
                item = item_of(rules, source.copy)
                own = item.defense_dr if defense else item.agility_dr
                by_tier = ((0, 0, 2, 2) if defense else (0, 0, 2, 4))[item.tier]
                if value := by_tier if own is None else own:
                    found.append((source.name, value))
    return found


def has_companion_up(scene: Scene, who: Character, companion: str | None) -> bool:
    """False only where the companion has a sheet, and is down or gone."""
    if companion is None or companion not in who.links:
        return True
    linked = scene.peek(who.links[companion])
    return not linked.exists or (linked.hp > 0 and not linked.retired)


def auras(scene: Scene, who: Character) -> dict[str, Source]:
    """The companions' auras that reach a character now, by companion."""
    rules, roster, combat = scene.rules, scene.campaign.roster, scene.campaign.combat
    if combat is None or combat.round > rules.aura_rounds or who.kind == "creature":
        return {}
    found: dict[str, Source] = {}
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
    in_force: list[Source],
    tags: frozenset[str],
    opt_ins: Collection[str] = (),
    weapon: Copy | None = None,
) -> list[Bonus]:
    """The modifiers that reach a roll. In an attack, only the weapon that makes it counts."""
    reaching = auras(scene, who)
    found: list[Bonus] = []
    counted: set[str] = set()
    for source in (*in_force, *reaching.values()):
        if not source.traits.modifiers or source.companion in reaching:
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
