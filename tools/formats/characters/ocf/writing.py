"""Writing Open Character Format: what was kept of the file that a sheet came from, brought up to date."""

from collections.abc import Container, Iterator, Sequence
from itertools import count
from typing import Any, cast

from .....domain.dice.notation import ABILITIES
from .....domain.names import slug
from .....domain.pack import Ruleset
from .....domain.pack.content import WORN, CharacterClass, Item
from .....domain.pack.ruleset import stem
from .....domain.pack.values import lasting
from .....domain.validation import validated
from .. import extension
from ..documents import Json, sparse
from ..portable import Gear, Held, Portable, core, kept, plain, whole_hours
from ..report import Report
from . import homebrew
from . import schema as ocf
from .reading import contents_of, is_played, played_type, said_by, times_owed
from .schema import CORE, HOMEBREW

_PIN = {"id": ocf.PACK, "version": ocf.PACK_VERSION}
_ALWAYS_WRITTEN = ("abilities.", "hp.", "silver.")
_FOLDERS = {"class": "classes", "armor": "armor", "ammo": "ammo", "equipment": "equipment"}
_ONE_OMEN_SPENT = {
    "params": {"spent": 1},
    "cause": {
        "field": f"{CORE}omens.current",
        **dict.fromkeys(("by", "requested", "taken"), -1),
        "reason": "requested",
        "clamped": False,
        "tags": list[str](),
    },
}


def document(sheets: Sequence[Portable], rules: Ruleset) -> Json:
    """A character file, or an export of several. `packs` comes last, so that a cut-off YAML file shows."""
    characters = [_Writer(sheet, rules).character() for sheet in sheets]
    envelopes = [
        each for sheet in sheets if (each := kept(sheet.foreign, ocf.KEPT_OF_AN_EXPORT, ocf.Envelope))
    ]
    if len(characters) == 1 and not envelopes:
        return characters[0]
    described = {_pinned(cast(Json, pack)): pack for envelope in envelopes for pack in envelope.packs}
    pins = {_pinned(pin): pin for character in characters for pin in character["packs"]}
    return {
        "specVersion": ocf.SPEC_VERSION,
        "characters": characters,
        **sparse(extensions={key: held for each in envelopes for key, held in each.extensions.items()}),
        "packs": list((pins | described).values()),
    }


def _pinned(pack: Json) -> str:
    """The id and version of a listed pack, or of an embedded release, whose manifest may be a part of it."""
    parts = cast(Json, release) if isinstance(release := pack.get("release"), dict) else {}
    for each in (pack, parts, *parts.values()):
        if isinstance(each, dict) and "version" in each:
            return f"{cast(Json, each).get('id')} {each['version']}"
    return str(pack)


def _free(wanted: str | None, base: str, taken: Container[str]) -> str:
    numbered = (f"{base[:100].replace('.', '-').rstrip('-')}-{n}" for n in count(1))
    return wanted if wanted and wanted not in taken else next(id for id in numbered if id not in taken)


def _updated(old: Json, new: Json, defaults: Json) -> Json:
    """`old` with new values. One at its default is written only where it was written before."""
    return old | {key: value for key, value in new.items() if key in old or value != defaults.get(key, 0)}


