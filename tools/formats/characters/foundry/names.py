"""What Foundry's compendia call things, where that is not the core pack's name, and what they weigh."""

from functools import cache

from .....domain.names import folded
from ..portable import core

CLASSLESS = "Adventurer"
LAMP, OIL, WATERSKIN = "equipment.lantern", "equipment.lantern-oil", "equipment.waterskin"
COUNTED_BY_USES = ("equipment.medicine-chest", "equipment.lard")  # their quantity is their uses

# The first name of each is the one that is written.
_ITEMS = {
    "weapons.old-sigurds-sling": ("Old Sigûrd’s sling",),
    "weapons.blade-of-your-ancestors": ("The Blade of your Ancestors",),
    "weapons.snake-skin-dagger": ("The Snake-Skin Dagger",),
    "weapons.shepherds-crook": ("Sacred shepherd’s crook",),
    "weapons.meat-cleaver": ("Meat Cleaver",),
    "weapons.improvised": ("Improvised Weapon",),
    "armor.light": ("Light Armor",),
    "armor.medium": ("Medium Armor",),
    "armor.heavy": ("Heavy Armor",),
    "ammo.arrows": ("Arrow",),
    "ammo.bolts": ("Bolt",),
    "scrolls.sacred.false-dawn-nights-chariot": ("False Dawn / Night's Chariot",),
    "decoctions.red-poison": ("Red Poison", "Poison (Red)"),
    "decoctions.black-poison": ("Black Poison", "Poison (Black)"),
    "decoctions.elixir-vitalis": ("Elixir Vitalis", "Life Elixir"),
    "equipment.small-wagon": ("Small Wagon",),
    LAMP: ("Oil lamp",),
    "equipment.medicine-chest": ("Medicine box",),
    "equipment.silver-crucifix": ("Crucifix, silver",),
    "equipment.wooden-crucifix": ("Crucifix, wooden",),
}
CAPACITIES = {
    "equipment.backpack": 7,
    "equipment.sack": 10,
    "equipment.small-wagon": 15,
    "equipment.donkey": 15,
}
WEIGHTS = {  # of one, by id or by type
    "ammo": 0.05,
    "decoction": 0.25,
    "weapons.eurekia": 0,
    "weapons.snake-skin-dagger": 0,
    WATERSKIN: 0.25,
    OIL: 0.1,
    "equipment.torch": 0.15,
    "equipment.medicine-chest": 0.15,
    "equipment.lard": 0.2,
}

# The item that is written for a feature. A feature that brings a weapon is known by that weapon.
FEATURE_ITEMS = {
    "master-of-fate": ("Master of Fate", "feat"),
    "book-of-boiling-blood": ("A Book of Boiling Blood", "misc"),
    "speaker-of-truths": ("Speaker of Truths", "feat"),
    "initiate-of-the-invisible-college": ("Initiate of the Invisible College", "feat"),
    "bard-of-the-undying": ("Bard of the Undying", "feat"),
    "crumpled-monster-mask": ("Crumpled Monster Mask", "misc"),
    "wizard-teeth": ("Wizard Teeth", "misc"),
    "cowards-jab": ("Coward's Jab", "feat"),
    "filthy-fingersmith": ("Filthy Fingersmith", "feat"),
    "abominable-gob-lobber": ("Abominable Gob Lobber", "feat"),
    "escaping-fate": ("Escaping Fate", "feat"),
    "excretal-stealth": ("Excretal Stealth", "feat"),
    "dodging-death": ("Dodging Death", "feat"),
    "stolen-mitre": ("Stolen Mitre", "misc"),
    "list-of-sins": ("List of Sins", "misc"),
    "blasphemous-nechrubel-bible": ("The Blasphemous Nechrubel Bible", "misc"),
    "stones-of-thel-emas": ("Stones taken from Thel-Emas’ Lost Temple", "misc"),
    "crucifix": ("(MʁOИҼ ՂEƧꓵƧ) CRUCIFIX", "misc"),
    "horn-of-the-schleswig-lords": ("Horn of the Schleswig Lords!", "misc"),
}
_OTHER_FEATURE_ITEMS = {"harp-of-the-undying": "bard-of-the-undying"}

# What every member of a class has, and the class itself plays here.
IMPLIED = {
    "fanged-deserter": {"Clumsy": "feat", "Illiterate": "feat", "Bite Attack": "weapon"},
    "gutterborn-scum": {"Stealthy": "feat"},
    "heretical-priest": {"Armored Caster": "feat"},
    "occult-herbmaster": {"Create Decoctions": "feat", "Portable Laboratory": "misc"},
    "wretched-royalty": {"Painfully Average": "feat"},
}
FOLLOWERS = {
    "ancient-gore-hound": "Ancient Gore-Hound",
    "hawk": "Hawk as weapon",
    "poltroon": "Poltroon the Court Jester",
    "barbarister": "Barbarister the Incredible Horse",
    "hamfund": "Hamfund the Squire",
    "dog": "Small but vicious dog",
    "monkey": "Monkey",
}
NATURAL_WEAPONS = {
    "ancient-gore-hound": "Gore-hound Bite",
    "hawk": "Hawk Talons",
    "dog": "Small Dog Bite",
    "monkey": "Monkey Punch",
    None: "Natural attack",
}
CLASS_DICE = {
    "starting_hit_points": "hit_die",
    "weapon_table_die": "weapon",
    "armor_table_die": "armor",
}


def item_name(id: str) -> str | None:
    return _ITEMS[id][0] if id in _ITEMS else None


@cache
def _items_by_name() -> dict[str, str]:
    ours = {folded(item.name or id): id for id, item in core().items.items() if item.type != "service"}
    return ours | {folded(name): id for id, names in _ITEMS.items() for name in names}


def item_called(name: str) -> str | None:
    return _items_by_name().get(folded(name))


def class_called(name: str) -> str | None:
    return (
        "classless" if folded(name) == folded(CLASSLESS) else next(iter(core().lookup("classes", name)), None)
    )


def feature_called(name: str, class_id: str | None) -> str | None:
    """The feature of a class that an item stands for."""
    typed, item = folded(name), item_called(name)
    for id in core().features_of(class_id):
        feature = core().features[id]
        names = (
            FEATURE_ITEMS.get(id, ("",))[0],
            feature.name or "",
            FOLLOWERS.get(feature.companion or "", ""),
        )
        if id == "crucifix":  # its name has been spelt in several ways
            if name.strip().lower().endswith(") crucifix"):
                return id
        elif (
            item in feature.items
            or typed in map(folded, filter(None, names))
            or _OTHER_FEATURE_ITEMS.get(typed) == id
        ):
            return id
    return None


def is_implied(name: str, class_id: str | None) -> bool:
    return folded(name) in map(folded, IMPLIED.get(class_id or "", ()))


def is_natural_weapon(name: str) -> bool:
    return folded(name) in map(folded, NATURAL_WEAPONS.values())


def follower_called(name: str) -> str | None:
    """The core pack's stat line for a follower, whose name may begin with its owner's."""
    own = folded(name.replace("’", "'").rpartition("'s ")[2])
    return next((id for id, known in FOLLOWERS.items() if own in (folded(known), id)), None)
