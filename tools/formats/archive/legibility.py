"""The last check of an import: that the copy's log and sheets can be shown.

Verification cannot run an entry again if it lacks its GM's part or was ruled by other rules, so a forger
could put anything there. What would fail whenever it is read must not get into a ledger.
"""

from ....domain.errors import Refused
from ....domain.ledger.journal import Journal
from ....domain.progress import Progress, counted
from ....projections.log import LogLine, line_of, played_at
from ....projections.reader import Reader

_NONSENSE = (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError, Refused)


def require_legible(journal: Journal, progress: Progress) -> None:
    reader = Reader(journal, journal.moment(journal.head()), player=False)
    number = 1
    try:
        for number in counted(reader.head, progress):
            entry = reader.history.entry(number)
            _ = played_at(entry), LogLine.model_validate(vars(line_of(reader, entry))).text
        world = reader.world()
        for id in (*world.campaign.roster, *world.campaign.retired):
            reader.sheet_in(world, id)
        reader.party()
    except _NONSENSE as error:
        cause = (
            error.message
            if isinstance(error, Refused)
            else "It is not what this scvmledger could have written."
        )
        message = f"The archive makes no sense at entry {number}. {cause}"
        raise Refused("invalid", message, "Nothing was imported.", entry=number) from error
