"""One campaign at one head, as the GM or as a player may see it. Every projection reads through this."""

from functools import cached_property

from ..domain.errors import Refused
from ..domain.ledger.chain import Link, entry_in
from ..domain.ledger.entry import UNTOUCHED, Entry, Standing
from ..domain.ledger.history import History
from ..domain.ledger.journal import Journal, Moment
from ..domain.ledger.occasion import Unseen
from ..domain.pack import Ruleset
from ..domain.ruling import Ruling
from ..domain.world import World
from .party import Party, party_of
from .sheet import Sheet, sheet_for_players, sheet_of


class _PublicHistory(History):
    """Disclosing an action publishes all its parts, and the rulings that corrections give it."""

    def _read(self, link: Link) -> Entry:
        return entry_in(link, for_gm=bool(link.gm) and self._is_disclosed(link.number, self.head))

    def _is_disclosed(self, number: int, at: int) -> bool:
        whole = self.standing(number).continued_in
        return any(self.journal.indexes.is_disclosed(each, at) for each in (number, whole) if each)

    @cached_property
    def _whole(self) -> History:
        return History(self.journal, self.head)

    def ruling(self, number: int, standing: Standing | None = None) -> Ruling:
        standing = standing or self.standing(number)
        if standing.ruled_in and self.link(number).gm and self._is_disclosed(number, self.head):
            ruling, first = self._whole.ruling(number, standing), self._whole.ruling(number, UNTOUCHED)
            brings_in_more = not {*ruling.creatures} <= {*first.creatures}
            if not (brings_in_more and self._is_disclosed(number, standing.ruled_in)):
                return ruling
        return super().ruling(number, standing)


class Reader:
    def __init__(self, journal: Journal, moment: Moment, *, player: bool) -> None:
        self.journal = journal
        self.moment = moment
        self.head = moment.head
        self.player = player or bool(journal.withheld_since)

    @cached_property
    def history(self) -> History:
        """The entries as this reader may see them."""
        return (_PublicHistory if self.player else History)(self.journal, self.head)

    def as_player(self) -> "Reader":
        return Reader(self.journal, self.moment, player=True)

    def world(self, at: int | None = None) -> World:
        """The whole state, hidden parts too: what the table had at that entry, not the corrected past."""
        if at is None or at == self.head:
            return self.moment.world
        return self.journal.world(self.history.require(at))

    def rules(self, world: World) -> Ruleset:
        return self.journal.shelf.ruleset(world.campaign.packs)

    def sees(self, world: World, id: str) -> bool:
        return not self.player or id not in Unseen(self.journal, world, self.head)

    def find(self, name: str, world: World | None = None) -> str:
        world = world or self.moment.world
        return world.find(name, Unseen(self.journal, world, self.head) if self.player else ())

    def sheet(self, character: str, at: int | None = None) -> Sheet:
        world = self.world(at)
        try:
            return self.sheet_in(world, self.find(character, world))
        except Refused as refusal:
            if refusal.code != "not-found" or world is self.moment.world:
                raise
        if not world.character(id := self.find(character)).exists:  # they may have been renamed since
            raise Refused("not-found", f"{character} was not in the campaign at entry {at}.")
        return self.sheet_in(world, id)

    def sheet_in(self, world: World, id: str) -> Sheet:
        sheet = sheet_of(world, self.rules(world), id)
        if not self.player:
            return sheet
        return sheet_for_players(sheet, lambda applier: self.sees(world, applier))

    def party(self, at: int | None = None) -> Party:
        return self.party_in(self.world(at), at)

    def party_in(self, world: World, at: int | None = None) -> Party:
        unseen = [id for id in world.campaign.roster if not self.sees(world, id)]
        return party_of(world, self.rules(world), at or self.head, unseen, masked=self.player)
