"""The runner: drafts a command on the campaign's head and appends its entry in one durable commit.

It works from the state it last saw and lets the commit find out whether another writer got there first.
Nothing derived from a die leaves here before its entry is stored.
"""

import gc
import random
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from ..errors import Refused
from . import rebuilding
from .calls import as_dict
from .chain import Link, unreadable
from .drafting import Draft, NoSeed, Sent, draft, draft_seal
from .journal import Journal, Moment
from .loading import require_entries_behind
from .occasion import Caller
from .store import Conflict, is_damage

Reply = TypeVar("Reply")
_SECONDS_TO_KEEP_TRYING = 30
_COMMANDS_IN_A_ROW = 32  # ruling a few and then replying to them keeps each step in the processor's caches


def retrying(attempt: Callable[..., Reply], *arguments: object) -> Reply:
    """Try again for as long as other writers get there first."""
    deadline, pause = None, 0.0005
    while True:
        try:
            return attempt(*arguments)
        except Conflict:
            deadline = deadline or time.monotonic() + _SECONDS_TO_KEEP_TRYING
            if time.monotonic() > deadline:
                raise Refused("conflict", "Other writers kept getting there first.", "Try again.") from None
            time.sleep(random.uniform(0, pause))
            pause = min(pause * 2, 0.02)


@contextmanager
def _collector_paused() -> Generator[None]:
    """A batch's replies all stay alive, and searching them for garbage would take a quarter of its time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class Runner:
    """Safe to share between threads."""

    seconds_between_marks = 0.1  # of the campaign's end, so that a run of commits does not pay for one each

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._lock = threading.RLock()
        self._moment: Moment | None = None
        self._next_mark = 0.0
        self._unfillable = False
        self._unmarked = 0  # the last entry written here, if the end was not marked with it

    def now(self) -> Moment:
        """The campaign at its present head, whoever wrote that."""
        head, moment = self.journal.head(), self._moment
        if moment is None or moment.head != head:
            if head == 0:
                raise unreadable(1)
            moment = self.journal.moment(head)
            if self._lock.acquire(blocking=False):  # a reader does not wait for a writer
                self._moment = moment
                self._lock.release()
        return moment

    def forget(self) -> None:
        self._moment = None

    def finish(self) -> None:
        """Mark the campaign's end before the store is closed, if it will take that."""
        if self._unmarked:
            with suppress(Refused, Conflict):
                self.journal.move_end_mark(self._unmarked)

    def _may_mark(self) -> bool:
        """Refuse if the last entries are lost, and fill the cache if it was dropped or never filled."""
        head = self.journal.head_reaching(marked := self.journal.marked_end())
        if self._moment and self._moment.head != head:
            self._moment = None
        may = bool(marked) or self._filled()
        self._next_mark = time.monotonic() + self.seconds_between_marks
        return may

    def _filled(self) -> bool:
        """If it cannot be, play goes on unless the command meets the same fault."""
        try:
            if not self._unfillable:
                rebuilding.fill(self.journal)
                return True
        except Refused as refusal:
            if is_damage(refusal):
                self.journal.store.warn(f"{refusal.message} {refusal.hint}")
                self._unfillable = True
        return False

    def run(self, sent: Sent, caller: Caller) -> Draft:
        with self._lock:
            return retrying(self._attempt, sent, caller)

    def _attempt(self, sent: Sent, caller: Caller) -> Draft:
        marking = time.monotonic() > self._next_mark and self._may_mark()
        moment = self._moment or self.now()
        try:
            drafted = self._store(moment, sent, caller, self._commit_marked if marking else self._commit)
        except Refused:
            self._require_current(moment)
            raise
        except BaseException as error:
            self._start_afresh(error)
            raise
        if drafted.link is None:
            self._require_current(moment)
        elif drafted.writes:
            self._unmarked = 0 if marking else drafted.after.head
        self._moment = drafted.after
        return drafted

    def run_all(
        self, commands: Sequence[Sent], caller: Caller, reply: Callable[[Draft | Refused], Reply]
    ) -> list[Reply]:
        """Run commands in one transaction. A refusal is replied to in its place and takes back nothing."""
        store = self.journal.store

        def attempt() -> list[Reply]:
            replies: list[Reply] = []
            last: Link | None = None

            def append(drafted: Draft) -> None:
                nonlocal last
                if drafted.writes:
                    store.append(drafted.writes)
                    if last is None:
                        store.flush()  # from here on, other writers wait their turn
                    last = drafted.link

            if time.monotonic() > self._next_mark:
                self._may_mark()
            try:
                with store.transaction():
                    moment = self.now()
                    for start in range(0, len(commands), _COMMANDS_IN_A_ROW):
                        results: list[Draft | Refused] = []
                        for sent in commands[start : start + _COMMANDS_IN_A_ROW]:
                            try:
                                results.append(drafted := self._store(moment, sent, caller, append))
                                moment = drafted.after
                            except Refused as refusal:
                                if refusal.code == "storage":
                                    raise
                                results.append(refusal.with_traceback(None))
                        replies += map(reply, results)
                    if last:
                        self.journal.move_end_mark(last.number)
                    self._moment = moment
            except BaseException as error:
                self._start_afresh(error)
                if not (isinstance(error, Conflict) and len(replies) == len(commands) and self._holds(last)):
                    raise
            return replies

        with self._lock, _collector_paused():
            return retrying(attempt)

    def _store(self, moment: Moment, sent: Sent, caller: Caller, append: Callable[[Draft], None]) -> Draft:
        try:
            drafted = draft(self.journal, moment, sent, caller)
        except NoSeed:
            append(sealed := draft_seal(self.journal, moment))
            drafted = draft(self.journal, sealed.after, {**as_dict(sent), "expect": None}, caller)
        append(drafted)
        return drafted

    def _commit_marked(self, drafted: Draft) -> None:
        if drafted.writes:
            drafted.writes.cache.append(self.journal.end_mark(drafted.after.head))
        self._commit(drafted)

    def _commit(self, drafted: Draft) -> None:
        try:
            if drafted.writes:
                self.journal.store.append(drafted.writes)
        except Conflict:
            if not self._holds(drafted.link):
                raise

    def _start_afresh(self, error: BaseException) -> None:
        self._moment = None
        if isinstance(error, Conflict):  # with rows that lost entries left behind, it would never end
            require_entries_behind(self.journal, None)

    def _holds(self, link: Link | None) -> bool:
        """Whether a commit that seemed to fail went through, and only its reply was lost."""
        journal = self.journal
        return (
            link is not None and journal.head() >= link.number and journal.link(link.number).hash == link.hash
        )

    def _require_current(self, moment: Moment) -> None:
        """A refusal or a preview has no commit to find out that it was decided on a stale state."""
        if self.now().head != moment.head:
            raise Conflict
