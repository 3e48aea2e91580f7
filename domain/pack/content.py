"""What a pack can define. Nearly every field has a default, so that a later pack can change just one."""

from typing import Annotated, Literal

from pydantic import Field

from ..dice.notation import Ability
from ..model import Model, Name, Slug
from .steps import Modifier, Steps, Traits
from .values import Amount, Amounts, Count, Dr, Id, Line, Signed, Span, Tags, about

ItemType = Literal["weapon", "armor", "shield", "ammo", "scroll", "decoction", "equipment", "service"]
WORN = ("weapon", "armor", "shield")  # the types that count only while equipped
NEEDED = {"weapon": "damage", "armor": "tier", "ammo": "kind", "scroll": "kind"}  # a field, by item type
Period = Literal["day", "fight"]


class Limit(Model):
    """How often something may be done. A limit by the fight does not apply outside one."""

    uses: Amount = about("How many times. Dice are rolled after the first use.", 1)
    per: Period = about("The uses come back at dawn, or when the fight ends.", "day")
    counts: Literal["uses", "failures"] = about("Whether every use counts, or only a failed test.", "uses")


class Item(Traits):
    """A kind of thing that can be carried. A weapon, armor or shield works only while equipped and whole."""

    like: Id | None = about("An item to take every field from that is not given here.", None)
    type: ItemType = about("What it is. A service is paid for, and not carried.", "equipment")
    kind: Slug | None = about("The kind of ammunition or scroll.", None)
    price: Count | None = about("In silver.", None)
    bundle: Amount = about("How many the price buys.", 1)
    load: bool = about("It counts toward the load.", True)
    damage: Amount | None = about("Its damage dice.", None)
    ranged: bool = about("A weapon that attacks with Presence.", False)
    two_handed: bool = about("A weapon for both hands.", False)
    ammo: Slug | None = about("The kind of ammunition that each attack spends.", None)
    crit: int = about("What a crit multiplies its damage by.", 2, ge=1, le=10)
    attack_dr: Signed = about("Added to the base DR of attacks with it.", 0)
    defense_dr: Signed | None = about("Added to the defense DR. Armor's default goes by its tier.", None)
    agility_dr: Signed | None = about("Added to Agility DRs. Armor's default goes by its tier.", None)
    tier: int = about("Armor's undamaged tier.", 0, ge=0, le=3)
    reduction: Amounts = about("Armor's own dice, from tier 1 up.", ())
    uses: Amount | None = about("The charges that a new one has.", None)
    hours: Amount | None = about("The hours of light in a new lamp, or in its fuel.", None)
    targets: Amount | None = about("How many targets using it reaches. Left out: any number.", None)
    use: Steps = about("What using it does; for a scroll, once the power's test is passed.", ())
    limit: Limit | None = about("How often it may be used.", None)


class Grant(Model):
    """An item that is handed out, or a table to roll on for one."""

    item: Id | None = about("The item's id.", None)
    table: Id | None = about("A table to roll on instead.", None)
    quantity: Amount = about("How many.", 1)


class Table(Model):
    """Something to roll on. Only the number is reported unless it has items or words."""

    name: Name | None = about("The display name, unless the pack's text gives one.", None)
    roll: Amount | None = about("The dice. Left out: one die with a side for each item.", None)
    times: int = about("How many rolls a lookup makes.", 1, ge=1, le=10)
    items: tuple[Id | Grant | None, ...] = about("What each total gives, from 1.", (), max_length=1000)
    words: dict[Span, Line] = about("What each total means, by number or range.", {}, max_length=1000)
    again: dict[Span, Amount] = about("Dice that some totals lead to.", {}, max_length=100)


class CharacterClass(Traits):
    """A class: its creation dice, and traits that all its members have."""

    abilities: dict[Ability, Amount] = about("Creation dice by ability; 3d6 where not given.", {})
    best_abilities: int = about("How many abilities roll 4d6 and drop the lowest.", 0, ge=0, le=4)
    hit_die: Amount = about("Added to Toughness for HP.", "d8")
    pools: dict[Slug, Amount] = about("Its own die for a pool.", {}, max_length=20)
    favors: Slug | None = about("The pool that it leans toward.", None)
    silver: Amount = about("Starting silver.", "2d6x10")
    weapon: Amount = about("The roll on the weapon table; 0 for none.", "d10")
    armor: Amount = about("The roll on the armor table; 0 for none.", "d4")
    scroll_weapon: Amount | None = about("The weapon roll, if the equipment tables gave a scroll.", None)
    scroll_armor: Amount | None = about("The armor roll, if the equipment tables gave a scroll.", None)
    picks: int = about("How many different features it starts with.", 1, ge=0, le=20)
    drawn: bool = about("Random creation can draw it.", True)


