"""The replay: the state that a fresh campaign would reach by running only the entries in force.

It walks two worlds side by side from the earliest place that a correction touches: one takes each action's
events as they stood, the other as they stand now. An action is run again only if it read something on which
the two differ.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from ..campaign import day_of
from ..character import Status
from ..commands import Later
from ..errors import Refused
from ..events.corrections import differing_fields
from ..rules import pay_for
from ..ruling import Boost, Ruling
from ..scene import Scene
from ..world import World, subject
from . import differences, keeping
from .calls import Call, named_characters, parse_call, resolve_characters
from .differences import Difference
from .entry import PERMANENT, UNTOUCHED, Standing
from .history import Place
from .intent import Intent
from .occasion import Occasion
from .referee import same_ruling
from .standings import Standings
from .supply import IN_ORDER, Draw, LedgerSupply, Misfit, Paused, TypedFaces


@dataclass(slots=True)
class Target:
    """The action that a correction changes or inserts. Its own result may change freely."""

    number: int
    place: Place
    rule: Callable[["Replay", Draw | None], Ruling]


class Unfinished(Exception):
    """A ruling needs a die that may not be drawn. `later` has the actions in force behind it."""

    def __init__(self, number: int, ruling: Ruling) -> None:
        self.number, self.ruling = number, ruling
        self.later: list[int] = []


@dataclass
class Replay:
    occasion: Occasion
    standings: Standings
    later: Later
    brought: TypedFaces | None  # faces sent with the correction
    may_draw: bool
    rulings: dict[int, Ruling] = field(default_factory=dict[int, Ruling])
    affected: dict[int, Difference] = field(default_factory=dict[int, Difference])
    differing: set[str | None] = field(default_factory=set[str | None])  # None is the campaign
    target_clock: tuple[int, int] | None = None  # the seconds and the session at the target's place
    restored: bool = False  # all stands as it did after the entry that it was to go back to
    reach: int = 0

    def run(self, target: Target | None = None, *, back_to: int | None = None) -> World:
        """`back_to` names an entry whose standings the correction may simply restore, running no rule."""
        history = self.history = self.occasion.history
        self.referee = self.occasion.referee()
        places = [
            entry.place[0] for n in self.standings.changed() if (entry := history.entry(n)).takes_effect
        ]
        self.reach = int(min([*places, target.place[0] if target else self.occasion.number]))
        start, timeline = self._latest_alone() or history.timeline(
            min(self.reach, (back_to or history.head) + 1)
        )
        base = self.occasion.moment.world if start > history.head else history.journal.world(start - 1)
        self.old, self.new = base.fork(), base.fork()
        self.restored = back_to is not None and self._restores(back_to, [number for _, number in timeline])
        if target and target.number > history.head:
            timeline = sorted([*timeline, (target.place, target.number)])
        for index, (place, number) in enumerate(timeline):
            was = history.standing(number)
            old = history.ruling(number, was) if was.in_force and number <= history.head else None
            try:
                if target and number == target.number:
                    self._rule_target(target, old, is_last=not self._in_force_of(timeline[index + 1 :]))
                else:
                    self._carry_over(number, old, back_to if self.restored else None)
            except Unfinished as unfinished:
                unfinished.later = self._in_force_of(timeline[index + 1 :])
                raise
            if number <= history.head and self._in_force(number):
                self._note_clock(number)
            if self.standings.of(number) != was:
                self.reach = min(self.reach, int(place[0]))
        return self.new

    def _in_force(self, number: int) -> bool:
        return self.standings.of(number).in_force

    def _in_force_of(self, timeline: list[tuple[Place, int]]) -> list[int]:
        return [number for _, number in timeline if self._in_force(number)]

    def _latest_alone(self) -> tuple[int, list[tuple[Place, int]]] | None:
        """The timeline of one more undo in a row, which need not read what the others took back."""
        if len(self.standings.retires) == 1:
            latest = next((each for each in self.history.unwound() if each.action not in PERMANENT), None)
            if latest and not latest.reach and self.standings.retires == [latest.entry]:
                return latest.entry, [(latest.place, latest.entry)] * latest.takes_effect
        return None

    def _carry_over(self, number: int, old: Ruling | None, back_to: int | None) -> None:
        history, now = self.history, self.standings.of(number)
        if not now.in_force:
            self._apply(old, None)
        elif back_to:
            self.standings.update(number, ruled_in=history.standing(number, back_to).ruled_in)
            self._apply(old, history.ruling(number, self.standings.of(number)))
        elif old and _same_intent(history.standing(number), now) and not self._read_a_difference(old):
            self._apply(old, old)
        elif now.kept_since and (first := self._ruling_to_keep(number, now.kept_since)):
            self._keep_again(number, old, first)
        else:
            self._reconsider(number, old)

    def _note_clock(self, number: int) -> None:
        """Record it if an action now lies in another day or evening than it was played in."""
        entry, campaign = self.history.entry(number), self.new.campaign
        moved = (campaign.day, campaign.session) != (day_of(entry.seconds), entry.session)
        clock = (campaign.seconds, campaign.session) if moved else None
        if clock != self.standings.of(number).clock:
            self.standings.update(number, clock=clock)

    def _restores(self, back_to: int, actions: Iterable[int]) -> bool:
        """Whether the actions in force are now exactly those of an earlier moment."""
        for number in actions:
            now, then = self.standings.of(number), self.history.standing(number, back_to)
            was_in_force = number <= back_to and then.in_force
            if now.in_force != was_in_force or (now.in_force and not _same_intent(now, then)):
                return False
        return True

    def _read_a_difference(self, ruling: Ruling) -> bool:
        return None in self.differing or not self.differing.isdisjoint(ruling.cast)

    def _apply(self, old: Ruling | None, new: Ruling | None) -> None:
        was, now = old.events if old else (), new.events if new else ()
        self.old.apply_all(was)
        self.new.apply_all(now)
        if old is new and not self.differing:
            return
        for id in {subject(event) for event in (*was, *now)}:
            if id is None:
                fields = differing_fields(self.old.campaign, self.new.campaign)
            else:
                fields = differing_fields(self.old.character(id), self.new.character(id))
            self.differing.add(id) if any(fields) else self.differing.discard(id)

    def _rule_target(self, target: Target, old: Ruling | None, *, is_last: bool) -> None:
        draws = self.may_draw and (self.later != "refuse" or is_last)
        ruling = target.rule(self, self.occasion.draw_for(target.number) if draws else None)
        if ruling.pending:
            raise Unfinished(target.number, ruling)
        self._adopt(target.number, old, ruling)
        self.target_clock = (self.new.campaign.seconds, self.new.campaign.session)

    def _adopt(self, number: int, old: Ruling | None, new: Ruling) -> None:
        if number > self.history.head:
            self.rulings[number] = new
        elif not same_ruling(new, self.history.ruling(number)):
            self.rulings[number] = new
            self.standings.update(number, ruled_in=self.occasion.number)
        self._apply(old, new)

    def _reconsider(self, number: int, old: Ruling | None) -> None:
        """Run a later action again, and deal with it as `later` says if it is affected."""
        standing = self.standings.of(number)
        last = self.history.ruling(number)
        takes_new = self.later == "replay"
        draw = self.occasion.draw_for(number) if takes_new and self.may_draw else None
        try:
            new, after = self.rerun(Intent.of(self.history, number, standing), draw)
        except Refused as refusal:
            if refusal.code == "storage" or isinstance(refusal, Misfit):
                raise
            new, found = None, differences.refused(last, refusal)
        else:
            unamended = standing.amended_by != self.history.standing(number).amended_by
            if unamended and not new.pending:  # it changes because its amend was undone, as was asked
                return self._adopt(number, old, new)
            found = differences.difference(last, new, self.occasion.number, self._statuses(old, new, after))
            if found is None:
                return self._adopt(number, old, new)
        self.affected[number] = found
        if new and new.pending and takes_new:
            raise Unfinished(number, new)
        if self.later == "keep" or (self.later == "refuse" and new and new.pending):
            self.standings.keep(number)
            first = self._ruling_to_keep(number, self.occasion.number) or last
            self._adopt(number, old, self._kept(number, first)[0])
        elif new is None or self.later == "undo":
            self.standings.retire([number])
            self._apply(old, None)
        else:
            self._adopt(number, old, new)
        return None

    def _statuses(self, old: Ruling | None, new: Ruling, after: World) -> dict[str, tuple[Status, Status]]:
        """Those whose status this action changes, then or now, and who end up in another one."""
        if old is None or new.pending:
            return {}
        then = self.old.fork()
        then.apply_all(old.events)
        changed: dict[str, tuple[Status, Status]] = {}
        for id in {**then.drafts, **after.drafts}:
            was, now = then.character(id), after.character(id)
            moved = was.status != self.old.character(id).status or now.status != self.new.character(id).status
            if moved and was.status != now.status and was.exists and now.exists:
                changed[id] = (was.status, now.status)
        return changed

    def call_of(self, intent: Intent, *, exact: bool = True) -> Call:
        call = parse_call(self.referee.ruleset(self.new.campaign.packs), intent.command)
        self.resolve(call, exact=exact)
        return call

    def resolve(self, call: Call, *, exact: bool = False) -> None:
        """Find a call's characters in the corrected past, and say so if one only came later."""
        try:
            resolve_characters(call, self.new, exact=exact)
        except Refused as refusal:
            if refusal.code != "not-found":
                raise
            present = self.occasion.moment.world
            resolve_characters(call, present, exact=exact)
            absent = [
                id
                for id in named_characters(call.action, call.parameters)
                if not self.new.character(id).exists
            ]
            if absent:
                raise Refused(
                    "not-found", f"{present.character(absent[0]).name} is not in the campaign then."
                ) from None

    def supply(self, draw: Draw | None) -> LedgerSupply:
        supply = _CorrectingSupply(self.occasion.number, draw, self.brought)
        supply.occasion = self.occasion
        return supply

    def rerun(
        self, intent: Intent, draw: Draw | None, *, exact: bool = True, replacing: TypedFaces | None = None
    ) -> tuple[Ruling, World]:
        """Rule a past action on the corrected world. A `spend` that is idle or unpaid falls away."""
        typed = [(faces, faces.unused()) for faces in (self.brought, replacing) if faces]
        intent.boosts = self._affordable(intent.boosts) if intent.boosts else []
        while True:
            ruling, after = self.rule(intent, draw, exact, replacing)
            if ruling.pending or len(ruling.boosts) == len(intent.boosts):
                return ruling, after
            intent.boosts = list(ruling.boosts)
            for faces, left in typed:
                faces.reset(left)

    def _affordable(self, boosts: list[Boost]) -> list[Boost]:
        scene, paid = Scene(self.new, self.referee, LedgerSupply(0, None), 0), list[Boost]()
        for boost in boosts:
            with suppress(Refused):
                with suppress(Paused):  # a trigger on spending wants a die, so the point was paid
                    pay_for(scene, boost)
                paid.append(boost)
        return paid

    def rule(
        self, intent: Intent, draw: Draw | None, exact: bool = True, replacing: TypedFaces | None = None
    ) -> tuple[Ruling, World]:
        """Rule a past action once, with its recorded dice and answers."""
        call, first, supply = self.call_of(intent, exact=exact), intent.first, self.supply(draw)
        supply.recorded, supply.set_aside = intent.dice(
            self.history, call.action, call.parameters, self._in_force
        )
        supply.chosen, supply.answers = intent.choices(call.action, call.parameters), intent.answers
        supply.replacing = replacing
        if first.unused:
            named = {key: faces for key, faces in first.unused.items() if key != IN_ORDER}
            supply.spare = TypedFaces(named, players=self.history.has_players_dice(intent.number))
            supply.spare_entry = intent.number
        ruling, after = self.referee.rule(
            self.new, call, supply, intent.number, secret=first.secret, ask=first.ask, boosts=intent.boosts
        )
        if ruling.unused != first.unused:
            ruling = ruling.model_copy(update={"unused": first.unused})
        return ruling, after

    def _ruling_to_keep(self, number: int, since: int) -> Ruling | None:
        """An action's last ruling before entry `since` that had just the amends which it has now."""
        amends, changes = self.standings.of(number).amended_by, self.history.changes(number)
        earlier = [UNTOUCHED, *(standing for by, standing in changes if by < since)]
        found = next((each for each in reversed(earlier) if each.amended_by == amends), None)
        return found and self.history.ruling(number, found)

    def _kept(self, number: int, first: Ruling) -> tuple[Ruling, World]:
        scene = Scene(self.new, self.referee, self.supply(None), number, secret=first.secret)
        return keeping.kept(scene, first), scene.world

    def _keep_again(self, number: int, old: Ruling | None, first: Ruling) -> None:
        """A ruling that was kept is never run again, but it is affected if it now comes to something else."""
        new, after = self._kept(number, first)
        if old and _same_intent(self.history.standing(number), self.standings.of(number)):
            if found := differences.kept_difference(old, new, self._statuses(old, new, after)):
                self.affected[number] = found
            if found and self.later == "undo":
                self.standings.retire([number])
                return self._apply(old, None)
        return self._adopt(number, old, new)


class _CorrectingSupply(LedgerSupply):
    occasion: Occasion

    def misfit(self, misfit: Refused, wanted: object) -> None:
        """A correction cannot pause, so once it has drawn, faces that do not fit are passed over."""
        if not self.occasion.drew:
            raise misfit


def _same_intent(one: Standing, other: Standing) -> bool:
    return one.amended_by == other.amended_by and one.kept_by == other.kept_by
