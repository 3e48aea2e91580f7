"""Whether a player may send a command, judged on the campaign at one head."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, cast

from ...domain.character import Character
from ...domain.errors import Refused
from ...domain.ledger import pauses, targets
from ...domain.ledger.calls import named_characters, parse_call, resolve_characters
from ...domain.ledger.entry import Entry
from ...domain.ledger.occasion import Caller, Occasion
from ...domain.ledger.supply import addressed
from ...domain.names import listed
from ...domain.pack.checks import reach
from ...domain.pack.steps import Steps, TestStep, every_step
from ...domain.rules import retroactive
from ...domain.rules.attacks import dr_to_dodge, dr_to_hit
from ...domain.rules.companions import wanted_companions
from ...domain.rules.inventory import find_copy, wares_named
from ...domain.rules.pack_actions import first_test
from ...domain.rules.tests import NORMAL_DR
from ...domain.rules.traits import item_of
from ...domain.ruling import Pending
from ...domain.world import World
from ...projections.reader import Reader
from .allowed import TESTING, player_options, player_parameters
from .tokens import Grant

_FARTHEST_UNDO = 1000  # entries


def own_characters(grant: Grant, world: World) -> list[str]:
    """A player's characters, and their companions."""
    companions = (id for owner in grant.characters for id in world.character(owner).links.values())
    return list(dict.fromkeys((*grant.characters, *companions)))


def vetted(sent: Mapping[str, Any], grant: Grant, reader: Reader) -> dict[str, Any]:
    """The command, narrowed so that its answers and dice speak only for the player's own, or a refusal."""
    return _Vetting(sent, grant, reader).command_to_run()


def _forbidden(message: str, hint: str = "Ask the GM.") -> Refused:
    return Refused("forbidden", message, hint)


