"""The campaign and its characters at one moment. Characters are loaded when first asked for."""

from collections.abc import Callable, Container, Iterable

from .campaign import Campaign
from .character import Character
from .errors import Refused
from .events.base import Event
from .events.corrections import State
from .names import did_you_mean, folded, listed


def copy_of(state: State) -> State:
    twin = object.__new__(type(state))
    twin.__dict__ = state.__dict__.copy()
    return twin


class World:
    """Applying an event changes this world's own copy of an aggregate, never the one it was forked from."""

    __slots__ = ("_load", "campaign", "characters", "drafts", "own_campaign")

    def __init__(self, campaign: Campaign, load: Callable[[str], Character]) -> None:
        self.campaign = campaign
        self.own_campaign = False
        self.characters: dict[str, Character] = {}  # all that were asked for
        self.drafts: dict[str, Character] = {}  # those of them that are this world's own
        self._load = load

    def character(self, id: str) -> Character:
        """The character with this id. Its `exists` is false if there is none."""
        if (who := self.characters.get(id)) is None:
            who = self.characters[id] = self._load(id)
        return who

    def draft(self, id: str) -> Character:
        """This world's own copy, which stays current as events are applied."""
        if (who := self.drafts.get(id)) is None:
            who = self.drafts[id] = self.characters[id] = copy_of(self.character(id))
        return who

    def fork(self) -> "World":
        return World(self.campaign, self.character)

    def apply(self, event: Event) -> None:
        # Looking for the field is several times quicker than `isinstance` on a pydantic class.
        if (id := event.__dict__.get("character")) is not None:
            state = self.draft(id)
        else:
            if not self.own_campaign:
                self.campaign, self.own_campaign = copy_of(self.campaign), True
            state = self.campaign
        event.apply(state)  # pyright: ignore[reportArgumentType]
        state.version += 1

    def apply_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self.apply(event)

    def find(self, name: str, unseen: Container[str] = ()) -> str:
        """The id of the character that `name` means, leaving out those that the caller may not see."""
        campaign = self.campaign
        if name in campaign.roster and name not in unseen:
            return name
        typed = folded(name)
        present = {id: member.name for id, member in campaign.roster.items() if id not in unseen}
        departed = typed.isascii() and typed not in unseen and self.character(typed).exists
        if typed in present or (departed and name == typed):  # an id as it is written always means that one
            return typed
        if found := _only(name, [id for id, known in present.items() if folded(known) == typed]):
            return found
        if departed:
            return typed
        retired = [id for id, known in campaign.retired.items() if folded(known) == typed]
        by_first_name = [id for id, known in present.items() if folded(known).startswith(f"{typed}-")]
        if found := _only(name, retired) or _only(name, by_first_name):
            return found
        hint = did_you_mean(name, [*present, *present.values()]) or "`party` lists who is here."
        raise Refused("not-found", f"There is no character called {name!r}.", hint)


def _only(name: str, ids: list[str]) -> str | None:
    if len(ids) > 1:
        raise Refused("ambiguous", f"{name!r} could be {listed(ids, 'or')}.", "Use the id.")
    return ids[0] if ids else None


def subject(event: Event) -> str | None:
    """The character that an event happened to; None for the campaign."""
    return event.__dict__.get("character")