class _Writer:
    def __init__(self, sheet: Portable, rules: Ruleset) -> None:
        self.sheet, self.rules = sheet, rules
        came_as = kept(sheet.foreign, ocf.KEPT, ocf.Character)
        blank = {"specVersion": ocf.SPEC_VERSION, "id": sheet.identity, "packs": [_PIN]}
        self.imported, self.old = came_as is not None, came_as or ocf.Character.model_validate(blank)
        self.pins = {pin.id: plain(pin) for pin in self.old.packs} | {ocf.PACK: _PIN}
        self.contents = contents_of(self.old)
        self.texts = {language: dict(table) for language, table in self.old.homebrew.i18n.items()}
        self.language = self.old.homebrew.default_language or "en"
        self.keys: dict[str, dict[str, str]] = {"items": {}, "effects": {}}
        self.carried = {key: kept(gear.foreign, ocf.KEPT, ocf.KeptEntry) for key, gear in sheet.items.items()}
        self.ids: set[str] = set()
        self.promised = {each.id for each in (*self.old.features, *self.old.applied)}
        self.promised |= {each.entry.id for each in self.carried.values() if each}

    def character(self) -> Json:
        old, sheet = plain(self.old), self.sheet
        links = {CORE + slot: sheet.links[ours] for slot, ours in ocf.SLOTS.items() if ours in sheet.links}
        parts = sparse(
            creating=self.old.creating,
            values=self.values(),
            features=list(self.features()),
            inventory=[self.entry(key, gear) for key, gear in sheet.items.items()],
            applied=list(self.applied()),
            followUps=list(self.follow_ups()),
            choices=old.get("choices"),
            links=self.old.links | links,
            homebrew=old.get("homebrew", {}) | self.homebrew(),
        )
        head, packs = {"specVersion": ocf.SPEC_VERSION, "id": sheet.identity}, list(self.pins.values())
        file = {**head, **parts, "extensions": self.old.extensions, "packs": packs}
        said = said_by(validated(ocf.Character, file, f"the export of {sheet.name}"), Report())
        ours = extension.written(sheet, self.keys, said)
        return file | {"extensions": {**self.old.extensions, ocf.NAMESPACE: ours}}

    def values(self) -> Json:
        sheet = self.sheet
        values: Json = {
            **{f"abilities.{ability}": sheet.abilities.get(ability, 0) for ability in ABILITIES},
            "hp.max": sheet.max_hp,
            "hp.current": sheet.hp,
            **{
                f"{id}.{part}": getattr(sheet.pool(id), part)
                for id in ocf.POOLS
                for part in ("max", "current")
            },
            "silver.current": sheet.silver,
            "load.extra": sheet.extra_load,
            "condition.starving": sheet.starving,
            "condition.infected": sheet.infected,
            **{f"condition.{id}": self.under(id) for id in ocf.CONDITION_EFFECTS},
            "condition.hungryDays": sheet.hungry_days,
            "condition.hemorrhage": whole_hours(sheet.bleeding),
            "teeth.charges": min(4, sheet.counters.get("teeth", 0)),
            **{field: action in sheet.spent for field, action in ocf.DAILY_SWITCHES.items()},
            "daily.truths": min(2, sheet.spent.get("speak-truth", 0)),
        }
        always = {CORE + id: value for id, value in values.items() if id.startswith(_ALWAYS_WRITTEN)}
        return _updated(
            self.old.values if self.imported else always,
            {CORE + id: value for id, value in values.items()},
            {f"{CORE}hp.max": 1, f"{CORE}hp.current": 1},
        )

    def under(self, effect: str) -> bool:
        key = next((key for key, held in self.sheet.effects.items() if held.effect == effect), None)
        if key:
            self.keys["effects"][key] = f"#{effect}"
        return key is not None

    def instance(self, ref: str, wanted: str | None = None) -> str:
        """An id for an entry: the one that it came with, if it can still have that."""
        base = ref.removeprefix(CORE).replace(":", "-")
        id = wanted if wanted and wanted not in self.ids else _free(None, base, self.promised)
        self.ids.add(id)
        self.promised.add(id)
        return id

    def define(self, content: ocf.Content, texts: dict[str, Json]) -> str:
        """Add an item to the homebrew, under another id if its own means something else there."""
        for id in (content.id if n == 1 else f"{content.id[:120].rstrip('.-')}-{n}" for n in count(1)):
            renamed = content.model_copy(update={"id": id})
            lines = {
                (language, id + key.removeprefix(content.id)): text
                for language, table in texts.items()
                for key, text in table.items()
            }
            if self.contents.get(HOMEBREW + id, renamed) == renamed and all(
                self.texts.get(language, {}).get(key, text) == text for (language, key), text in lines.items()
            ):
                self.contents[HOMEBREW + id] = renamed
                for (language, key), text in lines.items():
                    self.texts.setdefault(language, {})[key] = text
                return HOMEBREW + id
        raise AssertionError("the count has no end")

    def invent(self, name: str | None, described: tuple[str, Json]) -> str:
        type, fields = described
        id = f"{_FOLDERS.get(type, f'{type}s')}.{slug(name or '', type)}"
        content = ocf.Content(id=id, type=type, fields=fields)
        return self.define(content, {self.language: {f"{id}.name": name}} if name else {})

    def homebrew(self) -> Json:
        return sparse(
            defaultLanguage=self.texts and self.language,
            content=[plain(content) for content in self.contents.values()],
            i18n=self.texts,
        )

    def features(self) -> Iterator[Json]:
        natures = ("class", "companion")
        was = next((e for e in self.old.features if played_type(e.item, self.contents) in natures), None)
        if was is None and not (self.imported and self.sheet.class_ == "classless"):
            yield self.nature(None)
        for entry in self.old.features:
            yield (
                self.nature(entry)
                if entry is was
                else plain(entry) | {"id": self.instance(entry.item, entry.id)}
            )

    def nature(self, was: ocf.Entry | None) -> Json:
        """The entry of the class or the companion."""
        sheet = self.sheet
        named = sheet.class_ if sheet.kind == "character" else sheet.template
        ref = f"{CORE}{'classes' if sheet.kind == 'character' else 'companions'}.{named}"
        if ref not in ocf.TYPES:
            ref = (
                was.item
                if was and was.item in self.contents and self.is_as_it_came()
                else self.invent_nature()
            )
        entry: Json = plain(was) if was and was.item == ref else {"id": None, "item": ref}
        entry["id"] = self.instance(ref, entry["id"])
        if ocf.TYPES.get(ref) == "class":
            choices = entry.pop("choices", {})
            picked = {pick["option"]: pick for pick in choices.pop("feature", ())}
            options = core().features_of(stem(ref))
            picks = [picked.get(id, {"option": id}) for id in sheet.features if id in options]
            entry |= sparse(choices=sparse(feature=picks) | choices)
        return entry

    def is_as_it_came(self) -> bool:
        """Whether its homebrew class or stat line still holds. Only a class can be changed, to a pack's."""
        if not isinstance(self.sheet.class_, str):
            return True
        came_as = said_by(self.old, Report()).class_
        return isinstance(came_as, CharacterClass) and came_as.name == self.sheet.class_in(self.rules).name

    def invent_nature(self) -> str:
        sheet = self.sheet
        if sheet.kind == "character":
            definition = sheet.class_in(self.rules)
            return self.invent(definition.name, homebrew.of_class(definition))
        line = sheet.stat_line_in(self.rules)
        return self.invent(line.name or sheet.name, homebrew.of_companion(line, sheet.max_hp, sheet.attack))

    def item_id(self, gear: Gear, item: Item, came_as: ocf.KeptEntry | None) -> str:
        if came_as is None:
            ref = f"{CORE}{gear.item}" if isinstance(gear.item, str) else ""
            return ref if ref in ocf.TYPES else self.invent(item.name, homebrew.of_item(item))
        if came_as.pin:
            self.pins.setdefault(came_as.pin.id, plain(came_as.pin))
        return self.define(came_as.content, came_as.texts) if came_as.content else came_as.entry.item

    def entry(self, key: str, gear: Gear) -> Json:
        item, came_as = gear.item_in(self.rules), self.carried[key]
        ref = self.item_id(gear, item, came_as)
        entry: Json = plain(came_as.entry) if came_as else {"id": None}
        self.keys["items"][key] = id = self.instance(ref, entry["id"])
        type = played_type(ref, self.contents)
        state: Json = {
            "broken": gear.broken,
            "damage": gear.tiers_lost,
            "summoned": gear.summoned,
            "uses": 0 if gear.item == ocf.LARD and gear.uses == item.uses else gear.uses or 0,
            "hours": whole_hours(gear.minutes),
        }
        state = _updated(
            entry.pop("state", {}), {k: state[k] for k in ocf.STATE_KEYS.get(type or "", ())}, {}
        )
        if type and type not in WORN:
            entry.pop("equipped", None)
        worn = {"equipped": gear.equipped} if type in WORN else {}
        numbers = {"id": id, "item": ref, **worn, "quantity": gear.quantity}
        return _updated(entry, numbers, {"quantity": 1}) | sparse(state=state)

    def applied(self) -> Iterator[Json]:
        unclaimed = [each for each in self.old.applied if is_played(each)]
        for key, held in self.sheet.effects.items():
            if isinstance(held.effect, str) and (ref := f"{CORE}boons.{held.effect}") in ocf.TYPES:
                entry = self.boon(ref, held, unclaimed)
                self.keys["effects"][key] = entry["id"]
                yield entry
        for each in self.old.applied:
            if not is_played(each):
                yield plain(each) | {"id": self.instance(each.source, each.id)}

    def boon(self, ref: str, held: Held, unclaimed: list[ocf.Applied]) -> Json:
        length, unit = lasting(held.duration or "fight")
        numbers = {"bonus": held.amount or 0, "rounds": int(length) if unit == "rounds" else 1}
        state = {key: numbers[key] for id, key in ocf.BOON_STATE.items() if id == held.effect}
        same = (each for each in unclaimed if each.source == ref)
        was = next((each for each in same if each.state.get("bonus", 1) == state.get("bonus", 1)), None)
        if was:
            unclaimed.remove(was)
        entry: Json = plain(was) if was else {"id": None, "source": ref}
        state = _updated(entry.pop("state", {}), state, {"bonus": 1, "rounds": 1})
        return entry | sparse(id=self.instance(ref, entry["id"]), state=state, appliedBy=held.applier)

    def follow_ups(self) -> Iterator[Json]:
        owed = {CORE + id: self.sheet.follow_ups.count(action) for id, action in ocf.FOLLOW_UPS.items()}
        if not self.sheet.pool("omens").max:
            owed[f"{CORE}escaping-fate"] = 0
        entries: list[Any] = []
        for each in self.old.follow_ups:
            if each.follow_up not in owed:
                entries.append(plain(each))
            elif owed[each.follow_up] >= times_owed(each):
                owed[each.follow_up] -= times_owed(each)
                entries.append(plain(each))
        for id, times in owed.items():
            entries += [
                {"id": None, "followUp": id, **(_ONE_OMEN_SPENT if id.endswith("fate") else {})}
            ] * times
        taken: set[str] = set()
        for entry in entries:
            taken.add(id := _free(entry["id"], slug(entry["followUp"].removeprefix(CORE), "owed"), taken))
            yield entry | {"id": id}
