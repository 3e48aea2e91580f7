"""Setting off triggers. However packs chain them, the chain is short and ends."""

from typing import Any

from ..character import Character, Copy
from ..pack.steps import Moment
from ..scene import Scene
from .guards import is_concealed
from .traits import Source, outfit_of

_DEEPEST = 4
_MOST_CHAINED = 50
_ATTACK_MOMENTS = ("hit", "attack", "dealt", "drew-blood")


def fire(scene: Scene, who: Character, moment: Moment, weapon: Copy | None = None, **context: Any) -> None:
    """Run a character's triggers for a moment. Of their weapons, only the one that attacked takes part."""
    if moment not in (outfit := outfit_of(scene.rules, who)).moments:
        return
    for source in outfit.sources:
        if not source.traits.triggers:
            continue
        idle = source.weapon and source.copy and source.copy.id != (weapon and weapon.id)
        if not (idle and moment in _ATTACK_MOMENTS):
            fire_source(scene, who, source, moment, **context)


def fire_source(scene: Scene, who: Character, source: Source, moment: Moment, **context: Any) -> None:
    for trigger in source.traits.triggers:
        if trigger.when != moment or (key := (who.id, id(trigger))) in scene.firing:
            continue
        scene.chained = scene.chained + 1 if scene.firing else 0
        if len(scene.firing) >= _DEEPEST or scene.chained > _MOST_CHAINED:
            return
        if trigger.ask and not _is_wanted(scene, who, source, trigger.ask):
            continue
        from .steps import Run  # steps cause the wounds and spending that fire triggers

        held = source.held
        cause = "wounds" if is_concealed(scene, who) else source.name
        run = Run(scene, who, cause, copy=source.copy, held=held, triggered=True, **context)
        run.numbers = {**run.numbers, "amount": (held and held.amount) or 0}
        run.direct = bool(held and held.direct)
        scene.firing.append(key)
        run.play(trigger.steps)
        scene.firing.pop()


def _is_wanted(scene: Scene, who: Character, source: Source, question: str) -> bool:
    if source.copy and source.copy.uses == 0:
        return False
    prompt = f"{who.name} may use {source.name}.", {"pass": "Pass it up", "use": f"Use {source.name}"}
    return scene.choose(question, who, ("pass", "use"), lambda: prompt) == "use"
