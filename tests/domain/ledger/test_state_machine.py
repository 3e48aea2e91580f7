"""Random play with every action, pause and correction, checked against models too simple to be wrong."""

import os
import random
from collections import Counter
from contextlib import ExitStack, suppress
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from scvmledger import Ledger, Refused
from scvmledger.domain.ledger import drafting, streams
from scvmledger.domain.ledger.store import ENTRIES, EVENTS
from support import oracle
from support.improviser import Improviser

PACKS = [(), ("fortune-and-necessity",), ("by-the-book",)]
LATER = ("refuse", "refuse", "undo", "replay", "replay", "keep")
MOVES = {"play": 24, "pause": 2, "undo_latest": 2, "undo_any": 3, "redo": 1, "rewind": 1, "amend": 3,
         "insert": 2, "spend": 2, "publish": 1}  # fmt: skip


class Table(RuleBasedStateMachine):
    """One hypothesis rule that makes a weighted move, so that every run mixes all of them."""

    def __init__(self, location, packs, tally):
        super().__init__()
        self.location, self.packs, self.tally = location, packs, tally
        self.cleanup, self.game = ExitStack(), None

    @initialize(seed=st.integers(0, 2**32))
    def start(self, seed):
        self.rng, self.draws = random.Random(f"{seed} {self.tally['campaigns']}" if self.shared else seed), 0
        self.tally["campaigns"] += 1
        draw = drafting.sealed_faces

        def counted(*arguments, **roll):
            self.draws += 1
            return draw(*arguments, **roll)

        for replaced in (
            patch("scvmledger.domain.ledger.drafting.sealed_faces", counted),
            patch("scvmledger.domain.ledger.drafting._now", lambda: "2000-01-01T00:00:00.000Z"),
            patch("os.urandom", random.Random(self.rng.random()).randbytes),
            patch.object(streams, "EVENTS_A_SNAPSHOT", 5),
        ):
            self.cleanup.enter_context(replaced)
        ledger = self.cleanup.enter_context(Ledger(self.location))
        self.game = ledger.create(
            f"Campaign {self.tally['campaigns']}" if self.shared else "Campaign", self.packs
        )
        self.inserted, self.rows, self.ids = {}, {}, set()

    @property
    def shared(self):
        return self.location != ":memory:"

    def teardown(self):
        with self.cleanup:
            if self.game:
                self.check_against_the_oracle()
                checked = self.game.verify()
                assert checked.valid, checked.problem
                list(self.game.remote(player=True).entries())

    def state(self, **how):
        return oracle.state(self.game, self.ids, **how)

    def send(self, command):
        head, draws = self.game.head, self.draws
        try:
            outcome = self.game.do(command)
        except Refused as refusal:
            assert (self.game.head, self.draws) == (head, draws), refusal.message
            assert refusal.code != "storage", refusal.message
            return None
        assert outcome.text
        if outcome.preview:
            assert (self.game.head, self.draws) == (head, draws)
            return outcome
        assert (outcome.entry, outcome.result != "void") == (head + 1, True), outcome.text
        self.tally.update({outcome.action, outcome.command["action"]})
        self.tally.update(f"{each.change} by a correction" for each in outcome.revised)
        self.ids.update(outcome.names)
        if "before" in command:
            follower = self.game.log(after=command["before"] - 1, limit=1)[0]
            self.inserted[outcome.entry] = follower.continued_in or follower.entry
            self.tally["before"] += 1
        return outcome

    @rule(salt=st.integers(0, 2**16))
    def move(self, salt):
        self.tally["steps"] += 1
        self.rng.seed(self.rng.random() + salt)
        self.improviser = Improviser(self.game, self.rng)
        if (paused := self.game.paused()) and self.rng.random() < 0.6:
            self.answer(self.rng.choice(paused))
        else:
            getattr(self, self.rng.choices(list(MOVES), list(MOVES.values()))[0])()

    def play(self):
        before = self.state(live=True)
        outcome = self.send(self.improviser.command())
        if outcome and self.rng.random() < 0.15:
            after = self.state(live=True)
            assert self.send({"action": "undo"}) and self.state(live=True) == before
            assert self.send({"action": "redo"}) and self.state(live=True) == after

    def pause(self):
        self.send(
            {
                **self.improviser.command(),
                "ask": self.rng.choice([["choices"], ["dice"], ["choices", "dice"]]),
            }
        )

    def answer(self, line):
        pending, reply = line.pending, {"action": "answer", "entry": line.entry}
        if pending.question:
            reply["answers"] = {pending.question: self.rng.choice(pending.options)}
        elif self.rng.random() < 0.5:
            reply["dice"] = [self.rng.randint(1, sides) for sides in pending.rolls[0].sides]
        self.send({**reply, "ask": []} if self.rng.random() < 0.3 else reply)

    def some_entry(self):
        head = self.game.head
        return max(1, head - int(self.rng.expovariate(0.15)))

    def undo_latest(self):
        self.correct(
            {
                "action": "undo",
                **({"character": self.improviser.someone()} if self.rng.random() < 0.3 else {}),
            }
        )

    def undo_any(self):
        self.correct({"action": "undo", "entry": self.some_entry()})

    def redo(self):
        self.correct({"action": "redo"})

    def rewind(self):
        to = self.some_entry()
        if self.correct({"action": "rewind", "to": to}):
            assert self.state(live=True) == self.state(at=to)

    def amend(self):
        line = self.game.log(after=self.some_entry() - 1, limit=1)[0]
        self.correct({"action": "amend", "entry": line.entry, "set": self.improviser.change_to(line)})

    def insert(self):
        self.correct({**self.improviser.command(), "before": self.some_entry()})

    def spend(self):
        rolled = [line for line in self.game.log(limit=6, undone=False) if line.test]
        if rolled:
            line = self.rng.choice(rolled)
            use = "cancel" if line.result in ("crit", "fumble") else "reroll"
            roll = self.rng.choice(line.rolls).name
            spender = self.improviser.someone("character")
            self.correct(
                {"action": "spend", "character": spender, "use": use, "roll": roll, "entry": line.entry}
            )

    def publish(self):
        self.send(self.rng.choice([{"action": "reveal"}, {"action": "disclose", "entry": self.some_entry()}]))

    def correct(self, command):
        """Whether the correction was made and stands."""
        command = {**command, "later": self.rng.choice(LATER)}
        before, rulings = self.state(live=True), self.rulings()
        preview = self.send({**command, "preview": True})
        assert self.state(live=True) == before
        if not (outcome := self.send(command)):
            return False
        if preview and not preview.pending:
            assert (preview.events, preview.revised) == (outcome.events, outcome.revised)
        if command["later"] == "refuse" and "before" in command:
            assert rulings.items() <= self.rulings().items()  # nothing else got another result
        self.check_against_the_oracle()
        kept = any(each.change == "kept" for each in outcome.revised)
        if self.rng.random() < (0.9 if kept else 0.15) and self.send(
            {"action": "undo", "entry": outcome.entry}
        ):
            assert self.state(live=True) == before
            return False
        return True

    def rulings(self):
        return {line.entry: line.result for line in oracle.survivors(self.game, self.inserted)}

    def check_against_the_oracle(self):
        with suppress(oracle.CannotBeSent):
            expected = oracle.fresh_state(self.game, self.packs, self.inserted, self.ids)
            assert oracle.unmarked(self.state(live=True)) == oracle.unmarked(expected)
            self.tally["oracle checks"] += 1

    @invariant()
    def a_cold_replay_equals_the_live_state(self):
        assert self.state(live=True) == self.state() == self.state(snapshots=False)

    @invariant()
    def undo_leaps_only_over_what_is_out_of_force(self):
        history = self.game.reader().history
        live = {line.entry for line in self.game.entries() if not (line.undone or line.continued_in)}
        leapt = live - {entry.entry for entry in history.unwound()}
        assert [number for number in leapt if history.entry(number).ordinary] == []

    @invariant()
    def stored_rows_never_change(self):
        journal = self.game.reader().journal
        places = [(ENTRIES, journal.id), *((EVENTS, journal.stream(id)) for id in (None, *self.ids))]
        for place in places:
            rows, earlier = journal.store.read(*place), self.rows.get(place, [])
            assert rows[: len(earlier)] == earlier
            self.rows[place] = rows

    @invariant()
    def sheets_stay_in_bounds(self):
        reader = self.game.reader()
        for member in reader.party().characters:
            sheet = reader.sheet(member.id)
            assert sheet.hp.current <= sheet.hp.max >= 1
            assert all(0 <= pool.current <= pool.max for pool in (sheet.powers, *sheet.pools.values()))
            assert 0 <= sheet.armor.tier <= sheet.armor.base_tier <= 3
            assert all(-3 <= score <= 6 for score in reader.world().character(member.id).abilities.values())
            assert sheet.silver >= 0 and all(item.quantity >= 0 for item in sheet.inventory)
            assert "broken" not in sheet.follow_ups or sheet.status == "broken"


def play(location, packs, campaigns, steps=50):
    tally = Counter()
    rules = settings(
        max_examples=campaigns,
        stateful_step_count=steps,
        deadline=None,
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Table(location, packs, tally), settings=rules)
    return tally


@pytest.mark.parametrize("packs", PACKS, ids=["core", "fortune-and-necessity", "by-the-book"])
def test_any_play_and_any_correction(packs):
    tally = play(":memory:", packs, campaigns=12)
    assert min(tally["oracle checks"], tally["undo"], tally["answer"]) > 0


def test_the_same_on_each_database(location):
    assert play(location, (), campaigns=4)["oracle checks"] > 0


@pytest.mark.soak
@pytest.mark.parametrize("packs", PACKS, ids=["core", "fortune-and-necessity", "by-the-book"])
def test_a_hundred_thousand_steps(packs):
    tally = play(":memory:", packs, campaigns=int(os.environ.get("SCVM_SOAK_CAMPAIGNS", 750)))
    print(dict(tally))
    with Ledger(":memory:") as ledger:
        assert [
            action.name for action in ledger.create("All", packs).actions() if not tally[action.name]
        ] == []
