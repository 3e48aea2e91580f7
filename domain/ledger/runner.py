"""The runner: decides a command on the campaign's head and appends its entry in one durable commit.

It works from the state it last saw and lets the commit find out whether another writer got there first.
Nothing derived from a die leaves here before its entry is stored.
"""

import json
import random
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from ..commands import Command
from ..dice.roll import WantedRoll
from ..dice.sealed import sealed_faces
from ..errors import Refused
from ..world import World
from . import deciding
from .chain import Link, link_of, new_salt
from .entry import SEAL, START, Entry
from .journal import Journal, Moment, seed_row
from .occasion import Caller, Decision, Occasion
from .referee import Call, as_dict, parse_call
from .store import Conflict, Writes

Sent = Command | Mapping[str, Any]
Attempted = TypeVar("Attempted")
_SECONDS_TO_KEEP_TRYING = 30


class Recorded(NamedTuple):
    """A command's entry. A preview's has no link, and a repeated request's no world after it."""

    entry: Entry
    link: Link | None
    moment: Moment  # at which it was decided
    after: World | None = None


class _NoSeed(Exception):
    """The campaign was imported, and its seed stayed behind."""


def draw_nonce(nonce: str | None, salt: str | None, hidden: bool) -> str:
    """A hidden roll also depends on the GM's salt, so revealing the seed does not expose it."""
    return f"{salt}\n{nonce or ''}" if hidden else f"\n{nonce or ''}"


def retrying(attempt: Callable[[], Attempted]) -> Attempted:
    """Try again for as long as other writers get there first."""
    deadline, pause = None, 0.0005
    while True:
        try:
            return attempt()
        except Conflict:
            deadline = deadline or time.monotonic() + _SECONDS_TO_KEEP_TRYING
            if time.monotonic() > deadline:
                raise Refused("conflict", "Other writers kept getting there first.", "Try again.") from None
            time.sleep(random.uniform(0, pause))
            pause = min(pause * 2, 0.02)


