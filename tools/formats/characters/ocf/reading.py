"""Reading one OCF character. What is not played is kept, unless it would make an export invalid."""

from collections.abc import Collection, Iterator
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError

from .....domain.character import Pool
from .....domain.dice.notation import ABILITIES
from .....domain.errors import Refused
from .....domain.pack.content import WORN, Item
from .....domain.pack.ruleset import stem, titled
from .....domain.validation import validated
from ..documents import Json, given, sparse
from ..portable import Gear, Held, Portable, core, plain
from ..report import Report, quoted
from . import schema as ocf
from .homebrew import Brew
from .schema import CORE, HOMEBREW

_RETIRED_FIELDS = ("tests.truth", "tests.horn")  # inputs of the pack's 0.1 versions
_MOST_ROUNDS = 1000


def said_by(file: ocf.Character, report: Report) -> Portable:
    """The sheet that a file describes, leaving our own extension aside."""
    return _Reader(file, report).sheet()


def played_type(ref: str, contents: dict[str, ocf.Content]) -> str | None:
    """The core type of the item that an id names, if it has one."""
    if content := contents.get(ref):
        type = content.type.removeprefix(CORE)
        return type if type in (*ocf.STATE_KEYS, "class", "companion") else None
    return ocf.TYPES.get(ref)


def contents_of(file: ocf.Character) -> dict[str, ocf.Content]:
    return {HOMEBREW + content.id: content for content in file.homebrew.content}


def is_played(applied: ocf.Applied) -> bool:
    return ocf.TYPES.get(applied.source) == "boon" and applied.active and applied.state.get("rounds") != 0


def times_owed(follow_up: ocf.FollowUp) -> int:
    spent = follow_up.params.get("spent")
    return min(spent, 100) if type(spent) is int and spent > 0 else 1


