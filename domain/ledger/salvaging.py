"""Making a sound ledger from what remains of a damaged one, which is only read."""

from collections.abc import Callable
from contextlib import suppress

from ..errors import Refused
from ..model import Model
from ..progress import Progress
from . import catalog, spares
from .catalog import Listing
from .copying import take_back, write_pieces
from .journal import Journal, seed_row
from .remains import SoundEntries, Survey
from .shelf import Shelf
from .store import Conflict, Damaged, Row, Store
from .stream_audit import Flaw

GO_BACK = "Go back to a copy or an archive."
TokenCheck = Callable[[Row], object]  # refuses a row that is damaged


class Salvaged(Model):
    campaign: str
    head: int  # the last entry before any that is damaged or lost; with none, the campaign is left out
    lost: int | None  # how many are known to have followed it; None if the damage hides whether any did


def salvage(survey: Survey, new: Store, check_token: TokenCheck, progress: Progress) -> list[Salvaged]:
    """Copy the tokens, and every campaign with its seeds as far as it is sound."""
    if catalog.listings(new):
        raise Refused(
            "conflict", "The database to rebuild into already holds a campaign.", "Name an empty one."
        )
    listed: list[Listing] = []
    with suppress(Damaged):
        listed = catalog.listings(survey.store)
    copies = {each: Journal(new, Shelf(new), catalog.new_storage_id()) for each in survey.listings(listed)}
    try:
        results = [_copy(each, survey, copy, progress) for each, copy in copies.items()]
        saved = [each.model_copy(update={"storage": copy.id}) for each, copy in copies.items() if copy.head()]
        if not saved:
            raise Damaged("Nothing of any campaign could be saved from this ledger.", GO_BACK)
        rows = [catalog.listing_row(each, number) for number, each in enumerate(saved, 1)]
        same_ids = [each.id for each in saved] == [each.id for each in listed]
        new.append(spares.added_to_lists(new, rows + _tokens(survey.store, same_ids, check_token)))
    except BaseException as error:
        for copy in copies.values():
            take_back(copy)
        if isinstance(error, Conflict):
            message = "Another writer or a lost connection got in the way of the new ledger."
            raise Refused("conflict", message, "Try again.") from error
        raise
    return results


def _copy(listing: Listing, survey: Survey, copy: Journal, progress: Progress) -> Salvaged:
    entries = SoundEntries(survey, listing.storage)
    try:
        saved = write_pieces(copy, copy.moment(0), entries, lambda done, _: progress(done, entries.recorded))
    except Flaw as flaw:
        raise Damaged(f"The campaign {listing.id} cannot be rebuilt. {flaw.problem}", GO_BACK) from flaw
    lost = entries.lost(saved.world.campaign)
    seals = [row.state.decode() for row in copy.indexes.seals(saved.head)]
    for seal in seals if lost == 0 else seals[:-1]:  # lost entries may have given the last seed's dice away
        with suppress(Damaged):
            if copy.seed(seal) is None and (seed := entries.journal.seed(seal)):
                copy.store.append(spares.written([seed_row(seed)]))
    return Salvaged(campaign=listing.id, head=saved.head, lost=lost)


def _tokens(old: Store, same_ids: bool, check: TokenCheck) -> list[Row]:
    """A token names its campaign by id."""
    with suppress(Damaged):
        rows = spares.read_list(old, spares.TOKENS)
        if not rows or (same_ids and all(map(check, rows))):
            return rows
    old.warn("This ledger's tokens could not be saved, if it had any. Make new ones.")
    return []
