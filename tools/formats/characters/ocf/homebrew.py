"""Homebrew of the core types, as inline definitions and back. Special rules are the core pack's own."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field

from .....domain.dice.notation import ABILITIES
from .....domain.errors import Refused
from .....domain.pack.content import NEEDED, CharacterClass, Creature, Item
from .....domain.pack.steps import (
    ApplyStep,
    DamageStep,
    DispelStep,
    HealStep,
    RollStep,
    TestStep,
    Traits,
    every_step,
)
from .....domain.pack.values import VARIABLE, lasting
from .....domain.validation import validated
from ..dice import as_formula, in_tens
from ..documents import Json, given, sparse
from ..portable import core, plain
from ..report import Report, quoted
from .schema import Content, Part, Whole

_AMMO, _SCROLLS = ("arrows", "bolts"), ("unclean", "sacred")
_WEAPON_RULES = {
    "cursed": "weapons.eurekia",
    "poison": "weapons.snake-skin-dagger",
    "sepsis": "weapons.brown-scimitar",
    "skullSmash": "weapons.shoe-of-deaths-horse",
    "blocksPowers": "weapons.zweihander",
}
_CLASS_RULES = {
    "startingScroll": "esoteric-hermit",
    "getsBetter": "gutterborn-scum",
    "brews": "occult-herbmaster",
}
_CLASS_DICE = {
    "hitDie": "hit_die",
    "weaponDie": "weapon",
    "armorDie": "armor",
    "scrollWeaponDie": "scroll_weapon",
    "scrollArmorDie": "scroll_armor",
}
_EFFECTS_WITH_AN_AMOUNT = {"temporary-hp": "aegis", "bonus": "grace"}
_SPECIAL = ("triggers", "flags", "actions")
_USUAL_DR = 12
_Definition = TypeVar("_Definition", bound=Traits)

Formula = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


class _Fields(Part):
    """The fields of all the core types."""

    model_config = ConfigDict(extra="allow")
    price: Whole | None = None
    damage: Formula | None = None
    ranged: bool = False
    two_handed: bool = False
    ammo: Literal["arrows", "bolts"] | None = None
    attack_dr_modifier: Whole = 0
    defense_dr_modifier: Whole = 0
    tier: Annotated[Whole, Field(ge=1, le=3)] | None = None
    kind: Literal["arrows", "bolts", "unclean", "sacred"] | None = None
    load: bool = True
    targets: Formula | None = None
    amount: Formula | None = None
    amount_kind: Literal["damage", "healing", "temporary-hp", "bonus", "distance", "creatures"] | None = None
    duration: Formula | None = None
    duration_unit: Literal["rounds", "minutes", "hours"] = "rounds"
    duration_adds_presence: bool = False
    resist_dr: Whole | None = None
    cures_infection: bool = False
    state: Literal["philtre", "berserk"] | None = None
    hp: Whole = 1
    attack_dr: Whole = _USUAL_DR
    defense_dr: Whole = _USUAL_DR
    best_of: Whole = 0
    cursed: bool = False
    poison: bool = False
    sepsis: bool = False
    skull_smash: bool = False
    blocks_powers: bool = False
    from_feature: bool = False
    starting_scroll: bool = False
    gets_better: bool = False
    brews: bool = False
    strength: Formula | None = None
    agility: Formula | None = None
    presence: Formula | None = None
    toughness: Formula | None = None
    hit_die: Formula | None = None
    omens_die: Formula | None = None
    silver: Formula | None = None
    weapon_die: Formula | None = None
    armor_die: Formula | None = None
    scroll_weapon_die: Formula | None = None
    scroll_armor_die: Formula | None = None


class Brew:
    """Reads one homebrew definition."""

    def __init__(self, content: Content, name: str, report: Report) -> None:
        self.type, self.name, self.report = content.type.rpartition(":")[2], name, report
        self.what = f"the homebrew {quoted(content.id)}"
        self.fields = validated(_Fields, content.fields, f"the fields of {self.what}")
        self.by_key = self.fields.model_dump()
        self.beside = [key for key, value in (content.model_extra or {}).items() if value]

    def item(self) -> Item:
        fields = self.fields
        numbers = given(price=fields.price, load=None if fields.load else False) | sparse(
            damage=self.dice("damage", fields.damage),
            ranged=fields.ranged,
            two_handed=fields.two_handed,
            ammo=fields.ammo,
            attack_dr=fields.attack_dr_modifier,
            defense_dr=fields.defense_dr_modifier,
            tier=fields.tier,
            kind=fields.kind,
            targets=self.dice("targets", fields.targets),
            use=list(self.use()),
        )
        needed = NEEDED.get(self.type)
        if needed and self.by_key[needed] is None:
            raise Refused("invalid", f"In the fields of {self.what}, `{needed}` is needed.")
        return self.built(Item, {"type": self.type, **numbers, **self.rules(_WEAPON_RULES, core().items)})

    def use(self) -> Iterator[Json]:
        """As in the core pack, the amount and duration are rolled before any test to resist."""
        fields = self.fields
        if amount := self.dice("amount", fields.amount):
            yield {"roll": amount, "as": "amount"}
        if duration := self.dice("duration", fields.duration):
            yield {"roll": duration + "+presence" * fields.duration_adds_presence, "as": "duration"}
        lasts = {"duration": f"$duration {fields.duration_unit}"} if duration else {}
        outcome: list[Json] = []
        if amount and fields.amount_kind == "damage":
            outcome.append({"damage": "$amount", **sparse(direct=self.type == "decoction")})
        elif amount and fields.amount_kind == "healing":
            outcome.append({"heal": "$amount", "to": "target"})
        if amount and (effect := _EFFECTS_WITH_AN_AMOUNT.get(fields.amount_kind or "")):
            outcome.append({"apply": effect, "to": "target", "amount": "$amount", **lasts})
        elif fields.state or lasts:
            outcome.append({"apply": fields.state or {"name": self.name}, "to": "target", **lasts})
        if fields.resist_dr is None:
            yield from outcome
        else:
            if self.type == "scroll":
                yield {"report": {"resist_dr": fields.resist_dr}}
            ability = "toughness" if self.type == "decoction" else "none"
            yield {"test": ability, "dr": fields.resist_dr, "who": "target", **sparse(failure=outcome)}
        if fields.cures_infection:
            yield {"dispel": "infection", "to": "target"}

    def character_class(self) -> CharacterClass:
        dice = {
            key: self.dice(key, self.by_key[key]) for key in (*ABILITIES, *_CLASS_DICE, "omensDie", "silver")
        }
        numbers = sparse(
            abilities=sparse(**{ability: dice[ability] for ability in ABILITIES}),
            best_abilities=self.fields.best_of,
            pools=sparse(omens=dice["omensDie"]),
            silver=dice["silver"] and f"({dice['silver']})x10",
            **{ours: dice[theirs] for theirs, ours in _CLASS_DICE.items()},
        )
        return self.built(CharacterClass, numbers | self.rules(_CLASS_RULES, core().classes))

    def companion(self) -> Creature:
        fields = self.fields
        damage, defense = self.dice("damage", fields.damage), fields.defense_dr - _USUAL_DR
        numbers = sparse(
            hp=fields.hp,
            attack=damage,
            attack_dr=fields.attack_dr,
            actions=damage and ["companion-attack"],
            modifiers=defense and [{"to": "dr", "rolls": "defense", "value": defense}],
        )
        return self.built(Creature, numbers)

    def dice(self, field: str, formula: str | None) -> str | None:
        return self.report.dice(f"The field {field} of {self.what}", formula)

    def rules(self, switches: dict[str, str], definitions: dict[str, Any]) -> Json:
        """The special rules of the core definitions whose switches are on."""
        chosen = [plain(definitions[id]) for switch, id in switches.items() if self.by_key[switch]]
        return sparse(**{part: [each for one in chosen for each in one.get(part, ())] for part in _SPECIAL})

    def built(self, model: type[_Definition], fields: Json) -> _Definition:
        for key in (*self.beside, *(self.fields.model_extra or ())):
            self.report.keep(f"{quoted(key)} of {self.what}")
        return validated(model, {"name": self.name, **fields}, self.what)


def of_item(item: Item) -> tuple[str, Json]:
    """The type and fields that come nearest. A kind that the format lacks makes plain equipment."""
    price, damage = given(price=item.price), item.damage is not None and as_formula(item.damage)
    match item.type:
        case "weapon":
            return "weapon", price | sparse(
                damage=damage,
                ranged=item.ranged,
                twoHanded=item.two_handed,
                ammo=item.ammo in _AMMO and item.ammo,
                attackDrModifier=item.attack_dr,
                defenseDrModifier=item.defense_dr,
                **_switches(item, _WEAPON_RULES, core().items),
            )
        case "armor":
            return "armor", {"tier": item.tier, **price}
        case "shield":
            return "shield", price
        case "ammo" if item.kind in _AMMO:
            return "ammo", {"kind": item.kind}
        case "scroll" if item.kind in _SCROLLS:
            targets = sparse(targets=item.targets and as_formula(item.targets))
            return "scroll", {"kind": item.kind, **price, **targets, **_of_use(item)}
        case "decoction":
            return "decoction", _of_use(item)
        case _:
            return "equipment", price | sparse(damage=damage) | ({} if item.load else {"load": False})


def _of_use(item: Item) -> Json:
    scroll = item.type == "scroll"
    rolled: dict[str, int | str] = {}
    fields: Json = {}

    def spelled(amount: int | str) -> str:
        return VARIABLE.sub(lambda found: str(rolled.get(found[1], 1))[:20], str(amount))

    def amount(dice: int | str, kind: str) -> Json:
        return {"amount": _formula_or_one(spelled(dice)), "amountKind": kind}

    for step in every_step(item.use):
        found: Json = {}
        match step:
            case RollStep():
                rolled[step.name] = spelled(step.roll)
            case DamageStep():
                found = amount(step.damage, "damage")
            case HealStep():
                found = amount(step.heal, "healing")
            case TestStep(who="target"):
                found = {"resistDr": step.dr}
            case DispelStep(dispel="infection") if not scroll:
                found = {"curesInfection": True}
            case ApplyStep():
                found = _of_duration(step.duration, spelled, scroll)
                if not scroll and step.apply in ("philtre", "berserk"):
                    found["state"] = step.apply
                for kind, effect in _EFFECTS_WITH_AN_AMOUNT.items():
                    if scroll and step.apply == effect and step.amount:
                        found |= amount(step.amount, kind)
            case _:
                pass
        fields = found | fields
    return fields


def _of_duration(duration: str | None, spelled: Callable[[str], str], scroll: bool) -> Json:
    length, unit = lasting(duration or "fight")
    if unit not in ("rounds", "minutes") and (scroll or unit != "hours"):
        return {}
    return sparse(
        duration=_formula_or_one(spelled(length)),
        durationUnit=unit,
        durationAddsPresence=scroll and "+pre" in spelled(length).replace(" ", ""),
    )


def _formula_or_one(dice: str) -> str:
    return as_formula(Report().dice("", dice) or 1)


def of_class(definition: CharacterClass) -> tuple[str, Json]:
    dice = {
        **{ability: definition.abilities.get(ability, "3d6") for ability in ABILITIES},
        **{theirs: getattr(definition, ours) for theirs, ours in _CLASS_DICE.items()},
        "omensDie": definition.pools.get("omens", "d2"),
    }
    return "class", {
        **{field: as_formula(amount) for field, amount in dice.items() if amount is not None},
        "silver": in_tens(definition.silver),
        **sparse(bestOf=definition.best_abilities, **_switches(definition, _CLASS_RULES, core().classes)),
    }


def of_companion(line: Creature, hp: int, attack: tuple[str, ...]) -> tuple[str, Json]:
    defense = sum(
        each.value
        for each in line.modifiers
        if (each.to, each.rolls, each.opt_in) == ("dr", ("defense",), None) and isinstance(each.value, int)
    )
    return "companion", sparse(
        hp=hp,
        damage=attack and as_formula(attack[0]),
        attackDr=attack and line.attack_dr,
        defenseDr=defense and _USUAL_DR + defense,
    )


def _switches(definition: Traits, switches: dict[str, str], definitions: dict[str, Any]) -> dict[str, bool]:
    """For each switch, whether a definition has all the special rules that it stands for."""
    return {
        switch: all(
            each in getattr(definition, part) for part in _SPECIAL for each in getattr(definitions[id], part)
        )
        for switch, id in switches.items()
    }
