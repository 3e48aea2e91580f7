"""Playing a pack's steps. They were checked when the pack was loaded, so nothing here refuses."""

from dataclasses import dataclass, field
from itertools import takewhile

from ..character import HIGHEST_ABILITY, LOWEST_ABILITY, POWERS, Applied, Character, Copy
from ..dice.notation import ABILITIES, parse
from ..events.gear import ChargesChanged, SilverGained, SilverLost
from ..events.lives import AbilityChanged, FeatureGained, MaxHpChanged
from ..events.points import CounterChanged, FollowUpOffered
from ..events.time import TimePassed
from ..events.wounds import DeathPrevented, Revived
from ..names import folded
from ..pack import steps as pack
from ..pack.values import filled, on_roll
from ..scene import Scene
from .attacks import Blow, damage_bonus, dr_to_hit, own_attack, spend_ammunition, strike
from .effects import cure, end_effect, put_effect, roll_term, usual_duration
from .inventory import Goods, about_one, receive, take_away
from .lookups import Drawn, look_up, pick_instead
from .luck import change_pool
from .tests import PLAIN, Attempt, Trial, make_test, passed, tagged
from .traits import item_of, stat_line, worn
from .wounds import get_up_after, heal, hurt, kill, take_rest

_MOST_DRAWS = 20
_MOST_ENTRIES = 1000  # steps add nothing to a longer inventory, so items cannot breed without end


def trial_tags(step: pack.TestStep | pack.AttackStep, *more: str) -> frozenset[str]:
    ability, tags = (
        (step.test, step.tags) if isinstance(step, pack.TestStep) else (step.attack.ability, step.attack.tags)
    )
    return tagged(None if ability == "none" else ability, *tags, *more)


def learn(scene: Scene, who: Character, *ids: str) -> None:
    """Gain features, with the items that they bring. Armor or a shield is put on, unless one is worn."""
    features = scene.rules.features
    for id in ids:
        scene.emit(FeatureGained(character=who.id, feature=id, name=features[id].name or id))
    for id in sorted(item for feature in ids for item in features[feature].items):
        item = scene.rules.items[id]
        put_on = item.type in ("armor", "shield") and not worn(scene.rules, who, item.type)
        receive(scene, who, Goods(id, item), equipped=put_on)


def offer(scene: Scene, who: Character, action: str, pool: str | None = None) -> None:
    status = "dead" if who.status == "dead" else None
    scene.emit(FollowUpOffered(character=who.id, action=action, status=status, pool=pool))


def pick_feature(scene: Scene, who: Character, question: str, rolled: str, options: list[str]) -> str:
    features = scene.rules.features
    labels = {id: features[id].name or id for id in (rolled, *options)}
    return scene.choose(
        question, who, list(labels), lambda: (f"The die gives {labels[rolled]}. Take it?", labels)
    )


