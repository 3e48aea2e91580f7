"""A ruleset: a campaign's packs merged, named in one language, checked and indexed for play."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from ..errors import Refused
from ..model import Model
from ..names import did_you_mean, folded, listed
from .checks import Checker
from .content import (
    CharacterClass,
    Counter,
    Creation,
    Creature,
    Feature,
    Item,
    PackAction,
    PoolRules,
    Settings,
    Table,
)
from .manifest import SECTIONS, Pack
from .steps import Effect, Traits

ENGLISH = "en"
_Part = TypeVar("_Part", bound=Model)
_MOST_CHOICES = 8
_SINGULAR = {"classes": "class"}


def patched(earlier: _Part, later: _Part) -> _Part:
    """`earlier` with the fields that `later` spells out."""
    return earlier.model_copy(update={field: getattr(later, field) for field in later.model_fields_set})


def stem(id: str) -> str:
    """An id's last part, which is also a short name for it."""
    return id.rpartition(".")[2]


def titled(id: str) -> str:
    return stem(id).replace("-", " ").capitalize()


class Ruleset:
    """Every definition here has its `name` filled in."""

    def __init__(self, packs: Sequence[Pack], language: str = ENGLISH) -> None:
        self.packs = tuple(packs)
        self.language = language
        self.settings, self.creation = Settings(), Creation()
        self.origins: dict[tuple[str, str], str] = {}  # the last pack to touch each definition
        self.outfits: dict[str, Any] = {}  # the rules' memo of each character's traits
        self._languages: dict[str, Ruleset] = {language: self}
        self._text: dict[str, str] = {}
        self._indexes: dict[str, dict[str, list[str]]] = {}
        self.sections = self._merged()
        self.pools: dict[str, PoolRules] = self.sections["pools"]
        self.counters: dict[str, Counter] = self.sections["counters"]
        self.classes: dict[str, CharacterClass] = self.sections["classes"]
        self.features: dict[str, Feature] = self.sections["features"]
        self.items: dict[str, Item] = self.sections["items"]
        self.effects: dict[str, Effect] = self.sections["effects"]
        self.creatures: dict[str, Creature] = self.sections["creatures"]
        self.companions: dict[str, Creature] = self.sections["companions"]
        self.actions: dict[str, PackAction] = self.sections["actions"]
        self.tables: dict[str, Table] = self.sections["tables"]
        self.everyone: dict[str, Traits] = self.sections["everyone"]
        self.pools_by_use: dict[str, list[str]] = {}
        for id, pool in self.pools.items():
            for use in pool.uses:
                self.pools_by_use.setdefault(use, []).append(id)
        self.auras = {id: each.aura for id, each in self.companions.items() if each.aura}
        self.aura_rounds = max((aura.rounds for aura in self.auras.values()), default=0)
        checker = Checker(self)
        checker.check_packs()
        self.tags = checker.tags
        self.reachable = frozenset(checker.reached)  # the companions that steps can change

    def in_language(self, language: str) -> "Ruleset":
        if language not in self._languages:
            self._languages[language] = Ruleset(self.packs, language)
        return self._languages[language]

    @property
    def languages(self) -> list[str]:
        return sorted({ENGLISH, *(language for pack in self.packs for language in pack.text)})

    def text(self, key: str) -> str:
        """The display name under a key, such as `groups.combat`."""
        return self._text.get(key) or titled(key)

    def features_of(self, class_id: str | None) -> list[str]:
        """A class's feature table, in order."""
        return [id for id, feature in self.features.items() if class_id and feature.class_id == class_id]

    def lookup(self, section: str, name: str) -> list[str]:
        """The ids in a section that a name could mean: an id, the end of one, or a display name."""
        definitions = self.sections[section]
        if (id := name.removeprefix(f"{section}.")) in definitions:
            return [id]
        if section not in self._indexes:
            index = self._indexes[section] = {}
            for id, definition in definitions.items():
                for form in dict.fromkeys(map(folded, (id, stem(id), definition.name))):
                    index.setdefault(form, []).append(id)
        return self._indexes[section].get(folded(name), [])

    def find(self, section: str, name: str) -> str:
        """The one id in a section that a name means."""
        found = self.lookup(section, name) or self._by_short_name(section, name)
        if len(found) > 1:
            choices = [*found[:_MOST_CHOICES], *(["others"] if found[_MOST_CHOICES:] else [])]
            raise Refused("ambiguous", f"{name!r} could be {listed(choices, 'or')}.", "Use the full id.")
        if not found:
            known = [stem(id) for id in self.sections[section]]
            hint = did_you_mean(name, known) or (
                f"Choose {listed(known, 'or')}." if 0 < len(known) < 15 else None
            )
            noun = _SINGULAR.get(section, section.removesuffix("s"))
            raise Refused("not-found", f"The campaign's packs have no {noun} called {name!r}.", hint)
        return found[0]

    def _by_short_name(self, section: str, name: str) -> list[str]:
        """By an id under another app's prefix, such as `pack:boons.luck`, or by whole words of a name."""
        local = name.rpartition(":")[2]
        if found := self.lookup(section, local if section == "items" else stem(local)):
            return found
        words = f"-{folded(name)}-"
        return [
            id
            for id, definition in self.sections[section].items()
            if words in f"-{stem(id)}-" or words in f"-{folded(definition.name)}-"
        ]

    def check_inline(self, definition: Traits) -> None:
        """Refuse a definition written in a command unless it makes sense beside these packs."""
        Checker(self).check_inline(definition)

    def _merged(self) -> dict[str, dict[str, Any]]:
        sections: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
        translated: dict[str, str] = {}
        removed: set[tuple[str, str]] = set()
        for pack in self.packs:
            if pack.settings:
                self.settings = patched(self.settings, pack.settings)
            if pack.creation:
                self.creation = patched(self.creation, pack.creation)
                self.origins["creation", ""] = pack.id
            for section, id, definition in _definitions(pack):
                self.origins[section, id] = pack.id
                if definition is None or (section, id) in removed:
                    sections[section].pop(id, None)
                    removed.add((section, id))
                    continue
                if definition.name:
                    self._text[f"{section}.{id}"] = definition.name
                earlier = sections[section].get(id) or sections[section].get(
                    getattr(definition, "like", None) or ""
                )
                sections[section][id] = patched(earlier, definition) if earlier else definition
            self._text.update(pack.text.get(ENGLISH, {}))
            translated.update(pack.text.get(self.language, {}) if self.language != ENGLISH else {})
        self._text.update(translated)
        return {
            section: {
                id: each.model_copy(update={"name": self.text(f"{section}.{id}")})
                for id, each in merged.items()
            }
            for section, merged in sections.items()
        }


def _definitions(pack: Pack) -> Iterator[tuple[str, str, Any]]:
    for section in SECTIONS:
        definitions: Mapping[str, Any] = getattr(pack, section)
        yield from ((section, id, definition) for id, definition in definitions.items())
