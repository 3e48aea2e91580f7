"""The Python API for one campaign: commands in, outcomes and projections out."""

# What only some calls need is imported by them, so that `scvm sheet` starts quickly.
from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ..domain.commands import Action, Later
from ..domain.errors import Refused
from ..domain.ledger.calls import as_dict
from ..domain.ledger.catalog import Listing
from ..domain.ledger.drafting import Draft, Sent
from ..domain.ledger.occasion import Caller
from ..domain.ledger.runner import Runner
from ..domain.pack import Pack, Ruleset
from ..domain.rules import all_actions
from ..domain.validation import validated
from ..projections.party import Party
from ..projections.reader import Reader
from ..projections.sheet import Sheet

if TYPE_CHECKING:
    from fractions import Fraction
    from os import PathLike

    from ..domain.ledger.verify import Verification
    from ..domain.progress import Progress
    from ..projections.changes import Change
    from ..projections.explain import Explanation
    from ..projections.log import LogLine
    from ..projections.outcome import Outcome
    from ..projections.stats import Statistics
    from ..projections.updates import Update
    from ..projections.why import Cause
    from .formats import Exported

MAX_BATCH = 100_000
Rendered = TypeVar("Rendered")


@dataclass(frozen=True)
class PackFiles:
    """Where new packs come from. The loader is imported only when a command names a pack."""

    paths: bool

    def load(self, spec: Any, *, shipped: bool = False) -> Pack:
        from ..packs.loader import load_pack

        return load_pack(spec, paths=self.paths and not shipped)

    def located(self, refusal: Refused, specs: Sequence[Any]) -> Refused:
        from ..packs.loader import located

        return located(refusal, specs, paths=self.paths)


@cache
def _replies():
    from ..projections import replies

    return replies


