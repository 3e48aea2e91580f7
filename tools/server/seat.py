"""A token's seat at one campaign: it signs each command, and holds a player to the allow-list."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, cast

from pydantic_core import to_json

from ...domain.errors import Refused
from ...domain.ledger.calls import not_a_command
from ...domain.ledger.drafting import unexpected
from ...domain.ledger.runner import retrying
from ...domain.ledger.store import Conflict
from ...projections.outcome import Outcome
from ...projections.reader import Reader
from ..game import Game
from .tokens import Grant
from .vetting import vetted

_LONGEST_KEY = 255


class Seat:
    def __init__(self, game: Game, grant: Grant) -> None:
        self.game = game.remote(player=grant.limited)
        self.grant = grant

    def do(self, sent: Any, key: str | None = None) -> Outcome:
        command = self._signed(sent, key)
        try:
            if self.grant.limited:
                return retrying(lambda: self._play(command))
            return self._sender([command]).do(command)
        except Refused as refusal:
            raise _in_the_senders_terms(refusal) from None

    def do_all(self, batch: Sequence[Any], key: str | None = None) -> list[bytes | Refused]:
        """Outcomes as JSON, in one transaction, but for a player: theirs are judged one after another."""
        results: dict[int, bytes | Refused] = {}
        signed: dict[int, dict[str, Any]] = {}
        for place, sent in enumerate(batch):
            own_key = None if key is None or _key_in(sent) is not None else f"{_short(key)}#{place}"
            try:
                if self.grant.limited:
                    results[place] = to_json(self.do(sent, own_key))
                else:
                    signed[place] = self._signed(sent, own_key)
            except Refused as refusal:
                if refusal.code == "storage":
                    raise
                results[place] = refusal
        if commands := list(signed.values()):
            replies = self._sender(commands).do_all_as(commands, to_json)
            for place, result in zip(signed, replies, strict=True):
                results[place] = _in_the_senders_terms(result) if isinstance(result, Refused) else result
        return [results[place] for place in range(len(batch))]

    def _signed(self, sent: Any, key: str | None) -> dict[str, Any]:
        if not isinstance(sent, dict):
            raise not_a_command()
        command, name = dict(cast(dict[str, Any], sent)), self.grant.name
        if command.get("by") is None:
            command["by"] = name
        elif self.grant.limited and command["by"] != name:
            raise Refused("forbidden", f"This token signs as {name}.", "Leave out `by`.")
        if key is not None:
            if _key_in(command) not in (None, key):
                raise Refused("invalid", "`key` and the Idempotency-Key header differ.", "Send one of them.")
            command["key"] = key
        if isinstance(own := command.get("key"), str) and 0 < len(own) <= _LONGEST_KEY:
            command["key"] = f"{self.grant.id}/{_short(own)}"  # so tokens with one name share no key
        return command

    def _sender(self, commands: Sequence[dict[str, Any]]) -> Game:
        name = self.grant.name
        on_behalf = any(command["by"] != name for command in commands)
        return self.game.remote(player=False, via=name) if on_behalf else self.game

    def _play(self, command: dict[str, Any]) -> Outcome:
        """Judge the command at one head, and have it run at that head or not at all."""
        reader = self.game.reader()
        key, journal = command.get("key"), reader.journal
        first = journal.indexes.entry_with_key(self.grant.name, key) if isinstance(key, str) else None
        if first:  # a repeat is judged, and so worded, as it was the first time
            reader = Reader(journal, journal.moment(first - 1), player=True)
        expected = command.get("expect")
        if expected is not None and (type(expected) is not int):
            raise Refused("invalid", "`expect` is the number of an entry.")
        if expected is not None and expected != reader.head and not first:
            raise unexpected(reader.head, expected)
        try:
            return self.game.do({**vetted(command, self.grant, reader), "expect": reader.head})
        except Refused as refusal:
            if refusal.code != "conflict" or "head" not in refusal.details:
                raise
            if first:  # only a preview gets this far with a key that is taken
                raise Refused("key-reused", "", entry=first) from None
            raise Conflict from None


def _key_in(sent: Any) -> Any:
    return cast(dict[str, Any], sent).get("key") if isinstance(sent, dict) else None


def _short(key: str) -> str:
    """The key with room left for what is added to it."""
    return key if len(key) <= 200 else sha256(key.encode()).hexdigest()


def _in_the_senders_terms(refusal: Refused) -> Refused:
    if refusal.code != "key-reused":
        return refusal
    message = f"That key was used for another command, in entry {refusal.details['entry']}."
    return Refused("key-reused", message, "Give each command a key of its own.", **refusal.details)