class Runner:
    """Safe to share between threads."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._lock = threading.RLock()
        self._moment: Moment | None = None

    def now(self) -> Moment:
        """The campaign at its present head, whoever wrote that."""
        head, moment = self.journal.head(), self._moment
        if moment is None or moment.head != head:
            moment = self.journal.moment(head)
            if self._lock.acquire(blocking=False):  # a reader does not wait for a writer
                self._moment = moment
                self._lock.release()
        return moment

    def forget(self) -> None:
        self._moment = None

    def start(self, name: str, packs: tuple[str, ...], options: dict[str, Any]) -> tuple[Writes, str]:
        """The rows of a new campaign's first entry, and its hash."""
        writes = Writes()
        after = self._seal(
            self.journal.moment(0), writes, START, lambda at: deciding.start(at, name, packs), options
        )
        return writes, after.hash

    def run(self, sent: Sent, caller: Caller) -> Recorded:
        def attempt() -> Recorded:
            writes, moment = Writes(), self._moment or self.now()
            try:
                recorded, after = self._decide(moment, sent, caller, writes)
            except Refused:
                self._require_current(moment)
                raise
            except Conflict:
                self._moment = None
                raise
            if recorded.link is None:
                self._require_current(moment)
            elif writes.entries:
                self._commit([recorded.link], lambda: self.journal.store.append(writes))
            self._moment = after
            return recorded

        with self._lock:
            return retrying(attempt)

    def run_all(self, commands: Iterable[Sent], caller: Caller) -> list[Recorded | Refused]:
        """Run commands in one transaction. A refusal is reported in its place and takes back nothing."""
        commands = list(commands)
        store = self.journal.store

        def attempt() -> list[Recorded | Refused]:
            results: list[Recorded | Refused] = []
            links: list[Link] = []
            moments: list[Moment] = []

            def play() -> None:
                with store.transaction():
                    moment = self.now()
                    for sent in commands:
                        writes = Writes()
                        try:
                            recorded, moment = self._decide(moment, sent, caller, writes)
                        except Refused as refusal:
                            if refusal.code == "storage":
                                raise
                            results.append(refusal)
                            continue
                        if writes.entries and recorded.link:
                            store.append(writes)
                            links.append(recorded.link)
                        results.append(recorded)
                    moments.append(moment)

            self._commit(links, play)
            self._moment = moments[0] if moments else None
            if not moments:  # it failed before its end, so an entry that matches is not its own
                raise Conflict
            return results

        with self._lock:
            return retrying(attempt)

    def _require_current(self, moment: Moment) -> None:
        """A refusal or a preview has no commit to find out that it was decided on a stale state."""
        if self.now().head != moment.head:
            raise Conflict

    def _commit(self, links: list[Link], write: Callable[[], None]) -> None:
        try:
            write()
        except Conflict:
            self._moment = None
            ours = links[-1] if links else None  # if it is there, only the reply was lost
            if (
                not ours
                or self.journal.head() < ours.number
                or self.journal.link(ours.number).hash != ours.hash
            ):
                raise
        except BaseException:
            self._moment = None
            raise

    def _decide(self, moment: Moment, sent: Sent, caller: Caller, writes: Writes) -> tuple[Recorded, Moment]:
        journal = self.journal
        call = parse_call(journal.shelf.ruleset(moment.world.campaign.packs), sent)
        command, fingerprint = call.command, None
        if command.key and not command.preview:
            fingerprint = _fingerprint(call)
            if first := self._repeat(moment, call, caller, fingerprint):
                return first, moment
        if command.expect is not None and command.expect != moment.head:
            message = f"The campaign is at entry {moment.head}, and the command expected {command.expect}."
            raise Refused(
                "conflict", message, "Look at what has happened, then send it again.", head=moment.head
            )
        if journal.withheld_since:
            message = "This copy was made without the GM's parts, so it can be read but not played on."
            raise Refused("unavailable", message, "Import the whole archive into another ledger.")
        salt = new_salt()

        def draw(action: int, wanted: WantedRoll) -> tuple[int, ...]:
            if (seed := journal.seed(journal.seal(moment))) is None:
                raise _NoSeed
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
        try:
            decision = deciding.decide(occasion, call)
        except _NoSeed:
            moment = self._seal(moment, writes, SEAL, deciding.seal, {})
            return self._decide_after_sealing(moment, sent, caller, writes)
        entry = deciding.entry_of(
            occasion, call.action.name, call.options, decision, at=_now(), salt=salt, fingerprint=fingerprint
        )
        if command.preview:
            return Recorded(entry, None, moment, decision.world), moment
        link, after = self._append(moment, entry, decision, writes)
        return Recorded(entry, link, moment, decision.world), after

    def _decide_after_sealing(
        self, moment: Moment, sent: Sent, caller: Caller, writes: Writes
    ) -> tuple[Recorded, Moment]:
        """The command reads the history up to the new seal, so the two are stored in turn, in one commit."""
        store = self.journal.store
        self._moment = None  # in case another writer gets there first
        with store.transaction():
            store.append(writes)
            own = Writes()
            decided = self._decide(moment, {**as_dict(sent), "expect": None}, caller, own)
            store.append(own)
        writes.entries, writes.events, writes.snapshots = [], [], []
        return decided

    def _seal(
        self,
        moment: Moment,
        writes: Writes,
        action: str,
        decide: Callable[[Occasion], Decision],
        options: dict[str, Any],
    ) -> Moment:
        occasion = Occasion(self.journal, moment, Caller(), lambda action, wanted: ())
        decision = decide(occasion)
        entry = deciding.entry_of(occasion, action, options, decision, at=_now())
        return self._append(moment, entry, decision, writes)[1]

    def _append(
        self, moment: Moment, entry: Entry, decision: Decision, writes: Writes
    ) -> tuple[Link, Moment]:
        try:
            link = link_of(entry, moment.hash)
        except (
            ValueError
        ) as error:  # half of a surrogate pair is the one thing JSON lets in and UTF-8 does not
            raise Refused("invalid", "The command holds text that is not valid Unicode.") from error
        writes.extend(self.journal.writes(link, entry, moment.world, decision.world))
        if decision.new_seed:
            writes.events.append(seed_row(decision.new_seed))
        return link, self.journal.after(moment, entry, link.hash, decision.world)

    def _repeat(self, moment: Moment, call: Call, caller: Caller, fingerprint: str) -> Recorded | None:
        number = self.journal.entry_with_key(caller.via or call.command.by, call.command.key)
        if number is None:
            return None
        if number > moment.head:
            raise Conflict
        link = self.journal.link(number)
        entry = self.journal.entry_in(link)
        if entry.fingerprint != fingerprint:
            message = f"The key {call.command.key!r} was used for another command, in entry {number}."
            raise Refused("key-reused", message, "Give each command a key of its own.", entry=number)
        return Recorded(entry, link, moment)


def _fingerprint(call: Call) -> str:
    options = {name: value for name, value in call.options.items() if name != "expect"}
    return sha256(json.dumps([call.parameters, options], sort_keys=True).encode()).hexdigest()[:32]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
