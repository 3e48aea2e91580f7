"""Drafting: a command decided at one moment, with sealed dice, and the rows that would record it."""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Any

from ..commands import Command
from ..dice.roll import WantedRoll
from ..dice.sealed import draw_nonce, sealed_faces
from ..errors import Refused
from ..world import World
from . import deciding, spares
from .calls import Call, parse_call
from .chain import Link, link_of, salted
from .entry import SEAL, START, Entry
from .journal import Journal, Moment, seed_row
from .occasion import Caller, Decision, Occasion
from .store import Conflict, Writes

Sent = Command | Mapping[str, Any]


@dataclass(slots=True)
class Draft:
    """A preview has no link. Neither it nor a repeated request has anything to write."""

    entry: Entry
    link: Link | None
    before: Moment  # at which it was decided
    after: Moment  # the campaign's head once it is stored
    world: World | None = None  # what it changes; a repeated request's is not at hand
    writes: Writes | None = None


class NoSeed(Exception):
    """A die is wanted, but the campaign was imported and its seed stayed behind."""


def draft(journal: Journal, moment: Moment, sent: Sent, caller: Caller) -> Draft:
    call = parse_call(journal.shelf.ruleset(moment.world.campaign.packs), sent)
    command, fingerprint = call.command, None
    if command.key and not command.preview:
        fingerprint = _fingerprint(call)
        if first := _repeat(journal, moment, caller.via or command.by, command.key, fingerprint):
            return first
    if command.expect is not None and command.expect != moment.head:
        raise unexpected(moment.head, command.expect)
    if journal.withheld_since:
        message = "This copy was made without the GM's parts, so it can be read but not played on."
        raise Refused("unavailable", message, "Import the whole archive into another ledger.")
    chance = os.urandom(24).hex()
    salt, tag = chance[:32], chance[32:]

    def draw(action: int, wanted: WantedRoll) -> tuple[int, ...]:
        if (seed := journal.seed(moment.seal or journal.seal(moment))) is None:
            raise NoSeed
        return sealed_faces(
            seed,
            entry=moment.head + 1,
            previous=moment.hash,
            action=action,
            character=wanted.character,
            name=wanted.name,
            sides=wanted.sides,
            position=wanted.position,
            nonce=draw_nonce(command.nonce, salt, wanted.hidden),
        )

    occasion = Occasion(journal, moment, caller, draw)
    decision = deciding.decide(occasion, call)
    stamp = {"at": _now(), "tag": tag, "salt": salt, "fingerprint": fingerprint}
    entry = deciding.entry_of(occasion, call.action.name, call.options, decision, stamp)
    if command.preview:
        return Draft(entry, None, moment, moment, decision.world)
    return _written(journal, moment, entry, decision)


def unexpected(head: int, expected: int) -> Refused:
    message = f"The campaign is at entry {head}, and the command expected {expected}."
    return Refused("conflict", message, "Look at what has happened, then send it again.", head=head)


def draft_start(journal: Journal, name: str, packs: tuple[str, ...], options: dict[str, Any]) -> Draft:
    occasion = Occasion(journal, journal.moment(0), Caller(), _no_dice)
    return _unruled(occasion, START, deciding.start(occasion, name, packs), options)


def draft_seal(journal: Journal, moment: Moment) -> Draft:
    occasion = Occasion(journal, moment, Caller(), _no_dice)
    return _unruled(occasion, SEAL, deciding.seal(occasion), {})


def _no_dice(action: int, wanted: WantedRoll) -> tuple[int, ...]:
    raise NoSeed


def _unruled(occasion: Occasion, action: str, decision: Decision, options: dict[str, Any]) -> Draft:
    entry = deciding.entry_of(occasion, action, options, decision, {"at": _now()})
    return _written(occasion.journal, occasion.moment, entry, decision)


def _written(journal: Journal, moment: Moment, entry: Entry, decision: Decision) -> Draft:
    try:
        link = link_of(entry, moment.hash)
    except ValueError as error:  # half of a surrogate pair, which JSON lets in and UTF-8 does not
        raise Refused("invalid", "The command holds text that is not valid Unicode.") from error
    after = journal.after(moment, entry, link.hash, decision.world)
    writes = journal.writes(link, entry, moment.world, decision.world, after.census)
    if decision.new_seed:
        writes.extend(spares.written([seed_row(decision.new_seed)]))
    return Draft(entry, link, moment, after, decision.world, writes)


def _repeat(journal: Journal, moment: Moment, actor: str | None, key: str, fingerprint: str) -> Draft | None:
    if (number := journal.indexes.entry_with_key(actor, key)) is None:
        return None
    if number > moment.head:
        raise Conflict
    link = journal.link(number)
    entry = journal.entry_in(link)
    if entry.fingerprint != salted(fingerprint, entry.salt):
        message = f"The key {key!r} was used for another command, in entry {number}."
        raise Refused("key-reused", message, "Give each command a key of its own.", entry=number)
    return Draft(entry, link, moment, moment)


def _fingerprint(call: Call) -> str:
    options = {name: value for name, value in call.options.items() if name != "expect"}
    return sha256(json.dumps([call.parameters, options], sort_keys=True).encode()).hexdigest()


def _now() -> str:
    milliseconds = str(time.time_ns() // 1_000_000)
    return f"{_in_utc(milliseconds[:-3])}.{milliseconds[-3:]}Z"


@lru_cache(maxsize=1)
def _in_utc(second: str) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(int(second)))
