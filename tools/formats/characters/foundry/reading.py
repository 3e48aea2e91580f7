"""Reading a Foundry VTT actor. All of it is kept, so that an export changes only what changed in play."""

import re
from collections.abc import Callable
from typing import Any, cast

from .....domain.character import POWERS, Pool
from .....domain.dice.notation import ABILITIES
from .....domain.errors import Refused
from .....domain.model import inside
from .....domain.names import folded
from .....domain.pack.content import CharacterClass, Creature
from .....domain.validation import validated
from .. import extension
from ..documents import Json, not_a_character_file, sparse
from ..portable import Arrival, Portable, core
from ..report import Report, quoted
from . import names
from .html_text import as_text
from .items import Outfit, Owned, core_item, whole
from .schema import ACTOR_TYPES, KEPT, LATEST_MAJOR, SCOPE, SYSTEM, Actor, Gauge, Thing

_DIE = re.compile(r"(?<![a-z0-9])[0-9]{0,3}d[0-9]{1,3}(?: ?[-+] ?[0-9]{1,3}(?![0-9]*d[0-9]))?", re.IGNORECASE)
_LONGEST_NOTES, _LONGEST_TRAITS = 20_000, 2000


def arrival(document: Json) -> Arrival:
    _require_this_game(document)
    actor, report = validated(Actor, document, "the actor"), Report()
    if not actor.name.strip():
        raise Refused("invalid", "The actor has no name.")
    return Arrival(
        extension.applied(said_by(actor, document, report), actor.flags.get(SCOPE), report), report
    )


def _inside(document: Any, *path: str) -> Json:
    return cast(Json, found) if isinstance(found := inside(document, path), dict) else {}


def _require_this_game(document: Json) -> None:
    for path in (("_stats", "exportSource"), ("flags", "exportSource"), ("_stats",)):
        stamp = _inside(document, *path)
        system, version = stamp.get("systemId") or stamp.get("system"), stamp.get("systemVersion")
        if system and system != SYSTEM:
            raise Refused("invalid", f"The actor is of another game: {quoted(system)}, and not {SYSTEM}.")
        if (major := re.match("[0-9]{1,9}", str(version))) and int(major[0]) > LATEST_MAJOR:
            message = f"The actor is from {SYSTEM} {quoted(version)}, which is newer than {LATEST_MAJOR}.x."
            raise Refused("invalid", message, "Upgrade scvmledger.")
    type, data = document.get("type"), _inside(document, "system") or _inside(document, "data")
    if not isinstance(type, str) or not data:
        raise not_a_character_file()
    if folded(type) not in ACTOR_TYPES:
        message = f"{quoted(document.get('name'))} is not a character: its type is {quoted(type)}."
        raise Refused("invalid", message, "A MÖRK BORG character, follower or creature can be imported.")
    abilities = _inside(data, "abilities")
    if "hp" not in data or (not abilities.keys() >= {*ABILITIES} and abilities.keys() - {*ABILITIES}):
        raise Refused("invalid", "The actor is of another game: it lacks MÖRK BORG's HP or abilities.")


def dice_in(text: str) -> list[str]:
    return _DIE.findall(text)


def notes_of(description: str, report: Report) -> str:
    return report.fitting("The description", as_text(description), _LONGEST_NOTES)


def said_by(actor: Actor, document: Json, report: Report) -> Portable:
    """The sheet that an actor describes, leaving our own flags aside."""
    return _Reader(actor, document, report).sheet()