class _Vetting:
    def __init__(self, sent: Mapping[str, Any], grant: Grant, reader: Reader) -> None:
        self.grant, self.world = grant, reader.moment.world
        self.rules = reader.rules(self.world)
        self.occasion = Occasion(
            reader.journal, reader.moment, Caller(player=True), lambda action, wanted: ()
        )
        self.own = own_characters(grant, self.world)
        self.call = parse_call(self.rules, sent)
        self.name = self.call.action.name
        self.sent = dict(sent)
        self.actor: str | None = None  # whom a bare answer or roll name is for
        self.others: list[str] = []  # the other players' characters that may roll

    @property
    def command(self) -> Any:
        return self.call.command

    @property
    def who(self) -> Character:
        return self.world.character(self.command.character)

    def command_to_run(self) -> dict[str, Any]:
        self._require_listed()
        if self.name != "answer":  # which may name someone who is still being created
            resolve_characters(self.call, self.world, self.occasion.unseen())
            self.actor = self.command.character
            if self.actor is not None:
                self._require_own(self.actor)
            self.others = self._strangers(named_characters(self.call.action, self.call.parameters))
        self._require_no_easier()
        if check := _CHECKS.get(self.name):
            check(self)
        elif self.name in self.rules.actions:
            self._pack_action()
        if self.command.answers:
            self.sent["answers"] = self._addressed_to_own(self.command.answers)
        if self.command.dice and self.others:
            self._confine_dice()
        return self.sent

    def _given(self) -> set[str]:
        """The fields that say something. A form may send the rest as their defaults."""
        fields = self.call.action.command.model_fields
        said = self.command.model_fields_set
        return {name for name in said if getattr(self.command, name) != fields[name].default}

    def _require_listed(self) -> None:
        if (parameters := player_parameters(self.call.action, self.rules)) is None:
            raise _forbidden(f"Only the GM may send `{self.name}`.")
        extra = self._given() - parameters - player_options(dice=self.world.campaign.players_roll) - {"by"}
        if extra == {"dice"}:
            hint = "Leave out `dice`, or ask the GM to `configure` `players_roll`."
            raise _forbidden("Players do not type their dice in this campaign.", hint)
        if extra:
            words = listed(f"`{name}`" for name in sorted(extra))
            raise _forbidden(f"Only the GM may give {words} with `{self.name}`.")

    def _require_own(self, id: str | None) -> None:
        if id not in self.own:
            hint = f"This token acts for {listed(self.own)}." if self.own else "This token has no character."
            raise _forbidden(f"{id} is not your character.", hint)

    def _strangers(self, ids: Iterable[str]) -> list[str]:
        return [id for id in ids if id not in self.own and self.world.character(id).kind != "creature"]

    def _is_mine(self, entry: Entry) -> bool:
        return entry.limited and entry.by == self.grant.name

    def _usual_dr(self) -> int:
        """What the roll itself would show, and so no secret."""
        if self.name == "attack" and self.command.target:
            return dr_to_hit(self.rules, self.world.character(self.command.target))
        if self.name == "defend" and self.command.attacker:
            return dr_to_dodge(self.rules, self.world.character(self.command.attacker))
        return NORMAL_DR

    def _require_no_easier(self) -> None:
        command = self.command
        if (dr := getattr(command, "dr", None)) is not None and dr < (usual := self._usual_dr()):
            raise _forbidden(f"Only the GM may set a DR below {usual} here.")
        for modifier in getattr(command, "modifiers", None) or ():
            if modifier.value < 0 if modifier.to == "dr" else modifier.value > 0:
                raise _forbidden("Only the GM may give a modifier that makes a test easier.")

    def _addressed_to_own(self, by_name: Mapping[str, Any]) -> dict[str, Any]:
        addressed_to_own: dict[str, Any] = {}
        for key, value in by_name.items():
            id, _, name = addressed(key, self.world, self.occasion.unseen()).rpartition(".")
            if id or self.actor:
                self._require_own(id or self.actor)
                name = f"{id or self.actor}.{name}"
            addressed_to_own[name] = value
        return addressed_to_own

    def _confine_dice(self) -> None:
        dice = self.sent["dice"]
        if not isinstance(dice, dict):
            hint = 'Give your own dice by name, such as {"test": 14, "damage": 3}.'
            raise _forbidden(f"A list of dice could reach the rolls of {listed(self.others)}.", hint)
        self.sent["dice"] = self._addressed_to_own(cast(dict[str, Any], dice))

    def _require_own_test(self) -> None:
        if self._given() & TESTING:
            raise _forbidden("Someone else makes this test, so its luck and modifiers are not yours to give.")

    def _pack_action(self) -> None:
        steps = self.rules.actions[self.name].steps
        if isinstance(test := first_test(steps), TestStep) and test.who != "self":
            self._require_own_test()
        self._note_reach(steps)

    def _note_reach(self, steps: Steps) -> None:
        if any(reach(step) == "party" for step in every_step(steps)):
            self.others = self._strangers(self.world.campaign.roster)

    def use(self) -> None:
        if self.name != "use-power" and self.command.target and self.command.target not in self.own:
            self._require_own_test()
        for copy in self.who.inventory:
            self._note_reach(item_of(self.rules, copy).use)

    def defend(self) -> None:
        if self.command.attacker and self.command.damage is not None:
            raise _forbidden("Only the GM may change an attacker's damage.", "Leave out `damage`.")

    def treat(self) -> None:
        if self.command.item is None:
            raise _forbidden("Only the GM may treat someone with no `item`.", "Name a medicine chest.")

    def buy(self) -> None:
        if not isinstance(item := self.command.item, str):
            raise _forbidden("Only the GM may invent an item.")
        if not (goods := wares_named(self.rules, item).item).price:
            raise _forbidden(f"{goods.name} has no price, so only the GM can hand it out.")

    def sell(self) -> None:
        """Otherwise selling a worn thing and buying a new one would mend or refill it for nothing."""
        wanted = self.command.quantity or 1
        copy = find_copy(self.rules, self.who, self.command.item, lambda each: each.quantity >= wanted)
        runs_out = any(left is not None for left in (copy.uses, copy.fuel, copy.lit_until, copy.expires_at))
        if copy.damaged or copy.summoned or runs_out:
            raise _forbidden(f"{copy.name} is damaged or runs out, so the GM names its price.")

    def repair(self) -> None:
        damaged = [copy for copy in self.who.inventory if copy.damaged]
        if name := self.command.item:
            damaged = [find_copy(self.rules, self.who, name, damaged.__contains__)]
        if broken := next((copy for copy in damaged if copy.broken), None):
            raise _forbidden(f"Mending {broken.name} has no listed price, so the GM names one.")

    def create_companion(self) -> None:
        wanted, named = wanted_companions(self.rules, self.who), self.command.companion
        meant = self.rules.lookup("companions", named) if isinstance(named, str) else []
        if named is not None and not (meant and set(meant) <= set(wanted)):
            raise _forbidden("Only the GM may add a companion that no feature brings.")

    def spend(self) -> None:
        if not retroactive(self.rules, self.command.use):
            return
        history, latest = self.occasion.history, targets.latest_with_dice(self.occasion)
        if self.command.entry and history.whole(self.command.entry).entry != latest.entry:
            raise _forbidden(f"A player may spend only on the latest roll, which is in entry {latest.entry}.")
        ruling = history.ruling(latest.entry)
        self.others = self._strangers(ruling.cast)
        if ruling.creatures and self.command.preview:  # trying out faces would find a creature's HP
            raise _forbidden("Only the GM may preview what becomes of a creature.", "Leave out `preview`.")
        since = self._built_on(latest, {*ruling.cast, self.command.character})
        if not since:
            self.sent["later"] = "keep"  # nothing that followed can be affected, so the die may be drawn
        elif ruling.creatures:  # and so would a refusal that depends on them
            raise _forbidden(f"Play has moved on from entry {latest.entry}, in entry {since[0]}.")

    def _built_on(self, entry: Entry, involved: set[str]) -> list[int]:
        """The later actions in force that did something, and read any of these characters."""
        history = self.occasion.history
        later = (number for place, number in history.timeline(int(entry.place[0]))[1] if place > entry.place)
        rulings = {number: history.ruling(number) for number in later if history.standing(number).in_force}
        return [number for number, each in rulings.items() if each.events and involved & each.cast.keys()]

    def undo(self) -> None:
        history = self.occasion.history
        recent = islice(history.backwards(), _FARTHEST_UNDO)
        mine = (entry for entry in recent if entry.ordinary and self._is_mine(entry))
        if (latest := next((entry for entry in mine if not history.undone_by(entry)), None)) is None:
            raise _forbidden("You have no recent entry to undo.")
        entry = history.whole(latest.entry)
        number = self.command.entry or (self.actor and targets.to_undo(self.occasion, None, self.actor).entry)
        if number and history.whole(int(number)).entry != entry.entry:
            raise _forbidden(f"A player may undo only their own latest entry, which is {entry.entry}.")
        parts = map(history.entry, (*entry.parts, entry.entry))
        if not all(map(self._is_mine, parts)) or history.standing(entry.entry).amended_by:
            raise _forbidden(f"Someone else had a hand in entry {entry.entry}, so only the GM may undo it.")
        rulings = history.rulings(entry.entry) if entry.ruling else entry.new_rulings.values()
        rolls = (roll for ruling in rulings for roll in ruling.rolls)
        if any(entry.ruling or roll.entry == entry.entry for roll in rolls):
            raise _forbidden(f"Entry {entry.entry} rolled a die, so only the GM may undo it.")
        self.sent["entry"] = entry.entry

    def answer(self) -> None:
        command, history = self.command, self.occasion.history
        number = command.entry
        if number is None and command.character is None:
            mine = [each for each in self.occasion.moment.open if self._may_answer(history.entry(each))]
            number = mine[0] if len(mine) == 1 else None
        entry = pauses.paused_action(self.occasion, number, command.character)
        if not self._may_answer(entry):
            raise _forbidden(f"Entry {entry.entry} waits for someone else's answer.", "Wait for them.")
        ruling = history.ruling(entry.entry)
        pending = ruling.pending or Pending()
        reached = self.world.campaign.roster if pauses.holds_the_table(ruling) else ruling.cast
        self.actor, self.others = pending.character, self._strangers(reached)
        if self.others and command.ask is not None and not set(ruling.ask) <= set(command.ask):
            raise _forbidden("Others may still be asked in this action.", "Leave out `ask`.")
        if self.others and type(command.dice) is list and pending.rolls:
            self.sent["dice"] = {pending.rolls[0].name: self.sent["dice"]}
        self.sent["entry"] = entry.entry

    def _may_answer(self, entry: Entry) -> bool:
        history = self.occasion.history
        pending = history.ruling(entry.entry).pending or Pending()
        if entry.secret or (pending.character and pending.question):
            return not entry.secret and pending.character in self.own
        if pending.character and not any(roll.hidden for roll in pending.rolls):
            return pending.character in self.own
        return self._is_mine(history.entry((*entry.parts, entry.entry)[0]))  # a draw in their own action


_CHECKS: dict[str, Callable[[_Vetting], None]] = {
    "defend": _Vetting.defend,
    "use": _Vetting.use,
    "use-power": _Vetting.use,
    "use-decoction": _Vetting.use,
    "treat": _Vetting.treat,
    "buy": _Vetting.buy,
    "sell": _Vetting.sell,
    "repair": _Vetting.repair,
    "create-companion": _Vetting.create_companion,
    "spend": _Vetting.spend,
    "undo": _Vetting.undo,
    "answer": _Vetting.answer,
}