class Game:
    """One campaign. Every method raises `Refused` for what it will not do, having appended nothing."""

    def __init__(self, listing: Listing, runner: Runner, caller: Caller | None = None) -> None:
        self.id = listing.id
        self.name = listing.name
        self.listing = listing
        self._runner = runner
        self._caller = caller or Caller(packs=PackFiles(paths=True))

    def remote(self, *, player: bool, via: str | None = None) -> Game:
        """This campaign for someone at the other end of a network, who cannot name files here.

        A `player` sees nothing secret and no creature's numbers. This does not limit what they may send.
        `via` is who really sends the commands, where their `by` names someone else.
        """
        return Game(self.listing, self._runner, Caller(player, via, PackFiles(paths=False)))

    def reader(self) -> Reader:
        """The campaign at its present head, for several reads that must agree."""
        return Reader(self._runner.journal, self._runner.now(), player=self._caller.player)

    # Commands

    def do(self, command: Sent) -> Outcome:
        """Carry out one command, given as a dict or a typed model. It is durable when this returns."""
        try:
            return self._outcome(self._runner.run(command, self._caller))
        except Refused as refusal:
            raise self._explained(refusal) from None

    def do_all(self, commands: Iterable[Sent]) -> list[Outcome | Refused]:
        """Carry out commands in one transaction. A refusal stands in its place and takes back nothing."""
        return self.do_all_as(commands, lambda outcome: outcome)

    def do_all_as(
        self, commands: Iterable[Sent], render: Callable[[Outcome], Rendered]
    ) -> list[Rendered | Refused]:
        """As `do_all`, keeping only a rendering of each outcome, such as its JSON, which is quicker.

        `render` runs before the commit, and again if that is retried, so it must only compute.
        """
        batch = list(islice(commands, MAX_BATCH + 1))
        if len(batch) > MAX_BATCH:
            raise Refused("too-large", f"A batch may have {MAX_BATCH:,} commands at most.")

        def reply(result: Draft | Refused) -> Rendered | Refused:
            return self._explained(result) if isinstance(result, Refused) else render(self._outcome(result))

        return self._runner.run_all(batch, self._caller, reply)

    def _outcome(self, draft: Draft) -> Outcome:
        return _replies().outcome_of(self._runner.journal, draft, player=self._caller.player)

    def _explained(self, refusal: Refused) -> Refused:
        return _replies().with_changes(self._runner.journal, refusal, player=self._caller.player)

    def undo(self, entry: int | None = None, *, later: Later = "refuse", **options: Any) -> Outcome:
        return self.do({"action": "undo", "entry": entry, "later": later, **options})

    def redo(self, **options: Any) -> Outcome:
        return self.do({"action": "redo", **options})

    # Queries

    @property
    def head(self) -> int:
        return self._runner.now().head

    def sheet(self, character: str, at: int | None = None) -> Sheet:
        return self.reader().sheet(character, at)

    def party(self, at: int | None = None) -> Party:
        return self.reader().party(at)

    def log(self, **filters: Any) -> list[LogLine]:
        """A page of the log. `LogQuery` lists the filters."""
        return self._ask("log", **filters)

    def entries(self, first: int = 1) -> Iterator[LogLine]:
        """The whole log, one line at a time."""
        from ..projections.log import lines

        return lines(self.reader(), first)

    def explain(self, entry: int) -> Explanation:
        """One entry in full: the sheets going in, each die and modifier, the odds and the receipt."""
        return self._ask("explain", entry=entry)

    def why(self, character: str, field: str, **paging: Any) -> list[Cause]:
        """Every entry that changed one field or item of a sheet, with the value after each."""
        return self._ask("why", character=character, field=field, **paging)

    def diff(self, start: int, end: int | None = None, character: str | None = None) -> list[Change]:
        """What differs between the sheets at two entries."""
        return self._ask("diff", start=start, end=end, character=character)

    def odds(self, command: Sent) -> dict[str, Fraction]:
        """Each result's exact chance, for a command that makes one test. No die is drawn."""
        return self._ask("odds", command=as_dict(command))

    def stats(self, *, progress: Progress | None = None, **filters: Any) -> Statistics:
        """The dice against what fair ones give, and the campaign's record."""
        from ..projections.stats import StatsQuery, statistics

        return statistics(self.reader(), validated(StatsQuery, filters, "stats"), progress)

    def _ask(self, query: str, **parameters: Any) -> Any:
        from .queries import run

        return run(self, query, parameters)

    def paused(self) -> list[LogLine]:
        """The actions that wait for an answer."""
        from ..projections.log import line_of

        reader = self.reader()
        return [line_of(reader, reader.history.entry(number)) for number in reader.moment.open]

    def updates(self, after: int, limit: int = 100) -> list[Update]:
        """The entries that follow `after`, each with the sheets that it changed."""
        from ..projections.updates import updates

        return updates(self.reader(), after, limit)

    def follow(
        self, after: int | None = None, *, poll: float = 0.1, stop: Callable[[], bool] | None = None
    ) -> Iterator[Update]:
        """Every entry after `after` (by default, from now on) as it is written, by any process."""

        def feed(seen: int) -> Iterator[Update]:
            while not (stop and stop()):
                page = self.updates(seen) if self.head > seen else []
                yield from page
                if page:
                    seen = page[-1].entry
                else:
                    time.sleep(poll)

        return feed(self.head if after is None else after)

    def rules(self) -> Ruleset:
        reader = self.reader()
        return reader.rules(reader.world())

    def actions(self) -> list[Action]:
        """The declaration of every action, those of this campaign's packs too."""
        return all_actions(self.rules())

    def query(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The JSON reply to a query such as `{"query": "sheet", "character": "vatan"}`."""
        from .queries import answer

        return answer(self, request)

    def verify(self, receipts: Sequence[str] = (), progress: Progress | None = None) -> Verification:
        """Check the whole campaign. A receipt is `ENTRY:HASH`, or the hash alone."""
        from ..domain.ledger.verify import verify

        return verify(self._runner.journal, receipts, progress, player=self._caller.player)

    # Upkeep

    def rebuild(self, progress: Progress | None = None) -> int:
        """Make the cache anew from the entries. Gives how many snapshots there are."""
        from ..domain.ledger.rebuilding import rebuild

        if self._caller.player:
            raise Refused("forbidden", "Only the GM may handle the campaign as it is stored.")
        count = rebuild(self._runner.journal, progress)
        self._runner.forget()
        return count

    def export(self, format: str, to: str | PathLike[str], **options: Any) -> Exported:
        """Write a file, whole or not at all. `formats.export_to` lists the formats and options."""
        from .formats import export_to

        return export_to(self, format, to, **options)
