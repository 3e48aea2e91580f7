"""What can be proven of a recorded roll, worked out afresh from the seed each time it is asked."""

from typing import Literal

from pydantic import Field

from ..domain.dice.roll import Roll
from ..domain.dice.sealed import seal_of
from ..domain.ledger.chain import entry_in, is_withheld
from ..domain.ledger.entry import REVEAL
from ..domain.ledger.verify import first_recorded, redrawn, seeds_revealed
from .reader import Reader

Proof = Literal["proven", "sealed", "orphaned", "typed", "false"]


class CheckedRoll(Roll):
    proof: Proof = Field(
        description="`proven`: recomputed from a revealed seed. `sealed`: recomputed from a seed that is "
        "still secret. `orphaned`: what it was drawn from stayed in another ledger. `typed`: rolled at the "
        "table. `false`: not what the seed gives, so the store was tampered with."
    )
    seal: str | None = Field(default=None, description="The hash of the seed that it was drawn from.")
    revealed_in: int | None = Field(default=None, description="The entry that published that seed.")


def checked_rolls(reader: Reader, action: int, rolls: tuple[Roll, ...]) -> tuple[CheckedRoll, ...]:
    """The rolls of one ruling of entry `action`."""
    drawn_in = {roll.entry for roll in rolls if roll.source == "ledger"}
    draws = {number: _Draws(reader, number, action) for number in drawn_in}
    return tuple(
        draws[roll.entry].check(roll) if roll.source == "ledger" else CheckedRoll(**vars(roll), proof="typed")
        for roll in rolls
    )


class _Draws:
    """The faces that one entry drew for one action."""

    def __init__(self, reader: Reader, number: int, action: int) -> None:
        journal, link = reader.journal, reader.history.link(number)
        self.seal = journal.indexes.seal(number - 1)
        self.revealed_in, published = _revealed(reader, self.seal, number)
        seed = published or journal.seed(self.seal)
        self.complete = seed is not None and not is_withheld(link.gm)
        entry = entry_in(link)  # with the GM's salt, of which only a yes or a no gets out
        previous = reader.history.link(number - 1).hash
        self.recomputed = {
            (roll.name, roll.sides, roll.faces)
            for ruled, roll, position in first_recorded(entry)
            if seed and roll.source == "ledger" and ruled in (action, number)
            if roll.faces == redrawn(seed, entry, previous, ruled, roll, position)
        }
        self.lacks_seed = seed is None

    def check(self, roll: Roll) -> CheckedRoll:
        if (roll.name, roll.sides, roll.faces) in self.recomputed:
            proof = "proven" if self.revealed_in else "sealed"
        else:
            proof = "orphaned" if self.lacks_seed or (roll.hidden and not self.complete) else "false"
        return CheckedRoll(**vars(roll), proof=proof, seal=self.seal, revealed_in=self.revealed_in)


def _revealed(reader: Reader, seal: str, after: int) -> tuple[int | None, bytes | None]:
    """A reveal publishes every seed that the ledger has, so only the next one can hold this seal's."""
    while row := reader.journal.indexes.next_seal(after, reader.head):
        after = row.originator_version
        if row.topic == REVEAL:
            seeds = seeds_revealed(reader.history.entry(after))
            seed = next((each for each in seeds if seal_of(each) == seal), None)
            return (after if seed else None), seed
    return None, None
