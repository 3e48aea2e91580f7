"""Running an action whole: its price first, then its rule, then what follows from the state it left."""

from ..character import BROKEN, Character
from ..commands import Action, Command
from ..errors import Refused
from ..events.wounds import BrokenRollOwed, Died
from ..pack import Ruleset
from ..pack.steps import OfferStep
from ..ruling import Boost
from ..scene import Scene
from .guards import living
from .luck import spend_point
from .steps import offer
from .traits import sources
from .triggers import fire
from .wounds import is_dying, kill


def perform(scene: Scene, action: Action, command: Command) -> None:
    if action.rule is None:
        raise Refused("invalid", f"`{action.name}` is the ledger's own action, and has no rule to run.")
    for boost in scene.boosts:
        pay_for(scene, boost)
    _admit_companions(scene)
    if action.check:
        action.check(scene, command)
    action.rule(scene, command)
    fallen = False
    for who in list(scene.world.drafts.values()):
        if who.hp <= 0 and who.exists:
            fallen = True
            if is_dying(who):
                kill(scene, who, "wounds")
            elif _newly_broken(scene, who):
                fire(scene, who, "broken")
    if fallen:
        settle_kept(scene)


def pay_for(scene: Scene, boost: Boost) -> None:
    spend_point(scene, living(scene, boost.character), boost.use)


def _admit_companions(scene: Scene) -> None:
    """Bring in the linked companions that a trigger might change, while no die has been rolled."""
    for who in list(scene.world.drafts.values()):
        for slot, id in who.links.items():
            if slot in scene.rules.reachable:
                scene.character(id)


def settle_kept(scene: Scene) -> None:
    """The consequences that need no die and no answer. It adds nothing where they are already settled."""
    for who in list(scene.world.drafts.values()):
        if who.hp > 0 or not who.exists:
            continue
        if is_dying(who):
            scene.emit(Died(character=who.id, cause="wounds"))
            for action in offered_at_death(scene.rules, who):
                offer(scene, who, action)
        elif _newly_broken(scene, who):
            scene.emit(BrokenRollOwed(character=who.id))


def _newly_broken(scene: Scene, who: Character) -> bool:
    before = scene.before.character(who.id)
    return (
        who.status == "broken" and before.exists and before.hp != 0 and not who.down and not who.owes(BROKEN)
    )


def offered_at_death(rules: Ruleset, who: Character) -> list[str]:
    return [
        step.offer
        for source in sources(rules, who)
        for trigger in source.traits.triggers
        if trigger.when == "death"
        for step in trigger.steps
        if isinstance(step, OfferStep)
    ]
