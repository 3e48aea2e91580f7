"""A character's sheet: what is recorded, what follows from it, and why each derived number is what it is."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from ..domain.character import Applied, Character, Copy, Kind, Pool, RefValues, Status
from ..domain.dice.notation import ABILITIES
from ..domain.model import Model
from ..domain.pack import Ruleset
from ..domain.pack.content import ItemType
from ..domain.pack.steps import Modifier as Aimed
from ..domain.pack.values import SECONDS, Unit
from ..domain.rules import traits
from ..domain.rules.companions import wanted_companions
from ..domain.rules.tests import DEFENSE, NORMAL_DR, opt_ins_of, standing_modifiers, tagged
from ..domain.scene import Scene
from ..domain.world import World
from .offers import Offer, looking_at, offers_of

_ACTION_GROUPS = (
    "broken",
    "combat",
    "hit-points",
    "tests",
    "powers",
    "effects",
    "days",
    "gear",
    "advancement",
)
_ITEM_GROUPS = ("weapon", "armor", "shield", "ammo", "scroll", "equipment", "decoction")


class Hp(Model):
    current: int
    max: int
    temporary: int = 0


class Gauge(Model):
    """A pool of luck or a pack's counter."""

    name: str
    current: int
    max: int


class Load(Model):
    items: int
    capacity: int
    encumbered: bool
    overloaded: bool  # past twice the capacity


class Armor(Model):
    tier: int = 0
    base_tier: int = 0
    die: str | None = None  # what it takes off a hit now
    shield: bool = False


class Conditions(Model):
    infected: bool
    starving: bool
    hungry_days: int
    hemorrhage: int  # hours left
    down: int  # rounds until they get up
    injuries: tuple[str, ...]
    death_prevented: bool


class InventoryLine(Model):
    id: str
    item: str
    name: str
    type: ItemType
    group: str
    quantity: int
    equipped: bool
    broken: bool
    tiers_lost: int
    tier: int | None  # armor's, now
    damage: str | None
    price: int | None
    uses: int | None
    hours: int | None  # of light, rounded up
    lit: bool
    summoned: bool
    expires_in: int | None  # minutes, rounded up
    notes: str | None
    refs: RefValues | None


class EffectLine(Model):
    id: str
    effect: str
    name: str
    remaining: int | None  # rounded up; None where it has no end, or ends with the fight
    unit: Unit | None
    amount: int | None
    by: str | None
    modifiers: tuple[Aimed, ...]
    flags: tuple[str, ...]
    notes: str | None


class FeatureLine(Model):
    id: str
    name: str
    notes: str | None


class Part(Model):
    """One term of a derived number."""

    source: str
    value: int


class Group(Model):
    """A heading on the sheet, over actions or over inventory entries by id."""

    id: str
    name: str
    of: Literal["actions", "inventory"]
    members: tuple[str, ...]


class Sheet(Model):
    """On a creature's sheet as a player sees it, `masked` is true and all past `retired` is empty."""

    id: str
    name: str
    kind: Kind
    status: Status
    retired: bool = False
    masked: bool = False
    class_id: Annotated[str | None, Field(alias="class")] = None
    class_name: str | None = None
    template: str | None = None  # the pack's creature or companion
    features: tuple[str, ...] = ()
    feature_details: tuple[FeatureLine, ...] = ()
    favors: str | None = None
    abilities: dict[str, int] = {}
    hp: Hp | None = None
    pools: dict[str, Gauge] = {}
    powers: Pool | None = None
    counters: dict[str, Gauge] = {}
    silver: int | None = None
    load: Load | None = None
    armor: Armor | None = None
    morale: int | None = None
    attack: tuple[str, ...] = ()
    dr: dict[str, int] = {}  # what a DR 12 test comes to
    breakdowns: dict[str, tuple[Part, ...]] = {}  # by path, such as dr.defense, roll.defense or load.items
    conditions: Conditions | None = None
    cause_of_death: str | None = None
    inventory: tuple[InventoryLine, ...] = ()
    effects: tuple[EffectLine, ...] = ()
    links: dict[str, str] = {}
    follow_ups: tuple[str, ...] = ()
    actions: tuple[Offer, ...] = ()
    opt_ins: tuple[str, ...] = ()  # what `with` can name
    groups: tuple[Group, ...] = ()
    traits: str | None = None  # what its class or stat line leaves to the GM
    notes: str = ""
    refs: RefValues | None = None


