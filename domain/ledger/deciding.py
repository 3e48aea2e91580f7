"""From a command to the entry that it makes. Nothing here writes, so verification can do it all again."""

import os
from typing import Any

from ..dice.sealed import seal_of
from ..errors import Refused
from ..events.table import CampaignStarted, PacksChanged
from ..rules import retroactive
from ..ruling import Ruling
from . import pauses
from .calls import Call
from .entry import DISCLOSE, REVEAL, START, Entry
from .format import FORMAT, RULES
from .occasion import Decision, Occasion

_FIELDS_OF_THEIR_OWN = frozenset({"by", "note", "key", "played_at", "refs", "secret"})
_NOT_RECORDED = frozenset({"expect", "preview"})
_CORRECTIONS = ("undo", "redo", "rewind", "amend")


def decide(occasion: Occasion, call: Call) -> Decision:
    name, command = call.action.name, call.command
    kind, occasion.creating = None, call.action.creates
    if name == "spend":
        kind = retroactive(occasion.journal.shelf.ruleset(occasion.moment.world.campaign.packs), command.use)
    is_the_ledgers = call.action.rule is None or kind is not None
    if command.before and is_the_ledgers:
        raise Refused("invalid", f"`{name}` cannot be put before an entry.")
    if command.secret and is_the_ledgers:
        hint = "What it does to a secret entry stays hidden, but its `note` is public."
        raise Refused("invalid", f"`{name}` cannot be secret.", hint)
    if call.options:
        _require_options_apply(call, corrects=bool(command.before or kind or name in _CORRECTIONS))
    if not (is_the_ledgers or command.before):
        return pauses.play(occasion, call)
    from . import corrections  # not at the top, so that reading and plain play start without the replay

    if command.before:
        return corrections.insert(occasion, call)
    if kind:
        decision: Decision = corrections.spend(occasion, call, kind)
    elif name in _CORRECTIONS:
        decision = getattr(corrections, name)(occasion, call)
    else:
        decision = {"answer": pauses.resume, REVEAL: _reveal, DISCLOSE: _disclose}[name](occasion, call)
    call.options.update((name, value) for name, value in call.parameters.items() if name != "action")
    return decision


def _require_options_apply(call: Call, *, corrects: bool) -> None:
    name, command = call.action.name, call.command
    if command.preview and not corrects:
        hint = "For a test, ask for its `odds`."
        raise Refused("invalid", f"`{name}` has no preview: only corrections do.", hint)
    if command.later != "refuse" and not corrects:
        hint = "To put an action into the past, give `before` too." if call.action.rule else None
        raise Refused("invalid", f"`later` is for corrections, and this `{name}` is none.", hint)
    if command.answers and name in ("undo", "redo", "rewind", REVEAL, DISCLOSE):
        raise Refused("invalid", f"`{name}` takes no `answers`.", "`amend` changes an entry's answers.")
    if command.dice and name in (REVEAL, DISCLOSE):
        raise Refused("invalid", f"`{name}` rolls no dice.")


def start(occasion: Occasion, name: str, packs: tuple[str, ...]) -> Decision:
    names = tuple(pack.name for pack in occasion.journal.shelf.ruleset(packs).packs)
    events = (CampaignStarted(name=name), PacksChanged(packs=packs, names=names))
    decision = seal(occasion)
    decision.fields["ruling"] = Ruling(command={"action": START, "name": name}, events=events)
    decision.world.apply_all(events)
    return decision


def seal(occasion: Occasion) -> Decision:
    """Record the hash of a new secret seed, from which the dice of later entries are drawn."""
    seed = os.urandom(32)
    moment = occasion.moment
    return Decision({"data": {"seal": seal_of(seed)}, "open": moment.open}, moment.world.fork(), seed)


def _reveal(occasion: Occasion, call: Call) -> Decision:
    journal, history = occasion.journal, occasion.history
    seals = journal.indexes.seals(history.head)
    published = {
        seal_of(bytes.fromhex(seed))
        for row in seals
        if row.topic == REVEAL
        for seed in history.entry(row.originator_version).data["seeds"]
    }
    seeds = [journal.seed(each) for row in seals if (each := row.state.decode()) not in published]
    decision = seal(occasion)
    decision.fields["data"]["seeds"] = [seed.hex() for seed in seeds if seed]
    return decision


def _disclose(occasion: Occasion, call: Call) -> Decision:
    history = occasion.history
    number = call.parameters["entry"] = history.whole(call.command.entry).entry
    if not history.link(number).gm:
        raise Refused("unavailable", f"Entry {number} hides nothing.")
    if occasion.journal.indexes.is_disclosed(number, history.head):
        raise Refused("unavailable", f"Entry {number} is already disclosed.")
    return Decision({"open": occasion.moment.open}, occasion.moment.world.fork())


def entry_of(
    occasion: Occasion, action: str, options: dict[str, Any], decision: Decision, stamp: dict[str, Any]
) -> Entry:
    campaign = decision.world.campaign
    form: dict[str, Any] = {
        "entry": occasion.number,
        "format": FORMAT,
        "rules": RULES,
        "action": action,
        "seconds": campaign.seconds,
        "session": campaign.session,
        "limited": occasion.caller.player,
        "via": occasion.caller.via,
        **stamp,
    }
    if options:
        request: dict[str, Any] = {}
        form["request"] = request
        for name, value in options.items():
            if name not in _NOT_RECORDED:
                (form if name in _FIELDS_OF_THEIR_OWN else request)[name] = value
        if form["via"] == form.get("by"):
            form["via"] = None
    form.update(decision.fields)
    return Entry.model_validate(form) if "revisions" in form else Entry.trusted(form)


def command_in(entry: Entry) -> dict[str, Any]:
    """The command that made an entry, with its names resolved."""
    own = entry.ruling.command if entry.ruling and not entry.parts else {}
    secret = {"secret": True} if entry.secret and own else {}
    return {**own, **entry.request, **secret, "action": entry.action}
