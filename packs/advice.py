"""Warnings: what a pack may say, and probably does not mean."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from ..domain.names import listed
from ..domain.pack import Pack, Ruleset
from ..domain.pack.checks import Suggestions
from ..domain.pack.manifest import SECTIONS
from ..domain.pack.steps import (
    ApplyStep,
    DamageStep,
    Effect,
    HealStep,
    RollStep,
    Step,
    Steps,
    Traits,
    Trigger,
    every_step,
)
from .problems import Keys

_HURT = ("damaged", "broken", "death")
_SETS_OFF = {"attack": ("hit", "attack", "dealt", "wounded", *_HURT), "kill": ("death",)}


class Advice(NamedTuple):
    path: Keys
    message: str
    hint: str | None


def advice(pack: Pack, rules: Ruleset) -> Iterator[Advice]:
    """About one of the packs in `rules`."""
    parts = [
        each
        for section, definitions in rules.sections.items()
        for id, definition in definitions.items()
        for each in _parts((section, id), definition)
    ]
    own = {(section, id) for section in SECTIONS for id in getattr(pack, section)}
    yield from _loops([(path, part) for path, part in parts if isinstance(part, Trigger)], own)
    granted = {id for _, part in parts if isinstance(part, Traits) for id in part.actions}
    for id, action in rules.actions.items():
        if id in pack.actions and id not in granted and not action.follow_up:
            hint = f"Give a class, feature, item or effect `actions: [{id}]`."
            yield Advice(("actions", id), "Nothing grants this action.", hint)
    for path, part in parts:
        if isinstance(part, RollStep) and path[:2] in own:
            yield from _overlaps((*path, "results"), part.results)
    for id, table in pack.tables.items():
        yield from _overlaps(("tables", id, "words"), table.words if table else {})
    for id, creature in pack.creatures.items():
        if creature and creature.aura:
            yield Advice(
                ("creatures", id, "aura"), "Only a companion's aura counts.", "Move it to `companions`."
            )
    yield from _idle_removals(pack, rules)
    yield from _idle_text(pack, rules)


def _parts(path: Keys, definition: object) -> Iterator[tuple[Keys, object]]:
    """A definition, and every trigger, step and effect written inside it."""
    yield path, definition
    for index, trigger in enumerate(definition.triggers if isinstance(definition, Traits) else ()):
        yield from _parts((*path, "triggers", index), trigger)
    for field in ("steps", "use"):
        yield from _steps((*path, field), getattr(definition, field, ()))


def _steps(path: Keys, steps: Steps) -> Iterator[tuple[Keys, object]]:
    for index, step in enumerate(steps):
        yield (*path, index), step
        if isinstance(step, ApplyStep) and isinstance(step.apply, Effect):
            yield from _parts((*path, index, "apply"), step.apply)
        for place, branch in step.branches():
            yield from _steps((*path, index, *place), branch)


def _moments(step: Step) -> tuple[str, ...]:
    """The moments that a step can bring about."""
    if isinstance(step, DamageStep):
        return _HURT if step.direct else (*_HURT, "wounded")
    return ("rest",) if isinstance(step, HealStep) and step.rest else _SETS_OFF.get(step.verb, ())


def _loops(triggers: list[tuple[Keys, Trigger]], own: set[tuple[str, str]]) -> Iterator[Advice]:
    causes = {
        path: {moment for step in every_step(trigger.steps) for moment in _moments(step)}
        for path, trigger in triggers
    }
    leads_to: dict[str, set[str]] = {}
    for path, trigger in triggers:
        leads_to.setdefault(trigger.when, set()).update(causes[path])
    for through in leads_to:
        for reached in leads_to.values():
            if through in reached:
                reached |= leads_to[through]
    circles: dict[frozenset[str], list[Keys]] = {}
    for path, trigger in triggers:
        circle = frozenset(each for each in leads_to[trigger.when] if trigger.when in leads_to.get(each, ()))
        if circle & causes[path]:
            circles.setdefault(circle, []).append(path)
    for paths in circles.values():
        if len(paths) > 1 and (first := next((path for path in paths if path[:2] in own), None)):
            others = [".".join(map(str, path)) for path in paths if path != first]
            named = listed([*others[:5], *[f"{len(others) - 5} more"] * (len(others) > 5)])
            hint = "Such a chain is cut short in play. `direct: true` damage does not set off `wounded`."
            yield Advice(first, f"This trigger and {named} can set each other off.", hint)


def _overlaps(path: Keys, rows: Mapping[str, object]) -> Iterator[Advice]:
    spans = sorted((int(span.partition("-")[0]), int(span.rpartition("-")[2]), span) for span in rows)
    for low, high, span in spans:
        if low > high:
            yield Advice((*path, span), "No total is in this range.", f"Write {high}-{low}.")
    for (_, high, earlier), (low, _, span) in pairwise(spans):
        if low <= high:
            yield Advice((*path, span), f"This overlaps {earlier}.", "A total takes only its first row.")


def _idle_removals(pack: Pack, rules: Ruleset) -> Iterator[Advice]:
    others = [each for each in rules.packs if each.id != pack.id]
    for section in SECTIONS:
        for id, definition in getattr(pack, section).items():
            if definition is None and not any(id in getattr(each, section) for each in others):
                hint = "Write {} for one with no fields, or indent its fields under it."
                yield Advice((section, id), "An empty value removes a definition, and there is none.", hint)


def _idle_text(pack: Pack, rules: Ruleset) -> Iterator[Advice]:
    suggestions = Suggestions()
    for language, names in pack.text.items():
        for key in names:
            section, _, id = key.partition(".")
            if section in SECTIONS and (section, id) not in rules.origins:
                hint = suggestions.near(id, rules.sections[section])
                yield Advice(("text", language, key), f"There is no {id!r} among the {section}.", hint)
            elif section not in (*SECTIONS, "groups"):
                hint = "A key is a section, a dot and an id, such as items.weapons.sword."
                yield Advice(("text", language, key), "This names nothing.", hint)
