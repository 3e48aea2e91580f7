"""Bearer tokens, kept hashed in a stream of the store that no archive carries, and the stream's tickets."""

import hmac
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal

from pydantic import Field

from ...domain.errors import RESTORE, Refused
from ...domain.ledger import spares
from ...domain.ledger.runner import retrying
from ...domain.ledger.store import Damaged, Row
from ...domain.model import Model, Name
from ...domain.names import folded
from ..game import Game
from ..ledger import Ledger

Role = Literal["admin", "gm", "player", "viewer"]
_NAME_LENGTH = 200
_SECONDS_BETWEEN_CHECKS = 0.1  # against the spare, so that a run of requests does not pay for one each


class Assignment(Model):
    characters: list[Name] = Field(max_length=100, description="A player's characters, by id or name.")


class NewToken(Model):
    role: Role
    name: Name | None = Field(default=None, description="Whose it is. This is the `by` of their entries.")
    campaign: Name | None = Field(default=None, description="Left out: the only one. An admin has none.")
    characters: list[Name] = Field(default=[], max_length=100, description="A player's characters.")


class Grant(Model):
    """What a token allows."""

    id: str
    name: str
    role: Role
    campaign: str | None
    characters: tuple[str, ...]
    created: str

    @property
    def limited(self) -> bool:
        """Whether it sees only what is public."""
        return self.role in ("player", "viewer")


class Issued(Grant):
    token: str = Field(description="Shown this once: only its hash is kept.")


class _Record(Model):
    grant: Grant
    hash: str
    server: str | None = None  # the address of the server whose start-up link it is
    revoked: bool = False


def _hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


class Tokens:
    """Every look first reads what is new in the store, so other processes' changes count at once."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._version = 0
        self._next_check = 0.0
        self._live: dict[str, _Record] = {}  # by id; replaced, never changed
        self._ids: dict[str, str] = {}  # by hash

    def _current(self) -> dict[str, _Record]:
        store = self._ledger.store()
        if due := time.monotonic() > self._next_check:
            self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
        if spares.may_be_longer(store, spares.TOKENS, self._version, ask_spare=due or not self._version):
            rows = spares.read_list(store, spares.TOKENS)
            with self._lock:
                live = dict(self._live)
                for row in rows:
                    if row.originator_version > self._version:
                        record = record_in(row)
                        live[record.grant.id], self._ids[record.hash] = record, record.grant.id
                self._live = {id: record for id, record in live.items() if not record.revoked}
                self._version = max(self._version, len(rows))
        return self._live

    def _write(self, change: Callable[[dict[str, _Record]], list[_Record]]) -> None:
        def attempt() -> None:
            self._current()
            with self._lock:
                version, live = self._version, self._live
            rows = [
                Row(spares.TOKENS, number, "Token", record.model_dump_json().encode())
                for number, record in enumerate(change(live), version + 1)
            ]
            store = self._ledger.store()
            store.append(spares.added_to_lists(store, rows))

        retrying(attempt)

    def grants(self) -> dict[str, Grant]:
        """Those that are not revoked, by id."""
        return {id: record.grant for id, record in self._current().items()}

    def is_live(self, id: str) -> bool:
        """As of the last look at the store."""
        return id in self._live

    def grant_of(self, token: str) -> Grant | None:
        record = self._current().get(self._ids.get(_hashed(token), ""))
        return record and record.grant

    def find(self, id: str, campaign: str | None = None) -> Grant:
        """A grant by its id, looking only at one campaign's if that is given."""
        return _found(self._current(), id, campaign).grant

    def create(self, new: NewToken, *, server: str | None = None) -> Issued:
        """A token for a `server`'s start-up link replaces any that a crash of that server left behind."""
        if new.role == "admin" and new.campaign:
            raise Refused("invalid", "An admin's token is for every campaign.", "Name none, or make a gm's.")
        game = None if new.role == "admin" else self._ledger.campaign(new.campaign)
        id, token = secrets.token_hex(4), f"scvm_{secrets.token_urlsafe(32)}"
        characters = _ids(game, new.role, new.characters)
        usual = {"admin": "Admin", "gm": "GM"}.get(new.role) or ", ".join(characters) or f"{new.role} {id}"
        grant = Grant(
            id=id,
            name=new.name or usual[:_NAME_LENGTH],
            role=new.role,
            campaign=game and game.id,
            characters=characters,
            created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        )
        record = _Record(grant=grant, hash=_hashed(token), server=server)
        self._write(
            lambda live: [
                *(_revoked(old) for old in live.values() if server and old.server == server),
                record,
            ]
        )
        return Issued(**dict(grant), token=token)

    def assign(self, id: str, characters: Sequence[str]) -> Grant:
        """Change whom a player's token acts for."""
        grant = self.find(id)
        game = self._ledger.campaign(grant.campaign) if grant.campaign else None
        changed = grant.model_copy(update={"characters": _ids(game, grant.role, characters)})
        self._write(lambda live: [_found(live, id).model_copy(update={"grant": changed})])
        return changed

    def revoke(self, id: str) -> None:
        self._write(lambda live: [_revoked(live[id])] if id in live else [])

    def ticket(self, grant: Grant, campaign: str, seconds: int) -> str:
        """Signed with what the store holds of the token, so any server on that store can check it."""
        claim = f"{grant.id}.{int(time.time()) + 1 + seconds}"
        return f"{claim}.{_signature(_found(self._live, grant.id), claim, campaign)}"

    def grant_of_ticket(self, ticket: str, campaign: str) -> Grant | None:
        claim, _, signature = ticket.rpartition(".")
        id, _, expiry = claim.partition(".")
        record = self._current().get(id)
        if record and hmac.compare_digest(signature.encode(), _signature(record, claim, campaign).encode()):
            return record.grant if time.time() < int(expiry) else None
        return None


def record_in(row: Row) -> _Record:
    try:
        return _Record.model_validate_json(row.state)
    except ValueError as error:
        raise Damaged("The list of tokens is damaged.", RESTORE) from error


def _signature(record: _Record, claim: str, campaign: str) -> str:
    return hmac.new(record.hash.encode(), f"{claim}.{campaign}".encode(), sha256).hexdigest()[:40]


def _revoked(record: _Record) -> _Record:
    return record.model_copy(update={"revoked": True})


def _found(live: dict[str, _Record], id: str, campaign: str | None = None) -> _Record:
    record = live.get(id)
    if record is None or campaign not in (None, record.grant.campaign):  # the id may be a pasted token
        raise Refused("not-found", "No token has that id.", "The list of tokens gives their ids.")
    return record


def _ids(game: Game | None, role: Role, names: Sequence[str]) -> tuple[str, ...]:
    if not names:
        return ()
    if game is None or role != "player":
        raise Refused("invalid", "Only a player's token names characters.")
    reader = game.reader()
    paused = (reader.history.ruling(number).command for number in reader.moment.open)
    unborn = {
        form: command["id"]
        for command in paused
        if command["action"] == "create-character"
        for form in (command["id"], folded(command.get("name", "")))
    }
    return tuple(dict.fromkeys(unborn.get(folded(name)) or reader.as_player().find(name) for name in names))