class Feature(Traits):
    """An option on a class's feature table. Options are numbered in the order that packs define them."""

    class_id: Annotated[Slug | None, Field(alias="class")] = about("The class whose table it joins.", None)
    items: tuple[Id, ...] = about("Items that come with it.", (), max_length=20)
    companion: Slug | None = about("A companion that comes with it, and that its modifiers need.", None)


class Aura(Model):
    """What a companion does for every non-creature in a fight that it or its owner is in."""

    modifiers: tuple[Modifier, ...] = about("Changes to their rolls.", max_length=30)
    rounds: int = about("It lasts for this many rounds of each fight.", 1000, ge=1, le=1000)


class Creature(Traits):
    """The stat line of a creature or a companion."""

    hp: Amount = about("Its HP.", 1)
    morale: int | None = about("2d6 above this fails. Left out: it never does.", None, ge=0, le=100)
    armor: Amount | None = about("Its armor die.", None)
    attack: Amounts = about("Its damage dice. With several, a die picks among them.", ())
    attack_dr: Dr = about("The base DR of its own attacks, as a companion.", 12)
    hit_dr: Dr = about("The base DR to attack it.", 12)
    dodge_dr: Dr = about("The base DR to defend against it.", 12)
    aura: Aura | None = about("Its help to its side, if it is one of a pack's `companions`.", None)


class PackAction(Model):
    """An action built from steps. A character can take it while something on their sheet grants it."""

    name: Name | None = about("The display name, unless the pack's text gives one.", None)
    summary: Line | None = about("One line of help.", None)
    says: Name | None = about(
        "What the log says after the character's name. A part such as [ at $target] needs a target.", None
    )
    group: Slug = about("Its display group on the sheet.", "tests")
    target: Literal["optional", "required", "self"] = about("What no target named means.", "optional")
    limit: Limit | None = about("How often it may be taken.", None)
    follow_up: bool = about("It is taken only after an `offer`, and runs once for each.", False)
    steps: Steps = about("What it does.", ())


class PoolRules(Model):
    """A kind of luck: its die, what a point buys, and how it comes back."""

    name: Name | None = about("The display name, unless the pack's text gives one.", None)
    die: Amount = about("Rolled for its total, unless the class has its own die.", "d2")
    favored: Amount | None = about("The die of a character who favors this pool.", None)
    unfavored: Amount | None = about("The die of a character who favors another.", None)
    uses: Tags = about(
        "The rules play lower, lower-after, reroll, cancel, succeed, maximum, reduce and prevent. "
        "Any other use is only recorded, with `spend`.",
        (),
    )
    dawn: Literal["always", "when-empty", "never"] = about("When dawn brings it back.", "always")
    refill: Literal["roll", "last-total"] = about("What it comes back to.", "roll")
    group: Slug | None = about("Of the pools in one group, only one comes back each dawn.", None)


class Counter(Model):
    """A number that steps keep on a sheet."""

    name: Name | None = about("The display name, unless the pack's text gives one.", None)
    max: Count = about("Its highest value.", 1000)
    maximum_damage: Slug | None = about("The answer that spends one for maximum damage.", None)


class Creation(Model):
    """What every rolled character starts with."""

    default_class: Slug | None = about("The class of a sheet that names none.", None)
    gear: tuple[Id | Grant, ...] = about("Items for everyone.", (), max_length=30)
    tables: tuple[Id, ...] = about("Tables that everyone rolls on once.", (), max_length=30)
    weapons: Id | None = about("The table that the class's weapon die reads.", None)
    armor: Id | None = about("The table that the class's armor die reads.", None)
    ammo: Amount = about("The shots that come with a weapon that needs them.", "presence+10")


class Settings(Model):
    """Switches between readings of the rules."""

    failed_power_spends_use: bool = about("A failed power costs one of the day's uses.", True)
    two_handed_blocks_powers: bool = about("Any equipped two-handed weapon blocks powers.", False)
    repair_prices: tuple[Count, Count] = about("Silver to mend armor to tier 2, and to tier 3.", (25, 40))