def sheet_for_players(sheet: Sheet, is_seen: Callable[[str], bool]) -> Sheet:
    """Without a creature's numbers, or any secret creature as the applier of an effect."""
    if sheet.kind == "creature":
        return Sheet(
            id=sheet.id,
            name=sheet.name,
            kind=sheet.kind,
            status=sheet.status,
            retired=sheet.retired,
            masked=True,
        )
    if all(line.by is None or is_seen(line.by) for line in sheet.effects):
        return sheet
    effects = (
        e if e.by is None or is_seen(e.by) else e.model_copy(update={"by": None}) for e in sheet.effects
    )
    return sheet.model_copy(update={"effects": tuple(effects)})


def sheet_of(world: World, rules: Ruleset, id: str) -> Sheet:
    scene, who = looking_at(world, rules), world.character(id)
    rules, outfit = scene.rules, traits.outfit_of(scene.rules, who)
    now = who.clock(world.campaign.seconds)
    of_class = traits.class_of(rules, who)
    nature = of_class or traits.stat_line(rules, who)
    breakdowns = _breakdowns(scene, who, outfit)
    carried, capacity = traits.load(who, outfit), traits.capacity(who, outfit)
    inventory = tuple(_inventory_line(rules, copy, now) for copy in who.inventory)
    actions = offers_of(scene, who)
    counters = (*(counter for source in outfit.sources for counter in source.traits.counters), *who.counters)
    features = [(feature, rules.features[feature]) for feature in who.features if feature in rules.features]
    return Sheet(
        id=who.id,
        name=who.name,
        kind=who.kind,
        status=who.status,
        retired=who.retired,
        class_id=who.class_id,
        class_name=of_class and of_class.name,
        template=who.template,
        features=who.features,
        feature_details=tuple(
            FeatureLine(id=key, name=each.name or key, notes=each.notes) for key, each in features
        ),
        favors=who.favors or (of_class and of_class.favors),
        abilities={ability: who.abilities.get(ability, 0) for ability in ABILITIES},
        hp=hp_of(rules, who),
        pools=pools_of(rules, who),
        powers=who.powers,
        counters={
            key: Gauge(name=counter.name or key, current=who.counters.get(key, 0), max=counter.max)
            for key in counters
            if (counter := rules.counters.get(key))
        },
        silver=who.silver,
        load=Load(
            items=carried, capacity=capacity, encumbered=carried > capacity, overloaded=carried > 2 * capacity
        ),
        armor=armor_of(rules, who),
        morale=who.morale,
        attack=who.attack,
        dr={test: sum(part.value for part in breakdowns[f"dr.{test}"]) for test in (*ABILITIES, "defense")},
        breakdowns=breakdowns,
        conditions=conditions_of(who),
        cause_of_death=who.cause_of_death,
        inventory=inventory,
        effects=tuple(_effect_line(rules, held, now) for held in who.effects),
        links=who.links,
        follow_ups=follow_ups_of(rules, who),
        actions=actions,
        opt_ins=tuple(dict.fromkeys(bonus.modifier.opt_in or "" for bonus in opt_ins_of(scene, who))),
        groups=_groups(rules, actions, inventory),
        traits=nature and nature.notes,
        notes=who.notes,
        refs=who.refs,
    )


def hp_of(rules: Ruleset, who: Character) -> Hp:
    temporary = sum(held.amount or 0 for held in traits.temporary_hp(rules, who))
    return Hp(current=who.hp, max=who.max_hp, temporary=temporary)


def pools_of(rules: Ruleset, who: Character) -> dict[str, Gauge]:
    return {
        id: Gauge(name=pool.name or id, current=who.pool(id).current, max=who.pool(id).max)
        for id, pool in rules.pools.items()
        if who.kind != "creature"
    }


def armor_of(rules: Ruleset, who: Character) -> Armor:
    shield = bool(traits.worn(rules, who, "shield"))
    for copy, suit in traits.worn(rules, who, "armor"):
        die = traits.armor_die(copy, suit) or who.armor_die
        return Armor(tier=max(0, suit.tier - copy.tiers_lost), base_tier=suit.tier, die=die, shield=shield)
    return Armor(die=who.armor_die, shield=shield)


def conditions_of(who: Character) -> Conditions:
    return Conditions(
        infected=who.infected,
        starving=who.starving,
        hungry_days=who.hungry_days,
        hemorrhage=who.hemorrhage,
        down=who.down.rounds if who.down else 0,
        injuries=who.injuries,
        death_prevented=who.death_prevented,
    )