@dataclass
class Run:
    """One playing of some steps: who acts, on whom, with what, and the numbers rolled so far."""

    scene: Scene
    actor: Character
    cause: str  # the name of the action, item or effect
    tags: tuple[str, ...] = ()
    targets: list[Character] = field(default_factory=list[Character])
    groups: dict[str, list[Character]] = field(default_factory=dict[str, list[Character]])
    numbers: dict[str, int] = field(default_factory=dict[str, int])
    attempt: Attempt = PLAIN
    attempt_by: Character | None = None  # whose next test the attempt is for
    copy: Copy | None = None
    held: Applied | None = None
    weapon: Copy | None = None
    pool: str | None = None
    triggered: bool = False
    direct: bool = False
    guided: bool = False
    failed: bool = False

    def play(self, steps: pack.Steps) -> None:
        for step in steps:
            getattr(self, f"_{step.verb}")(step)

    def roll(self, name: str, amount: int | str) -> int:
        return self.scene.roll(folded(name), filled(str(amount), self.numbers), self.actor)

    def keep(self, name: str, number: int) -> int:
        """Name a number for later steps, and report it unless a trigger rolled it."""
        self.numbers[name] = number
        if not self.triggered:
            self.scene.data[name] = number
        return number

    def whom(self, group: str) -> list[Character]:
        """The living among those that a step is aimed at."""
        if group == "self":
            found = [self.actor]
        elif group == "target":
            found = self.targets
        elif group in self.actor.links:
            found = [self.scene.character(self.actor.links[group])]
        else:
            found = self.groups.get(group, [])
        return [who for who in found if who.exists and not who.retired and who.status != "dead"]

    def _attempt(self, who: Character) -> Attempt:
        if who is not self.attempt_by:
            return PLAIN
        self.attempt_by = None
        return self.attempt

    def _test(self, step: pack.TestStep) -> None:
        ability, targets = None if step.test == "none" else step.test, self.targets
        for who in self.whom(step.who):
            own = step.who == "self"
            label = self.cause if own and not self.triggered else ability or "test"
            trial = Trial(label, ability, step.dr, trial_tags(step, *(self.tags if own else ())))
            result = make_test(self.scene, who, trial, self._attempt(who))
            self.failed |= own and not passed(result)
            self.targets = targets if own else [who]
            self.play(step.success if passed(result) else step.failure)
            self.play({"crit": step.crit, "fumble": step.fumble}.get(result, ()))
        self.targets = targets

    def _attack(self, step: pack.AttackStep) -> None:
        scene, who, how = self.scene, self.actor, step.attack
        target = next(iter(self.whom("target")), None)
        parts = [] if how.damage is None else [how.damage]
        if how.weapon and self.weapon:
            weapon = item_of(scene.rules, self.weapon)
            spend_ammunition(scene, who, weapon)
            parts.insert(0, weapon.damage or 0)
        damage = "+".join(map(str, parts)) or own_attack(scene, who, who)
        line = stat_line(scene.rules, who)
        dr = how.dr or (line.attack_dr if line else dr_to_hit(scene.rules, target))
        trial = Trial(
            self.cause, None if how.ability == "none" else how.ability, dr, trial_tags(step, *self.tags)
        )
        blow = Blow(trial, damage, self.cause, maximum=how.maximum, tears_armor=how.tears_armor)
        result = strike(scene, who, target, blow, self._attempt(who), lambda: self.play(step.then))
        self.failed |= not passed(result)

    def _roll(self, step: pack.RollStep) -> None:
        if step.count and (dice := parse(filled(str(step.roll), self.numbers))).sides:
            total = self.scene.rolled(folded(step.name), dice, self.actor).faces.count(step.count)
        else:
            total = self.roll(step.name, step.roll)
        self.play(on_roll(step.results, self.keep(step.name, total)) or ())

    def _damage(self, step: pack.DamageStep) -> None:
        scene, direct = self.scene, step.direct or self.direct
        total = self.roll(step.name, step.damage)
        if not direct and not self.triggered:
            total += damage_bonus(scene, self.actor, frozenset(self.tags), self.attempt)
        total = self.keep(step.name, max(0, total))
        victims = self.whom(step.to)
        share, rest = divmod(total, len(victims)) if step.shared and victims else (total, 0)
        for index, who in enumerate(victims):
            by = None if who is self.actor else self.actor
            hurt(scene, who, share + (0 if index else rest), self.cause, by, direct=direct)

    def _heal(self, step: pack.HealStep) -> None:
        if step.rest:
            for who in self.whom(step.to):
                take_rest(self.scene, who, filled(str(step.heal), self.numbers))
            return
        amount = self.keep("healing", self.roll("healing", step.heal))
        for who in self.whom(step.to):
            heal(self.scene, who, amount, self.cause, resting=step.always)

    def _apply(self, step: pack.ApplyStep) -> None:
        scene = self.scene
        amount = (
            None if step.amount is None else self.keep("amount", max(0, self.roll("amount", step.amount)))
        )
        term = roll_term(
            scene, self.actor, step.duration or usual_duration(scene.rules, step.apply), self.numbers
        )
        if term and term.unit not in ("dawn", "fight") and not self.triggered:
            scene.data.update(duration=term.length, unit=term.unit)
        for who in self.whom(step.to):
            put_effect(
                scene, who, step.apply, term, by=self.actor.id, amount=amount, direct=self.direct or None
            )

    def _dispel(self, step: pack.DispelStep) -> None:
        if step.dispel != "this":
            for who in self.whom(step.to):
                cure(self.scene, who, step.dispel)
        elif self.held:
            end_effect(self.scene, self.actor, self.held, "used")

    def _expiry(self, duration: str | None) -> int | None:
        term = roll_term(self.scene, self.actor, duration, self.numbers)
        return term.ends_at(self.scene) if term else None

    def _give(self, step: pack.GiveStep) -> None:
        goods = Goods(step.give, self.scene.rules.items[step.give])
        quantity, expires_at = self.roll("quantity", step.quantity), self._expiry(step.expires)
        for who in self.whom(step.to):
            if quantity > 0 and len(who.inventory) < _MOST_ENTRIES:
                receive(
                    self.scene, who, goods, quantity=quantity, equipped=step.equipped, expires_at=expires_at
                )

    def _draw(self, step: pack.DrawStep) -> None:
        scene, who = self.scene, self.actor
        times = min(self.roll("times", step.times), _MOST_DRAWS)
        found = [drawn for _ in range(times) if (drawn := look_up(scene, who, step.draw))]
        if self.guided:
            found = [pick_instead(scene, who, step.draw, drawn) for drawn in found]
        if step.share is not None:
            found = self._shared(found, self.keep("quantity", max(0, self.roll("quantity", step.share))))
        expires_at = self._expiry(step.expires)
        for item, quantity in found:
            if quantity and len(who.inventory) < _MOST_ENTRIES:
                goods = Goods(item, scene.rules.items[item])
                receive(scene, who, goods, quantity=quantity, expires_at=expires_at, summoned=step.summoned)

    def _shared(self, found: list[Drawn], left: int) -> list[Drawn]:
        """Ask how much goes to each item but the last. An even share, rounded up, is recommended."""
        shares: list[Drawn] = []
        for index, (item, _) in enumerate(found):
            share, others = -(-left // (len(found) - index)), len(found) - index - 1
            if others:
                options = list(dict.fromkeys(map(str, (share, *range(min(left, 100) + 1)))))
                name, following = (
                    self.scene.rules.items[each.item].name for each in found[index : index + 2]
                )
                labels = {n: f"{n} {name}, leaving {left - int(n)}" for n in options}
                prompt = f"How many of the {left} are {name}? Next is {following}.", labels
                share = int(self.scene.choose("split", self.actor, options, lambda prompt=prompt: prompt))
            shares.append(Drawn(item, share))
            left -= share
        return shares

    def _lose(self, step: pack.LoseStep) -> None:
        this = self.copy.id if self.copy and step.lose == "this" else None
        if copy := next((c for c in self.actor.inventory if c.id == this or c.item == step.lose), None):
            take_away(self.scene, self.actor, copy, "lost")

    def _adjust(self, step: pack.AdjustStep) -> None:
        number = self.roll(step.name, step.by if step.set is None else step.set)
        for who in self.whom(step.to):
            what = self._number_meant(who, step.adjust, gaining=number > 0)
            self.numbers[step.name] = abs(self._change(who, what, number, step.set is not None))

    def _number_meant(self, who: Character, what: str, gaining: bool) -> str:
        """A step that speaks of a pool which the campaign has replaced works on any pool that it can."""
        what = (self.pool or what) if what == "pool" else what
        if what in who.pools or (what != "pool" and ("pools", what) not in self.scene.rules.origins):
            return what
        movable = (id for id, pool in who.pools.items() if pool.current != (pool.max if gaining else 0))
        return next(movable, "")

    def _change(self, who: Character, what: str, number: int, absolute: bool) -> int:
        scene = self.scene

        def change(now: int, lowest: int = 0, highest: int = 10**15) -> int:
            return max(lowest, min(highest, number if absolute else now + number)) - now

        by = 0
        if what in ABILITIES:
            if by := change(who.abilities.get(what, 0), LOWEST_ABILITY, HIGHEST_ABILITY):
                scene.emit(AbilityChanged(character=who.id, ability=what, change=by))
        elif what == "max-hp":
            if by := change(who.max_hp, 1):
                scene.emit(MaxHpChanged(character=who.id, change=by))
        elif what == "silver":
            if by := change(who.silver):
                scene.emit((SilverGained if by > 0 else SilverLost)(character=who.id, amount=abs(by)))
        elif what == "uses":
            if (copy := self.copy and who.carried(self.copy.id)) and (by := change(copy.uses or 0)):
                scene.emit(ChargesChanged(**about_one(scene, who, copy), by=by, left=(copy.uses or 0) + by))
        elif counter := scene.rules.counters.get(what):
            if by := change(who.counters.get(what, 0), 0, counter.max):
                name = counter.name or what
                scene.emit(
                    CounterChanged(character=who.id, counter=what, name=name, change=by, max=counter.max)
                )
        elif what == POWERS or what in who.pools:
            by = change_pool(scene, who, what, change(who.pool(what).current))
        return by

    def _kill(self, step: pack.KillStep) -> None:
        """A death that was prevented stays prevented for that moment: a poisoned blow kills only once."""
        just_now = takewhile(lambda event: not isinstance(event, TimePassed), reversed(self.scene.events))
        spared = {event.character for event in just_now if isinstance(event, DeathPrevented)}
        for who in self.whom(step.kill):
            if who.id not in spared:
                kill(self.scene, who, self.cause)

    def _revive(self, step: pack.ReviveStep) -> None:
        scene, who = self.scene, self.actor
        if who.status != "dead":
            return
        hp = max(1, min(who.max_hp, self.roll("recovery", step.revive)))
        waits = scene.campaign.combat and step.rounds and who.kind != "creature"
        scene.emit(Revived(character=who.id, hp=0 if waits else hp))
        if waits:
            get_up_after(scene, who, step.rounds, hp)

    def _offer(self, step: pack.OfferStep) -> None:
        offer(self.scene, self.actor, step.offer, self.pool)

    def _learn(self, step: pack.LearnStep) -> None:
        scene, who = self.scene, self.actor
        if len(who.features) >= step.up_to or step.learn in who.features:
            return
        if step.learn != "next":
            learn(scene, who, step.learn)
            return
        table = scene.rules.features_of(who.class_id)
        if first := next((table.index(id) + 1 for id in who.features if id in table), None):
            options = [id for id in table[first:] + table[:first] if id not in who.features]
            if options:
                rolled = options[scene.roll("feature", f"d{len(options)}", who) - 1]
                learn(scene, who, pick_feature(scene, who, "feature", rolled, options))

    def _report(self, step: pack.ReportStep) -> None:
        for key, value in step.report.items():
            if key == "result":
                self.scene.result = str(value)
            elif key != "lookups":
                self.scene.data[key] = value
