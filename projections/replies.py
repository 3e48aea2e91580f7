"""The reply to a command: its outcome, or its refusal with what a correction would have changed."""

from ..domain.errors import Refused
from ..domain.ledger.chain import GENESIS, entry_in, link_of
from ..domain.ledger.correcting import AffectsLater
from ..domain.ledger.drafting import Draft
from ..domain.ledger.journal import Journal
from ..domain.world import subject
from .changes import changes_between
from .outcome import Outcome, outcome_fields
from .reader import Reader


def outcome_of(journal: Journal, draft: Draft, *, player: bool) -> Outcome:
    entry, link = draft.entry, draft.link
    reader = Reader(journal, draft.before, player=player)
    if player:
        entry = entry_in(link or link_of(entry, GENESIS), for_gm=False)
    fields = outcome_fields(reader, entry, link and link.hash)
    if entry.reach:
        before = draft.before.world if draft.world else journal.world(entry.entry - 1)
        after = draft.world or journal.world(entry.entry)
        characters = [id for id in map(subject, entry.corrected) if id]
        fields["changes"] = tuple(changes_between(reader, before, after, characters))
    if link is None:
        fields["preview"] = True
    return Outcome.trusted(fields)


def with_changes(journal: Journal, refusal: Refused, *, player: bool) -> Refused:
    if not isinstance(refusal, AffectsLater):
        return refusal
    reader, world = Reader(journal, refusal.moment, player=player), refusal.world
    changes = changes_between(reader, refusal.moment.world, world, refusal.characters)
    details = {**refusal.details, "changes": [change.model_dump(mode="json") for change in changes]}
    return Refused(refusal.code, refusal.message, refusal.hint, **details)