class _Reader:
    def __init__(self, file: ocf.Character, report: Report) -> None:
        self.file, self.report = file, report
        self.contents = contents_of(file)
        self.kept: Json = {}  # the parts of the file that are kept other than as they came
        self._unread = {id.removeprefix(CORE): v for id, v in file.values.items() if id.startswith(CORE)}
        self._items: dict[str, str | Item] = {}
        self._keys: set[str] = set()
        self._adapters = {int: TypeAdapter[Any](ocf.Whole), bool: TypeAdapter[Any](bool)}

    def sheet(self) -> Portable:
        file = self.file
        fields = self.values() | self.nature()
        fields["items"] = {self.key(entry.id): self.gear(entry) for entry in file.inventory}
        fields["effects"] |= dict(self.boons())
        fields["follow_ups"] = tuple(self.follow_ups(fields["hp"], fields.get("features", ())))
        fields["links"] = dict(self.links())
        fields["name"] = self.name()
        self.mention_the_rest()
        foreign = {ocf.KEPT: plain(file.model_copy(update={**self.kept, "inventory": []}))}
        return Portable(identity=file.id, foreign=foreign, **fields)

    def value(self, field: str, default: int) -> Any:
        try:
            return self._adapters[type(default)].validate_python(self._unread.pop(field, default))
        except ValidationError:
            wanted = "true or false" if isinstance(default, bool) else "a whole number"
            found = quoted(self.file.values[CORE + field])
            raise Refused("invalid", f"{CORE}{field} must be {wanted}, and is {found}.") from None

    def values(self) -> Json:
        value = self.value
        pools = {id: Pool(current=value(f"{id}.current", 0), max=value(f"{id}.max", 0)) for id in ocf.POOLS}
        spent = {action: int(value(field, False)) for field, action in ocf.DAILY_SWITCHES.items()}
        spent["speak-truth"] = self.report.within("daily.truths", value("daily.truths", 0), 0, 2)
        fields = {
            "abilities": sparse(**{ability: value(f"abilities.{ability}", 0) for ability in ABILITIES}),
            "hp": value("hp.current", 1),
            "max_hp": value("hp.max", 1),
            "pools": {id: pool for id, pool in pools.items() if pool != Pool()},
            "silver": value("silver.current", 0),
            "extra_load": value("load.extra", 0),
            "starving": value("condition.starving", False),
            "infected": value("condition.infected", False),
            "hungry_days": value("condition.hungryDays", 0),
            "bleeding": 60 * self.report.within("The hemorrhage", value("condition.hemorrhage", 0), 0, 2),
            "effects": {
                f"#{id}": Held(effect=id) for id in ocf.CONDITION_EFFECTS if value(f"condition.{id}", False)
            },
            "counters": sparse(teeth=value("teeth.charges", 0)),
            "spent": sparse(**spent),
        }
        for field, held in self._unread.items():
            if field not in _RETIRED_FIELDS:
                self.invalid(f"{ocf.PACK} has no input {quoted(field)}")
            elif held:
                self.report.say(f"The switch {field} is on, and later versions of the pack have dropped it.")
        self.kept["values"] = {
            id: held for id, held in self.file.values.items() if id.removeprefix(CORE) not in self._unread
        }
        return fields

    def invalid(self, cause: str) -> None:
        self.report.say(f"{cause}, so that is left out.")

    def is_unknown(self, ref: str) -> bool:
        return ref.startswith((CORE, HOMEBREW)) and ref not in ocf.TYPES and ref not in self.contents

    def key(self, id: str) -> str:
        if id in self._keys:
            self.report.say(f"The id {quoted(id)} is used twice. Both entries are here.")
            id = f"{id}#{len(self._keys)}"
        self._keys.add(id)
        return id

    def texts(self, id: str) -> dict[str, Json]:
        """A homebrew item's texts by language, with the file's own language first."""
        homebrew, keys = self.file.homebrew, (f"{id}.name", f"{id}.description")
        tables = {
            language: homebrew.i18n.get(language, {})
            for language in (homebrew.default_language, *homebrew.i18n)
        }
        return sparse(
            **{lang: {key: table[key] for key in keys if key in table} for lang, table in tables.items()}
        )

    def name_of(self, ref: str) -> str:
        id = ref.partition(":")[2]
        names = (texts.get(f"{id}.name") for texts in self.texts(id).values() if ref in self.contents)
        name = next((name for name in names if isinstance(name, str) and name.strip()), titled(id))
        return self.report.fitting(f"The name of {quoted(ref)}", name)

    def brew(self, ref: str) -> Brew:
        return Brew(self.contents[ref], self.name_of(ref), self.report)

    def nature(self) -> Json:
        """The first class or companion. Any other feature is only kept."""
        fields: Json = {}
        features: list[ocf.Entry] = []
        for entry in self.file.features:
            type = played_type(entry.item, self.contents)
            if self.is_unknown(entry.item):
                self.invalid(f"Nothing defines the feature {quoted(entry.item)}")
                continue
            if fields or type not in ("class", "companion"):
                self.report.keep(f"the feature {quoted(entry.item)}")
            elif type == "class":
                fields, entry = self.character_class(entry)
            else:
                brewed = self.brew(entry.item).companion() if entry.item in self.contents else None
                line = brewed or core().companions[stem(entry.item)]
                attack = tuple(map(str, line.attack))
                fields = {"kind": "companion", "template": brewed or stem(entry.item), "attack": attack}
            features.append(entry)
        self.kept["features"] = features
        return fields or {"class": "classless"}

    def character_class(self, entry: ocf.Entry) -> tuple[Json, ocf.Entry]:
        self.mention_extras(entry)
        if entry.item in self.contents:
            if entry.choices:
                self.report.keep(f"the picks of {quoted(entry.item)}")
            return {"class": self.brew(entry.item).character_class()}, entry
        id, picks = stem(entry.item), entry.choices.get("feature", [])
        options = core().features_of(id)
        for pick in picks:
            if pick.option not in options:
                self.invalid(f"{titled(id)} has no feature {quoted(pick.option)}")
        for choice in entry.choices.keys() - {"feature"}:
            self.report.keep(f"the choice {quoted(choice)}")
        features = tuple(dict.fromkeys(pick.option for pick in picks if pick.option in options))
        return {"class": id, "features": features}, entry

    def state(
        self, entry: ocf.Entry | ocf.Applied, ref: str, keys: Collection[str]
    ) -> tuple[ocf.State, Json]:
        """The state that is played, and the state that is kept."""
        played = {key: value for key, value in entry.state.items() if key in keys}
        for key in entry.state:
            if key not in keys and ref in ocf.TYPES:
                self.invalid(f"{quoted(ref)} has no state {quoted(key)}")
            elif key not in keys:
                self.report.keep(f"the state {quoted(key)} of {quoted(entry.id)}")
        state = validated(ocf.State, played, f"the state of {quoted(entry.id)}")
        return state, (entry.state if ref not in ocf.TYPES else {}) | plain(state)

    def item(self, ref: str, type: str | None) -> str | Item:
        id = ref.partition(":")[2]
        if type in ocf.STATE_KEYS:
            return self.brew(ref).item() if ref in self.contents else id
        if ref.startswith(CORE) and id in core().items and core().items[id].type != "service":
            self.report.say(f"{ocf.PACK} has no {quoted(id)} in this format. It is taken to be ours.")
            return id
        self.report.say(
            f"The rules of {quoted(ref)} are not known here, so it is carried as plain equipment."
        )
        return Item(name=self.name_of(ref), type="equipment")

    def gear(self, entry: ocf.Entry) -> Gear:
        ref, type = entry.item, played_type(entry.item, self.contents)
        if ref not in self._items:
            self._items[ref] = self.item(ref, type)
        named = self._items[ref]
        item = core().items[named] if isinstance(named, str) else named
        if self.is_unknown(ref):
            type = item.type
        state, kept_state = self.state(entry, ref, ocf.STATE_KEYS.get(type or "", ()))
        if entry.equipped and type and type not in WORN:
            self.invalid(f"{quoted(item.name)} cannot be equipped")
        self.mention_extras(entry)
        if entry.choices:
            self.report.keep(f"the choices of {quoted(entry.id)}")
        no_uses = None if item.uses is None else int(item.uses) if named == ocf.LARD else 0
        return Gear(
            item=named,
            quantity=entry.quantity,
            equipped=entry.equipped and type in WORN,
            broken=state.broken,
            tiers_lost=state.damage,
            summoned=state.summoned,
            uses=state.uses or no_uses,
            minutes=state.hours * 60 or (None if item.hours is None else 0),
            foreign={} if self.is_unknown(ref) else {ocf.KEPT: self.kept_entry(entry, kept_state)},
        )

    def kept_entry(self, entry: ocf.Entry, state: Json) -> Json:
        pack, _, id = entry.item.partition(":")
        content = self.contents.get(entry.item)
        pin = next((pin for pin in self.file.packs if pin.id == pack != ocf.PACK), None)
        return sparse(
            entry=plain(entry.model_copy(update={"state": state}) if entry.state else entry),
            pin=pin and plain(pin),
            content=content
            and {"id": id, "type": content.type, "fields": content.fields, **(content.model_extra or {})},
            texts=content and self.texts(id),
        )

    def mention_extras(self, entry: ocf.Entry) -> None:
        for key in sparse(templates=entry.templates, fields=entry.fields, grants=entry.grants):
            self.report.keep(f"the {key} of {quoted(entry.id)}")

    def boons(self) -> Iterator[tuple[str, Held]]:
        self.kept["applied"] = kept = list[ocf.Applied]()
        for applied in self.file.applied:
            ref, id = applied.source, stem(applied.source)
            if self.is_unknown(ref):
                self.invalid(f"Nothing defines the effect {quoted(ref)}")
                continue
            if ocf.TYPES.get(ref) != "boon":
                self.report.keep(f"the {'aura' if applied.aura else 'effect'} {quoted(applied.aura or ref)}")
                kept.append(applied)
                continue
            state, kept_state = self.state(applied, ref, [ocf.BOON_STATE[id]] if id in ocf.BOON_STATE else ())
            kept.append(
                applied := applied.model_copy(update={"state": kept_state}) if applied.state else applied
            )
            if not is_played(applied):
                self.report.keep(f"the inactive boon {quoted(id)}")
                continue
            rounds = self.report.within(f"The number of rounds of {id}", state.rounds, 1, _MOST_ROUNDS)
            timed = given(
                amount=state.bonus if id == "grace" else None,
                duration=f"{rounds} rounds" if id == "unseen" else None,
            )
            yield self.key(applied.id), Held(effect=id, applier=applied.applied_by or None, **timed)

    def follow_ups(self, hp: int, features: Collection[str]) -> Iterator[str]:
        holds = {
            "broken": hp == 0,
            "dodging-death": hp < 0 and "dodging-death" in features,
            "escaping-fate": True,
        }
        for follow_up in self.file.follow_ups:
            id = follow_up.follow_up.removeprefix(CORE) if follow_up.follow_up.startswith(CORE) else ""
            if id not in holds:
                self.report.keep(f"the follow-up {quoted(follow_up.follow_up)}")
            elif not holds[id]:
                self.invalid(f"The follow-up {id} has lapsed")
            elif id == "escaping-fate":
                yield from [ocf.FOLLOW_UPS[id]] * times_owed(follow_up)
            else:
                holds[id] = False
                yield ocf.FOLLOW_UPS[id]

    def links(self) -> Iterator[tuple[str, str]]:
        self.kept["links"] = {slot: id for slot, id in self.file.links.items() if not slot.startswith(CORE)}
        for slot, identity in self.file.links.items():
            if not slot.startswith(CORE):
                self.report.keep(f"the link {quoted(slot)}")
            elif ours := ocf.SLOTS.get(slot.removeprefix(CORE)):
                yield ours, identity
            else:
                self.invalid(f"There is no link {quoted(slot)}")

    def name(self) -> str | None:
        """The format has no place for one, so apps put it into their extensions."""
        self.kept["extensions"] = {
            key: held for key, held in self.file.extensions.items() if key != ocf.NAMESPACE
        }
        for held in self.kept["extensions"].values():
            name = cast(Json, held).get("name") if isinstance(held, dict) else None
            if isinstance(name, str) and name.strip():
                return self.report.fitting("The name", name)
        return None

    def mention_the_rest(self) -> None:
        file = self.file
        kept = {
            "the pack": [pin.id for pin in file.packs if pin.id != ocf.PACK],
            "the value": [id for id in file.values if not id.startswith(CORE)],
            "the choice": file.choices,
            "the homebrew rules under": file.homebrew.rules,
            "the extension": self.kept["extensions"],
        }
        for noun, ids in kept.items():
            for id in ids:
                self.report.keep(f"{noun} {quoted(id)}")
        if file.creating:
            self.report.say("Its creation is unfinished in the file. It is entered as it stands.")