class _Reader:
    def __init__(self, actor: Actor, document: Json, report: Report) -> None:
        self.actor, self.data, self.document, self.report = actor, actor.system, document, report
        self.owned: list[Owned] = []  # until they turn out to be something other than gear
        keys: set[str] = set()
        for n, (thing, raw) in enumerate(zip(actor.items, document.get("items") or (), strict=True)):
            keys.add(key := thing.id if thing.id.isalnum() and thing.id not in keys else f"item-{n}")
            self.owned.append((key, thing, raw))
        self.others: list[Json] = []

    def sheet(self) -> Portable:
        data, report, kind = self.data, self.report, ACTOR_TYPES[self.actor.type]
        nature = self.of_a_character() if kind == "character" else self.of_a_creature(kind)
        for thing in self.set_aside(lambda thing: thing.type in ("class", "feat")):
            report.keep(f"the {thing.type} {quoted(thing.name)}")
        self.mention_the_rest()
        flags = {scope: held for scope, held in self.actor.flags.items() if scope != SCOPE}
        hp = whole(report, "HP", data.hp.value, 1)
        scores = {name: gauge.value for name, gauge in data.abilities.items() if name in ABILITIES}
        fields = {
            "name": report.fitting("The name", self.actor.name),
            "kind": kind,
            "abilities": sparse(
                **{name: whole(report, name.capitalize(), score) for name, score in scores.items()}
            ),
            "hp": hp,
            "max_hp": whole(report, "Maximum HP", data.hp.max, max(1, hp)),
            "silver": whole(report, "Silver", data.silver),
            "notes": notes_of(data.description, report),
            "items": Outfit(self.owned, report).gear(),
            "foreign": {KEPT: {**self.document, "flags": flags, "items": self.others}},
        }
        return Portable.model_validate(fields | nature)

    def set_aside(self, matches: Callable[[Thing], object]) -> list[Thing]:
        """Take out the items that are not gear. They stay with the actor."""
        found = {key: (thing, raw) for key, thing, raw in self.owned if matches(thing)}
        self.owned = [each for each in self.owned if each[0] not in found]
        self.others += [raw for _, raw in found.values()]
        return [thing for thing, _ in found.values()]

    def of_a_character(self) -> Json:
        data = self.data
        *earlier, last = self.set_aside(lambda thing: thing.type == "class") or [None]
        for thing in filter(None, earlier):
            self.report.keep(f"the earlier class {quoted(thing.name)}")
        class_id = names.class_called(last.name) if last else "classless"
        features = [names.feature_called(thing.name, class_id) for _, thing, _ in self.owned]
        self.set_aside(
            lambda thing: (
                names.is_implied(thing.name, class_id)
                or (
                    names.feature_called(thing.name, class_id)
                    and thing.type != "weapon"
                    and not core_item(thing)
                )
            )
        )
        powers = data.power_uses or Gauge(value=data.power_uses_remaining)
        pools = {"omens": self.pool("omens", data.omens), POWERS: self.pool(POWERS, powers)}
        return {
            **(self.character_class(last, class_id) if last else {"class": class_id}),
            "features": tuple(dict.fromkeys(filter(None, features))),
            "pools": {id: pool for id, pool in pools.items() if pool != Pool()},
        }

    def pool(self, id: str, gauge: Gauge) -> Pool:
        """Foundry's sheet edits only what is left, so the total is at least that."""
        left = whole(self.report, f"What is left of {id}", gauge.value)
        return Pool(current=left, max=max(left, whole(self.report, f"The total of {id}", gauge.max), 0))

    def character_class(self, thing: Thing, id: str | None) -> Json:
        """A class that the core pack lacks goes by its name, in case another of the campaign's has it."""
        what = f"the class {quoted(thing.name)}"

        def dice(field: str) -> str | None:
            return self.report.dice(f"A die of {what}", getattr(thing.system, field))

        if id:
            if dice("omen_die") not in (None, core().classes[id].pools.get("omens", "d2")):
                self.report.keep(f"the changed omen die of {what}")
            return {"class": id}
        fields = sparse(
            name=self.report.fitting(f"The name of {what}", thing.name) or "Nameless",
            abilities=sparse(**{ability: dice(f"starting_{ability}") for ability in ABILITIES}),
            pools=sparse(omens=dice("omen_die")),
            silver=dice("starting_silver"),
            **{ours: dice(theirs) for theirs, ours in names.CLASS_DICE.items()},
        )
        return {"class": fields["name"], "spare_class": validated(CharacterClass, fields, what)}

    def of_a_creature(self, kind: str) -> Json:
        data, report = self.data, self.report
        id = names.follower_called(self.actor.name) if kind == "companion" else None
        natural = self.set_aside(lambda thing: thing.type == "weapon" and names.is_natural_weapon(thing.name))
        attack = [report.dice("Its attack", thing.system.damage_die) for thing in natural]
        attack = [*filter(None, (*attack, self.die("attack", data.attack.name)))]
        armor = self.die("armor", data.armor.name)
        texts = {
            "Also called": data.alternate_name,
            "Attack": _DIE.sub("", data.attack.name).strip() and data.attack.name,
            "Armor": _DIE.sub("", data.armor.name).strip(" -−") and data.armor.name,
            "Special": data.special,
            "Speciality": data.speciality,
            "Trait": data.trait,
            "Values": data.value,
        }
        traits = "\n".join(f"{label}: {as_text(text)}" for label, text in texts.items() if as_text(text))
        if id:
            line = core().companions.get(id) or core().creatures[id]
            attack = attack or [*map(str, line.attack)]
            report.say(
                "An actor does not say whose follower it is. `create-companion` links it to its owner."
            )
            if traits:
                report.keep("its traits")
        own = sparse(
            notes=report.fitting("The text of its traits", traits, _LONGEST_TRAITS),
            actions=attack and kind == "companion" and ["companion-attack"],
        )
        return {
            "template": id or (Creature.model_validate(own) if own else None),
            "morale": whole(report, "Morale", data.morale) or None,
            "armor": armor,
            "attack": tuple(attack),
        }

    def die(self, what: str, text: str) -> str | None:
        """The dice somewhere in a line of free text."""
        first, *more = dice_in(text) or [None]
        if more:
            self.report.say(f"Its {what} is {quoted(text)}. Only the first of those dice is rolled here.")
        elif what == "attack" and first is None and text.strip():
            self.report.say(f"Its attack is {quoted(text)}, which has no die.")
        return self.report.dice(f"Its {what}", first)

    def mention_the_rest(self) -> None:
        for name in self.data.abilities:
            if name not in ABILITIES:
                self.report.keep(f"the ability {quoted(name)}")
        if self.data.miseries.value:
            self.report.keep("the count of miseries")
        if self.actor.effects:
            self.report.keep("its active effects")
