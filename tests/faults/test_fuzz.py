"""Every reader, fed mutated input, gives a result or a named refusal."""

import json
import subprocess
from contextlib import nullcontext

import pytest

from scvmledger import Refused
from scvmledger.domain.commands import OPTIONS
from support import fuzzing
from support.faults import child
from support.fuzzed_readers import READERS, maybe_refused, parameters_of, table
from support.mutation import HOSTILE

# Cases in the quick run, and in the soak.
CASES = {
    "dice": (5000, 500_000),
    "pack-files": (60, 3000),
    "packs-in-play": (30, 2000),
    "commands": (400, 20_000),
    "lines": (200, 5000),
    "archives": (60, 4000),
    "ocf": (200, 10_000),
    "ocf-yaml": (100, 3000),
    "foundry": (200, 10_000),
}
LENGTHS = pytest.mark.parametrize(
    "soak", [False, pytest.param(True, marks=pytest.mark.soak)], ids=["quick", "soak"]
)


def fuzz(reader, cases, step=1):
    done = subprocess.run(**child("fuzzing", reader, cases, 0, step), capture_output=True)
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert not tally["faults"], "\n\n".join(tally["faults"])
    assert 0 < tally["read"] == cases - tally["refused"], "Some input should get past the reader."


@LENGTHS
@pytest.mark.parametrize("reader", CASES)
def test_mutated_input(reader, soak):
    fuzz(reader, CASES[reader][soak])


@LENGTHS
def test_hostile_values_in_every_parameter_of_every_action(soak):
    """The soak tries every value everywhere. The quick run tries some in each action's own parameters."""
    names = [name for _, name in parameters_of(table().actions()) if soak or name not in OPTIONS]
    step = 1 if soak else 7
    fuzz("parameters", len(names) * len(HOSTILE) // step, step)


def test_the_fuzzer_reports_any_other_exception(monkeypatch):
    class Brittle:
        def feed(self, rng, number):
            self.input = number
            return 1 / (number - 2)

    monkeypatch.setitem(READERS, "brittle", Brittle)
    tally = fuzzing.fuzz("brittle", range(4))
    assert tally["read"] == 3
    assert [("Case 2" in each, "ZeroDivisionError" in each) for each in tally["faults"]] == [(True, True)]


@pytest.mark.parametrize("passed_over", [nullcontext, maybe_refused])
def test_the_fuzzer_reports_a_storage_refusal(monkeypatch, passed_over):
    class Blaming:
        def feed(self, rng, number):
            self.input = ("invalid", "storage")[number]
            with passed_over():
                raise Refused(self.input, "No.")

    monkeypatch.setitem(READERS, "blaming", Blaming)
    assert [each.splitlines()[0] for each in fuzzing.fuzz("blaming", range(2))["faults"]] == [
        "Case 1: 'storage'"
    ]