def follow_ups_of(rules: Ruleset, who: Character) -> tuple[str, ...]:
    dead = who.status == "dead"
    owed = dict.fromkeys(each.action for each in who.follow_ups if each.status == "dead" or not dead)
    return (*owed, "create-companion") if not dead and wanted_companions(rules, who) else tuple(owed)


def _breakdowns(scene: Scene, who: Character, outfit: traits.Outfit) -> dict[str, tuple[Part, ...]]:
    terms: dict[str, list[tuple[str, int]]] = {}
    for test in (*ABILITIES, "defense"):
        ability = "agility" if test == "defense" else test
        modifiers = standing_modifiers(scene, who, DEFENSE if test == "defense" else tagged(test))
        terms[f"dr.{test}"] = [("Base", NORMAL_DR)]
        terms[f"roll.{test}"] = [(ability.capitalize(), who.abilities.get(ability, 0))]
        for modifier in modifiers:
            terms[f"{modifier.to}.{test}"].append((modifier.source, modifier.value))
    items = [traits.item_of(scene.rules, copy) for copy in who.inventory]
    terms["load.items"] = [(item.name or "", 1) for item in items if item.load]
    terms["load.items"] += [("Other things", who.extra_load)] if who.extra_load else []
    terms["load.capacity"] = [("Base", traits.BASE_CAPACITY), ("Strength", who.abilities.get("strength", 0))]
    terms["load.capacity"] += outfit.capacity
    for copy, suit in traits.worn(scene.rules, who, "armor"):
        terms["armor.tier"] = [
            (suit.name or "", suit.tier),
            *([("Damage", -copy.tiers_lost)] if copy.tiers_lost else []),
        ]
    return {
        path: tuple(Part(source=name, value=value) for name, value in parts) for path, parts in terms.items()
    }


def _rounded_up(seconds: int, unit: str) -> int:
    return max(0, -(-seconds // SECONDS[unit]))


def _inventory_line(rules: Ruleset, copy: Copy, now: int) -> InventoryLine:
    item = traits.item_of(rules, copy)
    fuel = copy.fuel if copy.lit_until is None else copy.lit_until - now
    return InventoryLine(
        id=copy.id,
        item=copy.item,
        name=item.name or copy.name,
        type=item.type,
        group=f"scroll.{item.kind}" if item.type == "scroll" else item.type,
        quantity=copy.quantity,
        equipped=copy.equipped,
        broken=copy.broken,
        tiers_lost=copy.tiers_lost,
        tier=max(0, item.tier - copy.tiers_lost) if item.type == "armor" else None,
        damage=None if item.damage is None else str(item.damage),
        price=item.price,
        uses=copy.uses,
        hours=None if fuel is None else _rounded_up(fuel, "hours"),
        lit=copy.lit_until is not None,
        summoned=copy.summoned,
        expires_in=None if copy.expires_at is None else _rounded_up(copy.expires_at - now, "minutes"),
        notes=item.notes,
        refs=copy.refs,
    )


def _effect_line(rules: Ruleset, held: Applied, now: int) -> EffectLine:
    effect, remaining, unit = traits.effect_of(rules, held), held.rounds, held.unit
    if held.ends_at is not None:
        left = held.ends_at - now
        whole = unit in ("hours", "days") and left % SECONDS[unit] == 0
        unit = unit if whole else "hours" if left > 2 * SECONDS["hours"] and unit != "minutes" else "minutes"
        remaining = _rounded_up(left, unit or "minutes")
    return EffectLine(
        id=held.id,
        effect=held.effect,
        name=effect.name or held.name,
        remaining=remaining,
        unit=unit,
        amount=held.amount,
        by=held.by,
        modifiers=effect.modifiers,
        flags=effect.flags,
        notes=effect.notes,
    )


def _groups(
    rules: Ruleset, actions: tuple[Offer, ...], inventory: tuple[InventoryLine, ...]
) -> tuple[Group, ...]:
    doing: dict[str, list[str]] = {id: [] for id in _ACTION_GROUPS}
    for offer in actions:
        doing.setdefault(offer.group, []).append(offer.action)
    carrying: dict[str, list[str]] = {}
    for type in _ITEM_GROUPS:
        for line in inventory:
            if line.type == type:
                carrying.setdefault(line.group, []).append(line.id)
    return tuple(
        Group(
            id=id,
            name=rules.text(f"groups.{id}"),
            of="actions" if grouped is doing else "inventory",
            members=tuple(ids),
        )
        for grouped in (doing, carrying)
        for id, ids in grouped.items()
        if ids
    )
