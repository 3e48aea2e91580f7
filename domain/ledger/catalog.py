"""The catalog: the campaigns in a store. A campaign exists from the one row that lists it here."""

import os
from itertools import count

from ..errors import RESTORE, Refused
from ..model import Model
from ..names import did_you_mean, folded, listed, slug
from . import spares
from .store import Damaged, Row, Store, Writes


class Listing(Model):
    id: str
    name: str
    storage: str  # what its streams are filed under
    origin: str  # the hash of its first entry, which is the same in every copy


def new_storage_id() -> str:
    return os.urandom(6).hex()


def listings(store: Store) -> list[Listing]:
    try:
        return [Listing.model_validate_json(row.state) for row in spares.read_list(store, spares.CAMPAIGNS)]
    except ValueError as error:
        raise Damaged("The list of campaigns is damaged.", RESTORE) from error


def free_id(name: str, others: list[Listing]) -> str:
    stem, taken = slug(name, "campaign"), {each.id for each in others}
    return next(id for n in count(1) if (id := stem if n == 1 else f"{stem}-{n}") not in taken)


def require_new(name: str, others: list[Listing]) -> None:
    for other in others:
        if folded(name) in (other.id, folded(other.name)):
            message = f"This ledger already holds a campaign called {folded(name)}."
            raise Refused("conflict", message, "Pick another name.")


def listing_row(listing: Listing, number: int) -> Row:
    return Row(spares.CAMPAIGNS, number, "Campaign", listing.model_dump_json().encode())


def publication(store: Store, listing: Listing, others: list[Listing]) -> Writes:
    return spares.added_to_lists(store, [listing_row(listing, len(others) + 1)])


def find(known: list[Listing], name: str | None) -> Listing:
    ids = [each.id for each in known]
    if not known:
        raise Refused("not-found", "This ledger holds no campaign.", "Start one with `init`.")
    found = known
    if name is not None:
        found = [each for each in known if each.id == folded(name)]
        found = found or [each for each in known if folded(each.name) == folded(name)]
    if not found:
        raise Refused("not-found", f"There is no campaign called {name!r}.", did_you_mean(name or "", ids))
    if len(found) > 1:
        choices = listed((each.id for each in found), "or")
        raise Refused("ambiguous", "This ledger holds several campaigns.", f"Name one: {choices}.")
    return found[0]
